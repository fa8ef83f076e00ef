"""The hand-ins of a run in format 2, which kept only the names and paths of bots and skipped files.

Its release named a hand-in after its folder, without Moodle's ending unless two would clash.
"""

import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import PureWindowsPath as AnyPath  # it takes either kind of slash
from typing import Any

from oldmaid_core.loading.bots.finding import empty_hand_ins
from oldmaid_core.loading.bots.folders import Skipped
from oldmaid_core.loading.bots.hand_ins import HandIn, unused_name
from oldmaid_core.loading.bots.layouts import MOODLE
from oldmaid_core.loading.zips import is_never_read
from oldmaid_core.tournament.header import Header


def with_hand_ins(header: Header, sources: Mapping[str, str]) -> Header:
    """The header with the hand-ins that its paths show. `sources` are by bot."""
    entrants = [bot["name"] for bot in header.settings["bots"]]
    # Until the first trials were over, no source was kept. A namesake's name is its folder's.
    sources = sources or {name: f"{name}/bot.py" for name in entrants if MOODLE.match(name)}
    files = {name: AnyPath(sources[name]) for name in entrants if name in sources}
    classes = _classes(files, header.skipped)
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
    for each in sorted(header.skipped, key=lambda each: each.source):
        path = AnyPath(each.source)
        if each.hand_in and (folder := _folder_in(classes, path)):
            within = "/".join(path.relative_to(folder).parts)
            owned[each] = replace(each, hand_in=owner(folder, each.hand_in).name, file=within)
    skipped = [owned.get(each, each) for each in header.skipped]
    were_empty = {owned.get(each, each).hand_in for each in header.empty_hand_ins}
    were_empty -= {each.name for each in hand_ins.values() if each.bots}
    empty = (each for each in skipped if each.hand_in in were_empty)
    bots = {key: list(map(_without_tools, header.settings[key])) for key in ("bots", "against")}
    return replace(
        header,
        settings=header.settings | bots,
        skipped=tuple(skipped),
        empty_hand_ins=tuple(empty_hand_ins(empty, [])),
        hand_ins=tuple(each for each in hand_ins.values() if each.bots or each.name in were_empty),
    )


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


def _without_tools(bot: dict[str, Any]) -> dict[str, Any]:
    """A virtual environment beside a bot was hashed as its data, and now is not."""
    code: dict[str, str] = bot["code"]

    def is_read(file: str) -> bool:
        folder, slash, _ = file.partition("/")
        inside = ["pyvenv.cfg"] if f"{folder}/pyvenv.cfg" in code else []
        is_data = slash and not file.endswith(".py") and file not in bot["options"].values()
        return not (is_data and is_never_read(folder, inside))

    return bot | {"code": {file: code[file] for file in code if is_read(file)}}
