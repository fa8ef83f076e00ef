"""Which files of a folder, a zip or a glob may be bots, and why the rest are not.

A folder that directly holds a strategy file is read flat. In any other folder, each subfolder is
one student's hand-in. No file is run here.
"""

import ast
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from oldmaid_core.game.errors import ConfigError
from oldmaid_core.loading.code.source import Source, read_source, syntax_tree
from oldmaid_core.loading.zips import Size, is_folder, is_zip, matching, on_disk, size_of

MAX_FILES_IN_HAND_IN = 20
MAX_ZIP_DEPTH = 5

_MOODLE_ENDING = re.compile(r"(?<=.)_\d+_assignsubmission_file_?$")
_WRONG_ENDINGS = {
    ".ipynb": "a bot is a .py file, not a notebook",
    ".py.txt": "a bot is a .py file, not a .txt file",
}
"""The endings of files that were surely meant as bots."""


@dataclass(frozen=True)
class Skipped:
    """Something in a folder, a zip or a glob that gave no bot."""

    source: str
    reason: str
    hand_in: str | None = None
    """The name of the hand-in that it is, or is part of."""
    is_data: bool = False
    """It may be there for a bot to read, so it is listed without a warning."""
    file: str = ""
    """Its path within its hand-in, as the student named it. Empty for a whole hand-in."""


@dataclass
class Listing:
    """The files to run, each with the name of its hand-in, and what was passed over."""

    files: list[tuple[Path, str | None]] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    def skip(self, path: Path, reason: str, hand_in: str | None = None, data: bool = False) -> None:
        """Note something that gives no bot."""
        self.skipped.append(Skipped(os.path.normpath(path), reason, hand_in, data))


def list_folder(folder: Path) -> Listing:
    """The Python files directly in a folder, and its hand-ins unless one of those is a strategy."""
    entries = _entries(folder)
    if is_zip(folder) and len(entries) == 1 and _is_wrapper_folder(entries[0], folder):
        entries = _entries(entries[0])
    folders = [entry for entry in entries if is_folder(entry)]
    files = [entry for entry in entries if not is_folder(entry)]
    python = list(filter(_is_python, files))
    listing = Listing([(file, None) for file in python])
    _skip_other_files(files, python, listing)
    sources = [read_source(file) for file in python] if folders else []
    if any(map(_may_hold_a_strategy, sources)):
        imported = {file.partition("/")[0] for each in sources for file, _ in each.neighbours}
        for each in folders:
            if each.name not in imported:
                reason = f"{folder} has bots of its own, so its subfolders are not searched"
                is_work = is_zip(each) or _MOODLE_ENDING.search(each.name) or matching(each, "*.py")
                listing.skip(each, reason, data=not is_work)
        return listing
    search = _Search(folder)
    for each, name in zip(folders, _hand_in_names(folders), strict=True):
        _list_hand_in(each, name, search, listing)
    return listing


def list_glob(folder: Path, parts: Sequence[str], files: Sequence[Path]) -> Listing:
    """The files that a glob matched from `folder`, and what it passed over."""
    listing = Listing([(file, None) for file in files])
    *within, last = parts
    if within:
        entered = {parent for file in files for parent in file.parents}
        first = matching(folder, within[0].replace("**", "*"))
        folders = [each for each in first if is_folder(each) and not _is_clutter(each)]
        for each, name in zip(folders, _hand_in_names(folders), strict=True):
            if each not in entered:
                listing.skip(each, f"nothing in it matches {last}", name)
    if last in ("*", "*.py"):
        for parent in dict.fromkeys(file.parent for file in files):
            others = [each for each in _entries(parent) if not is_folder(each)]
            _skip_other_files(others, files, listing)
    return listing


def _skip_other_files(files: Iterable[Path], entered: Iterable[Path], listing: Listing) -> None:
    copies = {file.with_suffix(ending) for file in entered for ending in _WRONG_ENDINGS}
    for file in files:
        if not _is_python(file) and file not in copies:
            listing.skip(file, _why_not_a_bot(file), data=not _is_meant_as_a_bot(file))


