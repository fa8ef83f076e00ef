"""Writing a run to one SQLite file, so that it can be resumed, extended and updated.

Against fixed opponents, an entrant's matches depend on no other entrant. So an update is a fresh
run, in which the jobs of the unchanged entrants are answered from the file. A program may read
any file, so it never counts as unchanged.
"""

import os
import sqlite3
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import filelock

from oldmaid_core.game.errors import ConfigError, OldMaidError, warn
from oldmaid_core.game.match import Seeds
from oldmaid_core.loading.bots.bot import FILLER
from oldmaid_core.running.faults import Fault
from oldmaid_core.running.jobs import JobResult
from oldmaid_core.running.tally import TallyKey
from oldmaid_core.tournament import results_file
from oldmaid_core.tournament.header import PLAYS_DIFFERENTLY, Header, differences, warn_of_programs
from oldmaid_core.tournament.old_formats import corrections
from oldmaid_core.tournament.plan import TRIAL_REPETITION, StoredResults, job_key
from oldmaid_core.tournament.results_file import NoResults, ResultsFile, connect
from oldmaid_core.tournament.scoreboard import NO_ENTRANT, Lineup, MatchRecord, Scoreboard

_SECONDS_BETWEEN_SAVES = 1.0


@contextmanager
def claim(path: Path) -> Iterator[ResultsFile | None]:
    """Be the one writer of a file, and give any run that it holds.

    The system releases the lock however its holder ends.
    """
    results_file.check_is_file(path)
    if path.suffix.lower() in (".csv", ".json", ".md", ".html"):
        warn(f"--out makes {path} an SQLite file. For text, use --format or --html.")
    file = path.resolve()
    if not file.parent.is_dir():
        raise ConfigError(f"{path} cannot be written: there is no folder {path.parent}.")
    try:
        lock = filelock.FileLock(file.with_name(f".{file.name}.oldmaid-lock")).acquire(timeout=0)
    except filelock.Timeout:
        raise ConfigError(
            f"{path} is locked: another run is writing it. `oldmaid report` can read it."
        ) from None
    except OSError as error:
        raise OldMaidError(f"{path} cannot be written: {error.strerror}.") from None
    with lock:
        stored = None
        with suppress(NoResults):
            stored = ResultsFile(path)
        yield stored


class Store:
    """Takes a run's matches as they are played, and saves them in batches."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._unsaved: list[tuple[int, MatchRecord]] = []
        self._saved_at = 0.0

    def begin(self, variant: int, lineup: Lineup) -> None:
        """Keep the outcome of a variant's trials."""
        self.save()
        with _transaction(self._db):
            results_file.write_lineup(self._db, variant, lineup)

    def add(self, variant: int, record: MatchRecord) -> None:
        """Keep the next match of a variant."""
        self._unsaved.append((variant, record))
        if len(self._unsaved) >= 500 or time.monotonic() - self._saved_at > _SECONDS_BETWEEN_SAVES:
            self.save()

    def save(self) -> None:
        """Write the matches that are waiting."""
        # Taken first, so that Ctrl-C just after the commit cannot have them written twice.
        records, self._unsaved = self._unsaved, []
        if records:
            with _transaction(self._db):
                results_file.write_matches(self._db, records)
            self._saved_at = time.monotonic()


def earlier_play(
    stored: ResultsFile, header: Header, *, update: bool
) -> tuple[list[Scoreboard], dict[int, StoredResults] | None]:
    """Check that a file holds this run, and return its scoreboards so far.

    An update starts afresh instead, and by variant returns the results that still stand.
    """
    _check_same_run(stored, header, update)
    programs = _programs(header, "bots") + _programs(header, "against")
    if not update:
        advice = "add --update" if header.settings["against"] else "give another --out"
        warn_of_programs(programs, advice)
    elif programs or stored.header.settings["bots"] != header.settings["bots"]:
        return [], dict(enumerate(_known_results(stored, header)))
    return stored.scoreboards(), None


@contextmanager
def storing(
    path: Path, stored: ResultsFile | None, header: Header, *, afresh: bool
) -> Iterator[Store]:
    """Start a file or add to it. A run that starts `afresh` replaces it only once it is whole."""
    header = replace(header, folder=_way_here(path))
    try:
        with closing(connect(path)) as file, closing(connect(None)) as draft:
            db = draft if afresh else file
            if stored and not afresh and stored.format < results_file.FORMAT:
                stored.copy.backup(file)
            if afresh or not stored or stored.header != header:
                with _transaction(db):
                    if afresh or not stored:
                        results_file.create(db)
                    results_file.write_header(db, header)
            store = Store(db)
            try:
                yield store
            finally:
                store.save()
            if afresh:
                draft.backup(file)
    except KeyboardInterrupt as interrupt:
        if not afresh:
            interrupt.add_note(f"The same command carries on from {path}.")
        raise
    except sqlite3.Error as error:
        raise OldMaidError(
            f"{path} could not be written: {error}. What it holds is safe: "
            "once that is put right, the same command carries on."
        ) from None


def _transaction(db: sqlite3.Connection) -> sqlite3.Connection:
    db.execute("BEGIN IMMEDIATE")
    return db


