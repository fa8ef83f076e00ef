"""A zip file stands wherever a folder does, so `export.zip/ann/bot.py` is a path like any other.

So does each student of a flat export: `canvas.zip/ann_7_files/bot.py` is the path of
`ann_7_901_bot.py`. Such a folder can be listed and measured before anything in it is unpacked.
"""

import atexit
import glob
import os
import re
import shutil
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path, PureWindowsPath
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, Any, NamedTuple
from zipfile import ZipFile, ZipInfo

from oldmaid_core.game.errors import ConfigError, summarise
from oldmaid_core.loading.bots.hand_ins import GRADESCOPE, MOODLE, FlatExport, FlatFile, flat_export

MAX_MEGABYTES = 200
MAX_FILES = 10_000
MAX_ZIP_DEPTH = 5
MAX_FOLDER_DEPTH = 50

_NEVER_READ = re.compile(
    r"\.(git|hg|svn|idea|vs|vscode|tox|nox|conda|pixi|ipynb_checkpoints|.*env.*|.*cache)"
    r"|__pycache__|__MACOSX|venv|site-packages|node_modules"
)
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*]|[. ]$')


@dataclass(frozen=True)
class Size:
    """What something unpacks to."""

    files: int = 0
    bytes: int = 0

    def __add__(self, other: "Size") -> "Size":
        return Size(self.files + other.files, self.bytes + other.bytes)

    def excess(self, times: int = 1) -> str | None:
        """What to say if this is past so many times the limits."""
        if self.files > times * MAX_FILES:
            return f"would unpack to more than the limit of {times * MAX_FILES:,} files"
        if self.bytes > times * MAX_MEGABYTES * 10**6:
            return f"would unpack to more than the limit of {times * MAX_MEGABYTES:,} MB"
        return None


class Entries(NamedTuple):
    """What a folder holds, in order, except what is hidden or never read."""

    files: list[Path]
    folders: list[Path]
    """With the zips."""
    repeated: list[Path]
    """Those that are there more than once. The last is the one that is read."""


def entries(folder: Path) -> Entries:
    """List a folder or a zip. Raises ConfigError if that zip cannot be read."""
    packed, found = _contents(folder), Entries([], [], [])
    for name, is_directory in sorted(_names(folder, packed).items()):
        path = folder / name
        is_real = is_directory and not packed  # a zip's index has dropped those already
        if _is_hidden(name) or (is_real and is_never_read(name, _names(path, None))):
            continue
        (found.folders if is_directory or is_zip(path) else found.files).append(path)
        if packed and len(packed.child(name).copies) > 1:
            found.repeated.append(path)
    return found


def as_flat_export(folder: Path) -> FlatExport:
    """The students of a folder or a zip, if it is a flat export."""
    return _flat(folder, _contents(folder))


def is_never_read(folder: str, inside: Collection[str]) -> bool:
    """Whether a folder of this name, with these entries, was made by a tool for its own use."""
    if "pyvenv.cfg" in inside:  # `python -m venv .` puts one beside the student's own work
        is_students = MOODLE.match(folder) or GRADESCOPE.match(folder)
        if not (is_students or any(name.endswith((".py", ".ipynb")) for name in inside)):
            return True
    return bool(_NEVER_READ.fullmatch(folder))


def on_disk(path: Path) -> Path:
    """Where a path really is. Raises ConfigError if it cannot be unpacked, or is too large.

    A bot may read the data that lies beside it, so the largest folder around it that is within the
    limits is unpacked too, into a temporary folder.
    """
    packed = _contents(path)
    if packed is None:
        around = None if os.path.lexists(path) or path == path.parent else _contents(path.parent)
        return around.place / path.name if around else path
    widest = packed
    while widest.parent and not widest.parent.size.excess():
        widest = widest.parent
    if not widest.size.excess():
        widest.unpack()
    return _unpacked(path, packed)


def is_file(path: Path) -> bool:
    """Whether a path ends at an ordinary file."""
    return not packed.is_folder if (packed := _find(path)) else os.path.isfile(path)


def is_zip(path: Path) -> bool:
    """Whether a path ends at a zip file."""
    return path.suffix.lower() == ".zip" and is_file(path)


def is_folder(path: Path) -> bool:
    """Whether a path ends at a folder or a zip file. That zip is not opened."""
    return is_zip(path) or (packed.is_folder if (packed := _find(path)) else os.path.isdir(path))


