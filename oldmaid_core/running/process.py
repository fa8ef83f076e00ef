"""A process that runs other people's code: starting it, holding it to its limits and ending it."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

from oldmaid_core.game.errors import is_our_file
from oldmaid_core.loading.code.time_limit import LOADING_SECONDS
from oldmaid_core.loading.settings import Limits
from oldmaid_core.running import system
from oldmaid_core.running.faults import (
    APART,
    BEFORE_PLAY,
    CALL,
    MARK_BYTE,
    ROUND,
    WATCH_BYTES,
    Call,
    Fault,
    FaultKind,
    read_stamp,
    shared_watch,
)
from oldmaid_core.running.stdio import KEPT_BYTES, READY, write_all

T = TypeVar("T")

STARTING_SECONDS = 10
"""For a program to start and give its first answer."""

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
"""For the environment, or NumPy's idle threads slow down our other processes."""
INSIDE_OURS = "OLDMAID_WORKER"
"""In the environment of each process that `our_command` starts."""
_START = (
    "import json, sys; "
    "sys.path += [folder for folder in json.loads(sys.argv[1]) if folder not in sys.path]; "
    "from oldmaid_core.running.{module} import {function}; {function}()"
)
_FRAME = re.compile(r'File "(.*)", line (\d+) in (.*)')
_SECONDS_TO_EXIT = 1
_WAITS_FOR_A_STACK = 50


class Command(NamedTuple):
    """How to start a process."""

    words: Sequence[str]
    environment: Mapping[str, str] | None = None
    folder: str | None = None
    is_ours: bool = False
    """Whether it has `StandardIO`, and keeps its own watch. A user's program does neither."""
    start: Callable[..., Any] = subprocess.Popen
    """Is given the words and the options that `Popen` takes."""


def our_command(module: str, function: str) -> Command:
    """The command that calls a function of a module in this package.

    There, sets of strings always have the same order, and NumPy keeps to one core.
    """
    python, needs = system.interpreter()
    start = _START.format(module=module, function=function)
    words = [python, "-P", "-c", start, json.dumps([*map(str, sys.path)])]
    environment = {**ONE_THREAD, **os.environ, **needs, "PYTHONHASHSEED": "0", INSIDE_OURS: "1"}
    return Command(words, environment, is_ours=True)


@dataclass
class ProcessDied(Exception):
    """A process crashed, or was killed for taking too much time or memory."""

    kind: FaultKind
    how: str
    call: Call | None = None
    """None if no bot's code was running."""
    round: int = 0
    is_memory: bool = False
    """Memory is seen only some time after it was taken, so the call and the round are unknown."""
    traceback: str = ""

    def fault(self, bot: str, call: Call) -> Fault:
        """This as the fault of a bot in that call."""
        return Fault(
            bot=bot,
            seat=call.seat,
            kind=self.kind,
            round=self.round or None,
            problem=self.how if self.is_memory else f"{call.method} {self.how}",
            traceback=self.traceback,
        )


