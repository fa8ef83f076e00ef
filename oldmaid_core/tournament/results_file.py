"""The results file: its tables and rows, opening it, and bringing an older format up to date."""

import json
import math
import os
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import Any

from oldmaid_core.game.cards import Card
from oldmaid_core.game.errors import ConfigError, OldMaidError, encodable
from oldmaid_core.game.events import event_from_dict, event_to_dict
from oldmaid_core.game.match import match_places
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.bots.folders import Skipped
from oldmaid_core.loading.bots.hand_ins import HandIn
from oldmaid_core.running.faults import Fault
from oldmaid_core.running.jobs import Score
from oldmaid_core.running.tally import TallyKey
from oldmaid_core.tournament.format_2 import with_hand_ins
from oldmaid_core.tournament.header import Header, VariantHeader
from oldmaid_core.tournament.results import TournamentResult
from oldmaid_core.tournament.scoreboard import Lineup, MatchRecord, Scoreboard
from oldmaid_core.tournament.standings import result_of

APPLICATION_ID = int.from_bytes(b"MAID")
FORMAT = 3
"""Raise it only together with a migration: every earlier file must still open."""

NO_ENTRANT = -1
"""In `tallies`, for counts that are not kept apart by entrant."""

TABLES = {
    "run": """(
        behaviour INTEGER NOT NULL, repetitions INTEGER NOT NULL,
        arguments TEXT NOT NULL, variants TEXT NOT NULL, settings TEXT NOT NULL,
        folder TEXT NOT NULL, skipped TEXT NOT NULL, empty_hand_ins TEXT NOT NULL,
        warnings TEXT NOT NULL, hand_ins TEXT NOT NULL)""",
    "variants": """(
        variant INTEGER PRIMARY KEY, table_size INTEGER NOT NULL,
        matches_per_repetition INTEGER NOT NULL, measure TEXT NOT NULL)""",
    "bots": """(
        variant INTEGER, bot INTEGER, name TEXT NOT NULL, source TEXT NOT NULL, role TEXT NOT NULL,
        PRIMARY KEY (variant, bot)) WITHOUT ROWID""",
    "matches": """(
        variant INTEGER, match INTEGER, draws INTEGER NOT NULL,
        bots TEXT NOT NULL, points TEXT NOT NULL, maids TEXT NOT NULL, stand_ins TEXT NOT NULL,
        places TEXT NOT NULL, rounds TEXT NOT NULL, sample TEXT NOT NULL, stake REAL NOT NULL,
        least REAL, most REAL, PRIMARY KEY (variant, match)) WITHOUT ROWID""",
    "faults": """(
        id INTEGER PRIMARY KEY, variant INTEGER NOT NULL, match INTEGER, fault TEXT NOT NULL)""",
    "tallies": """(
        variant INTEGER, bot INTEGER, measure TEXT, key INTEGER, entrant INTEGER,
        count INTEGER NOT NULL, PRIMARY KEY (variant, entrant, bot, measure, key)) WITHOUT ROWID""",
}
"""Key columns come first, or SQLite 3.40's `integrity_check` reports nulls that are not there."""

_APPLICATION_ID_BYTES = slice(68, 72)

_COPY_TALLIES = "INSERT INTO tallies SELECT variant, bot, measure, key, {}, count FROM old_tallies"
_RING = ("--schedule", "ring")
_CORRECTED = {
    ("pairing", "discards", "face_down"): ("babanuki", "jijinuki", "schwarzer-peter"),
    ("deal", "first", 1): ("papaz-kacti",),
    ("scoring", "loser_counts", True): ("mico",),
}
"""By a setting as it was in the release that wrote format 1, the variants that have changed it."""


def create(db: sqlite3.Connection) -> None:
    """Make an empty database ours."""
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {FORMAT}")
    for name, columns in TABLES.items():
        db.execute(f"CREATE TABLE {name} {columns}")


def write_header(db: sqlite3.Connection, header: Header) -> None:
    """Set or replace the one row of `run`."""
    values = (
        header.arguments,
        [variant._asdict() for variant in header.variants],
        header.settings,
        header.folder,
        [asdict(each) for each in header.skipped],
        [asdict(each) for each in header.empty_hand_ins],
        header.warnings,
        [asdict(each) for each in header.hand_ins],
    )
    db.execute("DELETE FROM run")
    _insert(db, "run", (header.behaviour, header.repetitions, *map(_to_json, values)))


