"""A bot as plain data: its name, its options, and where its code is or how its program starts."""

import hashlib
import os
import re
import shlex
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from oldmaid_core.game.errors import ConfigError
from oldmaid_core.game.hookspecs import PROJECT
from oldmaid_core.game.strategy import Strategy
from oldmaid_core.loading.code.pickled import Pickled
from oldmaid_core.loading.code.source import Source
from oldmaid_core.loading.settings import BotReference
from oldmaid_core.reading.words import typed_path

PROGRAM_PREFIX = "program:"

_SCRIPT = re.compile(r"(?i)[^-\s]\S*\.([mc]?js|ts|py|rb|pl|php|lua|r|jl|sh|ps1|jar|java|go)")


@dataclass(frozen=True)
class Program:
    """A command, which is started without a shell. Its program and any script must exist."""

    command: tuple[str, ...]
    """As typed."""
    folder: str
    """Where it starts. Absolute."""

    @property
    def name(self) -> str:
        """The stem of its last argument that is a file, or else of its first word."""
        return Path([self.command[0], *self._files()][-1]).stem

    def arguments(self) -> list[str]:
        """The command, with the full path of what it runs. Raises ConfigError if there is none."""
        word, *rest = self.command
        beside = typed_path(word, Path(self.folder))
        is_path = "/" in word or "\\" in word
        if found := (None if is_path else shutil.which(word)) or shutil.which(beside):
            return [os.path.abspath(found), *rest]
        if os.path.isfile(beside):
            raise ConfigError(
                f"{word} is not executable. Put what runs it first, as in `node bot.js`."
            )
        where = "" if is_path else " It is not on the PATH."
        raise ConfigError(f'there is no program "{word}".{where}')

    def __post_init__(self) -> None:
        if not self.command or not self.command[0]:
            raise ConfigError(f'a program needs a command, as in "{PROGRAM_PREFIX}node bot.js".')
        self.arguments()
        script = next(filter(_SCRIPT.fullmatch, self.command[1:]), None)
        if script and script not in self._files():
            raise ConfigError(f"there is no file {script} for {self.command[0]} to run.")

    def hashes(self) -> dict[str, str]:
        """The SHA-256 of the command, and of each of its words that is a file."""
        hashes = {"the command": hashlib.sha256(repr(self.command).encode()).hexdigest()}
        for word in self._files():
            with Path(self.folder, word).open("rb") as file:
                hashes[word] = hashlib.file_digest(file, "sha256").hexdigest()
        return hashes

    def _files(self) -> list[str]:
        return [word for word in self.command if os.path.isfile(Path(self.folder, word))]


def split_command(text: str) -> tuple[str, ...]:
    """The words of a command. Quotes group them, and a backslash is kept, for Windows's paths."""
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.escape, words.commenters = True, "", ""
    try:
        return tuple(words)
    except ValueError:
        raise ConfigError(f"{PROGRAM_PREFIX}{text}: a quote is not closed.") from None


@dataclass(frozen=True, kw_only=True)
class Bot:
    """A named strategy with its options, as plain data that another process can load.

    With no `installed`, `source`, `pickled`, `program` or `strategy`, it is the base Strategy.
    """

    name: str
    origin: str
    """Its file, its package, its class's module or its command."""
    installed: str | None = None
    offered: type[Strategy] | None = field(default=None, compare=False)
    """The class of that name. Another process looks it up again, since it may not pickle."""
    source: Source | None = None
    pickled: Pickled | None = None
    """A class from a notebook or a script."""
    program: Program | None = None
    strategy: partial[Any] | None = None
    """A class that plays in this process only."""
    class_name: str | None = None
    """None until the file has been looked into."""
    options: Mapping[str, object] = field(default_factory=dict, hash=False)
    folder: str = "."
    """What a relative path in an option starts from."""
    reference: BotReference = field(default=BotReference(""), compare=False, repr=False)
    suffix: str = ""
    """The options, as they are written after a name."""
    from_glob: bool = False
    """It came from a glob or a folder, so a fault in its file is no mistake of the user's."""
    hand_in: str | None = None
    """The name of the hand-in that its file is in."""
    file: str = ""
    """The path of its file within that hand-in."""
    was_searched_for: bool = False
    """No glob chose it from its hand-in, so it is named after that."""
    warnings: tuple[str, ...] = ()
    """What is probably a mistake in its code, such as a misspelt method."""
    behaviour_version: int = 1
    """Copied from its class. It goes up when a built-in bot would play some seed differently."""

    @classmethod
    def of(cls, strategy: type[Strategy] | partial[Any], name: str | None = None) -> "Bot":
        """A class, or a `partial` of one, as a bot that plays in this process."""
        call = BotReference.of(strategy).strategy
        assert call is not None
        return cls(name=name or call.func.__name__, origin=call.func.__module__, strategy=call)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"offered": None}

    @property
    def is_built_in(self) -> bool:
        """Whether all of its code is this project's."""
        return self.origin == PROJECT and not (self.source or self.pickled or self.strategy)

    @property
    def identity(self) -> tuple[str, str]:
        """What tells it from the other bots, even before each has a name of its own."""
        return self.origin, self.name

    def hashes(self) -> dict[str, str]:
        """The SHA-256 of each part of its code. An installed package's is not included."""
        code = self.source or self.pickled or self.program
        return code.hashes() if code else {}


FILLER = Bot(name="random", origin=PROJECT)
"""It plays at random, in a seat that is empty or whose bot has failed."""
