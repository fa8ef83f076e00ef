"""The standard streams inside a watched process, where no print can reach the results."""

import io
import os
import sys
import threading
import warnings
from collections import Counter
from collections.abc import Callable
from typing import Any

from oldmaid_core.game.errors import OldMaidWarning
from oldmaid_core.running import system
from oldmaid_core.running.faults import CALL, ROUND, Call, read_stamp, shared_watch

READY = b"oldmaid is ready\n"
"""The first line that counts, since Python's own start-up may print."""

KEPT_BYTES = 50_000
"""How much of one bot's printing in one round a story keeps."""


def write_all(descriptor: int, data: bytes) -> None:
    """One write would do, unless a signal came in the middle of it."""
    while data:
        data = data[os.write(descriptor, data) :]


class StandardIO:
    """Takes over the three streams that the process was started with.

    Input and output become private pipes to the parent. The file of errors holds the watch,
    and takes the stack after a crash. What is printed goes to `on_print`, with the call that
    printed it, or with None if a rule or a listener did.
    """

    def __init__(self, on_print: Callable[[str, Call | None], None]) -> None:
        incoming, outgoing, errors = map(os.dup, (0, 1, 2))
        self.incoming = open(incoming, "rb")  # noqa: SIM115
        self._outgoing, self._sending = outgoing, threading.RLock()
        self.watch = shared_watch(errors)
        self._on_print = on_print
        self._nowhere = os.open(os.devnull, os.O_RDWR)
        system.report_stacks(errors)
        warnings.simplefilter("ignore", OldMaidWarning)  # the parent has given them already
        warnings.filterwarnings("ignore", "coroutine .* was never awaited")  # a fault says so
        sys.tracebacklimit = 1000  # a bot may raise the recursion limit, and then use it all
        self.send(b"\n" + READY)
        self.reset(keeps_prints=False)

    def send(self, message: bytes) -> None:
        """Write to the parent. Any thread may call this."""
        with self._sending:
            write_all(self._outgoing, message)

    def reset(self, *, keeps_prints: bool) -> None:
        """Give the next job new streams, whatever the last one did to its own."""
        self._keeps_prints = keeps_prints
        self._printed: Counter[tuple[int, int]] = Counter()
        for descriptor in (0, 1, 2):
            os.dup2(self._nowhere, descriptor)
        sys.stdin = io.TextIOWrapper(io.BytesIO())
        sink: Any = _Sink(self._take)
        sys.stdout = sys.stderr = _Unclosable(sink, "utf-8", "backslashreplace", write_through=True)

    def _take(self, data: bytes) -> None:
        call = read_stamp(self.watch[CALL])
        if call is None:
            self._on_print(bytes(data).decode(errors="replace"), None)
        elif self._keeps_prints:
            place = call.seat, self.watch[ROUND]
            room = KEPT_BYTES - self._printed[place]
            self._printed[place] += len(data)
            if room >= 0:
                cut = "\n[no more of this round's printing is kept]\n" if len(data) > room else ""
                self._on_print(bytes(data[:room]).decode(errors="replace") + cut, call)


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
