"""What a bot did wrong, and the watch, which tells whose code was running.

A watch is a row of integers. In a watched process it is shared memory, which the parent can
read even after that process has hung or died.
"""

import mmap
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PureWindowsPath
from traceback import walk_tb
from typing import Any, Final, Literal, NamedTuple, Protocol

from oldmaid_core.game.errors import IllegalAnswer, PluginError, own_traceback, summarise
from oldmaid_core.game.variant import MAX_PLAYERS
from oldmaid_core.loading.code.source import PACKAGE_PREFIX
from oldmaid_core.loading.settings import A_CLASS
from oldmaid_core.running.system import shell_command

FaultKind = Literal["error", "illegal", "timeout", "crash"]

STANDARD_ERROR = "Its standard error:"
"""How the `traceback` of a program's fault begins."""

CALL: Final = 0
"""The slot that holds a stamp while a bot's code runs, and `NOBODY` otherwise."""
ROUND: Final = 1
APART = 2
"""The slot with a bit for each seat whose bot has a process, and so a timer, of its own."""
SLOTS = 3
WATCH_BYTES = 8 * SLOTS

NOBODY: Final = 0
MARK_BYTE = 3
"""A byte of `CALL` that no stamp uses. The parent sets it, and the next call wipes it."""

BEFORE_PLAY = ("loading", "__init__")
IN_PLAY = ("choose_target", "arrange", "raise_card", "pick", "call_swap", "observe")
METHODS = (*BEFORE_PLAY, *IN_PLAY, "__del__")
STAMPS: Final = {
    method: tuple(1 + code + seat * len(METHODS) for seat in range(MAX_PLAYERS))
    for code, method in enumerate(METHODS)
}
"""By method and seat."""


class Watch(Protocol):
    """A list will do."""

    def __getitem__(self, slot: int, /) -> int: ...
    def __setitem__(self, slot: int, value: int, /) -> None: ...


class Call(NamedTuple):
    """A call into a bot's code."""

    seat: int
    method: str


def read_stamp(stamp: int) -> Call | None:
    """The call that a stamp records, or None if no bot's code is running."""
    stamp %= 256  # without any mark
    if stamp == NOBODY:
        return None
    seat, code = divmod(stamp - 1, len(METHODS))
    return Call(seat, METHODS[code])


def new_watch() -> Watch:
    """One that no other process can see."""
    return [NOBODY] * SLOTS


def shared_watch(descriptor: int) -> memoryview:
    """The watch that lies at the start of an open file."""
    memory = mmap.mmap(descriptor, WATCH_BYTES)
    os.lseek(descriptor, 0, os.SEEK_END)  # on Windows, mapping a file rewinds it
    return memoryview(memory).cast("q")


@dataclass(frozen=True, kw_only=True)
class Fault:
    """One fault of one bot. A job fills in what happened, and a tournament adds where."""

    bot: str
    kind: FaultKind
    round: int | None
    """None before play began."""
    problem: str
    """One line."""
    traceback: str = ""
    seat: int = field(default=0, compare=False)

    match: int | None = None
    """None for a trial."""
    variant: int = 0
    """The index of the variant where it happened. The bot may also sit out later ones."""
    replay_options: tuple[str, ...] = ()
    """The options that pick out this match, to follow the arguments of the run."""
    replay: str = ""
    """The command that shows it."""

    @classmethod
    def of(cls, error: BaseException, bot: str, call: Call, round_: int) -> "Fault":
        """The fault of a bot that raised this in that call, or whose answer was illegal."""
        fault = partial(cls, bot=bot, seat=call.seat, round=round_ or None)
        if isinstance(error, IllegalAnswer):
            return fault(kind="illegal", problem=f"{call.method} {error}")
        problem = f"{call.method} raised {summarise(error)}"
        if advice := _file_beside(error):
            problem = f"{problem.rstrip('.')}. {advice}"
        return fault(kind="error", problem=problem, traceback=own_traceback(error))

    @property
    def message(self) -> str:
        """The problem and its traceback, unless that only shows where a bot was stopped."""
        is_repeatable = self.kind == "error" or self.traceback.startswith(STANDARD_ERROR)
        return f"{self.problem}\n{self.traceback}".rstrip() if is_repeatable else self.problem

    @property
    def headline(self) -> str:
        """Who, when and what, in one line."""
        match = "its trial match" if self.match is None else f"match {self.match}"
        when = f"round {self.round} of {match}" if self.round else match
        return f'bot "{self.bot}", in {when}: {self.problem}'

    def replay_command(self, arguments: Sequence[str]) -> str:
        """The command that shows it, given the arguments that ask for its variant."""
        return command_line("replay", [*arguments, *self.replay_options])

    def as_error(self, arguments: Sequence[str] | None = None) -> PluginError:
        """For a command that stops at a fault. Given its arguments, this says how to replay it."""
        command = "" if arguments is None else self.replay_command(arguments)
        replay = command and f"To see it: {command}"
        return PluginError("\n".join(filter(None, (self.headline, self.traceback, replay))))

    def to_dict(self) -> dict[str, Any]:
        """As in the JSON of `oldmaid run`."""
        return {
            key: getattr(self, key)
            for key in ("bot", "kind", "match", "round", "message", "replay")
        }


class FaultError(PluginError):
    """A fault, on its way out of a match. What the bot raised is the `__cause__`."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault

    def __str__(self) -> str:
        fault = self.fault
        when = f" in round {fault.round}" if fault.round else ""
        return f'bot "{fault.bot}"{when}: {fault.problem}\n{fault.traceback}'.rstrip()


def _file_beside(error: BaseException) -> str:
    """Advice for a bot that looked for a file in the wrong folder, when it lies beside its code."""
    if not isinstance(error, FileNotFoundError):
        return ""
    # NumPy names the file only in its message.
    wanted = PureWindowsPath(str(error.filename or error).removesuffix(" not found."))
    for frame, _ in reversed([*walk_tb(error.__traceback__)]):
        module, file = frame.f_globals.get("__name__"), frame.f_globals.get("__file__")
        if file and str(module).startswith(PACKAGE_PREFIX):
            for start in range(bool(wanted.anchor), len(wanted.parts)):
                name = "/".join(wanted.parts[start:])
                if os.path.isfile(Path(file).parent / name):
                    return (
                        "That file lies beside the bot, which does not run in its own folder. "
                        f"In {Path(file).name}, import Path from pathlib, and "
                        f'open it as Path(__file__).parent / "{name}"'
                    )
    return ""


def command_line(command: str, arguments: Sequence[str]) -> str:
    """A command to paste into a shell. It is empty if no command can name what was played."""
    return "" if A_CLASS in arguments else shell_command(["oldmaid", command, *arguments])
