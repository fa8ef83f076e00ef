"""Opening a results file: bringing an older format up to date, and refusing what is not one."""

import json
import math
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import product
from pathlib import Path

from oldmaid_core.game.cards import Card
from oldmaid_core.game.errors import ConfigError, OldMaidError
from oldmaid_core.game.events import event_from_dict
from oldmaid_core.game.match import match_places
from oldmaid_core.running.jobs import Score
from oldmaid_core.tournament import schema
from oldmaid_core.tournament.header import Header, VariantHeader
from oldmaid_core.tournament.results import TournamentResult
from oldmaid_core.tournament.standings import MatchRecord, result_of

_APPLICATION_ID_BYTES = slice(68, 72)

_RING = ("--schedule", "ring")
_CORRECTED = {
    ("pairing", "discards", "face_down"): ("babanuki", "jijinuki", "schwarzer-peter"),
    ("deal", "first", 1): ("papaz-kacti",),
    ("scoring", "loser_counts", True): ("mico",),
}
"""By a setting as it was in the release that wrote format 1, the variants that have changed it."""


def read_results(path: Path) -> TournamentResult:
    """The result that a file holds, finished or not. No bot or rule is run."""
    with reading_a_run(path) as db:
        return result_of(schema.read_header(db), schema.read_scoreboards(db), detailed=True)


def is_results_file(path: Path) -> bool:
    """Whether this is a file with our mark on it."""
    if not os.path.isfile(path):
        return False
    with path.open("rb") as file:
        return int.from_bytes(file.read(100)[_APPLICATION_ID_BYTES]) == schema.APPLICATION_ID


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
            elif format_of(db) < schema.FORMAT:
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
    if pages and application != schema.APPLICATION_ID:
        raise _not_ours(path)
    if format_of(db) > schema.FORMAT:
        raise ConfigError(
            f"{path} has results format {format_of(db)}, which is newer than this release of "
            f"oldmaid reads (format {schema.FORMAT}). Upgrade oldmaid."
        )
    return bool(pages)


def _not_ours(path: Path) -> ConfigError:
    return ConfigError(f"{path} is not an oldmaid results file, and was left as it is.")


def migrate(db: sqlite3.Connection) -> None:
    """Rewrite every table, within the caller's transaction."""
    for table in schema.TABLES:
        db.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    schema.create(db)
    header = _header(db)
    schema.write_header(db, header)
    db.execute("INSERT INTO bots SELECT * FROM old_bots")
    db.execute("INSERT INTO faults SELECT * FROM old_faults")
    db.execute("INSERT INTO tallies SELECT *, ? FROM old_tallies", (schema.NO_ENTRANT,))
    for *row, sample in db.execute("SELECT * FROM old_variants").fetchall():
        db.execute("INSERT INTO variants VALUES (?, ?, ?, 'points_per_round')", row)
        matches = db.execute("SELECT * FROM old_matches WHERE variant = ?", row[:1]).fetchall()
        rounds = header.settings["rounds"]
        schema.write_matches(db, row[0], (_match(rounds, sample, *each[1:]) for each in matches))
    for table in schema.TABLES:
        db.execute(f"DROP TABLE old_{table}")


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