class WatchedProcess:
    """A process with pipes to and from it. A thread kills it when it passes its limits.

    Its standard error is a file. The watch of a process of ours lies at the start of that
    file, since every system can hand a child its standard streams.
    """

    def __init__(self, command: Command, limits: Limits) -> None:
        self._errors = system.scratch_file()
        if command.is_ours:
            self._errors.write(bytes(WATCH_BYTES))
            self.watch = shared_watch(self._errors.fileno())
        else:
            self.watch = memoryview(bytearray(WATCH_BYTES)).cast("q")
        self._group = system.ProcessGroup(
            partial(command.start, command.words),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            cwd=command.folder,
            env=command.environment,
        )
        self._process = self._group.leader
        assert self._process.stdin
        assert self._process.stdout
        self._input, self.output = self._process.stdin, self._process.stdout
        self._input_descriptor = self._input.fileno()
        self._is_ours, self._is_starting = command.is_ours, True
        self._limits = limits
        self._interval = min(0.05, max(0.002, limits.timeout / 20))
        self._stopwatch = Stopwatch(self._interval)
        self._verdict: ProcessDied | None = None
        self._is_waited_for = self._is_dozing = self.is_closed = False
        self._errors_lock = threading.Lock()
        self._in_use, self._closed = threading.Event(), threading.Event()
        self._watchdog = threading.Thread(target=self._patrol, name=system.OUR_THREAD, daemon=True)
        self._watchdog.start()

    def exchange(self, message: bytes, read: Callable[[], T]) -> T:
        """Send a message, which may be empty, and `read` what comes next. Raises ProcessDied.

        Time counts only in here. `read` raises EOFError at the end of the output.
        """
        self._is_waited_for = True
        if self._is_dozing:
            self._wake()
        try:  # noqa: SIM105 (`suppress` is too slow for every decision)
            write_all(self._input_descriptor, message)
        except OSError:  # it is dead, as reading will show
            pass
        try:
            if self._is_starting and self._is_ours:
                self._wait_until_ready()
            answer = read()
        except EOFError:
            raise self._death() from None
        self._is_waited_for = self._is_starting = False
        return answer

    def pids(self) -> list[int]:
        """What the limits count: all of a program's processes, or the one that is ours."""
        return [self._process.pid] if self._is_ours else self._group.pids()

    def past_memory(self) -> ProcessDied | None:
        """The verdict on it, if it has ever been past its limit on memory."""
        if not system.hold_more_than(self.pids(), self._limits.memory << 20):
            return None
        return ProcessDied("crash", self._limits.out_of_memory, is_memory=True)

    def take_errors(self) -> str:
        """The end of what it has written to standard error, which a program's file then drops."""
        with self._errors_lock:
            start = WATCH_BYTES if self._is_ours else 0
            self._errors.seek(max(start, self._size_of_errors() - KEPT_BYTES))
            text = self._errors.read(KEPT_BYTES).decode(errors="replace")
            if text and not self._is_ours:
                self._errors.seek(0)
                self._errors.truncate()
        return text

    def kill(self) -> None:
        """End the process and all that it started. Any thread may call this."""
        self._group.kill()

    def end_input(self) -> None:
        """Tell the process that it may exit."""
        self._stop_watching()
        with suppress(OSError):
            self._input.close()

    def close(self, *, kill: bool = False) -> None:
        """End it and all that it started. Unless it is killed, it has a moment to exit."""
        if self.is_closed:
            return
        if kill:
            self.kill()
        self.is_closed = True
        try:
            self.end_input()
            self._let_it_exit()
        finally:
            self._group.close()
            self.output.close()
            self._errors.close()

    def _wait_until_ready(self) -> None:
        """It reads byte by byte, so as to take nothing that comes afterwards."""
        with open(self.output.fileno(), "rb", buffering=0, closefd=False) as output:
            if READY not in output:
                raise EOFError
        self._is_starting = False

    def _wake(self) -> None:
        self._is_dozing = False
        self._in_use.set()

    def _patrol(self) -> None:
        while not self._closed.wait(self._interval):
            self._verdict = self.past_memory() or self._past_time()
            if self._verdict or self._process.poll() is not None:
                self.kill()  # what it started may be holding the pipes open
                return
            if not self._is_ours and self._size_of_errors() > 20 * KEPT_BYTES:
                self._errors.write(self.take_errors().encode())
            self._in_use.clear()
            self._is_dozing = True
            if not self._is_waited_for:
                self._in_use.wait(1)

    def _past_time(self) -> ProcessDied | None:
        watch_bytes = self.watch.cast("B")
        if not watch_bytes[MARK_BYTE]:
            watch_bytes[MARK_BYTE] = 1
            self._stopwatch = Stopwatch(self._interval)
            return None
        call, round_ = read_stamp(self.watch[CALL]), self.watch[ROUND]
        if not self._is_waited_for or (call and self.watch[APART] & 1 << call.seat):
            return None
        allowed = self._limits.timeout
        if call is None or call.method in BEFORE_PLAY:
            allowed = LOADING_SECONDS
        elif self._is_starting and not self._is_ours:
            allowed = max(allowed, STARTING_SECONDS)
        if self._stopwatch.read(self.pids()) <= allowed or not watch_bytes[MARK_BYTE]:
            return None
        if self._is_ours:
            self._wait_for_stack()
        how = f"took more than {allowed:g} second{'' if allowed == 1 else 's'}"
        return ProcessDied("timeout", how, call, round_)

    def _wait_for_stack(self) -> None:
        before = latest = self._size_of_errors()
        system.ask_for_stack(self._process.pid)
        for _ in range(_WAITS_FOR_A_STACK):
            time.sleep(0.02)
            previous, latest = latest, self._size_of_errors()
            if before < previous == latest:
                return

    def _death(self) -> ProcessDied:
        self._let_it_exit()
        self._stop_watching()
        self.kill()
        how, call = system.describe_exit(self._process.wait()), read_stamp(self.watch[CALL])
        death = self._verdict or ProcessDied("crash", how, call, self.watch[ROUND])
        text = self.take_errors()
        death.traceback = _stack_in(text) if self._is_ours and not self._is_starting else tail(text)
        return death

    def _let_it_exit(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_SECONDS_TO_EXIT)

    def _stop_watching(self) -> None:
        self._is_waited_for = True  # so that the thread does not doze
        self._closed.set()
        self._in_use.set()
        self._watchdog.join()

    def _size_of_errors(self) -> int:
        return os.fstat(self._errors.fileno()).st_size


def tail(errors: str) -> str:
    """The last lines of a process's standard error, short enough to show with a fault."""
    return "\n".join(line[:200] for line in errors.strip().splitlines()[-20:])


def _stack_in(errors: str) -> str:
    """The stack that faulthandler wrote, as a traceback without our own frames."""
    frames = [
        f'  File "{file}", line {line}, in {function.strip()}'
        for file, line, function in _FRAME.findall(errors.rpartition("most recent call first")[2])
        if not is_our_file(file) and file != "<string>"
    ]
    return "\n".join(["Traceback (most recent call last):", *frames[19::-1]]) if frames else ""


class Stopwatch:
    """Is read about once an interval. Computing counts as CPU time and sleeping as clock time.

    So a suspended laptop costs a bot nothing, and nor does waiting for a busy processor.
    """

    def __init__(self, interval: float) -> None:
        self._longest_gap = 3 * interval  # any longer, and we were suspended ourselves
        self._read_at = time.monotonic()
        self._cpu: float | None = None
        self._recent: deque[tuple[float, float]] = deque(maxlen=10)
        self._clock = self._charged = 0.0

    def read(self, pids: list[int]) -> float:
        """The seconds that count, since this stopwatch was made. They never outrun the clock."""
        now = time.monotonic()
        gap, self._read_at = min(now - self._read_at, self._longest_gap), now
        self._clock += gap
        cpu = max(system.cpu_seconds(pids), self._cpu or 0)  # a process may have ended
        computed, self._cpu = 0 if self._cpu is None else cpu - self._cpu, cpu
        self._recent.append((gap, computed))
        self._charged += gap if self._is_asleep(pids) else computed
        return min(self._charged, self._clock)

    def _is_asleep(self, pids: list[int]) -> bool:
        """Where the system cannot tell, that means having had under 1% of a core lately."""
        clock, computed = map(sum, zip(*self._recent, strict=True))
        known = system.is_asleep(pids)
        return computed < clock / 100 if known is None else known
