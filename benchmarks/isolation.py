"""What --isolate costs for a class of small bots: python -m benchmarks isolation

Each run is the command at its default size. The ring is also played by an earlier commit, in turns.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, NamedTuple

import psutil

from benchmarks.measure import Target, install, print_targets
from benchmarks.speed import RELEASED, ROOT
from oldmaid_core.running.system import on_this_core

BOTS = 30
MOST_MEGABYTES = 1024
MOST_BESIDE_RELEASE = 0.6
PAIRS = 3
ROUND_TRIPS = 200_000

_ECHO = "import os\nwhile data := os.read(0, 99): os.write(1, data)"
_STUDENT = """
from oldmaid_core import Strategy, shuffle

class Student(Strategy):
    def arrange(self, view):
        return sorted(shuffle(view.hand, self.rng), key=self.rules.could_be_maid)

    def pick(self, view):
        return {number} % view.fan_size
"""


class Cost(NamedTuple):
    """Of one run. The memory is the most that one worker and its bots' processes held at once."""

    seconds: float
    cpu_seconds: float
    megabytes: float
    variant: Any
    """From its JSON."""


def measure(folder: Path, *options: str, interpreter: object = sys.executable) -> Cost:
    """Run the command, and add up the resident memory of its workers every half second."""
    run_class = ("-P", "-m", "oldmaid_core", "run", "--bot", str(folder), "--format", "json")
    began, cpu, most = time.monotonic(), _cpu_seconds(), 0
    with TemporaryFile() as output:
        with psutil.Popen([str(interpreter), *run_class, *options], stdout=output) as run:
            while run.poll() is None:
                with suppress(psutil.Error):
                    for worker in run.children():
                        family = [worker, *worker.children(recursive=True)]
                        most = max(most, sum(each.memory_info().rss for each in family))
                    run.wait(0.5)
            if run.wait():
                raise SystemExit("The run failed.")
        seconds, cpu = time.monotonic() - began, _cpu_seconds() - cpu
        output.seek(0)
        return Cost(seconds, cpu, most / 2**20, json.load(output)["variants"][0])


def round_trip(*, on_one_core: bool) -> float:
    """The CPU seconds of both ends, for a byte that goes to another Python process and back."""
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    began = _cpu_seconds() + time.process_time()
    with subprocess.Popen([sys.executable, "-S", "-c", _ECHO], **pipes) as echo:
        assert echo.stdin
        assert echo.stdout
        there, back = echo.stdin.fileno(), echo.stdout.fileno()
        with on_this_core([echo.pid] if on_one_core else []):
            for _ in range(ROUND_TRIPS):
                os.write(there, b"?")
                os.read(back, 99)
    return (_cpu_seconds() + time.process_time() - began) / ROUND_TRIPS


def _cpu_seconds() -> float:
    """Of the processes that have ended, and of all that they started."""
    return sum(os.times()[2:4])


def _play(cost: Cost) -> object:
    """The figures of a run that owe nothing to its statistics."""
    rows = cost.variant["standings"]
    return cost.variant["cards_drawn"], {row["name"]: row["maid_rate"] for row in rows}


def _beside_sharing(name: str, apart: Cost, shared: Cost, most: float) -> Iterator[Target]:
    if apart.variant != shared.variant:
        raise SystemExit(f"{name}: --isolate changed the result.")
    figures = f"{apart.seconds:.1f} s beside {shared.seconds:.1f} s"
    ratio = apart.seconds / shared.seconds
    yield Target(f"time of {name} / without --isolate", ratio, most=most, figures=figures)
    yield Target(f"MB of one worker, {name}", apart.megabytes, most=MOST_MEGABYTES)


def _ring(folder: Path, released: Path) -> Iterator[Target]:
    pairs, trips = [], []
    for _ in range(PAIRS):
        ours, theirs = (
            measure(folder, "--isolate", interpreter=each) for each in (sys.executable, released)
        )
        if _play(ours) != _play(theirs):
            raise SystemExit(f"The ring does not play as it does at {RELEASED}.")
        pairs.append((ours, theirs))
        trips.append([round_trip(on_one_core=each) for each in (False, True)])
    pairs.sort(key=lambda pair: pair[0].seconds / pair[1].seconds)
    ours, theirs = pairs[PAIRS // 2]
    yield Target(
        f"time of the ring / {RELEASED}",
        ours.seconds / theirs.seconds,
        most=MOST_BESIDE_RELEASE,
        figures=f"{ours.seconds:.1f} s beside {theirs.seconds:.1f} s",
    )
    yield Target("the same in CPU time", ours.cpu_seconds / theirs.cpu_seconds)
    shared = measure(folder)
    yield from _beside_sharing("the ring", ours, shared, 10)

    decisions = 2 * ours.variant["cards_drawn"]  # each draw is an `arrange` and a `pick`
    added = (ours.cpu_seconds - shared.cpu_seconds) / decisions
    for where, each in zip(("", " on one core"), zip(*trips, strict=True), strict=True):
        figures = f"{added * 1e6:.0f} µs beside {median(each) * 1e6:.0f} µs"
        what = f"CPU added to a decision / a bare round trip{where}"
        yield Target(what, added / median(each), figures=figures)


def main() -> bool:
    """Print a row for each target, and return whether all hold."""
    with TemporaryDirectory() as scratch:
        requirement = f"git+{ROOT.as_uri()}@{RELEASED}"
        released = install(Path(scratch, "released"), requirement, pure=False)
        folder = Path(scratch, "class")
        folder.mkdir()
        for number in range(BOTS):
            (folder / f"student{number}.py").write_text(_STUDENT.format(number=number))
        apart, shared = (measure(folder, "--against", "keeper", *on) for on in (["--isolate"], []))
        against = _beside_sharing("against keeper", apart, shared, 5)
        return print_targets([*_ring(folder, released), *against])
