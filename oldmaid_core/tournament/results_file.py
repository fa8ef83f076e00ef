"""The results file: its tables, and how a run is put into their rows and read from them."""

import json
import math
import os
import sqlite3
import weakref
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from oldmaid_core.game.errors import ConfigError, OldMaidError, encodable, quoted, warn
from oldmaid_core.game.events import event_from_dict, event_to_dict
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.settings import Name
from oldmaid_core.running.faults import Fault
from oldmaid_core.running.jobs import Score
from oldmaid_core.running.tally import TallyKey
from oldmaid_core.tournament.header import Header
from oldmaid_core.tournament.old_formats import UPGRADES, Record
from oldmaid_core.tournament.results import SEAT_COLUMNS, TournamentResult
from oldmaid_core.tournament.scoreboard import Lineup, MatchRecord, Scoreboard
from oldmaid_core.tournament.standings import result_of

APPLICATION_ID = int.from_bytes(b"MAID")
FORMAT = 3
"""Raise it only together with `UPGRADES`: every earlier file must still open."""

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

_JSON_COLUMNS = {
    *("arguments", "variants", "settings", "folder", "skipped", "empty_hand_ins", "warnings"),
    *("hand_ins", "bots", "points", "maids", "stand_ins", "places", "rounds", "sample", "fault"),
}
_SCORE_COLUMNS = ("points", "maids", "draws", "places", "rounds", "stake")
_ENCODER = json.JSONEncoder(separators=(",", ":"), default=asdict)
_HEADER, _FAULT = TypeAdapter(Header), TypeAdapter(Fault)
_APPLICATION_ID_BYTES = slice(68, 72)


def read_results(path: Name) -> TournamentResult:
    """What `run_tournament` gave for the run in a results file, finished or not. No bot is run."""
    file = ResultsFile(path)
    return result_of(file.header, file.scoreboards())


def read_matches(path: Name) -> Iterator[dict[str, Any]]:
    """A row for each seat in each match of a results file, as in `oldmaid report --matches`."""
    return ResultsFile(path).seats()


class NoResults(ConfigError):
    """The file is missing or empty, so a run may begin there."""


