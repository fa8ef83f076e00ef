"""How each course system names a student's files. Only names are looked at here."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from oldmaid_core.loading.bots.hand_ins import HandIn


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

    def own_name(self, file: str) -> str:
        """A file's name without what a second upload added to it."""
        added = rf"(?<=.)(?:{self.added})(?=(?:\.[A-Za-z]\w*)*$)"
        return re.sub(added, "", file, count=1)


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
        flat = FlatFile(file, uploaded, layout.own_name(uploaded))
        folders[layout.folder.format_map(found)].append(flat)
    return FlatExport(layout, dict(sorted(folders.items())))
