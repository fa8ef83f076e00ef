"""How a tournament's time and memory grow with its size, and shrink with a second worker."""

import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from benchmarks.measure import Cost, Target, medians, oldmaid, print_targets, with_peak_memory

USUAL = {"bots": 8, "rounds": 50, "repetitions": 30}


def _run(bots: int, rounds: int, repetitions: int) -> Cost:
    """With a results file, since that is when a run keeps the most."""
    names = islice(cycle(("random", "sorter", "keeper", "hider")), bots)
    with tempfile.TemporaryDirectory() as folder:
        return oldmaid(
            "run",
            *(f"--bot={name}" for name in names),
            f"--rounds={rounds}",
            f"--repetitions={repetitions}",
            "--workers=1",
            f"--out={Path(folder, 'results.db')}",
        )


def _showcase_seconds(workers: int) -> float:
    return oldmaid("run", "--repetitions", 150, "--workers", workers).clock


def _growth(what: str, usual: Cost, usual_memory: float) -> Iterator[Target]:
    large, memory = with_peak_memory(partial(_run, **USUAL | {what: 10 * USUAL[what]}))
    # The usual size again, so that a machine that has changed its pace is not taken for growth.
    cpu = (usual.cpu + _run(**USUAL).cpu) / 2
    seconds = f"{large.cpu:.1f} s beside {cpu:.1f} s"
    megabytes = f"{memory:.0f} MB beside {usual_memory:.0f} MB"
    yield Target(f"time, 10 times the {what}", large.cpu / cpu, most=11, figures=seconds)
    yield Target(f"memory, 10 times the {what}", memory / usual_memory, most=1.2, figures=megabytes)


def targets() -> Iterator[Target]:
    """Measure everything."""
    for what in USUAL:
        yield from _growth(what, *with_peak_memory(partial(_run, **USUAL)))
    one, two = medians(3, partial(_showcase_seconds, 1), partial(_showcase_seconds, 2))
    seconds = f"{two:.1f} s beside {one:.1f} s, by the clock"
    yield Target("speed, two workers / one", one / two, least=1.7, figures=seconds)


def main() -> bool:
    """Print a row for each target, and return whether all hold."""
    return print_targets(targets())
