"""Whether the intervals are true, and what balanced seating gains: python -m benchmarks.coverage

Thousands of runs would take days to play. So each order of three bots round a table is played many
times, once, and a run draws its matches from those at random. The true means are those of that long
run. The schedule, the scoreboard and the standings are the real ones.
"""

import math
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import cycle, islice, product
from random import Random
from statistics import fmean
from typing import NamedTuple

from tabulate import tabulate

from oldmaid_core import load_variant, run_tournament
from oldmaid_core.game.match import Seeds
from oldmaid_core.loading.bots.bot import FILLER
from oldmaid_core.loading.bots.strategies import load_bots
from oldmaid_core.loading.registry import Registry
from oldmaid_core.running.jobs import Score
from oldmaid_core.running.play import play, score
from oldmaid_core.tournament.header import Header, VariantHeader
from oldmaid_core.tournament.results import Standing
from oldmaid_core.tournament.schedule import Schedule
from oldmaid_core.tournament.standings import Lineup, MatchRecord, Scoreboard, result_of

LEAST_COVERED = 0.93
MOST_PARTED = 0.05
MOST_WIDTH = 0.72

KINDS = ("keeper:habit=1", "hider:habit=1", "learner")
FIELDS = ("equal", "mixed", "one learner")

_ROUNDS = 20
_MATCHES_FOR_A_SIZE = 750
_RUNS = 1000

LongRun = dict[tuple[int, ...], list[Score]]
"""Real matches, by the kind of bot in each seat."""


class Run(NamedTuple):
    """How one simulated run came out."""

    field: str
    bots: int
    table_size: int
    repetitions: int
    covered: int
    """How many of its intervals hold the true mean."""
    parted: bool
    """Whether it ranked any bot clear of another."""
    width: float


@cache
def long_run(table_size: int, matches: int = _MATCHES_FOR_A_SIZE) -> LongRun:
    """Play about so many matches, spread over every order of the kinds."""
    registry, classic = Registry(), load_variant("classic")
    bots, played = load_bots(KINDS, registry), defaultdict(list)
    tables = list(product(range(len(KINDS)), repeat=table_size))
    for number, kinds in enumerate(tables * max(2, matches // len(tables))):
        seated = [bots[kind] for kind in kinds]
        match, _ = play(classic, seated, _ROUNDS, Seeds.at(0, number))
        played[kinds].append(score(match))
    return played


def simulate(
    matches: LongRun, field: str, bots: int, repetitions: int, seed: int, schedule: str = "balanced"
) -> Run:
    """One run, whose matches are drawn from a long one."""
    rng, size = Random(seed), len(next(iter(matches)))
    kinds = list(islice(cycle(range(3 if field == "mixed" else 2)), bots))
    kinds[0] = 2 if field == "one learner" else 0
    entrants = tuple(replace(FILLER, name=str(number)) for number in range(bots))
    seatings = Schedule(entrants, tuple(range(bots)), (), size, seed, schedule == "balanced")
    board = Scoreboard(
        Lineup(
            bots=entrants,
            entrants=frozenset(range(bots)),
            table_size=size,
            matches_per_repetition=bots,
            measure="points_per_round",
        )
    )
    for seating in seatings.seatings(1, bots * repetitions):
        table = [rng.randrange(3) if field == "equal" else kinds[bot] for bot in seating.bots]
        record = MatchRecord(
            number=seating.number, bots=seating.bots, score=rng.choice(matches[tuple(table)])
        )
        board.add(record)
    rows = _standings(board, schedule)
    truth = [1 / size] * 3 if field == "equal" else _true_means(matches, kinds)
    ends = [(row.low or 0, truth[kinds[int(row.name)]], row.high or 0) for row in rows]
    covered = sum(low <= mean <= high for low, mean, high in ends)
    parted, width = any(row.rank_best != 1 for row in rows), fmean(c - a for a, _, c in ends)
    return Run(field, bots, size, repetitions, covered, parted, width)


def _standings(board: Scoreboard, schedule: str) -> Sequence[Standing]:
    header = Header(
        repetitions=board.repetitions,
        arguments=(),
        variants=(VariantHeader("classic", (), maid_is_wanted=False),),
        settings={"name": "", "seed": 0, "rounds": _ROUNDS, "schedule": schedule, "against": []},
    )
    return result_of(header, [board], detailed=False).variants[0].standings


def _true_means(matches: LongRun, kinds: Sequence[int]) -> list[float]:
    """By kind, the mean over every table that the field can make, weighted by how many it can."""
    entered = Counter(kinds)
    points, weights = [0.0] * len(KINDS), [0] * len(KINDS)
    for table, scores in matches.items():
        ways = math.prod(math.perm(entered[kind], n) for kind, n in Counter(table).items())
        for seat, kind in enumerate(table if ways else ()):
            points[kind] += ways * sum(each.points[seat] for each in scores) / len(scores)
            weights[kind] += ways
    return [total / (weight or 1) / _ROUNDS for total, weight in zip(points, weights, strict=True)]


def coverage(runs: Iterable[Run]) -> float:
    """The share of all their intervals that hold the true mean."""
    return fmean(run.covered / run.bots for run in runs)


def _runs() -> Iterator[Run]:
    rng = Random(0)
    for seed, field in enumerate(FIELDS * _RUNS):
        bots, repetitions = round(3 * 10 ** rng.random()), round(2 * 50 ** rng.random())
        yield simulate(long_run(rng.randint(2, min(bots, 6))), field, bots, repetitions, seed)


def _bands(run: Run) -> Iterator[str]:
    for what, value, ends in (
        ("bots", run.bots, ((3, 5), (6, 12), (13, 30))),
        ("repetitions", run.repetitions, ((2, 9), (10, 29), (30, 100))),
        ("seats", run.table_size, ((2, 2), (3, 4), (5, 6))),
    ):
        yield next(f"{what} {low:2} to {high}" for low, high in ends if value <= high)


def _showcase_width(schedule: str) -> float:
    results = [run_tournament("showcase", schedule=schedule, seed=seed) for seed in range(10)]
    rows = [row for result in results for row in result.variants[0].standings]
    return fmean((row.high or 0) - (row.low or 0) for row in rows)


def main() -> bool:
    """Print the coverage in each band and the showcase's widths. Returns whether all hold."""
    bands: dict[str, list[Run]] = defaultdict(list)
    for run in _runs():
        for band in (*_bands(run), "all"):
            bands[band].append(run)
    rows, holds = [], True
    for band, runs in sorted(bands.items()):
        covered = [coverage(run for run in runs if run.field == field) for field in FIELDS]
        parted = fmean(run.parted for run in runs if run.field == "equal")
        # A band has too few runs to hold it to the rate exactly, so it gets two standard errors.
        error = math.sqrt(MOST_PARTED * (1 - MOST_PARTED) * len(FIELDS) / len(runs))
        most_parted = MOST_PARTED if band == "all" else MOST_PARTED + 2 * error
        holds &= min(covered) >= LEAST_COVERED and parted <= most_parted
        rows.append((band, len(runs), *covered, parted))
    headers = ("", "runs", *(f"covered: {field}" for field in FIELDS), "equals parted")
    print(tabulate(rows, headers, floatfmt=".1%"))
    balanced, ring = _showcase_width("balanced"), _showcase_width("ring")
    print(f"\nshowcase, mean width: {balanced:.4f} beside {ring:.4f}, or {balanced / ring:.2f}")
    return holds and balanced / ring <= MOST_WIDTH


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