def size_of(*paths: Path) -> Size:
    """What some paths would unpack to, without opening the zips inside them."""
    return sum((packed.size for packed in map(_contents, paths) if packed), Size())


def start_of(file: Path, size: int) -> bytes:
    """So many bytes of a file, which is not unpacked."""
    packed = _find(file)
    with _reading(file), packed.copies[-1].open() if packed else file.open("rb") as stream:
        return stream.read(size)


def split_glob(pattern: Path) -> tuple[Path, tuple[str, ...]]:
    """The folder that a glob starts from, and its other parts."""
    parts = pattern.parts
    first = next((at for at, part in enumerate(parts) if re.search(r"[*?[]", part)), len(parts))
    return Path(*parts[:first]), parts[first:]


def matching(folder: Path, *parts: str) -> list[Path]:
    """What a glob matches in a folder or a zip, in order. Hidden files are left out."""
    found = glob.glob(os.path.join(*parts), root_dir=on_disk(folder), recursive=True)
    return [folder / each for each in sorted(set(found)) if "__MACOSX" not in Path(each).parts]


class _Bytes(NamedTuple):
    """The contents of a file on the disk, or of a member of that zip."""

    file: str
    size: int
    changed: int
    member: tuple[ZipFile, ZipInfo] | None = None

    @classmethod
    def of(cls, file: Path) -> "_Bytes":
        status = file.stat()
        return cls(os.path.abspath(file), status.st_size, status.st_mtime_ns)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with open(self.file, "rb") as stream:
            if self.member is None:
                yield stream
                return
            # A zip's index is slow to read again, and Windows cannot replace a file that is open.
            archive, member = self.member
            archive.fp = stream
            with archive.open(member) as inner:
                yield inner


@dataclass(eq=False)
class _Packed:
    """A file or a folder that is not on the disk until it is asked for."""

    name: str = ""
    parent: "_Packed | None" = None
    children: dict[str, "_Packed"] = field(default_factory=dict)
    copies: list[_Bytes] = field(default_factory=list)
    is_alias: bool = False
    """It is another name for a file beside it, and is neither listed nor counted."""
    problem: str = ""
    """Why it, or something in it, could not be unpacked."""
    is_unpacked: bool = False

    @property
    def is_folder(self) -> bool:
        return bool(self.children) or not self.copies

    @cached_property
    def place(self) -> Path:
        if self.parent is None:
            return Path(tempfile.mkdtemp(dir=_scratch_folder()))
        return self.parent.place / _allowed(self.name)

    @cached_property
    def size(self) -> Size:
        if not self.children:
            return Size(1, self.copies[-1].size if self.copies else 0)
        return sum((each.size for each in self.children.values() if not each.is_alias), Size())

    def child(self, name: str) -> "_Packed":
        """The one of that name, which is added if need be."""
        if (key := _key(name)) not in self.children:
            self.children[key] = _Packed(name, self)
        return self.children[key]

    def drop_what_is_never_read(self) -> None:
        for key, each in list(self.children.items()):
            if each.is_folder and is_never_read(each.name, each.children):
                del self.children[key]
            else:
                each.drop_what_is_never_read()

    def unpack(self) -> None:
        if self.is_unpacked:
            return
        try:
            (self.place if self.is_folder else self.place.parent).mkdir(parents=True, exist_ok=True)
            if not self.is_folder:
                with self.copies[-1].open() as stream, self.place.open("wb") as file:
                    shutil.copyfileobj(stream, file)
        except Exception as error:
            self.problem = _what_failed(error)
        for each in self.children.values():
            each.unpack()
            self.problem = self.problem or each.problem
        self.is_unpacked = True


def _allowed(name: str) -> str:
    return _NOT_ON_WINDOWS.sub("_", name) if os.name == "nt" else name


def _key(name: str) -> str:
    """The same for two names that would be one file on the disk."""
    return os.path.normcase(_allowed(name))


def _find(path: Path) -> _Packed | None:
    """None for a path that is on the disk as it stands, or is nowhere."""
    if os.path.lexists(path) or path == path.parent:
        return None
    folder = _contents(path.parent)
    if folder and path.name == "..":
        return folder.parent
    found = folder.children.get(_key(path.name)) if folder else None
    return found or _student(path, folder)


def _contents(path: Path) -> _Packed | None:
    """The same, except that a zip is opened."""
    packed = _find(path)
    is_plain = packed.is_folder if packed else not os.path.isfile(path)
    if is_plain or path.suffix.lower() != ".zip":
        return packed
    if sum(part.lower().endswith(".zip") for part in path.parts) > MAX_ZIP_DEPTH:
        raise ConfigError(f"{path} is past the limit of {MAX_ZIP_DEPTH} zips inside one another.")
    file = _unpacked(path, packed) if packed else path
    with _reading(path):
        return _index(path, _Bytes.of(file))


