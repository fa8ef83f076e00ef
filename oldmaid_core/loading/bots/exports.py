"""Who handed in what: the students of a folder or a zip, whichever system exported it."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from oldmaid_core.game.errors import ConfigError, warn
from oldmaid_core.loading import zips
from oldmaid_core.loading.bots.hand_ins import BLACKBOARD, GRADESCOPE, MOODLE, HandIn
from oldmaid_core.reading.yaml_file import PARSER

METADATA = "submission_metadata.yml"
MAX_METADATA_MEGABYTES = 50
MAX_METADATA_NESTING = 100
MAX_PARTNERS = 20


class Export(NamedTuple):
    """A folder, seen as a class."""

    hand_ins: dict[HandIn, list[Path]]
    """The folders and zips of each."""
    loose: list[Path]
    """The files that are nobody's."""
    has_system_names: bool


def is_an_export(folder: Path) -> bool:
    """Whether the files that are directly in a folder are a course system's."""
    return zips.as_flat_export(folder).layout is not None or zips.is_file(folder / METADATA)


def find_hand_ins(folder: Path) -> Export:
    """Sort what is directly in a folder or a zip by student. Nothing is unpacked."""
    files, folders, _ = zips.entries(folder)
    layout, students = zips.as_flat_export(folder)
    flat = {file.exported: file.own for each in students.values() for file in each}
    submitters = _submitters(folder / METADATA) if folder / METADATA in files else {}
    claimed = {*flat, METADATA} if submitters else set(flat)
    task = _task(folder, flat) if layout is BLACKBOARD else ""

    names = {folder / name: each[0].exported for name, each in students.items()}
    for each in folders:
        if each.name not in claimed:
            names[each] = each.stem if zips.is_zip(each) else each.name
    hand_ins, has_system_names = defaultdict(list), bool(claimed)
    for path, name in names.items():
        student = submitters.get(name) or (layout or MOODLE).student(name)
        has_system_names |= student is not None
        student = student or HandIn.of(name)
        hand_ins[replace(student, name=student.name.removeprefix(task))].append(path)
    for name, student in submitters.items():
        hand_ins.setdefault(student, [folder / name])  # one who sent no file has no folder
    return Export(hand_ins, [file for file in files if file.name not in claimed], has_system_names)


def _task(folder: Path, own_names: Mapping[str, str]) -> str:
    """Blackboard's `TASK_`. Both it and USER may have underscores, but a receipt gives USER."""
    names = [each.name for each in map(BLACKBOARD.student, own_names) if each]
    for file, name in zip(own_names, names, strict=True):
        with suppress(ConfigError):
            receipt = b"" if own_names[file] else zips.start_of(folder / file, 1000)
            user = re.match(r".*\((.+)\)", receipt.decode(errors="replace"))
            if user and name.endswith(f"_{user[1]}"):
                return name.removesuffix(user[1])
    start = os.path.commonprefix(names)  # noqa: RUF071  # they are no paths
    return start[: start.rfind("_") + 1]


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
    text = zips.start_of(file, MAX_METADATA_MEGABYTES * 10**6 + 1)
    if len(text) > MAX_METADATA_MEGABYTES * 10**6:
        raise ConfigError(f"{file} is past the limit of {MAX_METADATA_MEGABYTES} MB.")
    depth = 0
    for event in yaml.parse(text, PARSER):  # first, since deep nesting overflows libyaml's stack
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_METADATA_NESTING:
            raise ConfigError(f"{file} is past the limit of {MAX_METADATA_NESTING} levels deep.")
    submissions = yaml.load(text, PARSER)
    if not isinstance(submissions, dict):
        raise ConfigError(f"{file} lists no submissions.")
    return submissions


def _texts(people: Iterable[object], key: str) -> list[str]:
    values = (each.get(key) for each in people if isinstance(each, dict))
    texts = (" ".join(each[:200].split()) for each in values if isinstance(each, str))
    return [text for text in texts if text not in ("", "~", "null")]
