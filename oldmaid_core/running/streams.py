"""The standard streams of a worker, where nothing that a bot prints can reach the results."""

import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from oldmaid_core.game.watch import CALL, Watch, read_stamp
from oldmaid_core.running.jobs import Printed

_KEPT_PER_SEAT = 200_000
"""Bytes of a bot's printing that the story of one match keeps."""


class Streams:
    """Drops or records what bots print. Rules and listeners print to the real standard error."""

    def __init__(self, watch: Watch) -> None:
        self._watch = watch
        self._stderr = os.dup(2)
        self._nowhere = os.open(os.devnull, os.O_RDWR)
        self._record: Callable[[Printed], None] | None = None
        self._printed: dict[int, int] = {}

    def reset(self, record: Callable[[Printed], None] | None = None) -> None:
        """Give the next job new streams, whatever the last one did to its own."""
        self._record, self._printed = record, {}
        for descriptor in (0, 1, 2):
            os.dup2(self._nowhere, descriptor)
        sys.stdin = io.TextIOWrapper(io.BytesIO())
        sink: Any = _Sink(self._take)
        sys.stdout = sys.stderr = _Unclosable(sink, "utf-8", "backslashreplace", write_through=True)

    def _take(self, data: bytes) -> None:
        call = read_stamp(self._watch[CALL])
        if call is None:
            with suppress(OSError):
                os.write(self._stderr, data)
        elif self._record:
            before = self._printed.get(call.seat, 0)
            self._printed[call.seat] = before + len(data)
            if before <= _KEPT_PER_SEAT:
                text = bytes(data[: _KEPT_PER_SEAT - before]).decode(errors="replace")
                is_cut = before + len(data) > _KEPT_PER_SEAT
                self._record(Printed(call.seat, text + ("\n[no more is kept]\n" if is_cut else "")))


class _Sink(io.RawIOBase):
    def __init__(self, take: Callable[[bytes], None]) -> None:
        self._take = take

    def write(self, data: Any) -> int:
        self._take(data)
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """The other bots of the match still need it."""


class _Unclosable(io.TextIOWrapper):
    def detach(self) -> Any:
        """Lend the buffer, since the other bots of the match still print here."""
        return self.buffer
