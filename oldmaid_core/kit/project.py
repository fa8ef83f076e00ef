"""The folder of an installable plugin, as its pyproject.toml describes it."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from oldmaid_core.game.errors import ConfigError
from oldmaid_core.game.hookspecs import PROJECT


class Project(NamedTuple):
    """A distribution that has an entry point for us."""

    name: str
    files: list[Path]
    """The Python files of the modules that its entry points name."""


def read_project(folder: Path) -> Project | None:
    """None if the folder is not such a project."""
    path = folder / "pyproject.toml"
    if not path.is_file():
        return None
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise ConfigError(f"{path} cannot be read: {error}") from None
    match settings:
        case {"project": {"name": str(name), "entry-points": dict(groups)}}:
            if isinstance(modules := groups.get(PROJECT), dict) and modules:
                files = [file for each in modules.values() for file in _files(str(each), path)]
                return Project(name, files)
    return None


def _files(module: str, pyproject: Path) -> list[Path]:
    for root in (pyproject.parent, pyproject.parent / "src"):
        place = root.joinpath(*module.partition(":")[0].split("."))
        if files := sorted(place.glob("*.py")) or list(place.parent.glob(f"{place.name}.py")):
            return files
    raise ConfigError(
        f'{pyproject}: the entry point names "{module}", but that module is not here.'
    )
