"""All that differs between Linux, macOS and Windows."""

import faulthandler
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

HAS_PROC = sys.platform == "linux"
"""Whether /proc tells the state of each thread, and the most memory that a process has held."""

OUR_THREAD = "oldmaid"
"""The name that tells our threads from those of bots."""

_PEAK = re.compile(rb"VmHWM:\s*(\d+)")


def peak_memory(pid: int) -> int:
    """The most resident bytes that a process has held. macOS tells only the present figure."""
    if HAS_PROC:
        with suppress(OSError):
            status = os.open(f"/proc/{pid}/status", os.O_RDONLY)  # for each seat of each match
            try:
                peak = _PEAK.search(os.read(status, 4096))
            finally:
                os.close(status)
            return int(peak[1]) << 10 if peak else 0
        return 0
    import psutil  # slow to import

    with suppress(psutil.Error):
        memory = psutil.Process(pid).memory_info()
        return int(getattr(memory, "peak_wset", memory.rss))
    return 0


def hold_more_than(pids: Sequence[int], most: int) -> bool:
    """Whether one of these processes has ever held more bytes, or all of them do now."""
    peaks = [*map(peak_memory, pids)]
    return sum(peaks) > most and (max(peaks) > most or sum(map(_own_memory, pids)) > most)


def _own_memory(pid: int) -> int:
    """Its resident bytes. Linux can divide a page among the processes that share it."""
    import psutil  # slow to import

    with suppress(psutil.Error):
        process = psutil.Process(pid)
        memory = process.memory_full_info() if HAS_PROC else process.memory_info()
        return int(getattr(memory, "pss", memory.rss))
    return 0


def cpu_seconds(pids: Iterable[int]) -> float:
    """What these processes have used. Only Linux adds that of their children that have ended."""
    import psutil

    seconds = 0.0
    for pid in pids:
        with suppress(psutil.Error):
            seconds += sum(psutil.Process(pid).cpu_times()[:4])
    return seconds


def is_asleep(pids: Iterable[int]) -> bool | None:
    """Whether no thread is computing, waiting for a core or stopped. Only Linux can tell."""
    if not HAS_PROC:
        return None
    for pid in pids:
        with suppress(OSError):
            for thread in os.listdir(f"/proc/{pid}/task"):
                stat = Path(f"/proc/{pid}/task/{thread}/stat").read_bytes()
                if stat.rpartition(b") ")[2].startswith((b"R", b"T", b"t")):
                    return False
    return True


def all_cores() -> int:
    """The number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def on_this_core(pids: Sequence[int]) -> Iterator[None]:
    """Keep this thread and those processes on one core, where Linux can. Only the thread is freed.

    They take turns, so a second core adds nothing, and waking it takes longer than a decision.
    """
    cores = None
    if pids and hasattr(os, "sched_getaffinity"):
        cores, core = os.sched_getaffinity(0), c_library().sched_getcpu()
        with suppress(OSError, ValueError):  # a container may forbid it
            for pid in (0, *pids):
                os.sched_setaffinity(pid, {core})
    try:
        yield
    finally:
        if cores:
            with suppress(OSError):
                os.sched_setaffinity(0, cores)


@cache
def c_library() -> Any:
    """For the few calls of Linux that `os` lacks."""
    import ctypes  # slow to import

    return ctypes.CDLL(None)


def scratch_file() -> IO[bytes]:
    """An unbuffered file with no name. On Linux it works even when the disk is full."""
    if hasattr(os, "memfd_create"):
        return open(os.memfd_create("oldmaid"), "r+b", buffering=0)
    return tempfile.TemporaryFile(buffering=0)


def interpreter() -> tuple[str, dict[str, str]]:
    """The program that runs this Python, and what it needs in its environment."""
    real = getattr(sys, "_base_executable", sys.executable)
    if sys.platform == "win32" and real != sys.executable:
        # A virtual environment's python.exe only starts the real one, which is what we must watch.
        return real, {"__PYVENV_LAUNCHER__": sys.executable}
    return sys.executable, {}


def describe_exit(status: int) -> str:
    """What a bot did, if its process ended with this status."""
    if status < 0:
        return f"killed the process ({signal.strsignal(-status)})"
    if status >= 0xC0000000:  # how Windows reports a crash
        return f"killed the process (status 0x{status:X})"
    return f"ended the process with status {status}"


def shell_command(words: Iterable[str]) -> str:
    """A command as it must be typed into this system's shell."""
    return " ".join(map(_windows_word, words)) if sys.platform == "win32" else shlex.join(words)


def _windows_word(word: str) -> str:
    if re.fullmatch(r"[\w./\\:=+-]+", word):
        return word
    return '"' + re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", word, count=word.count('"') + 1) + '"'


