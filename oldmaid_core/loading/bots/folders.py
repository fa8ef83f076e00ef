"""Which files of a folder, a zip or a glob may be bots, and why the rest are not.

A folder that directly holds a strategy file is read flat. Any other is a class, in which each
hand-in is searched. No file is run here.
"""

import ast
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from oldmaid_core.game.errors import ConfigError, warn
from oldmaid_core.loading import zips
from oldmaid_core.loading.bots.exports import Export, find_hand_ins
from oldmaid_core.loading.bots.hand_ins import MOODLE, HandIn, odd_one_out
from oldmaid_core.loading.code.source import Source, read_source, syntax_tree

MAX_HAND_INS = 2_000
MAX_FILES_IN_HAND_IN = 20
LARGEST_HAND_INS_IN_A_ZIP = 10
"""All the hand-ins of one zip may unpack to so many times the limits of one."""

_WRONG_ENDINGS = {
    ".ipynb": "a bot is a .py file, not a notebook",
    ".py.txt": "a bot is a .py file, not a .txt file",
}
"""The endings of files that were surely meant as bots."""

_REPEATED = "it came twice, so the earlier copy is passed over and the later one is used"
_A_TEST = "it is a test"


@dataclass(frozen=True)
class Skipped:
    """Something in a folder, a zip or a glob that gave no bot."""

    source: str
    reason: str
    """It holds no path from outside the hand-in."""
    hand_in: str | None = None
    """The name of the hand-in that it is, or is part of."""
    is_data: bool = False
    """It may be there for a bot to read, so it is listed without a warning."""
    file: str = ""
    """Its path within its hand-in, as the student named it. Empty for a whole hand-in."""

    @property
    def relevance(self) -> int:
        """How well it explains why its hand-in gave no bot."""
        if self.reason in (_REPEATED, _A_TEST):
            return 0
        endings = (*_WRONG_ENDINGS, ".zip", ".py")
        ranks = (at for at, each in enumerate(endings, 2) if self.source.lower().endswith(each))
        return next(ranks, 1)


class Candidate(NamedTuple):
    """A file to run."""

    path: Path
    hand_in: HandIn | None = None
    file: str = ""
    """Its path within the hand-in."""


@dataclass
class Listing:
    """The files to run, and what was passed over. In `skipped`, a hand-in is named by its key."""

    files: list[Candidate] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    hand_ins: list[HandIn] = field(default_factory=list)
    is_surely_a_class: bool = False


def list_folder(folder: Path) -> Listing:
    """The Python files directly in a folder, and its hand-ins unless one of those is a strategy."""
    export, held = find_hand_ins(folder), zips.entries(folder)
    python = list(filter(_is_python, export.loose))
    if misfit := odd_one_out([file.name for file in python]):
        warn(f"{folder} is not read as a course system's export, since {misfit} does not fit one.")
    files, skipped = [*map(Candidate, python)], [*_other_files(export.loose, python)]
    if not zips.as_flat_export(folder).layout:  # there, it is one student's
        skipped += [Skipped(os.path.normpath(file), _REPEATED) for file in held.repeated]
    _check_total(folder, zips.size_of(*python))
    sources = {file: read_source(file) for file in python} if export.hand_ins else {}
    bot = next((file for file in sources if _may_hold_a_strategy(sources[file])), None)
    if bot or not export.hand_ins:
        zips.on_disk(folder)
        return Listing(files, [*skipped, *_subfolders(held.folders, sources.values(), bot)])
    inner = _passed_through(folder, export) or _list_class(folder, export)
    return replace(inner, files=files + inner.files, skipped=skipped + inner.skipped)


