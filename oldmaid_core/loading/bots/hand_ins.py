"""A hand-in is all that one student sent. Here is how course systems name each, and how we do."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from oldmaid_core.game.errors import encodable


@dataclass(frozen=True)
class HandIn:
    """One student's part in a run."""

    name: str
    """Once a run has begun, no other hand-in has it."""
    id: str | None = None
    """The course system's number for the student."""
    bots: tuple[str, ...] = ()
    """The names of its bots. Empty if it gave none."""
    key: str = field(default="", repr=False)
    """What finds the student again in a later export. It may hold the id."""

    @classmethod
    def of(cls, name: str, id: str | None = None, otherwise: str = "") -> "HandIn":
        """As an export names it. Without an id, `otherwise` tells it from a namesake."""
        name = encodable(unicodedata.normalize("NFC", name))
        return cls(name, id, key=f"{name}/{id or otherwise}")


def unique_names(found: Iterable[HandIn], kept: Collection[HandIn] = ()) -> dict[str, str]:
    """A name for each key. Namesakes are numbered in order of id, but `kept` names stay."""
    in_order = sorted(found, key=lambda each: (each.id is None, (each.id or "").zfill(30)))
    earlier = {each.key: each.name for each in kept}
    names = {each.key: earlier[each.key] for each in in_order if each.key in earlier}
    taken = set(names.values())
    # The row of a student who has gone does not pass to a namesake with another id.
    retired = {each.name for each in kept if each.id}
    for is_last_pass in (False, True):  # so that a student who is called Al-2 stays so
        for each in in_order:
            used = taken | retired if each.id else taken
            if each.key not in names and (is_last_pass or each.name not in used):
                names[each.key] = unused_name(each.name, used)
                taken.add(names[each.key])
    return names


def unused_name(name: str, taken: Collection[str]) -> str:
    """The name itself, or else with the first of `-2`, `-3`... that is free."""
    name = encodable(name)
    numbered = (f"{name}-{number}" for number in count(2))
    return name if name not in taken else next(each for each in numbered if each not in taken)


class Layout(NamedTuple):
    """The names in one kind of export."""

    pattern: str
    """Its groups are the student's `name` and `id`, the `file`'s own name, and `when` it came."""
    folder: str = ""
    """Where the export is flat, what to call the folder that a student's files are given."""
    added: str = ""
    """What the system adds to a file's stem when it is uploaded again."""

    def match(self, name: str) -> dict[str, str] | None:
        """The groups that a name has, if it fits."""
        found = re.fullmatch(self.pattern, name, re.DOTALL)
        return found.groupdict("") if found else None

    def student(self, name: str) -> HandIn | None:
        """Whose file or folder this is, if its name fits."""
        found = self.match(name)
        return HandIn.of(found["name"], found.get("id") or None) if found else None


_CANVAS_FILE = r"_(?:(?P<when>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"
_CANVAS_ADDS = r"-\d\d?|-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"

MOODLE = Layout(
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z\d]+(?:_(?P<file>(?!\.zip$).*))?",
    "{name}_{id}_assignsubmission",
)
BLACKBOARD = Layout(  # the name is TASK_USER, and a receipt has no `file`
    r"(?P<name>.+?_.+?)_attempt_(?P<when>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))",
    "{name}_attempt",
)
ANONYMOUS_CANVAS = Layout(
    r"(?:LATE_)?(?P<name>anon_[A-Za-z\d]{5})" + _CANVAS_FILE, "{name}_files", _CANVAS_ADDS
)
CANVAS = Layout(
    r"(?P<name>.+?)(?:_LATE)?_(?P<id>\d+)" + _CANVAS_FILE, "{name}_{id}_files", _CANVAS_ADDS
)
GRADESCOPE = Layout(r"(?P<name>submission_\d+)")

FLAT = (MOODLE, BLACKBOARD, ANONYMOUS_CANVAS, CANVAS)
"""The strictest come first."""

ID_IN_A_FOLDER = re.compile(r"_\d+_(?:assignsubmission(?:_[a-z]+)?|files)")


class FlatFile(NamedTuple):
    """One file of a flat export."""

    exported: str
    uploaded: str
    """Its name without the student's. Empty for a receipt."""
    own: str
    """The same, without what a second upload added to it."""


class FlatExport(NamedTuple):
    """An export in which every student's files lie side by side."""

    layout: Layout | None
    """None if it is no such thing."""
    students: dict[str, list[FlatFile]]
    """The files of each, oldest first, by the name of the folder that they are given."""


def odd_one_out(files: Collection[str]) -> str | None:
    """A file that does not fit the flat layout that most of the others do."""
    misfits = min(([file for file in files if not each.match(file)] for each in FLAT), key=len)
    return misfits[0] if 0 < len(misfits) < len(files) / 2 else None


def flat_export(files: Collection[str]) -> FlatExport:
    """Sort files by student, if there is a layout that every Python file and zip fits."""
    code = [file for file in files if file.lower().endswith((".py", ".zip"))]
    layout = next((each for each in FLAT if code and all(map(each.match, code))), None)
    if layout is None:
        return FlatExport(None, {})
    folders = defaultdict(list)
    fitting = {file: found for file in sorted(files) if (found := layout.match(file))}
    for file in sorted(fitting, key=lambda file: fitting[file].get("when", "").zfill(30)):
        found = fitting[file]
        uploaded = found["file"] if found["file"].strip(".") else ""
        own = re.sub(rf"(?<=.)(?:{layout.added})(?=(?:\.[A-Za-z]\w*)*$)", "", uploaded, count=1)
        folders[layout.folder.format_map(found)].append(FlatFile(file, uploaded, own))
    return FlatExport(layout, dict(sorted(folders.items())))
