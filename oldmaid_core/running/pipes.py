"""Writing to a pipe and reading its lines, more quickly than Python's buffered files do."""

import os
from typing import Final

from oldmaid_core.running import system

LONGEST_LINE: Final = 1_000_000
_CHUNK: Final = 4096


def write_all(descriptor: int, data: bytes) -> None:
    """One write would do, unless a signal came in the middle of it."""
    while data:
        data = data[os.write(descriptor, data) :]


class Lines:
    """The lines that come through a pipe."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._unread = b""

    def read(self) -> bytes:
        """The next line, cut off some way past `LONGEST_LINE`. Raises EOFError if there is none."""
        line, end, rest = (self._unread or os.read(self._descriptor, _CHUNK)).partition(b"\n")
        while not end and len(line) <= LONGEST_LINE and (more := os.read(self._descriptor, _CHUNK)):
            more, end, rest = more.partition(b"\n")
            line += more
        self._unread = rest
        if not (line or end):
            raise EOFError
        return line

    def has_more(self) -> bool:
        """Whether anything has come after the last line that was read."""
        return bool(self._unread) or system.can_be_read(self._descriptor)
