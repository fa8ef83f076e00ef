"""The results file: its tables, and how records become rows and rows become records."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from oldmaid_core.game.errors import encodable
from oldmaid_core.game.events import event_from_dict, event_to_dict
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.bots.folders import Skipped
from oldmaid_core.running.faults import Fault
from oldmaid_core.running.jobs import Score
from oldmaid_core.running.tally import TallyKey
from oldmaid_core.tournament.header import Header, VariantHeader
from oldmaid_core.tournament.standings import Lineup, MatchRecord, Scoreboard

APPLICATION_ID = int.from_bytes(b"MAID")
FORMAT = 2
"""Raise it only together with a migration: every earlier file must still open."""

NO_ENTRANT = -1
"""In `tallies`, for counts that are not kept apart by entrant."""

TABLES = {
    "run": """(
        behaviour INTEGER NOT NULL, repetitions INTEGER NOT NULL,
        arguments TEXT NOT NULL, variants TEXT NOT NULL, settings TEXT NOT NULL,
        folder TEXT NOT NULL, skipped TEXT NOT NULL, empty_hand_ins TEXT NOT NULL,
        warnings TEXT NOT NULL)""",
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
        PRIMARY KEY (variant, match)) WITHOUT ROWID""",
    "faults": """(
        id INTEGER PRIMARY KEY, variant INTEGER NOT NULL, match INTEGER, fault TEXT NOT NULL)""",
    "tallies": """(
        variant INTEGER, bot INTEGER, measure TEXT, key INTEGER, count INTEGER NOT NULL,
        entrant INTEGER, PRIMARY KEY (variant, entrant, bot, measure, key)) WITHOUT ROWID""",
}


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
    )
    db.execute("DELETE FROM run")
    _insert(db, "run", (header.behaviour, header.repetitions, *map(_to_json, values)))


def read_header(db: sqlite3.Connection) -> Header:
    """What the run was asked to play."""
    behaviour, repetitions, *texts = db.execute("SELECT * FROM run").fetchone()
    arguments, variants, settings, folder, skipped, empty, warnings = map(json.loads, texts)
    return Header(
        behaviour=behaviour,
        repetitions=repetitions,
        arguments=tuple(arguments),
        variants=tuple(VariantHeader(**_with_tuples(variant)) for variant in variants),
        settings=settings,
        folder=folder,
        skipped=tuple(Skipped(**each) for each in skipped),
        empty_hand_ins=tuple(Skipped(**each) for each in empty),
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
        _insert(db, "matches", (variant, record.number, score.draws, *texts, score.stake))
        _write_faults(db, variant, record.faults)
        tallies[NO_ENTRANT if record.entrant is None else record.entrant].update(record.tally)
    for entrant, tally in tallies.items():
        db.executemany(
            "INSERT INTO tallies VALUES (?, ?, ?, ?, ?, ?) "
            "ON CONFLICT (variant, entrant, bot, measure, key) "
            "DO UPDATE SET count = count + excluded.count",
            [(variant, *what, count, entrant) for what, count in tally.items()],
        )


def read_matches(db: sqlite3.Connection, variant: int) -> Iterator[MatchRecord]:
    """The stored matches of a variant, in order, without their tallies."""
    faults = _read_faults(db, variant)
    for number, row in enumerate(_rows(db, "*", "matches", variant, "match"), start=1):
        _, stored_number, draws, *texts, stake = row
        if stored_number != number:
            raise ValueError(f"match {number} is missing")
        bots, points, maids, stand_ins, places, rounds, sample = map(tuple, map(json.loads, texts))
        yield MatchRecord(
            number=number,
            bots=bots,
            score=Score(points, maids, draws, places=places, rounds=rounds, stake=stake),
            stand_ins=stand_ins,
            faults=faults.get(number, ()),
            sample=tuple(map(event_from_dict, sample)),
        )


def read_tallies(db: sqlite3.Connection, variant: int) -> dict[int, Counter[TallyKey]]:
    """The counts of a variant, by the entrant in whose matches they were made."""
    tallies: dict[int, Counter[TallyKey]] = defaultdict(Counter)
    for _, bot, topic, key, count, entrant in _rows(db, "*", "tallies", variant, "entrant"):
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
