"""A zip file stands wherever a folder does, so `export.zip/ann/bot.py` is a path like any other."""

import atexit
import glob
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PureWindowsPath
from subprocess import DEVNULL, PIPE, Popen
from typing import Any
from zipfile import ZipFile

from oldmaid_core.game.errors import ConfigError, summarise

MAX_MEGABYTES = 200
MAX_FILES = 10_000


@dataclass(frozen=True)
class Size:
    """What some zips unpack to."""

    files: int = 0
    bytes: int = 0

    def __add__(self, other: "Size") -> "Size":
        return Size(self.files + other.files, self.bytes + other.bytes)

    def check(self, path: Path) -> None:
        """Refuse the zip at `path` if this is too much."""
        if self.files > MAX_FILES:
            raise ConfigError(f"{path} would unpack to more than the limit of {MAX_FILES:,} files.")
        if self.bytes > MAX_MEGABYTES * 10**6:
            raise ConfigError(f"{path} would unpack to more than the limit of {MAX_MEGABYTES} MB.")


def on_disk(path: Path) -> Path:
    """Where a path really is. Each zip on the way, or at its end, is unpacked.

    It goes to a temporary folder, since a bot may read the data that lies beside it.
    """
    if ".zip" not in str(path).lower():
        return path
    real = _file_on_disk(path)
    if not is_zip(path):
        return real
    with _reading(path):
        status = real.stat()
        return _unpacked(path, os.path.abspath(real), status.st_mtime_ns, status.st_size)


def is_zip(path: Path) -> bool:
    """Whether a path ends at a zip file."""
    return path.suffix.lower() == ".zip" and os.path.isfile(_file_on_disk(path))


def is_folder(path: Path) -> bool:
    """Whether a path ends at a folder or a zip file. That zip is not opened."""
    return is_zip(path) or os.path.isdir(on_disk(path))


def size_of(path: Path) -> Size:
    """What a zip would unpack to. Raises ConfigError if it must not be unpacked."""
    with _reading(path), _open(_file_on_disk(path)) as archive:
        members = archive.infolist()
    files = sum(not member.is_dir() for member in members)
    size = Size(max(files, len(members) - files), sum(member.file_size for member in members))
    size.check(path)
    for member in members:
        name = PureWindowsPath(member.filename)
        if name.anchor or ".." in name.parts:
            raise ConfigError(f'{path} holds "{member.filename}", a path that leaves its folder.')
        if member.flag_bits & 1:
            raise ConfigError(f"{path} needs a password. Unpack it yourself, and name the folder.")
    return size


def split_glob(pattern: Path) -> tuple[Path, tuple[str, ...]]:
    """The folder that a glob starts from, and its other parts."""
    parts = pattern.parts
    first = next((at for at, part in enumerate(parts) if re.search(r"[*?[]", part)), len(parts))
    return Path(*parts[:first]), parts[first:]


def matching(folder: Path, *parts: str) -> list[Path]:
    """What a glob matches in a folder or a zip, in order. Hidden files are left out."""
    found = glob.glob(os.path.join(*parts), root_dir=on_disk(folder), recursive=True)
    return [folder / each for each in sorted(set(found)) if "__MACOSX" not in Path(each).parts]


def _file_on_disk(path: Path) -> Path:
    return on_disk(path.parent) / path.name


@cache
def _unpacked(path: Path, file: str, *version: int) -> Path:
    size_of(path)
    with _open(Path(file)) as archive:
        folder = Path(tempfile.mkdtemp(dir=_scratch_folder()))
        for member in archive.infolist():
            member.filename = member.filename.replace("\\", "/")  # as PowerShell writes them
            archive.extract(member, folder)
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


def _open(file: Path) -> ZipFile:
    try:
        return ZipFile(file, metadata_encoding="utf-8")  # a Mac writes it, and does not say so
    except UnicodeDecodeError:
        return ZipFile(file)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except ConfigError:
        raise
    except Exception as error:  # each kind of compression has errors of its own
        raise ConfigError(f"{path} cannot be unpacked: {summarise(error)}") from None
