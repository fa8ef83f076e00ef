"""Who handed in what: the students of a folder or a zip, whichever system exported it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path
from typing import Any

import yaml

from oldmaid_core.game.errors import ConfigError, warn
from oldmaid_core.loading.bots.hand_ins import HandIn
from oldmaid_core.loading.bots.layouts import BLACKBOARD, GRADESCOPE, MOODLE, FlatExport
from oldmaid_core.loading.zips import as_flat_export, entries, is_file, is_zip, start_of

METADATA = "submission_metadata.yml"
MAX_METADATA_MEGABYTES = 50
MAX_METADATA_NESTING = 100
MAX_PARTNERS = 20

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # it obeys no tag, and makes only text


@dataclass
class Export:
    """A folder, seen as a class."""

    hand_ins: dict[HandIn, list[Path]] = field(default_factory=dict)
    """The folders and zips of each."""
    loose: list[Path] = field(default_factory=list)
    """The files that are nobody's."""
    is_flat: bool = False
    has_system_names: bool = False

    def add(self, hand_in: HandIn, *folders: Path) -> None:
        """Note more of one student's work."""
        self.hand_ins.setdefault(hand_in, []).extend(folders)


def find_hand_ins(folder: Path) -> Export:
    """Sort what is directly in a folder or a zip by student. Nothing is unpacked."""
    files, folders, _ = entries(folder)
    flat = as_flat_export(folder)
    layout = flat.layout or MOODLE
    submitters = _submitters(folder / METADATA) if folder / METADATA in files else {}
    claimed = {file.exported for each in flat.students.values() for file in each}
    claimed |= {METADATA} if submitters else set()
    task = _task(folder, flat) if layout is BLACKBOARD else ""
    export = Export(loose=[file for file in files if file.name not in claimed])
    export.is_flat = flat.layout is not None
    export.has_system_names = bool(claimed)

    names = {folder / name: each[0].exported for name, each in flat.students.items()}
    names |= {each: _stem(each) for each in folders if each.name not in claimed}
    for path, name in names.items():
        student = submitters.get(name) or layout.student(name)
        export.has_system_names |= student is not None
        student = student or HandIn.of(name)
        export.add(replace(student, name=student.name.removeprefix(task)), path)
    for name, student in submitters.items():
        if student not in export.hand_ins:  # one who sent no file has no folder
            export.add(student, folder / name)
    return export


def is_an_export(folder: Path) -> bool:
    """Whether the files that are directly in a folder are a course system's."""
    return as_flat_export(folder).layout is not None or is_file(folder / METADATA)


def _stem(folder: Path) -> str:
    return folder.stem if is_zip(folder) else folder.name


def _task(folder: Path, flat: FlatExport) -> str:
    """Blackboard's `TASK_`. Both it and USER may have underscores, but a receipt gives USER."""
    names = []
    for file in (file for each in flat.students.values() for file in each):
        student = BLACKBOARD.student(file.exported)
        assert student is not None
        name = student.name
        names.append(name.split("_")[:-1])
        with suppress(ConfigError):
            receipt = b"" if file.own else start_of(folder / file.exported, 1000)
            user = re.match(r".*\((.+)\)", receipt.decode(errors="replace"))
            if user and name.endswith(f"_{user[1]}"):
                return name.removesuffix(user[1])
    shared = takewhile(lambda words: len(set(words)) == 1, zip(*names, strict=False))
    return "".join(f"{word}_" for word, *_ in shared)


def _submitters(file: Path) -> dict[str, HandIn]:
    """By Gradescope's folder. If they cannot be read, the folders' own names will do."""
    try:
        submissions = _read_metadata(file)
    except (ConfigError, yaml.YAMLError) as error:
        problem = str(error) if isinstance(error, ConfigError) else f"{file} is not valid YAML."
        warn(f"{problem} Its hand-ins are named after their folders.")
        return {}
    found = {}
    for folder, submission in submissions.items():
        people = submission.get(":submitters") if isinstance(submission, dict) else None
        people = people[:MAX_PARTNERS] if isinstance(people, list) else []
        if GRADESCOPE.match(folder):
            name, id = " & ".join(_texts(people, ":name")), ", ".join(_texts(people, ":sid"))
            found[folder] = HandIn.of(name or folder, id or None, otherwise=folder * bool(name))
    return found


def _read_metadata(file: Path) -> dict[str, Any]:
    text = start_of(file, MAX_METADATA_MEGABYTES * 10**6 + 1)
    if len(text) > MAX_METADATA_MEGABYTES * 10**6:
        raise ConfigError(f"{file} is past the limit of {MAX_METADATA_MEGABYTES} MB.")
    depth = 0
    for event in yaml.parse(text, _LOADER):  # first, since deep nesting overflows libyaml's stack
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_METADATA_NESTING:
            raise ConfigError(f"{file} is past the limit of {MAX_METADATA_NESTING} levels deep.")
    submissions = yaml.load(text, _LOADER)
    if not isinstance(submissions, dict):
        raise ConfigError(f"{file} lists no submissions.")
    return submissions


def _texts(people: Iterable[object], key: str) -> list[str]:
    values = (each.get(key) for each in people if isinstance(each, dict))
    texts = (" ".join(each[:200].split()) for each in values if isinstance(each, str))
    return [text for text in texts if text not in ("", "~", "null")]
