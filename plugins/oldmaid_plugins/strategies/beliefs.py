"""Which of some guesses a player is following: Bayes's rule, with room for a change of habit."""

from collections.abc import Iterable
from math import fsum

DOUBT = 1 / 3
"""The odds, before any evidence, that none of the guesses is being followed."""
SECOND_CHANCE = 0.0003
"""The share of all belief that a guess is given when it is right, however bad its past."""


class Beliefs:
    """A weight for each guess, and one for none of them. Only their proportions matter."""

    __slots__ = ("doubt", "total", "weights")

    def __init__(self, priors: Iterable[float]) -> None:
        self.weights = list(priors)
        self.doubt = DOUBT * fsum(self.weights)
        self.total = fsum(self.weights) + self.doubt

    def learn(self, named: list[int], if_named: float, if_not: float) -> float:
        """Take in one draw, and return how likely these beliefs had made it.

        `named` lists the guesses that named its index. The other two arguments, and the
        answer, are likelihoods as multiples of the likelihood under blind play.
        """
        weights, doubt, total = self.weights, self.doubt, self.total
        # Everything is divided by `if_not`, so that most weights need not be touched.
        gain, gift, naming = if_named / if_not, SECOND_CHANCE * total, 0.0
        for guess in named:
            naming += weights[guess]
            weights[guess] = (weights[guess] + gift) * gain
        others = total - naming - doubt
        self.doubt = (doubt + gift) / if_not
        self.total = others + (naming + gift * len(named)) * gain + self.doubt
        if not 0.01 < self.total < 1e9:
            self._rescale()
        return (naming * if_named + others * if_not + doubt) / total

    def _rescale(self) -> None:
        """Keep far from overflow and underflow, and clear the running total's rounding."""
        self.weights = [weight / self.total + 1e-9 for weight in self.weights]
        self.doubt /= self.total
        self.total = fsum(self.weights) + self.doubt
