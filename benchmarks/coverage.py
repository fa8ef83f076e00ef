"""Whether the intervals are true, and what balanced seating gains: python -m benchmarks.coverage

Thousands of runs would take days to play. So each order of three bots round a table is played many
times, once, and a run draws its matches from those at random. The true means are those of that long
run. The schedule, the scoreboard and the standings are the real ones.

Each run has two variants. At the second, play goes the other way round; or else it goes the same
way, and a random share of the matches come out as at the first, since variants share their cards.
"""

import math
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache
from itertools import cycle, islice, product
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from tabulate import tabulate

from benchmarks.measure import Target, print_targets
from oldmaid_core import load_variant, run_tournament
from oldmaid_core.game.events import Drew, new_drew
from oldmaid_core.game.match import Seeds
from oldmaid_core.loading.bots.bot import FILLER
from oldmaid_core.loading.bots.strategies import load_bots
from oldmaid_core.loading.registry import Registry
from oldmaid_core.running.jobs import Score
from oldmaid_core.running.play import play, score
from oldmaid_core.tournament.header import Header, VariantHeader
from oldmaid_core.tournament.results import Row
from oldmaid_core.tournament.results_file import ResultsFile
from oldmaid_core.tournament.schedule import Schedule
from oldmaid_core.tournament.scoreboard import Lineup, MatchRecord, Scoreboard
from oldmaid_core.tournament.standings import result_of

LEAST_COVERED = 0.94
MOST_PARTED = 0.05

KINDS = ("keeper:habit=1", "hider:habit=1", "learner")
RUNS = {"equal": 20_000, "mixed": 2000, "one learner": 2000}
"""By field. The smallest band then measures a rate of 5% with a standard error of 0.3 points."""

_ROUNDS = 20
_MATCHES_FOR_A_SIZE = 750
_THREE_VARIANTS: dict[str, Any] = {
    "variants": ["classic", "jackass", "donkey"],
    "bots": ["keeper", "hider", "sorter", "random", "bluffer", "learner"],
    "table_size": 2,
    "rounds": 10,
    "repetitions": 24,
}

LongRun = dict[tuple[int, ...], list[Score]]
"""Real matches, by the kind of bot in each seat."""


class Verdicts(NamedTuple):
    """How true one table of standings was."""

    covered: float
    """The share of its intervals that hold the true mean."""
    parted: bool
    """Whether it ranked any bot clear of another."""
    width: float


class Run(NamedTuple):
    """How one simulated run came out, at its first variant and overall."""

    field: str
    bots: int
    table_size: int
    repetitions: int
    variant: Verdicts
    overall: Verdicts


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
    lineup = Lineup(
        bots=entrants,
        entrants=frozenset(range(bots)),
        table_size=size,
        matches_per_repetition=bots,
        measure="points_per_round",
    )
    boards, steps = [Scoreboard(lineup), Scoreboard(lineup)], (1, rng.choice((1, -1)))
    shared = rng.random() if steps[1] == 1 else 0
    for seating in seatings.seatings(1, bots * repetitions):
        played = None
        for board, step in zip(boards, steps, strict=True):
            if played is None or rng.random() >= shared:
                table = [rng.randrange(3) if field == "equal" else kinds[n] for n in seating.bots]
                played = _turned(rng.choice(matches[tuple(table[::step])]), step)
            sample = (_draw(size, step),) if seating.number == 1 else ()
            board.add(
                MatchRecord(number=seating.number, bots=seating.bots, score=played, sample=sample)
            )
    header = Header(
        repetitions=repetitions,
        arguments=(),
        variants=(VariantHeader("classic", (), maid_is_wanted=False),) * 2,
        settings={"name": "", "seed": 0, "rounds": _ROUNDS, "schedule": schedule, "against": []},
    )
    result = result_of(header, boards)
    if field == "equal":
        points, places = [_ROUNDS / size] * len(KINDS), [(size + 1) / 2] * len(KINDS)
    else:
        points, places = (_true_means(matches, kinds, key) for key in ("points", "places"))
    variant = _verdicts(result.variants[0].standings, [points[kind] / _ROUNDS for kind in kinds])
    overall = _verdicts(result.overall, [(places[kind] - 1) / (size - 1) for kind in kinds])
    return Run(field, bots, size, repetitions, variant, overall)


def _turned(played: Score, step: int) -> Score:
    """The same match, at a table where play goes that way round."""
    points, maids, places = played.points[::step], played.maids[::step], played.places[::step]
    return replace(played, points=points, maids=maids, places=places)


def _draw(size: int, step: int) -> Drew:
    return new_drew(0, step % size, 0, 1, None, False, False, None, None)