class ResultsFile:
    """What a file held at one moment, in the present format. Variants are by their indexes.

    It reads from a copy, so a slow reader cannot hold up the run that is writing the file.
    """

    def __init__(self, name: Name) -> None:
        if not isinstance(name, str | os.PathLike):
            raise ConfigError(f"{quoted(name)} is not the path of a results file.")
        self.path = path = Path(name)
        check_is_file(path)
        if not os.path.exists(path):
            raise NoResults(f"there is no file {path}. `oldmaid run --out {path}` would make it.")
        self.copy = connect(None)
        weakref.finalize(self, self.copy.close)
        with self._reading():
            self.format = _copy(path, self.copy)
            (run,) = _select(self.copy, "run")
            self.header = _HEADER.validate_python(run)
            self.lineups = [self._lineup(**row) for row in _select(self.copy, "variants")]
            """One for each variant that has begun. Their bots have only names and origins."""

    def matches(self, variant: int) -> Iterator[MatchRecord]:
        """In order, without their tallies."""
        with self._reading():
            faults = self._faults(variant)
            for number, row in enumerate(self._rows("matches", variant, "match"), start=1):
                if row["match"] != number:
                    raise ValueError(f"match {number} is missing")
                yield MatchRecord(
                    number=number,
                    bots=row["bots"],
                    score=_score(row),
                    stand_ins=row["stand_ins"],
                    faults=faults.get(number, ()),
                    sample=tuple(map(event_from_dict, row["sample"])),
                )

    def tallies(self, variant: int) -> dict[int, Counter[TallyKey]]:
        """By the entrant in whose matches they were counted."""
        tallies: dict[int, Counter[TallyKey]] = defaultdict(Counter)
        with self._reading():
            for row in self._rows("tallies", variant, "entrant"):
                tallies[row["entrant"]][row["bot"], row["measure"], row["key"]] = row["count"]
        return tallies

    def scoreboards(self) -> list[Scoreboard]:
        """One for each variant that has begun, with every stored match added to it."""
        boards = [Scoreboard(lineup) for lineup in self.lineups]
        with self._reading():
            for variant, board in enumerate(boards):
                for record in self.matches(variant):
                    board.add(record)
                for tally in self.tallies(variant).values():
                    board.tally.update(tally)
        return boards

    def seats(self) -> Iterator[dict[str, Any]]:
        """The `SEAT_COLUMNS` of each seat in each match."""
        with self._reading():
            (count,) = self.copy.execute("SELECT count(*) FROM matches").fetchone()
            if not self.header.is_finished(self.lineups, count):
                warn(
                    f"the run in {self.path} is unfinished. These rows include any repetition "
                    "that is under way, which the standings leave out."
                )
            for variant, name in enumerate(self.header.variant_names):
                for record in self.matches(variant):
                    yield from _seats(name, self.lineups[variant], record)

    def _lineup(self, variant: int, **columns: Any) -> Lineup:
        bots = list(self._rows("bots", variant, "bot"))
        return Lineup(
            bots=tuple(Bot(name=row["name"], origin=row["source"]) for row in bots),
            entrants=frozenset(row["bot"] for row in bots if row["role"] == "entrant"),
            faults=self._faults(variant).get(None, ()),
            **columns,
        )

    def _faults(self, variant: int) -> dict[int | None, tuple[Fault, ...]]:
        by_match: dict[int | None, tuple[Fault, ...]] = defaultdict(tuple)
        for row in self._rows("faults", variant, "id"):
            by_match[row["match"]] += (_FAULT.validate_python(row["fault"]),)
        return by_match

    def _rows(self, table: str, variant: int, order: str) -> Iterator[Record]:
        return _select(self.copy, f"{table} WHERE variant = ? ORDER BY {order}", variant)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except OldMaidError:
            raise
        except (sqlite3.Error, OSError, ValueError, LookupError, TypeError) as error:
            raise ConfigError(
                f"{self.path} is damaged or cannot be read, and was left as it is: {error}."
            ) from None


def _score(row: Record) -> Score:
    ends = row["least"], row["most"]
    if None in ends:  # from an older format: no seat can average more than all the points
        total, stake, rounds = math.fsum(row["points"]), row["stake"], max(row["rounds"])
        ends = (total - stake) / 2 / rounds, (total + stake) / 2 / rounds
    return Score(**{key: row[key] for key in _SCORE_COLUMNS}, extremes=ends)


def _seats(variant: str, lineup: Lineup, record: MatchRecord) -> Iterator[dict[str, Any]]:
    score = record.score
    match = variant, (record.number - 1) // lineup.matches_per_repetition + 1, record.number
    for seat, bot in enumerate(record.bots):
        own = score.points[seat], score.places[seat], score.rounds[seat], score.maids[seat]
        values = *match, seat, lineup.bots[bot].name, *own, score.draws, seat in record.stand_ins
        yield dict(zip(SEAT_COLUMNS, values, strict=True))


def check_is_file(path: Path) -> None:
    """Refuse a folder, a pipe or a device."""
    if os.path.exists(path) and not os.path.isfile(path):
        what = "a folder" if os.path.isdir(path) else "not an ordinary file"
        raise ConfigError(f"{path} is {what}. Results are kept in one file, such as results.db.")


def _copy(path: Path, copy: sqlite3.Connection) -> int:
    """Fill an empty database from a file of any format, and return that format."""
    not_ours = ConfigError(f"{path} is not an oldmaid results file, and was left as it is.")
    # SQLite may tidy any database that it opens, so look first, unless it has a batch to undo.
    has_journal = os.path.exists(f"{path.resolve()}-journal")
    if path.stat().st_size and not has_journal and not is_results_file(path):
        raise not_ours
    with closing(connect(path)) as db:
        db.execute("BEGIN")
        pages, application, format_ = (
            int(db.execute(f"PRAGMA {name}").fetchone()[0])
            for name in ("page_count", "application_id", "user_version")
        )
        if not pages:
            raise NoResults(f"{path} is empty: it has no results yet.")
        if application != APPLICATION_ID:
            raise not_ours
        if format_ > FORMAT:
            raise ConfigError(
                f"{path} has results format {format_}, which is newer than this release of "
                f"oldmaid reads (format {FORMAT}). Upgrade oldmaid."
            )
        if format_ == FORMAT:
            db.backup(copy)
        else:
            create(copy)
            for table, rows in UPGRADES[format_](lambda name: _select(db, name)).items():
                for row in rows:
                    _insert(copy, table, **row)
    return format_


