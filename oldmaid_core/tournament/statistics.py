"""Intervals and ranks from the means of repetitions, which are independent where rounds are not."""

import math
from collections.abc import Sequence
from itertools import combinations
from operator import sub

from oldmaid_core.tournament.student import critical_t, two_sided_p

ALPHA = 0.05


def mean(values: Sequence[float]) -> float:
    """The same on every version of Python, which `sum` is not."""
    return math.fsum(values) / len(values)


def standard_error(means: Sequence[float], rounds: int) -> float:
    """Of the mean of two or more repetitions, floored so that no interval has zero width."""
    centre = mean(means)
    variance = math.fsum([(each - centre) ** 2 for each in means]) / (len(means) - 1)
    return max(math.sqrt(variance / len(means)), 1 / rounds)


def half_width(means: Sequence[float], rounds: int) -> float | None:
    """Of the 95% interval, or None for a single repetition."""
    if len(means) < 2:
        return None
    return critical_t(ALPHA, len(means) - 1) * standard_error(means, rounds)


def clearly_better(means: Sequence[Sequence[float]], rounds: int) -> list[tuple[int, int]]:
    """Each `(better, worse)` pair of bots, by paired t tests with Holm's correction.

    `means` has each bot's points per round in each repetition, and `rounds` is what each played.
    """
    if len(means) < 2 or len(means[0]) < 2:
        return []
    freedom = len(means[0]) - 1
    candidates = []
    for first, second in combinations(range(len(means)), 2):
        differences = list(map(sub, means[first], means[second]))
        t = mean(differences) / standard_error(differences, rounds)
        if abs(t) >= critical_t(ALPHA, freedom):
            candidates.append((-abs(t), (first, second) if t < 0 else (second, first)))
    pairs: list[tuple[int, int]] = []
    for t, pair in sorted(candidates):
        if two_sided_p(t, freedom) > ALPHA / (math.comb(len(means), 2) - len(pairs)):
            break
        pairs.append(pair)
    return pairs