def _verdicts(rows: Sequence[Row], truth: Sequence[float]) -> Verdicts:
    ends = [(row.low or 0, truth[int(row.name)], row.high or 0) for row in rows]
    return Verdicts(
        covered=fmean(low <= mean <= high for low, mean, high in ends),
        parted=any(row.rank_best != 1 for row in rows),
        width=_width(rows),
    )


def _width(rows: Iterable[Row]) -> float:
    return fmean((row.high or 0) - (row.low or 0) for row in rows)


def _true_means(matches: LongRun, kinds: Sequence[int], key: str) -> list[float]:
    """By kind, the mean over every table that the field can make, weighted by how many it can."""
    entered = Counter(kinds)
    totals, weights = [0.0] * len(KINDS), [0] * len(KINDS)
    for table, scores in matches.items():
        ways = math.prod(math.perm(entered[kind], n) for kind, n in Counter(table).items())
        for seat, kind in enumerate(table if ways else ()):
            totals[kind] += ways * fmean(getattr(each, key)[seat] for each in scores)
            weights[kind] += ways
    return [total / (weight or 1) for total, weight in zip(totals, weights, strict=True)]


def _run(field: str, seed: int) -> Run:
    rng = Random(f"size {seed}")
    bots, repetitions = round(3 * 10 ** rng.random()), round(2 * 50 ** rng.random())
    return simulate(long_run(rng.randint(2, min(bots, 6))), field, bots, repetitions, seed)


def _bands(run: Run) -> Iterator[str]:
    for what, value, ends in (
        ("bots", run.bots, ((3, 5), (6, 12), (13, 30))),
        ("repetitions", run.repetitions, ((2, 9), (10, 29), (30, 100))),
        ("seats", run.table_size, ((2, 2), (3, 4), (5, 6))),
    ):
        yield next(f"{what} {low:2} to {high}" for low, high in ends if value <= high)


def _print_bands(bands: Mapping[str, Sequence[Run]], table: str) -> bool:
    rows = []
    for band, runs in sorted(bands.items()):
        found = {
            field: [getattr(run, table) for run in runs if run.field == field] for field in RUNS
        }
        covered = [fmean(each.covered for each in found[field]) for field in RUNS]
        parted = fmean(each.parted for each in found["equal"])
        holds = min(covered) >= LEAST_COVERED and parted <= MOST_PARTED
        rows.append((band, len(found["equal"]), *covered, parted, "holds" if holds else "MISSED"))
    headers = (table, "equal runs", *(f"covered: {field}" for field in RUNS), "equals parted", "")
    print(tabulate(rows, headers, floatfmt=".2%"), end="\n\n")
    return all(row[-1] == "holds" for row in rows)


def _showcase_width(schedule: str) -> float:
    results = [run_tournament("showcase", schedule=schedule, seed=seed) for seed in range(10)]
    return _width(row for result in results for row in result.variants[0].standings)


def overall_widths(seed: int) -> tuple[float, float]:
    """Of one real run's overall intervals, and of plain ones from the same matches."""
    with TemporaryDirectory() as folder:
        out = Path(folder, "results.db")
        result = run_tournament(**_THREE_VARIANTS, seed=seed, out=out)
        file = ResultsFile(out)
        header, boards = file.header, file.scoreboards()
    as_ring = replace(header, settings=header.settings | {"schedule": "ring"})
    return _width(result.overall), _width(result_of(as_ring, boards).overall)


def _widths() -> Iterator[Target]:
    balanced, ring = _showcase_width("balanced"), _showcase_width("ring")
    figures = f"{balanced:.4f} and {ring:.4f}"
    yield Target("showcase's intervals / under ring", balanced / ring, most=0.72, figures=figures)
    fitted, plain = map(fmean, zip(*map(overall_widths, range(10)), strict=True))
    figures = f"{fitted:.4f} and {plain:.4f}"
    yield Target("overall intervals / plain ones", fitted / plain, most=0.8, figures=figures)


def main() -> bool:
    """Print the coverage in each band, and the widths of real runs. Returns whether all hold."""
    fields = [field for field, count in RUNS.items() for _ in range(count)]
    bands: dict[str, list[Run]] = defaultdict(list)
    for size in range(2, 7):
        long_run(size)  # once, for the processes to inherit
    with ProcessPoolExecutor(mp_context=get_context("fork")) as pool:
        for run in pool.map(_run, fields, range(len(fields)), chunksize=100):
            for band in (*_bands(run), "all"):
                bands[band].append(run)
    holds = [_print_bands(bands, table) for table in ("variant", "overall")]
    return print_targets(_widths()) and all(holds)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