def read_header(db: sqlite3.Connection) -> Header:
    """What the run was asked to play."""
    behaviour, repetitions, *texts = db.execute("SELECT * FROM run").fetchone()
    arguments, variants, settings, folder, skipped, empty, warnings, all_ = map(json.loads, texts)
    return Header(
        behaviour=behaviour,
        repetitions=repetitions,
        arguments=tuple(arguments),
        variants=tuple(VariantHeader(**_with_tuples(variant)) for variant in variants),
        settings=settings,
        folder=folder,
        skipped=tuple(Skipped(**each) for each in skipped),
        empty_hand_ins=tuple(Skipped(**each) for each in empty),
        hand_ins=tuple(HandIn(**_with_tuples(each)) for each in all_),
        warnings=_with_tuples(warnings),
    )


def write_lineup(db: sqlite3.Connection, variant: int, lineup: Lineup) -> None:
    """Begin a variant."""
    row = (variant, lineup.table_size, lineup.matches_per_repetition, lineup.measure)
    _insert(db, "variants", row)
    for at, bot in enumerate(lineup.bots):
        role = "entrant" if at in lineup.entrants else "opponent"
        _insert(db, "bots", (variant, at, bot.name, encodable(bot.origin), role))
    _write_faults(db, variant, lineup.faults)


def read_lineups(db: sqlite3.Connection) -> list[Lineup]:
    """One for each variant that has begun. Their bots have only names and origins."""
    lineups = []
    for variant, table_size, per_repetition, measure in db.execute("SELECT * FROM variants"):
        bots = _rows(db, "name, source, role", "bots", variant, "bot").fetchall()
        lineup = Lineup(
            bots=tuple(Bot(name=name, origin=source) for name, source, _ in bots),
            entrants=frozenset(at for at, (*_, role) in enumerate(bots) if role == "entrant"),
            table_size=table_size,
            matches_per_repetition=per_repetition,
            measure=measure,
            faults=_read_faults(db, variant).get(None, ()),
        )
        lineups.append(lineup)
    return lineups


def write_matches(db: sqlite3.Connection, variant: int, records: Iterable[MatchRecord]) -> None:
    """Add matches to a variant, and their counts to its tallies."""
    tallies: dict[int, Counter[TallyKey]] = defaultdict(Counter)
    for record in records:
        score, sample = record.score, [event_to_dict(event) for event in record.sample]
        lists = record.bots, score.points, score.maids, record.stand_ins, score.places, score.rounds
        texts = map(_to_json, (*lists, sample))
        ends = (each if math.isfinite(each) else None for each in score.extremes)
        _insert(db, "matches", (variant, record.number, score.draws, *texts, score.stake, *ends))
        _write_faults(db, variant, record.faults)
        tallies[NO_ENTRANT if record.entrant is None else record.entrant].update(record.tally)
    for entrant, tally in tallies.items():
        db.executemany(
            "INSERT INTO tallies VALUES (?, ?, ?, ?, ?, ?) "
            "ON CONFLICT (variant, entrant, bot, measure, key) "
            "DO UPDATE SET count = count + excluded.count",
            [(variant, *what, entrant, count) for what, count in tally.items()],
        )


def read_matches(db: sqlite3.Connection, variant: int) -> Iterator[MatchRecord]:
    """The stored matches of a variant, in order, without their tallies."""
    faults = _read_faults(db, variant)
    for number, row in enumerate(_rows(db, "*", "matches", variant, "match"), start=1):
        _, stored_number, draws, *texts, stake, least, most = row
        if stored_number != number:
            raise ValueError(f"match {number} is missing")
        bots, points, maids, stand_ins, places, rounds, sample = map(tuple, map(json.loads, texts))
        if least is None:  # from an older format: no seat can average more than all the points
            least, most = ((math.fsum(points) + way * stake) / 2 / max(rounds) for way in (-1, 1))
        yield MatchRecord(
            number=number,
            bots=bots,
            score=Score(points, maids, draws, places, rounds, stake, (least, most)),
            stand_ins=stand_ins,
            faults=faults.get(number, ()),
            sample=tuple(map(event_from_dict, sample)),
        )


def read_tallies(db: sqlite3.Connection, variant: int) -> dict[int, Counter[TallyKey]]:
    """The counts of a variant, by the entrant in whose matches they were made."""
    tallies: dict[int, Counter[TallyKey]] = defaultdict(Counter)
    for _, bot, topic, key, entrant, count in _rows(db, "*", "tallies", variant, "entrant"):
        tallies[entrant][bot, topic, key] = count
    return tallies