def list_glob(folder: Path, parts: Sequence[str], files: Sequence[Path]) -> Listing:
    """The files that a glob matched from `folder`. Each subfolder that it tried is a hand-in."""
    listing = Listing()
    owners: dict[Path, HandIn] = {}
    *within, last = parts
    if within:
        tried = set(zips.matching(folder, within[0].replace("**", "*")))
        entered = {parent for file in files for parent in file.parents}
        for hand_in, all_folders in find_hand_ins(folder).hand_ins.items():
            if folders := [each for each in all_folders if each in tried]:
                listing.hand_ins.append(hand_in)
                owners |= dict.fromkeys(folders, hand_in)
            if folders and entered.isdisjoint(folders):
                reason = f"nothing in it matches {last}"
                listing.skipped.append(Skipped(os.path.normpath(folders[0]), reason, hand_in.key))
    for file in files:
        top, *rest = file.relative_to(folder).parts
        owner = owners.get(folder / top)
        listing.files.append(Candidate(file, owner, "/".join(rest) if owner else ""))
    if last in ("*", "*.py"):
        for parent in dict.fromkeys(file.parent for file in files):
            listing.skipped += _other_files(zips.entries(parent).files, files)
    return listing


def _other_files(files: Iterable[Path], entered: Iterable[Path]) -> Iterator[Skipped]:
    copies = {file.with_suffix(ending) for file in entered for ending in _WRONG_ENDINGS}
    for file in files:
        if not _is_python(file) and file not in copies:
            is_data = not _is_meant_as_a_bot(file)
            yield Skipped(os.path.normpath(file), _why_not_a_bot(file), is_data=is_data)


def _subfolders(folders: list[Path], bots: Iterable[Source], bot: Path | None) -> Iterator[Skipped]:
    reason = f"{bot.name if bot else 'a bot'} lies beside it, so it is not searched"
    imported = {file.partition("/")[0] for each in bots for file, _ in each.neighbours}
    for each in folders:
        if each.name not in imported:
            is_work = zips.is_zip(each) or MOODLE.match(each.name) or zips.matching(each, "*.py")
            yield Skipped(os.path.normpath(each), reason, is_data=not is_work)


def _passed_through(folder: Path, export: Export) -> Listing | None:
    """What a lone folder holds, if that is a class rather than one student's work."""
    subfolders = [each for folders in export.hand_ins.values() for each in folders]
    if export.has_system_names or len(subfolders) != 1:
        return None
    (lone,) = subfolders
    try:
        files, folders, _ = zips.entries(lone)
    except ConfigError:
        return None
    inner = list_folder(lone)
    # Zipping the folder `class` gives a class.zip that holds just that folder.
    is_zipped = zips.is_zip(folder) and lone.name == folder.stem and not export.loose
    return inner if inner.is_surely_a_class or (is_zipped and len(files + folders) > 1) else None


def _list_class(folder: Path, export: Export) -> Listing:
    if len(export.hand_ins) > MAX_HAND_INS:
        raise ConfigError(f"{folder} is past the limit of {MAX_HAND_INS:,} hand-ins.")
    works, total = [], zips.Size()
    for hand_in, folders in export.hand_ins.items():
        works.append(_Work(hand_in, folders))
        _check_total(folder, total := total + works[-1].size)
    if not zips.size_of(*export.loose).excess():
        for file in export.loose:  # the bots may share it
            with suppress(ConfigError):
                zips.on_disk(file)
    listing = Listing(hand_ins=list(export.hand_ins))
    with_bots = sum(work.add_to(listing) for work in works)
    return replace(listing, is_surely_a_class=export.has_system_names or with_bots > 1)


def _check_total(folder: Path, size: zips.Size) -> None:
    if (excess := size.excess(LARGEST_HAND_INS_IN_A_ZIP)) and zips.size_of(folder).files:
        raise ConfigError(f"{folder} {excess}. Unpack it yourself, and name the folder.")


