"""Several predictors of one choice, each trusted as far as it has been right lately.

The plain predictor weighs every guess. Each of the others weighs the common guesses apart
for each value of one circumstance, and so can learn "first on odd turns, last on even".
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable
from functools import partial
from math import fsum
from operator import mul

from oldmaid_plugins.strategies.beliefs import Beliefs
from oldmaid_plugins.strategies.guesses import Situation

HABIT = 0.5
"""How often the right guess is expected to be followed."""
RARE = 0.04
"""The prior weight of a rare guess, where the simplest has 1."""
LEAST_TRUST = 0.0002
"""What every predictor is given back after each draw, so that the past fades."""
HEARD = 0.15
"""A predictor is asked only if it has this share of the best trust, blind play's included."""


class Forecast:
    """One habit of one opponent: where it reaches, or where it puts the maid."""

    def __init__(self, like: Situation) -> None:
        common = [1 / (1 + guess // 2) for guess in range(like.common)]
        self._plain = Beliefs(common + [RARE] * (len(like.guesses) - like.common))
        self._swayed: list[dict[Hashable, Beliefs]] = [
            defaultdict(partial(Beliefs, common)) for _ in like.circumstances
        ]
        # In order: blind play, the plain predictor, and the others.
        self._trust = [2.0, 4.0] + [0.1] * len(self._swayed)

    def leanings(self, now: Situation) -> list[float]:
        """By index, from 0 to 1: the belief that the opponent's habit leads there."""
        least, total = HEARD * max(self._trust), fsum(self._trust)
        _, plain, *others = self._trust
        heard = [(self._plain, plain)] if plain >= least else []
        for beliefs, value, trust in zip(self._swayed, now.circumstances, others, strict=True):
            if trust >= least:
                heard.append((beliefs[value], trust))
        leanings = [0.0] * (now.size + 1)  # the last is for guesses that name no card
        for predictor, trust in heard:
            scale = trust / total / predictor.total
            for index, weight in zip(now.guesses, predictor.weights, strict=False):
                leanings[index] += weight * scale
        return leanings[:-1]

    def confirm(self, now: Situation, index: int) -> None:
        """The opponent chose this index."""
        self._learn(now, index, HABIT)

    def rule_out(self, now: Situation, index: int, chance: float) -> None:
        """The maid was not at this index of a fan that had this `chance` of holding it."""
        self._learn(now, index, -HABIT * chance / (now.size - chance))

    def _learn(self, now: Situation, index: int, force: float) -> None:
        if_not = 1 - force
        if_named = if_not + force * now.size
        named = [guess for guess, at in enumerate(now.guesses) if at == index]
        common = named[: bisect_left(named, now.common)]
        scores = [1.0, self._plain.learn(named, if_named, if_not)]
        for beliefs, value in zip(self._swayed, now.circumstances, strict=True):
            scores.append(beliefs[value].learn(common, if_named, if_not))
        total = fsum(self._trust)
        self._trust = [earned / total + LEAST_TRUST for earned in map(mul, self._trust, scores)]