def read_scoreboards(db: sqlite3.Connection) -> list[Scoreboard]:
    """A scoreboard for each variant that has begun, with every stored match added to it."""
    boards = [Scoreboard(lineup) for lineup in read_lineups(db)]
    for variant, board in enumerate(boards):
        for record in read_matches(db, variant):
            board.add(record)
        for tally in read_tallies(db, variant).values():
            board.tally.update(tally)
    return boards


def _write_faults(db: sqlite3.Connection, variant: int, faults: Iterable[Fault]) -> None:
    for fault in faults:
        _insert(db, "faults", (None, variant, fault.match, _to_json(asdict(fault))))


def _read_faults(db: sqlite3.Connection, variant: int) -> dict[int | None, tuple[Fault, ...]]:
    faults: dict[int | None, tuple[Fault, ...]] = defaultdict(tuple)
    for match, text in _rows(db, "match, fault", "faults", variant, "id"):
        faults[match] += (Fault(**_with_tuples(json.loads(text))),)
    return faults


def _insert(db: sqlite3.Connection, table: str, row: tuple[object, ...]) -> None:
    db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def _rows(
    db: sqlite3.Connection, columns: str, table: str, variant: int, order: str
) -> sqlite3.Cursor:
    query = f"SELECT {columns} FROM {table} WHERE variant = ? ORDER BY {order}"
    return db.execute(query, (variant,))


def _to_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _with_tuples(data: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(each) if isinstance(each, list) else each for key, each in data.items()}


def read_results(path: Path) -> TournamentResult:
    """The result that a file holds, finished or not. No bot or rule is run."""
    with reading_a_run(path) as db:
        return result_of(read_header(db), read_scoreboards(db), detailed=True)


def is_results_file(path: Path) -> bool:
    """Whether this is a file with our mark on it."""
    if not os.path.isfile(path):
        return False
    with path.open("rb") as file:
        return int.from_bytes(file.read(100)[_APPLICATION_ID_BYTES]) == APPLICATION_ID


@contextmanager
def reading_a_run(path: Path) -> Iterator[sqlite3.Connection]:
    """A results file in the present format. One that is missing or empty is bad input."""
    check_is_file(path)
    if not os.path.exists(path):
        raise ConfigError(f"there is no file {path}. `oldmaid run --out {path}` would make it.")
    with reading(path) as db:
        if db is None:
            raise ConfigError(f"{path} is empty: it has no results yet.")
        yield db


def check_is_file(path: Path) -> None:
    """Refuse a folder, a pipe or a device."""
    if os.path.exists(path) and not os.path.isfile(path):
        what = "a folder" if os.path.isdir(path) else "not an ordinary file"
        raise ConfigError(f"{path} is {what}. Results are kept in one file, such as results.db.")


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection | None]:
    """The file at one moment, or None if it is empty. An older format is migrated in a copy."""
    try:
        # SQLite may tidy any database that it opens, so look first, unless it has a batch to undo.
        has_journal = os.path.exists(f"{path.resolve()}-journal")
        if path.stat().st_size and not has_journal and not is_results_file(path):
            raise _not_ours(path)
        with connect(path) as db, in_memory() as copy:
            db.execute("BEGIN")
            if not _holds_a_run(db, path):
                yield None
            elif format_of(db) < FORMAT:
                db.backup(copy)
                migrate(copy)
                yield copy
            else:
                yield db
    except OldMaidError:
        raise
    except (sqlite3.Error, OSError, ValueError, LookupError, TypeError) as error:
        raise ConfigError(
            f"{path} is damaged or cannot be read, and was left as it is: {error}."
        ) from None


def connect(path: Path) -> closing[sqlite3.Connection]:
    """Open or make a database."""
    # As a path and not as a URI, which SQLite refuses for a network share on Windows.
    return closing(sqlite3.connect(path.absolute(), timeout=60, isolation_level=None))


def in_memory() -> closing[sqlite3.Connection]:
    """An empty database that is no file."""
    return closing(sqlite3.connect(":memory:", isolation_level=None))


