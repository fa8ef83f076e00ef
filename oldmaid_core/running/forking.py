"""Starting bots' processes as copies of a worker that has not yet been told anything.

A copy has nothing to import, and shares most of its memory. Its code also lies at the same
addresses as the worker's, so a processor that takes turns between them predicts it far better.
Only Linux can hand such a copy over to the worker as its own child.
"""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from math import inf
from typing import IO, Any, NoReturn

from oldmaid_core.running import system

_PR_SET_CHILD_SUBREAPER = 36


class ForkServer:
    """Make it before this process has a thread, or knows anything that a bot must not."""

    def __init__(self, main: Callable[[], None]) -> None:
        self._surroundings = _surroundings()
        self._socket: socket.socket | None = None
        if sys.platform == "linux":
            with suppress(OSError):
                ours, theirs = socket.socketpair()
                if not os.fork():
                    ours.close()
                    _serve(theirs, main)
                theirs.close()
                self._socket = ours

    def start(self, words: Sequence[str], **options: Any) -> "subprocess.Popen[bytes] | _Copy":
        """A copy that runs `main`. If it would differ from the command, or fails, the command."""
        if self._socket and self._surroundings == _surroundings():
            with suppress(OSError):
                return _Copy(self._socket, options["stderr"])
        return subprocess.Popen(words, **options)


def _surroundings() -> object:
    """What a new interpreter would inherit, and a plugin may have changed."""
    with suppress(OSError):  # the folder may have been deleted
        return os.getcwd(), dict(os.environ), list(sys.path)
    return None


def _serve(requests: socket.socket, main: Callable[[], None]) -> NoReturn:
    """For each three streams that arrive, answer with a line that has the id of a new process."""
    try:
        _take_streams([os.open(os.devnull, os.O_RDWR) for _ in range(3)])
        while streams := socket.recv_fds(requests, 1, 3)[1]:
            if not os.fork():
                if copy := os.fork():
                    requests.sendall(b"%d" % copy)
                else:
                    requests.close()
                    os.setsid()
                    _take_streams(streams)
                    main()
                break
            os.wait()  # which makes the copy an orphan, for the worker to adopt
            for stream in streams:
                os.close(stream)
            requests.sendall(b"\n")
    except BaseException:
        sys.excepthook(*sys.exc_info())
        os._exit(1)
    os._exit(0)


def _take_streams(streams: list[int]) -> None:
    for standard, stream in enumerate(streams):
        os.dup2(stream, standard)
        os.close(stream)


@contextmanager
def _adopting_orphans() -> Iterator[None]:
    prctl = system.c_library().prctl
    if prctl(_PR_SET_CHILD_SUBREAPER, 1):
        raise OSError("this process cannot adopt another")
    try:
        yield
    finally:
        prctl(_PR_SET_CHILD_SUBREAPER, 0)


class _Copy:
    """As much of `subprocess.Popen` as a `WatchedProcess` needs."""

    def __init__(self, server: socket.socket, errors: IO[bytes]) -> None:
        (their_input, stdin), (stdout, their_output) = os.pipe(), os.pipe()
        self.stdin, self.stdout = open(stdin, "wb"), open(stdout, "rb")  # noqa: SIM115
        try:
            with _adopting_orphans(), server.makefile("rb") as answers:
                socket.send_fds(server, [b"+"], [their_input, their_output, errors.fileno()])
                answer = answers.readline()
        finally:
            os.close(their_input)
            os.close(their_output)
        if not answer.strip():
            raise OSError("no copy was made")
        self.pid = int(answer)
        self._status: int | None = None
        self._lock = threading.Lock()

    def poll(self) -> int | None:
        with self._lock:
            try:
                if self._status is None and (ended := os.waitpid(self.pid, os.WNOHANG))[0]:
                    self._status = os.waitstatus_to_exitcode(ended[1])
            except ChildProcessError:  # SIGCHLD is ignored, so the status is lost
                self._status = 0
        return self._status

    def wait(self, timeout: float = inf) -> int:
        deadline = time.monotonic() + timeout
        while (status := self.poll()) is None:
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired(str(self.pid), timeout)
            time.sleep(0.001)
        return status

    def kill(self) -> None:
        with self._lock, suppress(ProcessLookupError):
            if self._status is None:
                os.kill(self.pid, signal.SIGKILL)
