"""Measuring a command or a function, and holding the figures against their targets."""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median
from typing import Any, NamedTuple

from tabulate import tabulate

# The command, followed on standard error by the peak kilobytes of itself and of its largest worker.
_OLDMAID = """\
import atexit, resource, sys
both = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
peaks = lambda: [resource.getrusage(who).ru_maxrss for who in both]
atexit.register(lambda: print(*peaks(), file=sys.stderr))
from oldmaid_core.cli.main import main
main()
"""


class Cost(NamedTuple):
    """What a process and its children used."""

    cpu: float
    clock: float
    stdout: str
    stderr: str

    @property
    def memory(self) -> int:
        """For `oldmaid`: the peak of the command and of its largest worker, added up."""
        return sum(map(int, self.stderr.splitlines()[-1].split()))

    @property
    def variant(self) -> Any:
        """For `oldmaid run --format json`: the first variant."""
        return json.loads(self.stdout)["variants"][0]


class Target(NamedTuple):
    """A measured ratio, and its bound."""

    what: str
    ratio: float
    at_least: float | None = None
    at_most: float | None = None
    figures: str = ""

    @property
    def holds(self) -> bool:
        """Whether the ratio is within its bound."""
        return (self.at_least or 0) <= self.ratio <= (self.at_most or self.ratio)


def python(code: str, *arguments: object) -> Cost:
    """Run some code in a new interpreter."""
    command = [sys.executable, "-P", "-c", code, *map(str, arguments)]
    cpu, clock = _cpu_of_children(), time.monotonic()
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    return Cost(_cpu_of_children() - cpu, time.monotonic() - clock, done.stdout, done.stderr)


def oldmaid(*arguments: object) -> Cost:
    """Run the command, start-up and workers included."""
    return python(_OLDMAID, *arguments)


def side_by_side(command: Callable[[], Cost], yardstick: Callable[[], int]) -> tuple[Cost, float]:
    """A command's cost, and what the yardstick counts in a second of CPU time while it runs.

    They share one core, so whatever slows the machine from moment to moment slows both.
    """
    with _one_core(), ThreadPoolExecutor(1) as thread:
        running, count, began = thread.submit(command), 0, time.thread_time()
        while not running.done():
            count += yardstick()
        return running.result(), count / (time.thread_time() - began)


def medians(tries: int, *contenders: Callable[[], float]) -> list[float]:
    """The median figure of each. They take turns, so that the machine's moods fall on all."""
    results = [[contender() for contender in contenders] for _ in range(tries)]
    return [median(figures) for figures in zip(*results, strict=True)]


def print_targets(targets: Iterable[Target]) -> bool:
    """Print a row for each, and return whether all hold."""
    rows = [
        (
            target.what,
            f"{target.ratio:.2f}",
            f"at least {target.at_least:g}" if target.at_least else f"at most {target.at_most:g}",
            "holds" if target.holds else "MISSED",
            target.figures,
        )
        for target in targets
    ]
    print(tabulate(rows, ("what", "ratio", "target", "", "figures"), disable_numparse=True))
    return all(row[3] == "holds" for row in rows)


@contextmanager
def _one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
