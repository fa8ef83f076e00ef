"""Keeping one bot's changes to `sys.path` from reaching the others."""

import site
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from oldmaid_core.loading.code.source import forget_aliases


@contextmanager
def fixed_path() -> Iterator[None]:
    """While entered, imports ignore changes to `sys.path`. Afterwards it is as it was."""
    before = list(sys.path)
    finder = _FixedFinder(before)
    _replace_finder(PathFinder, finder)
    try:
        yield
    finally:
        _replace_finder(finder, PathFinder)
        forget_aliases()
        sys.path[:] = [*before, *finder.added_by_libraries()]


class _FixedFinder(PathFinder):
    def __init__(self, folders: list[str]) -> None:
        self._folders = folders

    def find_spec(  # type: ignore[override]  # the parent's is a class method
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if path is None:
            path = [*self.added_by_libraries(), *self._folders]
        return PathFinder.find_spec(name, path, target)

    def added_by_libraries(self) -> list[str]:
        """Some installed packages, such as OpenCV, reach their own parts in this way."""
        added = [each for each in sys.path if isinstance(each, str) and each not in self._folders]
        return [folder for folder in added if is_installed(folder)]


def is_installed(path: str) -> bool:
    """Whether a path is where packages are installed."""
    homes = [*site.getsitepackages(), site.getusersitepackages()]
    return any(map(Path(path).is_relative_to, homes))


def _replace_finder(old: Any, new: Any) -> None:
    sys.meta_path[:] = [new if finder is old else finder for finder in sys.meta_path]
