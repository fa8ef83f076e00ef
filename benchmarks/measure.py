"""Measuring a command or a function, and holding the figures against their targets."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
import venv
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from math import inf
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import psutil
from tabulate import tabulate

_TURN_SECONDS = 0.2


class Cost(NamedTuple):
    """What a process and its children used."""

    cpu: float
    clock: float
    stdout: str

    @property
    def variant(self) -> Any:
        """For `oldmaid run --format json`: the first variant."""
        return json.loads(self.stdout)["variants"][0]


class Target(NamedTuple):
    """A measured figure, and any range in which it must lie."""

    what: str
    measured: float
    least: float = 0
    most: float = inf
    figures: str = ""
    """For a ratio, the two that it comes from."""

    @property
    def holds(self) -> bool:
        """Whether the target is met."""
        return self.least <= self.measured <= self.most

    @property
    def bounds(self) -> str:
        """The range in words. It is empty for a figure that is only reported."""
        if self.most == inf:
            return f"at least {self.least:g}" if self.least else ""
        return f"{self.least:g} to {self.most:g}" if self.least else f"at most {self.most:g}"


def install(folder: Path, requirement: str, *, pure: bool = True) -> Path:
    """Install another copy of oldmaid, by default as plain Python, and return its interpreter."""
    venv.create(folder, with_pip=True)
    interpreter = folder / "bin" / "python"
    pip = [str(interpreter), "-m", "pip", "--quiet", "--disable-pip-version-check"]
    environment = os.environ | ({"OLDMAID_PURE": "1"} if pure else {})
    subprocess.run([*pip, "install", requirement], check=True, env=environment)
    return interpreter


def python(*arguments: object, interpreter: object = sys.executable) -> Cost:
    """Run a new interpreter."""
    command = [str(interpreter), "-P", *map(str, arguments)]
    cpu, clock = _cpu_of_children(), time.monotonic()
    stdout = subprocess.check_output(command, encoding="utf-8")
    return Cost(_cpu_of_children() - cpu, time.monotonic() - clock, stdout)


def oldmaid(*arguments: object, interpreter: object = sys.executable) -> Cost:
    """Run the command, start-up and workers included."""
    return python("-m", "oldmaid_core", *arguments, interpreter=interpreter)


def side_by_side(command: Callable[[], Cost], yardstick: Callable[[], int]) -> tuple[Cost, float]:
    """A command's cost, and what the yardstick counts in a second of CPU time.

    They take short turns, so that whatever slows the machine from moment to moment slows both.
    """
    count, seconds = 0, 0.0
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(command)
        while wait([running], _TURN_SECONDS).not_done:
            with _suspended():
                began = time.thread_time()
                count += yardstick()
                seconds += time.thread_time() - began
    return running.result(), count / seconds


def with_peak_memory(command: Callable[[], Cost]) -> tuple[Cost, float]:
    """A command's cost, and the most megabytes that its processes were seen to hold together.

    `ru_maxrss` would not do: a process starts with its parent's.
    """
    peak = 0
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(command)
        while wait([running], _TURN_SECONDS).not_done:
            with suppress(psutil.Error):
                peak = max(peak, sum(process.memory_info().rss for process in _descendants()))
    return running.result(), peak / 1e6


def medians(tries: int, *contenders: Callable[[], float]) -> list[float]:
    """The median figure of each. They take turns, so that the machine's moods fall on all."""
    results = [[contender() for contender in contenders] for _ in range(tries)]
    return [median(figures) for figures in zip(*results, strict=True)]


def print_targets(targets: Iterable[Target]) -> bool:
    """Print a row for each, and return whether all hold."""
    rows = [
        (
            target.what,
            f"{target.measured:.3f}",
            target.bounds,
            target.bounds and ("holds" if target.holds else "MISSED"),
            target.figures,
        )
        for target in targets
    ]
    print(tabulate(rows, ("what", "measured", "target", "", "figures"), disable_numparse=True))
    return all(row[3] != "MISSED" for row in rows)


def _descendants() -> list[psutil.Process]:
    return psutil.Process().children(recursive=True)


@contextmanager
def _suspended() -> Iterator[None]:
    processes = _descendants()

    def send(number: signal.Signals) -> None:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)

    try:
        send(signal.SIGSTOP)
        yield
    finally:
        send(signal.SIGCONT)


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