def _list_hand_in(folder: Path, name: str, search: "_Search", listing: Listing) -> None:
    files, problems = search.files_in(folder)
    sources = {}
    for file in filter(_is_python, files):
        try:
            sources[file] = read_source(file)
        except ConfigError as error:
            problems[file] = str(error)
    # Tests and training scripts are run only if there is nothing else.
    likely = [file for file in sources if _may_hold_a_strategy(sources[file])]
    chosen = [file for file in likely if not _is_test(file)] or likely or list(sources)
    if len(chosen) > MAX_FILES_IN_HAND_IN:
        limit = f"past the limit of {MAX_FILES_IN_HAND_IN} in one hand-in"
        return listing.skip(folder, f"{len(chosen)} of its files may be bots, {limit}", name)
    listing.files += [(file, name) for file in chosen]

    imported = {file.parent / each for file in chosen for each, _ in sources[file].neighbours}
    for file, problem in problems.items():
        listing.skip(file, problem.removeprefix(str(file)).lstrip(": ").rstrip("."), name)
    for file in sources:
        if file not in chosen and file not in imported:
            reason = "it is a test" if _is_test(file) else "it does not seem to define a Strategy"
            listing.skip(file, reason, name)
    others = [file for file in files if not _is_python(file)]
    for file in list(filter(_is_meant_as_a_bot, others)) or ([] if chosen else others[:3]):
        listing.skip(file, _why_not_a_bot(file), name)
    if not files and not problems:
        listing.skip(folder, "it is empty", name)


class _Search:
    """Walks hand-ins to any depth. The zips inside a zip count towards its limits."""

    def __init__(self, top: Path) -> None:
        self._sizes = {top: size_of(top)} if is_zip(top) else {}

    def files_in(self, folder: Path) -> tuple[list[Path], dict[Path, str]]:
        """Every file, and what is wrong with each zip that cannot be opened."""
        problems: dict[Path, str] = {}
        return list(self._walk(folder, problems)), problems

    def _walk(self, folder: Path, problems: dict[Path, str]) -> Iterator[Path]:
        if is_zip(folder) and (problem := self._open(folder)):
            problems[folder] = problem
            return
        for entry in _entries(folder):
            if not is_folder(entry):
                yield entry
            elif is_zip(entry) or not os.path.islink(on_disk(entry)):  # a link may be a loop
                yield from self._walk(entry, problems)

    def _open(self, path: Path) -> str | None:
        """Unpack a zip, or say why not. One student's bad zip must not stop the class."""
        around = [parent for parent in path.parents if is_zip(parent)]
        if len(around) >= MAX_ZIP_DEPTH:
            return f"it is past the limit of {MAX_ZIP_DEPTH} zips inside one another"
        try:
            size = size_of(path)
        except ConfigError as error:
            return str(error)
        outermost = around[-1] if around else path
        self._sizes[outermost] = self._sizes.get(outermost, Size()) + size
        self._sizes[outermost].check(outermost)
        try:
            on_disk(path)
        except ConfigError as error:
            return str(error)
        return None


def _entries(folder: Path) -> list[Path]:
    return [entry for entry in matching(folder, "*") if not _is_clutter(entry)]


def _is_clutter(path: Path) -> bool:
    is_environment = not is_zip(path) and os.path.exists(on_disk(path) / "pyvenv.cfg")
    return is_environment or path.name in ("__pycache__", "Thumbs.db", "desktop.ini")


def _is_wrapper_folder(entry: Path, archive: Path) -> bool:
    """Zipping the folder `class` gives a class.zip that holds just that folder."""
    if not is_folder(entry) or _MOODLE_ENDING.search(entry.name):
        return False
    inside = _entries(entry)
    has_moodle_names = any(_MOODLE_ENDING.search(each.name) for each in inside)
    return has_moodle_names or (entry.name == archive.stem and len(inside) > 1)


def _hand_in_names(folders: Sequence[Path]) -> list[str]:
    """What each hand-in is called: its name without Moodle's ending, unless two would clash."""
    whole = [each.stem if is_zip(each) else each.name for each in folders]
    whole = [unicodedata.normalize("NFC", name) for name in whole]
    short = [_MOODLE_ENDING.sub("", name) for name in whole]
    counts = Counter(short)
    return [name if counts[name] == 1 else whole[at] for at, name in enumerate(short)]


def _may_hold_a_strategy(source: Source) -> bool:
    """Whether a file has a subclass or a syntax error, and it or a neighbour names a strategy."""
    nodes = list(ast.walk(syntax_tree(source.code)))
    has_class = not nodes[1:] or any(isinstance(n, ast.ClassDef) and n.bases for n in nodes)
    codes = (source.code, *(code for _, code in source.neighbours))
    return has_class and any(re.search(rb"Strategy|oldmaid_plugins|Policy", each) for each in codes)


def _is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py" and os.path.isfile(on_disk(path))


def _is_test(path: Path) -> bool:
    return bool(re.fullmatch(r"test_.*|.*_test|tests?|conftest", path.stem))


def _is_meant_as_a_bot(path: Path) -> bool:
    return path.name.lower().endswith((*_WRONG_ENDINGS, ".py"))


def _why_not_a_bot(path: Path) -> str:
    reasons = (why for ending, why in _WRONG_ENDINGS.items() if path.name.lower().endswith(ending))
    return next(reasons, "a bot is a .py file" if on_disk(path).exists() else "its link is broken")
