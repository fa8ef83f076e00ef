"""Intervals and ranks from the means of repetitions, which are independent where rounds are not.

SciPy has Student's t distribution, but takes longer to import than a tournament to play.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations
from operator import sub
from statistics import NormalDist, fmean
from typing import NamedTuple

ALPHA = 0.05

LEAST_FREEDOM = 10
"""With fewer degrees of freedom, a regression would widen intervals more than it narrows them."""

_SWEEPS = 30
_LONGER = (2, 3, 4, 6, 10, 15, 20, 30, 50)
"""How many times as long a run may be advised to be."""
_FOUR_IN_FIVE = NormalDist().inv_cdf(0.8)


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
    clearest_gap: tuple[float, float] | None
    """The surest gap between two bots, and what it must exceed for any ranks to be parted."""


def plain_estimate(values: Sequence[float]) -> Estimate:
    """For independent repetitions, in which all of the spread is noise."""
    centre = fmean(values)
    return Estimate(centre, [each - centre for each in values], len(values) - 1)


def balanced_estimates(
    means: Mapping[int, Sequence[float]], rings: Sequence[Sequence[int]], table_size: int
) -> list[Estimate]:
    """For balanced rings, in which each bot is followed by the one that draws from it.

    `means` has some of the bots, by their numbers in the rings. Who draws from a bot moves its
    result in each repetition, but cancels out over a block, so it is taken out of the noise.
    """
    others = len(rings[0]) - 1
    if len(rings) - others < LEAST_FREEDOM:
        return [plain_estimate(own) for own in means.values()]
    shares = _neighbours(rings, table_size)
    return [_regress(own, shares[bot], others) for bot, own in means.items()]


def average(estimates: Sequence[Estimate]) -> Estimate:
    """Of several means over the same repetitions, whose noise may be shared."""
    means, residuals, freedoms, imbalances = zip(*estimates, strict=True)
    shared = [fmean(each) for each in zip(*residuals, strict=True)]
    return Estimate(fmean(means), shared, min(freedoms), fmean(imbalances))


def rank(estimates: Sequence[Estimate], floor: float) -> Ranking:
    """Compare every pair of bots by a paired t test, with Holm's correction."""
    tests = []
    for first, second in combinations(range(len(estimates)), 2):
        gap = estimates[first].less(estimates[second])
        error = gap.error(floor)
        better, worse = (first, second) if gap.mean < 0 else (second, first)
        tests.append((-abs(gap.mean) / error, better, worse, error))
    tests.sort()
    best, worst = [1] * len(estimates), [len(estimates)] * len(estimates)
    for passed, (t, better, worse, _) in enumerate(tests):
        if two_sided_p(t, estimates[0].freedom) > ALPHA / (len(tests) - passed):
            break
        best[worse] += 1
        worst[better] -= 1
    clearest = None
    if tests:
        t, *_, error = tests[0]
        clearest = abs(t) * error, critical_t(ALPHA / len(tests), estimates[0].freedom) * error
    return Ranking(list(zip(best, worst, strict=True)), clearest)


def closest_rival(estimates: Sequence[Estimate], floor: float) -> tuple[int, int | None]:
    """The bot that is least surely behind the first, and the repetitions that should part them.

    With so many, a gap that is truly as measured would be proved four times in five. None if even
    the longest run that is worth advising would not do.
    """
    gaps = (other.less(estimates[0]) for other in estimates[1:])
    t, rival = min((gap.mean / gap.error(floor), at) for at, gap in enumerate(gaps, start=1))
    played, level = len(estimates[0].residuals), ALPHA / math.comb(len(estimates), 2)
    for times in _LONGER:
        freedom = estimates[0].freedom + (times - 1) * played
        if t * math.sqrt(times) >= critical_t(level, freedom) + _FOUR_IN_FIVE:
            return rival, times * played
    return rival, None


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
    weights = [math.fsum(share**2 for share in column.values()) for column in shares.values()]
    for _ in range(_SWEEPS):
        for column, weight in zip(shares.values(), weights, strict=True):
            effect = math.fsum([share * residuals[row] for row, share in column.items()]) / weight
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
