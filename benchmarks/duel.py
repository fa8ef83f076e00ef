"""How often a duel is wrong, and how long it takes: python -m benchmarks.duel

A duel of equal bots takes seconds, so most are simulated: the repetitions of one long real duel
are drawn again at random and put to the real stopping rule. A few real duels confirm that.
"""

import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from statistics import median
from typing import Any

from tabulate import tabulate

from oldmaid_core.loading.registry import Registry
from oldmaid_core.tournament.arguments import read_settings
from oldmaid_core.tournament.duel import (
    Evidence,
    play_duel,
    repetitions,
    verdict_of,
)
from oldmaid_core.tournament.plan import make_plan
from oldmaid_core.tournament.results import Verdict
from oldmaid_core.tournament.runner import Runner

MARGIN = 0.02
MAX_ROUNDS = 1_000_000
MOST_WRONG = 0.05
MOST_SECONDS = 2

_SAMPLED_ROUNDS = 30_000
_SIMULATED_DUELS = 2000
_REAL_DUELS = 20
_RANDOM = {"bots": ("random", "random")}
_EQUALS: dict[str, tuple[dict[str, Any], float]] = {
    "random": (_RANDOM, MARGIN),
    "learner": ({"bots": ("learner", "learner")}, MARGIN),
    "random, --rounds 1": ({**_RANDOM, "rounds": 1}, MARGIN),
    "hider, --table-size 3": ({"bots": ("hider", "hider"), "table_size": 3}, MARGIN),
    "random, scabby-queen, --margin 0.2": ({**_RANDOM, "variants": ["scabby-queen"]}, 0.2),
}


def sample(options: dict[str, Any]) -> tuple[list[tuple[float, float]], int, int]:
    """Real repetitions, with the matches and the rounds in each."""
    registry = Registry()
    settings = read_settings(registry, **options)
    rounds = settings.rounds
    plan = make_plan(replace(settings, repetitions=_SAMPLED_ROUNDS // (2 * rounds)), registry)
    with plan.open_pool() as pool:
        runner = Runner(plan.admit(pool), pool, strict=True)
        board = runner.begin(0)
        seats = board.lineup.table_size
        return list(repetitions(runner, board)), seats, seats * rounds


def simulate(
    played: Sequence[tuple[float, float]], matches: int, most: int, margin: float, rng: Random
) -> tuple[Verdict, int]:
    """A verdict, and its repetitions. The bots are equal, so either could be the first."""
    evidence = Evidence(matches)
    for count in range(1, most + 1):
        difference, gap = rng.choice(played)
        evidence.add(rng.choice((difference, -difference)), gap)
        if (verdict := verdict_of(evidence.interval(), margin)) != "undecided":
            return verdict, count
    return "undecided", most


def _row(name: str, duels: Sequence[tuple[Verdict, int]]) -> tuple[str, int, float, float, int]:
    counts = Counter(verdict for verdict, _ in duels)
    wrong, even = (counts["first"] + counts["second"]) / len(duels), counts["even"] / len(duels)
    return name, len(duels), wrong, even, round(median(rounds for _, rounds in duels))


def _simulated(options: dict[str, Any], margin: float) -> list[tuple[Verdict, int]]:
    played, matches, rounds = sample(options)
    rng = Random(0)
    # A duel of very short matches looks many thousands of times, so fewer of those are tried.
    count = _SIMULATED_DUELS if rounds >= 100 else _SIMULATED_DUELS // 2
    duels = [simulate(played, matches, MAX_ROUNDS // rounds, margin, rng) for _ in range(count)]
    return [(verdict, played_for * rounds) for verdict, played_for in duels]


def _real(bots: tuple[str, str], seed: int) -> tuple[Verdict, int]:
    result = play_duel(bots=bots, seed=seed)
    return result.verdict, result.rounds


def main() -> bool:
    """Print the error rates and the time, and return whether they are within the targets."""
    rows = [_row(f"{name} (simulated)", _simulated(*case)) for name, case in _EQUALS.items()]
    holds = all(even >= 1 - MOST_WRONG for _, _, _, even, _ in rows)
    # Too few to measure a rate: they would show a fault in the simulation.
    rows.append(_row("random (real)", [_real(("random", "random"), n) for n in range(_REAL_DUELS)]))
    headers = ("two copies of", "duels", "called unequal", "even", "median rounds")
    print(tabulate(rows, headers, floatfmt=".1%", intfmt=","))

    times = []
    for seed in range(5):
        began = time.perf_counter()
        verdict, rounds = _real(("mastermind", "keeper"), seed)
        times.append(time.perf_counter() - began)
        holds &= verdict == "first"
    print(f"\nmastermind against keeper: {rounds:,} rounds, in a median of {median(times):.1f} s")
    return holds and median(times) <= MOST_SECONDS


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