if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes.wintypes import HANDLE

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = _kernel.CreateEventW.restype = HANDLE
    _SUSPENDED = 0x4
    _KILL_ON_CLOSE = 0x2000
    _PROCESS_IDS = 3
    _EXTENDED_LIMITS = 9
    _NO_CRASH_DIALOGS = 0x3
    _FOR_EVER = -1

    class _ProcessIds(ctypes.Structure):
        """A JOBOBJECT_BASIC_PROCESS_ID_LIST."""

        _fields_ = (
            ("assigned", ctypes.c_uint32),
            ("listed", ctypes.c_uint32),
            ("ids", ctypes.c_size_t * 1024),
        )

    class ProcessGroup:
        """A process and all that it starts. They end when we do, however that happens."""

        def __init__(self, start: Callable[..., Any], **options: Any) -> None:
            import psutil

            flags = subprocess.CREATE_NEW_PROCESS_GROUP | _SUSPENDED
            self.leader: subprocess.Popen[bytes] = start(creationflags=flags, **options)
            self._job = HANDLE(_kernel.CreateJobObjectW(None, None))
            # A JOBOBJECT_EXTENDED_LIMIT_INFORMATION, in which only LimitFlags is set.
            limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))()
            limits[4] = _KILL_ON_CLOSE
            size, leader = ctypes.sizeof(limits), HANDLE(self.leader._handle)  # type: ignore[attr-defined]
            if not (
                _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, limits, size)
                and _kernel.AssignProcessToJobObject(self._job, leader)
            ):
                self.leader.kill()
                raise ctypes.WinError(ctypes.get_last_error())
            psutil.Process(self.leader.pid).resume()

        def pids(self) -> list[int]:
            """The ids of them all."""
            found = _ProcessIds()
            room = ctypes.byref(found), ctypes.sizeof(found)
            _kernel.QueryInformationJobObject(self._job, _PROCESS_IDS, *room, None)
            return found.ids[: found.listed] or [self.leader.pid]

        def kill(self) -> None:
            """End them all. Any thread may call this."""
            _kernel.TerminateJobObject(self._job, 1)

        def close(self) -> None:
            """End them all, and wait for the leader."""
            self.kill()
            self.leader.wait()
            _kernel.CloseHandle(self._job)

    def report_stacks(descriptor: int) -> None:
        """Make this process write its stack to a file when it crashes, or when it is asked."""
        _kernel.SetErrorMode(_NO_CRASH_DIALOGS)
        faulthandler.enable(descriptor, all_threads=False)
        request = _stack_request(os.getpid())

        def wait() -> None:
            _kernel.WaitForSingleObject(request, _FOR_EVER)
            faulthandler.dump_traceback(descriptor)

        threading.Thread(target=wait, name=OUR_THREAD, daemon=True).start()

    def ask_for_stack(pid: int) -> None:
        """Ask a process that has called `report_stacks`."""
        request = _stack_request(pid)
        _kernel.SetEvent(request)
        _kernel.CloseHandle(request)

    def can_be_read(pipe: int) -> bool:
        """Whether any bytes are waiting in it."""
        handle, waiting = HANDLE(msvcrt.get_osfhandle(pipe)), ctypes.c_uint32()
        _kernel.PeekNamedPipe(handle, None, 0, None, ctypes.byref(waiting), None)
        return waiting.value > 0

    def limits_and_alarms() -> object:
        """Windows has neither."""
        return None

    def _stack_request(pid: int) -> HANDLE:
        return HANDLE(_kernel.CreateEventW(None, False, False, f"oldmaid-stack-{pid}"))

else:
    import fcntl
    import resource
    import termios

    _LIMITS = [getattr(resource, name) for name in dir(resource) if name.startswith("RLIMIT_")]
    _TIMERS = (signal.ITIMER_REAL, signal.ITIMER_VIRTUAL, signal.ITIMER_PROF)
    _ALARMS = (signal.SIGALRM, signal.SIGVTALRM, signal.SIGPROF)

    class ProcessGroup:
        """A process and all that it starts. They end when we do, however that happens."""

        def __init__(self, start: Callable[..., Any], **options: Any) -> None:
            self.leader: subprocess.Popen[bytes] = start(start_new_session=True, **options)
            # The guard waits for a line or the end of its input, which comes if we are killed.
            self._guard = subprocess.Popen(
                ["/bin/sh", "-c", f"read line; kill -9 -{self.leader.pid}"],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )

        def pids(self) -> list[int]:
            """The ids of them all, even of those whose parent has ended."""
            import psutil  # slow to import

            found = []
            for pid in psutil.pids():
                with suppress(OSError):
                    if os.getsid(pid) == self.leader.pid:
                        found.append(pid)
            return found

        def kill(self) -> None:
            """End them all. Any thread may call this."""
            assert self._guard.stdin
            with suppress(OSError):  # the guard acts only once, since the id may be used again
                self._guard.stdin.write(b"\n")
            self.leader.kill()

        def close(self) -> None:
            """End them all, and wait for the leader."""
            self.kill()
            self._guard.communicate()
            self.leader.wait()

    def report_stacks(descriptor: int) -> None:
        """Make this process write its stack to a file when it crashes, or when it is asked."""
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        faulthandler.enable(descriptor, all_threads=False)
        faulthandler.register(signal.SIGUSR1, descriptor, all_threads=False)

    def ask_for_stack(pid: int) -> None:
        """Ask a process that has called `report_stacks`."""
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGUSR1)

    def can_be_read(pipe: int) -> bool:
        """Whether any bytes are waiting in it."""
        return any(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)))

    def limits_and_alarms() -> object:
        """The resource limits of this process, its timers, and what their signals would do."""
        return (
            [resource.getrlimit(limit) for limit in _LIMITS],
            [signal.getitimer(timer) for timer in _TIMERS],
            [signal.getsignal(alarm) for alarm in _ALARMS],
        )