class _Work:
    """The files of one hand-in, to any depth. What is wrong with it must not stop the class."""

    def __init__(self, hand_in: HandIn, folders: Sequence[Path]) -> None:
        self._hand_in, self._folders = hand_in, folders
        self._files: list[Path] = []
        self._repeated: list[Path] = []
        self._opened: list[Path] = []
        self._problems: dict[Path, str] = {}
        self.size = zips.Size()
        """What it would unpack to, with the zips inside it."""
        for folder in folders:
            self._open(folder)

    def add_to(self, listing: Listing) -> bool:
        """Unpack and list it. Returns whether it may hold a bot."""
        sources = self._read()
        # Tests and training scripts are run only if there is nothing else.
        likely = [file for file in sources if _may_hold_a_strategy(sources[file])]
        chosen = [file for file in likely if not _is_test(file)] or likely or list(sources)
        if len(chosen) > MAX_FILES_IN_HAND_IN:
            limit = f"past the limit of {MAX_FILES_IN_HAND_IN} in one hand-in"
            skipped = [(self._folders[0], f"{len(chosen)} of its files may be bots, {limit}")]
        else:
            listing.files += [Candidate(each, self._hand_in, self._own(each)) for each in chosen]
            skipped = list(self._passed_over(sources, chosen))
        listing.skipped += [
            Skipped(os.path.normpath(path), reason, self._hand_in.key, file=self._own(path))
            for path, reason in skipped
        ]
        return bool(likely or self._problems)

    def _open(self, path: Path) -> None:
        with self._noting_failure(path):
            size = self.size + zips.size_of(path)
            if excess := size.excess():
                raise ConfigError(f"it {excess} in one hand-in")
            self.size = size
            self._opened.append(path)
            self._walk(path)

    def _walk(self, folder: Path) -> None:
        files, folders, repeated = zips.entries(folder)
        self._repeated += repeated
        subfolders = set(folders)
        for path in sorted(files + folders, key=lambda each: each.name):
            if path not in subfolders:
                self._files.append(path)
            elif zips.is_zip(path):
                self._open(path)
            elif not os.path.islink(path):  # a link may be a loop
                self._walk(path)

    def _read(self) -> dict[Path, Source]:
        for path in self._opened:
            with self._noting_failure(path):
                zips.on_disk(path)
        if self._problems:
            self._files = [f for f in self._files if self._problems.keys().isdisjoint(f.parents)]
        sources = {}
        for file in filter(_is_python, self._files):
            with self._noting_failure(file):
                sources[file] = read_source(file)
        return sources

    def _passed_over(
        self, sources: Mapping[Path, Source], chosen: Sequence[Path]
    ) -> Iterator[tuple[Path, str]]:
        yield from self._problems.items()
        imported = {file.parent / each for file in chosen for each, _ in sources[file].neighbours}
        for file in sources:
            if file not in chosen and file not in imported:
                yield file, _A_TEST if _is_test(file) else "it does not seem to define a Strategy"
        others = [file for file in self._files if not _is_python(file)]
        for file in list(filter(_is_meant_as_a_bot, others)) or ([] if chosen else others[:3]):
            yield file, _why_not_a_bot(file)
        yield from ((file, _REPEATED) for file in self._repeated)
        if not self._files and not self._problems:
            yield self._folders[0], "it has no file that could be a bot"

    @contextmanager
    def _noting_failure(self, path: Path) -> Iterator[None]:
        try:
            yield
        except ConfigError as error:
            problem = str(error).removeprefix(str(path))
            for folder in self._folders:  # it may be about a neighbour
                problem = problem.replace(f"{folder}{os.sep}", "")
            self._problems[path] = problem.lstrip(": ").rstrip(".")

    def _own(self, path: Path) -> str:
        folder = next(filter(path.is_relative_to, self._folders))
        return "/".join(path.relative_to(folder).parts)


def _may_hold_a_strategy(source: Source) -> bool:
    """Whether a file has a subclass or a syntax error, and it or a neighbour names a strategy."""
    nodes = list(ast.walk(syntax_tree(source.code)))
    has_class = not nodes[1:] or any(isinstance(n, ast.ClassDef) and n.bases for n in nodes)
    codes = (source.code, *(code for _, code in source.neighbours))
    return has_class and any(re.search(rb"Strategy|oldmaid_plugins|Policy", each) for each in codes)


def _is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py" and zips.is_file(path)


def _is_test(path: Path) -> bool:
    return bool(re.fullmatch(r"test_.*|.*_test|tests?|conftest", path.stem))


def _is_meant_as_a_bot(path: Path) -> bool:
    return path.name.lower().endswith((*_WRONG_ENDINGS, ".py"))


def _why_not_a_bot(path: Path) -> str:
    reasons = (why for ending, why in _WRONG_ENDINGS.items() if path.name.lower().endswith(ending))
    is_broken = os.path.islink(path) and not os.path.exists(path)
    return next(reasons, "its link is broken" if is_broken else "a bot is a .py file")
