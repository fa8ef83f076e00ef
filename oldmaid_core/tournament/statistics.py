"""Intervals and ranks from the means of repetitions, which are independent where rounds are not.

SciPy has Student's t distribution, but takes longer to import than a tournament to play.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations
from operator import sub
from statistics import fmean
from typing import NamedTuple

ALPHA = 0.05

LEAST_FREEDOM = 10
"""With fewer degrees of freedom, a regression would widen intervals more than it narrows them."""

_SWEEPS = 30


class Estimate(NamedTuple):
    """A mean over two or more repetitions, and what is known of its noise."""

    mean: float
    residuals: Sequence[float]
    """The noise in each repetition."""
    freedom: int
    imbalance: float = 0
    """How far an unfinished block of seatings seems to have moved the mean."""

    def error(self, floor: float) -> float:
        """The standard error. The floor keeps a run that shows no spread from seeming certain."""
        variance = math.fsum([each**2 for each in self.residuals]) / self.freedom
        return max(math.sqrt(variance / len(self.residuals) + self.imbalance**2), floor)

    def half_width(self, floor: float) -> float:
        """Of the 95% interval."""
        return critical_t(ALPHA, self.freedom) * self.error(floor)

    def less(self, other: "Estimate") -> "Estimate":
        """The difference from another bot's mean over the same repetitions."""
        residuals = list(map(sub, self.residuals, other.residuals))
        imbalance = self.imbalance - other.imbalance
        return Estimate(self.mean - other.mean, residuals, self.freedom, imbalance)


class Ranking(NamedTuple):
    """What the comparison of every pair of bots shows."""

    ranks: list[tuple[int, int]]
    """For each bot, the best and the worst rank that the figures allow."""
    gap_error: float | None
    """The typical standard error of one bot's mean, as it bears on a gap between two."""


def plain_estimate(values: Sequence[float]) -> Estimate:
    """For independent repetitions, in which all of the spread is noise."""
    centre = fmean(values)
    return Estimate(centre, [each - centre for each in values], len(values) - 1)


def balanced_estimates(
    means: Mapping[int, Sequence[float]], rings: Sequence[Sequence[int]], table_size: int
) -> list[Estimate]:
    """For repetitions in balanced rings. `means` has some of the bots, by their numbers there.

    Who draws from a bot moves its result in each repetition, but cancels out over a block, so it
    is taken out of the noise by regression. The variant decides which neighbour draws, and so the
    side that explains more of the whole field's results is used.
    """
    others = len(rings[0]) - 1
    if len(rings) - others < LEAST_FREEDOM:
        return [plain_estimate(own) for own in means.values()]
    fits = []
    for side in (1, -1):
        shares = _neighbours([ring[::side] for ring in rings], table_size)
        fits.append([_regress(own, shares[bot], others) for bot, own in means.items()])
    return min(fits, key=lambda fit: math.fsum(x**2 for each in fit for x in each.residuals))


def rank(estimates: Sequence[Estimate], floor: float) -> Ranking:
    """Compare every pair of bots by a paired t test, with Holm's correction."""
    tests, variances = [], []
    for first, second in combinations(range(len(estimates)), 2):
        gap = estimates[first].less(estimates[second])
        error = gap.error(floor)
        variances.append(error**2 / 2)
        better, worse = (first, second) if gap.mean < 0 else (second, first)
        tests.append((-abs(gap.mean) / error, better, worse))
    best, worst = [1] * len(estimates), [len(estimates)] * len(estimates)
    for passed, (t, better, worse) in enumerate(sorted(tests)):
        if two_sided_p(t, estimates[0].freedom) > ALPHA / (len(tests) - passed):
            break
        best[worse] += 1
        worst[better] -= 1
    gap_error = math.sqrt(fmean(variances)) if variances else None
    return Ranking(list(zip(best, worst, strict=True)), gap_error)


def _neighbours(
    rings: Sequence[Sequence[int]], table_size: int
) -> dict[int, dict[int, dict[int, float]]]:
    """By bot, neighbour and repetition: the share of the bot's matches with that one next to it.

    That is the next in the ring, except in the last seat, where it is whoever has the first.
    """
    shares: dict[int, dict[int, dict[int, float]]] = defaultdict(lambda: defaultdict(dict))
    for repetition, ring in enumerate(rings):
        for at, bot in enumerate(ring):
            following, first = ring[(at + 1) % len(ring)], ring[at - table_size + 1]
            for other, matches in Counter([following] * (table_size - 1) + [first]).items():
                shares[bot][other][repetition] = matches / table_size
    return shares


def _regress(
    values: Sequence[float], shares: Mapping[int, Mapping[int, float]], others: int
) -> Estimate:
    """Least squares by Gauss-Seidel: fit each neighbour's effect in turn, again and again."""
    start = plain_estimate(values)
    residuals, total_effect = list(start.residuals), 0.0
    for _ in range(_SWEEPS):
        for column in shares.values():
            effect = math.fsum(share * residuals[row] for row, share in column.items())
            effect /= math.fsum(share**2 for share in column.values())
            total_effect += effect
            for row, share in column.items():
                residuals[row] -= effect * share
    return Estimate(start.mean, residuals, len(values) - others, -total_effect / others)


def two_sided_p(t: float, freedom: int) -> float:
    """The chance of a t at least this far from zero."""
    if t == 0:
        return 1.0
    x, rest = 1 / (1 + t * t / freedom), 1 / (1 + freedom / (t * t or math.ulp(0)))
    if x == 0 or rest == 0:
        return x
    a, b = freedom / 2, 0.5
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    front = math.exp(a * math.log(x) + b * math.log(rest) - log_beta)
    # The regularised incomplete beta function, from whichever side converges faster.
    if x < (a + 1) / (a + b + 2):
        return front * _continued_fraction(a, b, x) / a
    return 1 - front * _continued_fraction(b, a, rest) / b


@cache
def critical_t(p: float, freedom: int) -> float:
    """The t whose two-sided chance is `p`."""
    low, high = 0.0, 1.0
    while two_sided_p(high, freedom) > p:
        low, high = high, 2 * high
    while high - low > 1e-14 * high:
        middle = (low + high) / 2
        low, high = (middle, high) if two_sided_p(middle, freedom) > p else (low, middle)
    return high


def _continued_fraction(a: float, b: float, x: float) -> float:
    """1 / (1 + d1 / (1 + d2 / ...)), by Lentz's method."""
    value, upper, lower = 1.0, math.inf, 1.0
    for step in range(1, 100_000):
        m = step // 2
        numerator = m * (b - m) if step % 2 == 0 else -(a + m) * (a + b + m)
        term = numerator * x / ((a + step - 1) * (a + step))
        upper, lower = 1 + term / upper, 1 / (1 + term * lower)
        value *= upper * lower
        if step > 1 and abs(upper * lower - 1) < 1e-15:
            break
    return value