def _check_same_run(file: ResultsFile, header: Header, update: bool) -> None:
    stored = file.header
    # An update plays every match of an opponent that is a program, so its code may change.
    codes = {bot["name"]: bot["code"] for bot in header.settings["against"]}
    against = [
        bot | {"code": codes.get(bot["name"])} if _is_program(bot) else bot
        for bot in stored.settings["against"]
    ]
    same_bots = {**stored.settings, "bots": header.settings["bots"], "against": against}
    besides_bots = list(differences(same_bots, header.settings, header.defaults))
    reasons = besides_bots
    if not update:
        reasons = list(differences(stored.settings, header.settings, header.defaults))
    advice = "Put that back as it was, or give another --out."
    if stored.behaviour != header.behaviour:
        reasons = besides_bots = [f"the engine {PLAYS_DIFFERENTLY}"]
    if any(reason.endswith(PLAYS_DIFFERENTLY) for reason in reasons):
        advice = "`oldmaid report` still reads it. To play again, give another --out."
    if (fewer := header.repetitions) < stored.repetitions:
        reasons.append(f"repetitions was {stored.repetitions}, and cannot go down to {fewer}")
    elif header.settings["against"] and not besides_bots:
        advice = "Add --update to play the new and changed entrants, and drop any that are gone."
    if reasons:
        if file.format == 1:
            reasons += corrections(stored.settings["variants"], header.settings["variants"])
        listed = "".join(f"\n  {reason}" for reason in reasons)
        raise ConfigError(
            f"{file.path} holds a different run, and was left as it is:{listed}\n{advice}"
        )


def _way_here(results: Path) -> str:
    try:
        return Path(os.path.relpath(Path.cwd(), results.resolve().parent)).as_posix()
    except ValueError:  # on Windows, no relative path leads to another drive
        return os.getcwd()


def _is_program(bot: dict[str, Any]) -> bool:
    return isinstance(bot["strategy"], list)


def _programs(header: Header, role: str) -> list[str]:
    return [bot["name"] for bot in header.settings[role] if _is_program(bot)]


def _known_results(file: ResultsFile, header: Header) -> list[StoredResults]:
    """For each variant that has begun, what the new run need not play. This says who changed."""
    then, now = ({bot["name"]: bot for bot in h.settings["bots"]} for h in (file.header, header))
    programs = _programs(header, "bots")
    changes = {
        "new": [name for name in now if name not in then],
        "changed": [name for name in now if then.get(name, now[name]) != now[name]],
        "gone, and dropped": [name for name in then if name not in now],
        "programs always play again": programs,
    }
    for what, names in changes.items():
        if names:
            warn(f"--update: {what}: {', '.join(names)}.")
    if opponents := _programs(header, "against"):
        warn(f"--update: all play again, since an opponent is a program: {', '.join(opponents)}.")
        return []
    stale = {name for name in then if then[name] != now.get(name)}.union(programs)
    seed = header.settings["seed"]
    return [
        _trials(lineup, stale, seed) | _matches(file, variant, stale, seed)
        for variant, lineup in enumerate(file.lineups)
    ]


def _trials(lineup: Lineup, stale: Collection[str], seed: int) -> StoredResults:
    faults = {fault.bot: (fault,) for fault in lineup.faults}
    fillers, seeds = [FILLER] * (lineup.table_size - 1), Seeds.at(seed, TRIAL_REPETITION)
    return {
        job_key([bot, *fillers], seeds): JobResult(None, faults=faults.get(bot.name, ()))
        for bot in lineup.bots
        if bot.name not in stale
    }


def _matches(file: ResultsFile, variant: int, stale: Collection[str], seed: int) -> StoredResults:
    lineup = file.lineups[variant]
    by_entrant: dict[int, list[MatchRecord]] = defaultdict(list)
    for record in file.matches(variant):
        by_entrant[min(record.bots)].append(record)  # entrants are numbered before opponents
    kept = {
        entrant: records
        for entrant, records in by_entrant.items()
        # Which of an opponent's faults are reported depends on whose matches come first.
        if all(each.bots[seat] == entrant for each in records for seat in each.stand_ins)
        and lineup.bots[entrant].name not in stale
    }
    tallies = file.tallies(variant)
    if NO_ENTRANT in tallies:
        warn("--update: format 1 did not keep each entrant's figures apart, so all play this once.")
        return {}
    known = {}
    for entrant, records in kept.items():
        # The counts are of all its matches together, so one match carries them all.
        carrier = min(records, key=lambda record: len(record.stand_ins))
        for record in records:
            seeds = Seeds.at(seed, (record.number - 1) // lineup.matches_per_repetition)
            tally = tallies[entrant] if record is carrier else Counter()
            known[job_key([lineup.bots[bot] for bot in record.bots], seeds)] = _done(record, tally)
    return known


def _done(record: MatchRecord, tally: Counter[TallyKey]) -> JobResult:
    by_seat = {(record.bots.index(bot), topic, key): n for (bot, topic, key), n in tally.items()}
    # A fault that was not reported the first time will not be now, so it needs no details.
    fault = next(iter(record.faults), Fault(bot="", kind="error", round=None, problem=""))
    faults = tuple(replace(fault, seat=seat) for seat in record.stand_ins)
    return JobResult(
        replace(record.score, tally=Counter(by_seat)), faults=faults, story=record.sample
    )