def _names(folder: Path, packed: _Packed | None) -> dict[str, bool]:
    """Whether each entry is a directory, by name."""
    if packed:
        return {each.name: each.is_folder for each in packed.children.values() if not each.is_alias}
    with suppress(OSError, ValueError), os.scandir(folder) as found:
        return {e.name: os.path.isdir(e) if e.is_symlink() else e.is_dir() for e in found}
    return {}


def _unpacked(path: Path, packed: _Packed) -> Path:
    if excess := packed.size.excess():
        raise ConfigError(f"{path} {excess}.")
    packed.unpack()
    if packed.problem:
        raise ConfigError(f"{path} cannot be unpacked: {packed.problem}")
    return packed.place


@cache
def _index(path: Path, file: _Bytes) -> _Packed:
    with file.open() as stream:
        try:
            archive = ZipFile(stream, metadata_encoding="utf-8")  # a Mac does not say that it is
        except UnicodeDecodeError:
            archive = ZipFile(stream)
    root = _Packed()
    for member in archive.infolist():
        name = PureWindowsPath(member.filename)  # PowerShell writes backslashes
        if name.anchor or ".." in name.parts:
            raise ConfigError(f'{path} holds "{member.filename}", a path that leaves its folder.')
        if member.flag_bits & 1:
            raise ConfigError(f"{path} needs a password. Unpack it yourself, and name the folder.")
        packed = root
        for part in name.parts[:MAX_FOLDER_DEPTH]:
            packed = packed.child(part)
        if name.parts[MAX_FOLDER_DEPTH:]:
            packed.problem = f"it is past the limit of {MAX_FOLDER_DEPTH} folders deep."
        elif name.parts and not member.filename.endswith(("/", "\\")):
            packed.copies.append(file._replace(size=member.file_size, member=(archive, member)))
    root.drop_what_is_never_read()
    return root


def _flat(folder: Path, packed: _Packed | None) -> FlatExport:
    with suppress(OSError, ValueError):
        return _sorted_out(folder, packed, () if packed else tuple(os.listdir(folder)))
    return FlatExport(None, {})


@lru_cache(maxsize=16)
def _sorted_out(folder: Path, packed: _Packed | None, version: tuple[str, ...]) -> FlatExport:
    names = _names(folder, packed)
    return flat_export([name for name in names if not (names[name] or _is_hidden(name))])


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in ("Thumbs.db", "desktop.ini")


def _student(path: Path, export: _Packed | None) -> _Packed | None:
    """The folder that one student's files in a flat export are given."""

    def copies(name: str) -> Sequence[_Bytes]:
        with _reading(path):
            return export.child(name).copies if export else [_Bytes.of(path.parent / name)]

    files = _flat(path.parent, export).students.get(path.name)
    if files is None:
        return None
    return _gathered(tuple((file, tuple(copies(file.exported))) for file in files if file.own))


@cache
def _gathered(files: tuple[tuple[FlatFile, tuple[_Bytes, ...]], ...]) -> _Packed:
    folder = _Packed()
    for file, copies in files:
        folder.child(file.own).copies += copies
    for file, copies in files:
        # The student may have chosen the name data-1.csv, and the bot may open it.
        if not (alias := folder.child(file.uploaded)).copies:
            alias.copies, alias.is_alias = list(copies), True
    return folder


@cache
def _scratch_folder() -> str:
    """A temporary folder that goes when this process does. Except on Windows, even a killed one."""
    folder = tempfile.mkdtemp(prefix="oldmaid-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    if os.name == "posix":  # the shell's input ends when we do
        quiet: dict[str, Any] = {"stdout": DEVNULL, "stderr": DEVNULL, "start_new_session": True}
        guard = Popen(["/bin/sh", "-c", 'read line; rm -rf "$0"', folder], stdin=PIPE, **quiet)
        atexit.register(guard.communicate)
    return folder


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except ConfigError:
        raise
    except Exception as error:  # each kind of compression has errors of its own
        raise ConfigError(f"{path} cannot be unpacked: {_what_failed(error)}") from None


def _what_failed(error: Exception) -> str:
    """Without the path that an OSError names."""
    return (error.strerror if isinstance(error, OSError) else None) or summarise(error)
