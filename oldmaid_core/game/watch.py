"""Where a match notes whose code is running, so that a failure is laid at the right door.

A watch is a row of integers. In a worker it is shared memory, which the supervisor can read
even after the worker has hung or died.
"""

from typing import NamedTuple, Protocol

CALL, ROUND = 0, 1
"""The slots. `CALL` holds a stamp while a bot's code runs, and `NOBODY` otherwise."""
NOBODY = 0

METHODS = ("loading", "__init__", "choose_target", "arrange", "raise_card", "pick", "observe")
METHOD_CODE = {method: code for code, method in enumerate(METHODS, start=1)}
SEAT_STEP = 8
CALL_STEP = 256
"""A stamp is `calls * CALL_STEP + seat * SEAT_STEP + METHOD_CODE[method]`."""


class Watch(Protocol):
    """A list will do."""

    def __getitem__(self, slot: int, /) -> int: ...
    def __setitem__(self, slot: int, value: int, /) -> None: ...


class Call(NamedTuple):
    """A call into a bot's code."""

    seat: int
    method: str

    @property
    def stamp(self) -> int:
        """This call as an integer, before the count of calls is added."""
        return self.seat * SEAT_STEP + METHOD_CODE[self.method]

    @property
    def is_loading(self) -> bool:
        """Whether this comes before play, and so may take longer than a decision."""
        return self.method in ("loading", "__init__")


def read_stamp(stamp: int) -> Call | None:
    """The call that a stamp records, or None if no bot's code is running."""
    if stamp == NOBODY:
        return None
    seat, code = divmod(stamp % CALL_STEP, SEAT_STEP)
    return Call(seat, METHODS[code - 1])
