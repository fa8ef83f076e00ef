"""Student's t distribution. SciPy has it, but takes longer to import than a tournament to play."""

import math
from functools import cache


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