def format_of(db: sqlite3.Connection) -> int:
    """The number of a database's format."""
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _holds_a_run(db: sqlite3.Connection, path: Path) -> bool:
    pages, application = (
        db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "application_id")
    )
    if pages and application != APPLICATION_ID:
        raise _not_ours(path)
    if format_of(db) > FORMAT:
        raise ConfigError(
            f"{path} has results format {format_of(db)}, which is newer than this release of "
            f"oldmaid reads (format {FORMAT}). Upgrade oldmaid."
        )
    return bool(pages)


def _not_ours(path: Path) -> ConfigError:
    return ConfigError(f"{path} is not an oldmaid results file, and was left as it is.")


def migrate(db: sqlite3.Connection) -> None:
    """Rewrite every table, within the caller's transaction."""
    convert = _from_format_1 if format_of(db) == 1 else _from_format_2
    for table in TABLES:
        db.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    create(db)
    db.execute("INSERT INTO bots SELECT * FROM old_bots")
    db.execute("INSERT INTO faults SELECT * FROM old_faults")
    convert(db)
    for table in TABLES:
        db.execute(f"DROP TABLE old_{table}")


def _from_format_2(db: sqlite3.Connection) -> None:
    db.execute("INSERT INTO run SELECT *, '[]' FROM old_run")
    db.execute("INSERT INTO variants SELECT * FROM old_variants")
    db.execute("INSERT INTO matches SELECT *, NULL, NULL FROM old_matches")
    db.execute(_COPY_TALLIES.format("entrant"))
    sources = dict(db.execute("SELECT name, source FROM bots"))
    write_header(db, with_hand_ins(read_header(db), sources))


def _from_format_1(db: sqlite3.Connection) -> None:
    header = _header(db)
    write_header(db, header)
    db.execute(_COPY_TALLIES.format(NO_ENTRANT))
    for *row, sample in db.execute("SELECT * FROM old_variants").fetchall():
        db.execute("INSERT INTO variants VALUES (?, ?, ?, 'points_per_round')", row)
        matches = db.execute("SELECT * FROM old_matches WHERE variant = ?", row[:1]).fetchall()
        rounds = header.settings["rounds"]
        write_matches(db, row[0], (_match(rounds, sample, *each[1:]) for each in matches))


def corrections(stored: Header, header: Header) -> Iterator[str]:
    """For a run of format 1: each variant that a correction has changed, and how to undo that."""
    today = {variant["name"]: variant for variant in header.settings["variants"]}
    for then, (stage, option, old) in product(stored.settings["variants"], _CORRECTED):
        name, shipped = then["name"], _CORRECTED[stage, option, old]
        if then[stage].get(option, old) == old != today.get(name, then)[stage].get(option, old):
            line = f"`{stage}: {{{option}: {str(old).lower()}}}`"
            if name in shipped:
                yield (
                    f"{name} was corrected after this run. For its old rule, name in its place a "
                    f"file {name}.yaml with the lines `extends: {name}` and {line}."
                )
            else:
                yield (
                    f"If {name} extends {' or '.join(shipped)}, that was corrected after this run. "
                    f"For the old rule, add {line} to its file."
                )


def _header(db: sqlite3.Connection) -> Header:
    behaviour, repetitions, *texts = db.execute("SELECT * FROM old_run").fetchone()
    arguments, variants, settings = map(json.loads, texts)
    settings |= {"schedule": "ring", "isolate": False}
    for variant in settings["variants"]:
        variant |= {"interlude": {"rule": "none"}, "match": {"rule": "rounds"}}
    for played in (*settings["variants"], *settings["bots"], *settings["against"]):
        played["behaviour_version"] = 1
    return Header(
        behaviour=behaviour,
        repetitions=repetitions,
        arguments=(*arguments, *_RING),
        variants=tuple(
            VariantHeader(each["name"], (*each["arguments"], *_RING), each["maid_is_wanted"])
            for each in variants
        ),
        settings=settings,
    )


def _match(rounds: int, sample: str, number: int, draws: int, *texts: str) -> MatchRecord:
    bots, points, maids, stand_ins = map(tuple, map(json.loads, texts))
    # Only each seat's total was kept, which gives the stake unless its points changed sign.
    stake = math.fsum(map(abs, points))
    events = json.loads(
        sample if number == 1 else "[]",
        object_hook=lambda data: event_from_dict(data) if "event" in data else Card(**data),
    )
    return MatchRecord(
        number=number,
        bots=bots,
        score=Score(
            points,
            maids,
            draws,
            places=match_places(points),
            rounds=(rounds,) * len(bots),
            stake=stake,
        ),
        stand_ins=stand_ins,
        sample=tuple(events),
    )
