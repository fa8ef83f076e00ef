"""How a tournament's time and memory grow with its size, and shrink with a second worker."""

import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from benchmarks.measure import Cost, Target, oldmaid, print_targets

USUAL = {"bots": 8, "rounds": 50, "repetitions": 30}


def _run(bots: int, rounds: int, repetitions: int, workers: int = 1) -> Cost:
    """With a results file, since that is when a run keeps the most."""
    names = islice(cycle(("random", "sorter", "keeper", "hider")), bots)
    with tempfile.TemporaryDirectory() as folder:
        return oldmaid(
            "run",
            *(f"--bot={name}" for name in names),
            f"--rounds={rounds}",
            f"--repetitions={repetitions}",
            f"--workers={workers}",
            f"--out={Path(folder, 'results.db')}",
        )


def targets() -> Iterator[Target]:
    """Measure everything."""
    usual = _run(**USUAL)
    for what, size in USUAL.items():
        large = _run(**USUAL | {what: 10 * size})
        seconds = f"{large.cpu:.1f} s beside {usual.cpu:.1f} s"
        megabytes = f"{large.memory >> 10} MB beside {usual.memory >> 10} MB"
        yield Target(f"time, 10 times the {what}", large.cpu / usual.cpu, None, 11, seconds)
        yield Target(
            f"memory, 10 times the {what}", large.memory / usual.memory, None, 1.2, megabytes
        )
    two = _run(**USUAL | {"repetitions": 10 * USUAL["repetitions"], "workers": 2})
    seconds = f"{two.clock:.1f} s beside {large.clock:.1f} s, by the clock"
    yield Target("speed, two workers / one", large.clock / two.clock, 1.7, None, seconds)


def main() -> bool:
    """Print a row for each target, and return whether all hold."""
    return print_targets(targets())
