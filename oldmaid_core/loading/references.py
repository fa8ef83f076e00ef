"""Names and paths as users type them, each with the place where it was typed."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Self, cast

from oldmaid_core.game.errors import ConfigError, quoted
from oldmaid_core.game.rule import Rule
from oldmaid_core.game.strategy import Strategy
from oldmaid_core.reading.words import typed_path

Name = str | os.PathLike[str]
"""An installed name or a path, as a Python caller gives it."""
BotClass = type[Strategy] | partial[Any]

MAX_BOTS = 500


@dataclass(frozen=True)
class Reference:
    """An installed name or a path, with the place where it was typed."""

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
    """`hider`, `hider:habit=0.9`, `bot.py`, `bot.py:Class`, a glob, a folder or a program."""

    name: str | None = None
    options: Mapping[str, object] = field(default_factory=dict, hash=False)
    """As typed: text, None, or lists and dicts of them. Annotations decide what they mean."""
    from_glob: bool = False
    """It is one of several files in a row on the command line, as a shell makes of a glob."""
    command: tuple[str, ...] | None = None
    """The words of a program, if they were given as a list."""
    strategy: partial[Any] | None = None
    """A class that was given in place of text. `text` is then its name."""

    @classmethod
    def of(cls, bot: object) -> Self:
        """What a Python caller gave: a name, a path, a Strategy class or a `partial` of one."""
        if isinstance(bot, str | os.PathLike):
            return cls(os.fspath(bot))
        kind = bot.func if isinstance(bot, partial) else bot
        if not (isinstance(kind, type) and issubclass(kind, Strategy)):
            raise ConfigError(
                f"{quoted(bot)} is not a bot. Give a name, a path, a Strategy class (not an "
                "instance) or a functools.partial of one."
            )
        strategy = bot if isinstance(bot, partial) else partial(kind)
        return cls(str(vars(kind).get("name") or kind.__name__), strategy=strategy)


def as_list(given: object) -> list[Any]:
    """One thing or several, as a Python caller may give them, with any paths as text."""
    is_one = isinstance(given, str | Rule) or not isinstance(given, Iterable)
    items = [given] if is_one else cast(Iterable[object], given)
    return [os.fspath(item) if isinstance(item, os.PathLike) else item for item in items]
