"""Bots that play apart: starting a process for each, keeping it, and seating its proxy."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from math import inf
from typing import IO, Any, NoReturn

from oldmaid_core.game.strategy import Strategy
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.bots.finding import FileReport
from oldmaid_core.loading.code.global_random import GlobalRandom
from oldmaid_core.loading.settings import Limits
from oldmaid_core.running import system
from oldmaid_core.running.faults import APART, CALL, NOBODY, STAMPS, Fault, FaultError, Watch
from oldmaid_core.running.players import Seat
from oldmaid_core.running.process import Command, WatchedProcess, our_command
from oldmaid_core.running.program import ProgramProxy, why_not_started
from oldmaid_core.running.proxy import OnPrint, Proxy, PythonProxy, host_a_bot

MOST_PROCESSES = 32
"""For one worker. Past that, one process must end before another starts."""
_USUAL_TABLE = 4
_PR_SET_CHILD_SUBREAPER = 36

_Key = tuple[Hashable, int | None]


class BotProcesses:
    """The processes of one worker's bots, which are kept from match to match."""

    def __init__(self, start_python: Callable[..., Any] = subprocess.Popen) -> None:
        self._start_python = start_python
        self._by_last_use: dict[_Key, Proxy] = {}

    def get(self, bot: Bot, copy: int | None, limits: Limits, seated: int) -> Proxy:
        """A bot that has several seats at one table has a `copy` for each.

        A file is looked into with no `copy`, and that process then serves its first bot to play.
        The last `seated` processes that were asked for are at the same table.
        """
        known = self._by_last_use
        proxy = known.pop(_key(bot, copy), None) or known.pop(_key(bot, None), None)
        if proxy is None or proxy.process.is_closed:
            if len(known) >= MOST_PROCESSES:
                # Bots take turns, so one that has just played will wait longest for its next.
                self._close([list(known)[-1 - max(seated, _USUAL_TABLE)]])
            if bot.program:
                program = Command(bot.program.arguments(), folder=bot.program.folder)
                proxy = ProgramProxy(bot, WatchedProcess(program, limits))
            else:
                python = our_command("proxy", "host_a_bot")._replace(start=self._start_python)
                proxy = PythonProxy(bot, WatchedProcess(python, limits))
        known[_key(bot, copy)] = proxy
        return proxy

    def end(self, bots: Collection[Bot]) -> None:
        """End the processes of these bots."""
        theirs = [_key(bot, copy)[0] for bot in bots for copy in (0, None)]
        self._close([key for key in self._by_last_use if key[0] in theirs])

    def close(self) -> None:
        """End them all."""
        self._close(list(self._by_last_use))

    def _close(self, keys: Iterable[_Key]) -> None:
        processes = [self._by_last_use.pop(key).process for key in keys]
        for process in processes:
            process.end_input()
        for process in processes:
            process.close()


def _key(bot: Bot, copy: int | None) -> _Key:
    return (bot.origin, bot.source, bot.pickled, bot.installed) if copy is None else bot, copy


@dataclass
class Isolation:
    """The bots of one match that play apart: all but the built-in ones and the `sharing` seats.

    What they print goes to `on_print`, if there is one.
    """

    processes: BotProcesses
    limits: Limits
    sharing: Collection[int]
    watch: Watch
    on_print: OnPrint | None = None
    shares_a_core: bool = False
    """Whether the Python bots take turns on the core that this process is on."""
    meddlers: frozenset[tuple[str, str]] = frozenset()
    """Once the match is over, the bots that changed their own process's shared state."""
    _proxies: dict[int, Proxy] = field(default_factory=dict)

    def takes(self, bot: Bot, seat: int) -> bool:
        """Whether this bot plays apart."""
        return bool(bot.program) or not (bot.is_built_in or seat in self.sharing)

    def look_into(self, bot: Bot) -> FileReport:
        """What a Python bot's file holds."""
        proxy = self._proxy(bot, 0, None)
        assert isinstance(proxy, PythonProxy)
        return proxy.look(bot)

    def seat(self, bot: Bot, seat: Seat, chance: GlobalRandom) -> Strategy:
        """Begin the match in the bot's process, and return what answers for it here."""
        copy = sum(each.bot == bot for each in self._proxies.values())
        self._proxies[seat.number] = proxy = self._proxy(bot, seat.number, copy)
        self.watch[CALL] = STAMPS["loading"][seat.number]  # or the wait would be put down to a rule
        strategy = proxy.start(bot, seat, None if self.limits.isolate else chance, self.on_print)
        self.watch[CALL] = NOBODY
        return strategy

    def playing(self) -> AbstractContextManager[None]:
        """Enter it once all are seated, or a process that starts would have only one core."""
        python = [each for each in self._proxies.values() if isinstance(each, PythonProxy)]
        pids = [pid for each in python for pid in each.process.pids()]
        return system.on_this_core(pids if self.shares_a_core else ())

    def finish(self) -> None:
        """Tell the bots that the match is over. That may still bring a fault to light."""
        for seat, proxy in self._proxies.items():
            self.watch[CALL] = STAMPS["__del__"][seat]
            self.meddlers |= {proxy.bot.identity} if proxy.finish() else set()
        self.watch[CALL] = NOBODY

    def explain(self, error: BaseException, fault: Fault) -> Fault:
        """The fault that an error amounts to, if it came from a bot that plays apart."""
        proxy = self._proxies.get(fault.seat)
        fault = error.fault if proxy and isinstance(error, FaultError) else fault
        return proxy.explain(fault) if proxy else fault

    def _proxy(self, bot: Bot, seat: int, copy: int | None) -> Proxy:
        self.watch[APART] |= 1 << seat
        try:
            return self.processes.get(bot, copy, self.limits, len(self._proxies))
        except OSError as error:
            if not bot.program:
                raise
            problem = f"could not be started: {why_not_started(bot.program, error)}"
            fault = Fault(bot=bot.name, seat=seat, kind="crash", round=None, problem=problem)
            raise FaultError(fault) from None


class ForkServer:
    """Starts bots' processes as copies of this one. Only Linux can make a copy our own child.

    A copy has nothing to import, and shares most of its memory. Its code also lies at the same
    addresses as the worker's, so a processor that takes turns between them predicts it far better.
    Make the server before this process has a thread, or knows anything that a bot must not.
    """

    def __init__(self) -> None:
        self._surroundings = _surroundings()
        self._socket: socket.socket | None = None
        if sys.platform == "linux":
            with suppress(OSError):
                ours, theirs = socket.socketpair()
                if not os.fork():
                    ours.close()
                    _serve(theirs)
                theirs.close()
                self._socket = ours

    def start(self, words: Sequence[str], **options: Any) -> "subprocess.Popen[bytes] | _Copy":
        """A copy that hosts a bot. If it would differ from the command, or fails, the command."""
        if self._socket and self._surroundings == _surroundings():
            with suppress(OSError):
                return _Copy(self._socket, options["stderr"])
        return subprocess.Popen(words, **options)


def _surroundings() -> object:
    """What a new interpreter would inherit, and a plugin may have changed."""
    with suppress(OSError):  # the folder may have been deleted
        return os.getcwd(), dict(os.environ), list(sys.path)
    return None


def _serve(requests: socket.socket) -> NoReturn:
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
                    host_a_bot()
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
