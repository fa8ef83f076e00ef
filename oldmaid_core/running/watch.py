"""Where a match notes whose code is running, so that the right bot is blamed for a failure.

A watch is a row of integers. In a watched process it is shared memory, which the parent can
read even after that process has hung or died.
"""

import mmap
import os
from typing import Final, NamedTuple, Protocol

from oldmaid_core.game.variant import MAX_PLAYERS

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
