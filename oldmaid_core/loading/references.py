"""Names and paths as users type them, each with the place where it was typed."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from oldmaid_core.game.errors import ConfigError
from oldmaid_core.loading.words import fold


@dataclass(frozen=True)
class Reference:
    """An installed name or a path."""

    text: str
    folder: Path = Path()
    """What a relative path starts from."""
    where: str = ""
    """`file:line:column`, if it was typed in a file."""

    @property
    def path(self) -> Path:
        """The text as a path."""
        return typed_path(self.text, self.folder)

    def error(self, problem: str) -> ConfigError:
        """An error that says where this was typed."""
        return ConfigError(f"{self.where}: {problem}" if self.where else problem)

    @contextmanager
    def located(self) -> Iterator[None]:
        """Add this place to any ConfigError."""
        try:
            yield
        except ConfigError as error:
            raise self.error(str(error)) from None


@dataclass(frozen=True)
class BotReference(Reference):
    """`hider`, `hider:habit=0.9`, `bot.py`, `bot.py:Class`, a glob or a folder."""

    name: str | None = None
    options: Mapping[str, object] = field(default_factory=dict)
    """As typed: text, None, or lists and dicts of them. Annotations decide what they mean."""


def typed_path(text: str, folder: Path = Path()) -> Path:
    """The file that someone means, with `~` and Windows's backslashes understood."""
    if os.path.lexists(folder / text):
        return folder / text
    return folder / os.path.expanduser(text.replace("\\", "/"))


def nearby_file(name: str, suffixes: tuple[str, ...]) -> Path | None:
    """A file in the current folder, or its plugins/ or configs/, that an unknown name matches."""
    for folder in (Path(), Path("plugins"), Path("configs")):
        for path in sorted(folder.glob("*")):
            if path.suffix.lower() in suffixes and fold(name) in (fold(path.stem), fold(path.name)):
                return path
    return None