def is_results_file(path: Path) -> bool:
    """Whether this is a file with our mark on it."""
    if not os.path.isfile(path):
        return False
    with path.open("rb") as file:
        return int.from_bytes(file.read(100)[_APPLICATION_ID_BYTES]) == APPLICATION_ID


def connect(path: Path | None) -> sqlite3.Connection:
    """Open or make a database. With no path it is a temporary one, on disk once it is large."""
    # As a path and not as a URI, which SQLite refuses for a network share on Windows.
    name = path.absolute() if path else ""
    return sqlite3.connect(name, timeout=60, isolation_level=None, check_same_thread=False)


def create(db: sqlite3.Connection) -> None:
    """Make an empty database ours."""
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {FORMAT}")
    for name, columns in TABLES.items():
        db.execute(f"CREATE TABLE {name} {columns}")


def write_header(db: sqlite3.Connection, header: Header) -> None:
    """Set or replace the one row of `run`."""
    db.execute("DELETE FROM run")
    _insert(db, "run", **{key: each for key, each in vars(header).items() if key != "defaults"})


def write_lineup(db: sqlite3.Connection, variant: int, lineup: Lineup) -> None:
    """Begin a variant."""
    facts = {key: vars(lineup)[key] for key in ("table_size", "matches_per_repetition", "measure")}
    _insert(db, "variants", variant=variant, **facts)
    for at, bot in enumerate(lineup.bots):
        role, source = "entrant" if at in lineup.entrants else "opponent", encodable(bot.origin)
        _insert(db, "bots", variant=variant, bot=at, name=bot.name, source=source, role=role)
    for fault in lineup.faults:
        _insert(db, "faults", variant=variant, match=fault.match, fault=fault)


def write_matches(db: sqlite3.Connection, records: Iterable[tuple[int, MatchRecord]]) -> None:
    """Add matches, each after the index of its variant, and their counts to the tallies."""
    tallies: dict[tuple[int, int], Counter[TallyKey]] = defaultdict(Counter)
    for variant, record in records:
        score, match = record.score, {"variant": variant, "match": record.number}
        row = {key: vars(score)[key] for key in _SCORE_COLUMNS}
        row["least"], row["most"] = (end if math.isfinite(end) else None for end in score.extremes)
        row["sample"] = [event_to_dict(event) for event in record.sample]
        _insert(db, "matches", **match, bots=record.bots, stand_ins=record.stand_ins, **row)
        for fault in record.faults:
            _insert(db, "faults", **match, fault=fault)
        tallies[variant, record.entrant].update(record.tally)
    for (variant, entrant), tally in tallies.items():
        db.executemany(
            "INSERT INTO tallies VALUES (?, ?, ?, ?, ?, ?) "
            "ON CONFLICT (variant, entrant, bot, measure, key) "
            "DO UPDATE SET count = count + excluded.count",
            [(variant, *what, entrant, count) for what, count in tally.items()],
        )


def _insert(db: sqlite3.Connection, table: str, **row: Any) -> None:
    for key in row.keys() & _JSON_COLUMNS:
        row[key] = _ENCODER.encode(row[key])
    db.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES (:{', :'.join(row)})", row)


def _select(db: sqlite3.Connection, source: str, *values: int) -> Iterator[Record]:
    rows = db.execute(f"SELECT * FROM {source}", values)
    keys = [column[0] for column in rows.description]
    for row in rows:
        pairs = zip(keys, row, strict=True)
        yield {key: _decoded(each) if key in _JSON_COLUMNS else each for key, each in pairs}


def _decoded(text: str) -> Any:
    value = json.loads(text)
    return tuple(value) if isinstance(value, list) else value
