"""The scale of a chart."""

import math
from collections.abc import Collection
from dataclasses import dataclass

_MOST_STEPS = 6


@dataclass(frozen=True)
class Axis:
    """From one round number to another, in round steps."""

    ticks: tuple[float, ...]
    decimals: int
    """Enough to tell the ticks apart."""

    @classmethod
    def around(cls, values: Collection[float]) -> "Axis":
        """The shortest that holds all the values."""
        low, high = min(values), max(values)
        if math.isclose(low, high, abs_tol=1e-9):
            high = low + max(1, abs(low))
        least = (high - low) / _MOST_STEPS
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= least)
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        ticks = tuple(step * number for number in range(first, last + 1))
        return cls(ticks, max(0, -math.floor(math.log10(step) + 1e-9)))

    def at(self, value: float) -> float:
        """How far along a value lies, from 0 to 100."""
        return round(100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 1)
