"""The rows of results files in older formats, as the present format would have them."""

import json
import math
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from pathlib import PureWindowsPath as AnyPath  # it takes either kind of slash
from typing import Any

from oldmaid_core.game.cards import Card
from oldmaid_core.game.match import match_places
from oldmaid_core.loading.bots.finding import empty_hand_ins
from oldmaid_core.loading.bots.folders import Skipped
from oldmaid_core.loading.bots.hand_ins import MOODLE, HandIn, unused_name
from oldmaid_core.loading.zips import is_never_read
from oldmaid_core.tournament.scoreboard import NO_ENTRANT

Record = dict[str, Any]
"""A row of a table, by column, with its JSON decoded."""
Table = Callable[[str], Iterable[Record]]
"""The rows of the old table of that name."""

_RING = ("--schedule", "ring")
_CORRECTED = {
    ("pairing", "discards", "face_down"): ("babanuki", "jijinuki", "schwarzer-peter"),
    ("deal", "first", 1): ("papaz-kacti",),
    ("scoring", "loser_counts", True): ("mico",),
}
"""By a setting as it was in the release that wrote format 1, the variants that have changed it."""


def _from_format_1(old: Table) -> dict[str, Iterable[Record]]:
    (run,), variants = old("run"), list(old("variants"))
    settings = run["settings"]
    settings |= {"schedule": "ring", "isolate": False}
    for variant in settings["variants"]:
        variant |= {"interlude": {"rule": "none"}, "match": {"rule": "rounds"}}
    for played in (*settings["variants"], *settings["bots"], *settings["against"]):
        played["behaviour_version"] = 1
    for command in (run, *run["variants"]):
        command["arguments"] += _RING
    run |= {"folder": ".", "skipped": (), "empty_hand_ins": (), "warnings": {}, "hand_ins": ()}
    samples = [row.pop("sample") for row in variants]
    return {
        "run": [run],
        "variants": (row | {"measure": "points_per_round"} for row in variants),
        "bots": old("bots"),
        "matches": (_match(row, settings["rounds"], samples) for row in old("matches")),
        "faults": old("faults"),
        "tallies": (row | {"entrant": NO_ENTRANT} for row in old("tallies")),
    }


def _match(row: Record, rounds: int, samples: list[object]) -> Record:
    sample = json.dumps(samples[row["variant"]] if row["match"] == 1 else [])
    return row | {
        "places": match_places(row["points"]),
        "rounds": [rounds] * len(row["bots"]),
        # Only each seat's total was kept, which gives the stake unless its points changed sign.
        "stake": math.fsum(map(abs, row["points"])),
        "sample": json.loads(sample, object_hook=lambda d: d if "event" in d else str(Card(**d))),
    }


def corrections(stored: Iterable[Record], variants: Iterable[Record]) -> Iterator[str]:
    """For a run of format 1: each variant that a correction has changed, and how to undo that."""
    today = {variant["name"]: variant for variant in variants}
    for then, (stage, option, old) in product(stored, _CORRECTED):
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


def _from_format_2(old: Table) -> dict[str, Iterable[Record]]:
    (run,) = old("run")
    run |= _hand_ins(run, {row["name"]: row["source"] for row in old("bots")})
    for bot in (*run["settings"]["bots"], *run["settings"]["against"]):
        bot["code"] = _without_tools(bot["code"], bot["options"])
    same = ("variants", "bots", "matches", "faults", "tallies")
    return {"run": [run], **{table: old(table) for table in same}}


UPGRADES = {1: _from_format_1, 2: _from_format_2}


def _hand_ins(run: Record, sources: Mapping[str, str]) -> Record:
    """Format 2 kept only the names and paths of bots and skipped files. `sources` are by bot.

    Its release named a hand-in after its folder, without Moodle's ending unless two would clash.
    """
    entrants = [bot["name"] for bot in run["settings"]["bots"]]
    skipped, empty = ([Skipped(**each) for each in run[k]] for k in ("skipped", "empty_hand_ins"))
    # Until the first trials were over, no source was kept. A namesake's name is its folder's.
    sources = sources or {name: f"{name}/bot.py" for name in entrants if MOODLE.match(name)}
    files = {name: AnyPath(sources[name]) for name in entrants if name in sources}
    classes = _classes(files, skipped)
    hand_ins: dict[str, HandIn] = {}

    def owner(folder: AnyPath, called: str) -> HandIn:
        whole, student = _names(folder)
        if student.key not in hand_ins:
            name = whole if called.startswith(whole) else student.name
            taken = {each.name for each in hand_ins.values()}
            hand_ins[student.key] = replace(student, name=unused_name(name, taken))
        return hand_ins[student.key]

    for name, file in files.items():
        if folder := _folder_in(classes, file.parent):
            hand_in = owner(folder, name)
            hand_ins[hand_in.key] = replace(hand_in, bots=(*hand_in.bots, name))
    owned = {}
    # In this order, the folder of a student's files comes before that of their typed text.
    for each in sorted(skipped, key=lambda each: each.source):
        path = AnyPath(each.source)
        if each.hand_in and (folder := _folder_in(classes, path)):
            within = "/".join(path.relative_to(folder).parts)
            owned[each] = replace(each, hand_in=owner(folder, each.hand_in).name, file=within)
    skipped = [owned.get(each, each) for each in skipped]
    were_empty = {owned.get(each, each).hand_in for each in empty}
    were_empty -= {each.name for each in hand_ins.values() if each.bots}
    return {
        "skipped": skipped,
        "empty_hand_ins": [*empty_hand_ins((e for e in skipped if e.hand_in in were_empty), [])],
        "hand_ins": [each for each in hand_ins.values() if each.bots or each.name in were_empty],
    }


def _classes(files: Mapping[str, AnyPath], skipped: Collection[Skipped]) -> set[AnyPath]:
    """The folders that surely held hand-ins, since something is named after a subfolder."""
    named = [(each.hand_in, AnyPath(each.source)) for each in skipped if each.hand_in]
    for name, file in files.items():
        # Any file can give the names `ann`, for ann/ann.py, and `ann/bot`, for ann/bot.py.
        author, slash, _ = name.partition(":")[0].partition("/")
        if author != file.stem and not (slash and author in file.parts):
            named.append((author, file.parent))
    classes = set()
    for name, path in named:
        for folder in reversed((path, *path.parents)):
            whole, student = _names(folder)
            if name in (whole, student.name):
                classes.add(folder.parent)
                break
    return classes


def _folder_in(classes: Collection[AnyPath], path: AnyPath) -> AnyPath | None:
    folders = (each for each in (path, *path.parents) if each.name and each.parent in classes)
    return next(folders, None)


def _names(folder: AnyPath) -> tuple[str, HandIn]:
    whole = folder.stem if folder.suffix.lower() == ".zip" else folder.name
    return unicodedata.normalize("NFC", whole), MOODLE.student(whole) or HandIn.of(whole)


def _without_tools(code: dict[str, str], options: dict[str, Any]) -> dict[str, str]:
    """A virtual environment beside a bot was hashed as its data, and now is not."""

    def is_read(file: str) -> bool:
        folder, slash, _ = file.partition("/")
        inside = ["pyvenv.cfg"] if f"{folder}/pyvenv.cfg" in code else []
        is_data = slash and not file.endswith(".py") and file not in options.values()
        return not (is_data and is_never_read(folder, inside))

    return {file: code[file] for file in code if is_read(file)}
