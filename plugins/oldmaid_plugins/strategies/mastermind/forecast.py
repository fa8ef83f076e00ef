"""Learning one habit: a blend of shapes, and how circumstances tilt it.

Nothing here uses `sum`, `exp` or `**`, whose results differ between versions or systems.
"""

from collections import defaultdict
from math import fsum
from typing import Final

from mypy_extensions import mypyc_attr

from oldmaid_plugins.strategies.mastermind.shapes import ZONES, Family

HABIT: Final = 0.8
"""How often a player is expected to follow a shape, and not to choose at random."""
FIRST_PACE: Final = 0.9
LAST_PACE: Final = 0.15
"""How far a draw moves the weights. At 1 a single shape would soon take them all. The pace falls
as picks are seen, but not with searches for the maid, each of which shows only one index."""
SETTLING: Final = 0.07
"""How much of the way from the first pace to the last is gone at each pick."""
SECOND_CHANCE: Final = 0.0002
"""The share of all weight that a shape is given when it is right, however bad its past."""
SLIGHT: Final = 0.004
"""To save time, a shape with no more than this share of the weight is not asked."""

PRIOR_COUNT: Final = 0.3
"""What a tilt has seen and expected in each zone before any evidence."""
FIRST_TRUST: Final = 0.15
"""The trust in each circumstance before any evidence, where the plain blend has 1."""
LEAST_TRUST: Final = 0.0005
"""What each is given back after a draw, so that the past fades."""
HEARD: Final = 0.3
"""A circumstance is heeded only if it has this share of the highest trust."""


@mypyc_attr(serializable=True)
class Situation:
    """What is known before one choice. Each item of a list has the same meaning every time."""

    def __init__(
        self, size: int, families: list[Family], circumstances: list[tuple[int, list[int]]]
    ) -> None:
        self.size = size
        self.families = families
        self.circumstances = circumstances
        """For each thing that might sway the choice: its value, and the zone of each index."""


@mypyc_attr(serializable=True)
class Blend:
    """A weight for each shape. Each draw moves weight to the shapes that explain it."""

    def __init__(self, families: list[Family]) -> None:
        self._weights = [list(family.priors) for family in families]
        self._total = fsum([fsum(weights) for weights in self._weights])

    def chances(self, now: Situation) -> list[float]:
        """The chance of each index."""
        chances, least = [0.0] * (now.size + 1), SLIGHT * self._total
        for number, family in enumerate(now.families):
            for shape, weight in enumerate(self._weights[number]):
                if weight > least:
                    for index, chance in family.leads_to[shape]:
                        chances[index] += weight * chance
        scale = HABIT / fsum(chances)
        stray = (1 - HABIT + scale * chances.pop()) / now.size
        return [weight * scale + stray for weight in chances]

    def learn(self, now: Situation, index: int, gain: float) -> None:
        """Multiply each weight by 1 + `gain` times the chance that its shape gave the index."""
        total = self._total
        gift = SECOND_CHANCE * total if gain > 0 else 0.0
        for number, family in enumerate(now.families):
            weights = self._weights[number]
            for shape, chance in family.led_to_by[index]:
                change = (weights[shape] + gift) * chance * gain
                weights[shape] += change
                total += change
        self._total = total
        if not 0.01 < total < 1e9:
            # Keep far from overflow and underflow, and clear the rounding in the running total.
            self._weights = [[each / total + 1e-9 for each in row] for row in self._weights]
            self._total = fsum([fsum(weights) for weights in self._weights])


@mypyc_attr(serializable=True)
class Tilt:
    """In one circumstance, by zone: how often it was chosen, and how often the blend said so."""

    def __init__(self) -> None:
        self.seen = [PRIOR_COUNT] * ZONES
        self.expected = [PRIOR_COUNT] * ZONES


@mypyc_attr(serializable=True)
class Forecast:
    """One habit of one opponent. Call `expect` before a draw, and `chose` or `searched` after."""

    def __init__(self, like: Situation) -> None:
        self._blend = Blend(like.families)
        self._tilts: list[dict[int, Tilt]] = [defaultdict(Tilt) for _ in like.circumstances]
        self._trust = [FIRST_TRUST] * len(self._tilts)
        self._plain_trust = 1.0
        self._pace = FIRST_PACE
        self._now = like
        self._plain: list[float] = []

    def expect(self, now: Situation) -> list[float]:
        """The chance of each index."""
        self._now = now
        plain = self._plain = self._blend.chances(now)
        total = self._plain_trust
        least = HEARD * max(total, max(self._trust))
        chances = [chance * total for chance in plain]
        for kind, (value, zones) in enumerate(now.circumstances):
            if self._trust[kind] >= least:
                tilt = self._tilts[kind][value]
                tilted = [plain[at] * tilt.seen[z] / tilt.expected[z] for at, z in enumerate(zones)]
                scale = self._trust[kind] / fsum(tilted)
                for index, weight in enumerate(tilted):
                    chances[index] += scale * weight
                total += self._trust[kind]
        return [chance / total for chance in chances]

    def chose(self, index: int) -> None:
        """The opponent picked this index."""
        self._learn_blend(index, 0.0, 1.0, self._pace)
        self._learn_tilts(index, 0.0, 1.0, list(enumerate(self._plain)))
        self._pace += SETTLING * (LAST_PACE - self._pace)

    def searched(self, index: int, held: float, found: bool) -> None:
        """We took this index from a fan that had the chance `held` of holding the maid."""
        base, slope = (0.0, held) if found else (1.0, -held)
        self._learn_blend(index, base, slope, FIRST_PACE)
        self._learn_tilts(index, base, slope, [(index, held * self._plain[index])])

    def _learn_blend(self, index: int, base: float, slope: float, pace: float) -> None:
        """The likelihood of what happened is `base` plus `slope` times the chance of the index.

        The weights go `pace` of the way to where Bayes's rule would put them.
        """
        stray = (1 - HABIT) / self._now.size
        chance = pace * stray + (1 - pace) * self._plain[index]
        self._blend.learn(self._now, index, pace * slope * HABIT / (base + slope * chance))

    def _learn_tilts(
        self, index: int, base: float, slope: float, watched: list[tuple[int, float]]
    ) -> None:
        """`watched` has each index at which a choice would have been seen, and its chance."""
        plain, trust = self._plain, self._trust
        total = plain_trust = self._plain_trust * (base + slope * plain[index])
        for kind, (value, zones) in enumerate(self._now.circumstances):
            tilt, own, whole = self._tilts[kind][value], zones[index], 0.0
            seen, expected = tilt.seen, tilt.expected
            for at, zone in enumerate(zones):
                whole += plain[at] * seen[zone] / expected[zone]
            trust[kind] *= base + slope * plain[index] * seen[own] / expected[own] / whole
            total += trust[kind]
            seen[own] += slope > 0
            for at, chance in watched:
                expected[zones[at]] += chance
        self._trust = [earned / total + LEAST_TRUST for earned in trust]
        self._plain_trust = plain_trust / total + LEAST_TRUST
