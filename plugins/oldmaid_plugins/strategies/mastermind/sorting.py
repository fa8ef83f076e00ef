"""Which opponents sort their hands, and so where in their fans our cards' mates lie."""

from collections.abc import Sequence
from math import prod

from mypy_extensions import mypyc_attr

from oldmaid_core import Card, PublicRules

PACE = 0.1
"""The weight of the latest draw in a running correlation."""
SORTED = 0.25
"""A fan is taken to be sorted if rank and index have had this correlation, either way."""


@mypyc_attr(serializable=True)
class Sorting:
    """For each seat, how closely the rank of a card that we took has followed its index."""

    def __init__(self, rules: PublicRules) -> None:
        self._deck = deck = sorted(rules.deck, key=lambda card: card.code)
        self._pairs = rules.pairs
        self.share_below = {card: (at + 0.5) / len(deck) for at, card in enumerate(deck)}
        """By card: how much of the deck sorts before it."""
        self._mates: dict[Card, Card] = {}
        self._correlations = [0.0] * rules.players

    def took(self, seat: int, card: Card, index: int, size: int) -> None:
        """We drew this card from that seat."""
        # Each factor is about uniform over a range of 1, so its variance is a twelfth.
        product = 12 * (self.share_below[card] - 0.5) * ((index + 0.5) / size - 0.5)
        self._correlations[seat] += PACE * (product - self._correlations[seat])

    def best_for_a_pair(self, seat: int, hand: Sequence[Card], size: int) -> int | None:
        """The index most likely to pair with our hand, or None if that seat does not sort."""
        if abs(self._correlations[seat]) < SORTED:
            return None
        chances = [0.0] * size
        for card in hand:
            # The number of cards that sort before the mate is binomial.
            below = self.share_below[self._mate(card)]
            chance = prod([1 - below] * (size - 1))
            for index in range(size):
                chances[index] += chance
                chance *= (size - 1 - index) / (index + 1) * below / (1 - below)
        best = chances.index(max(chances))
        return best if self._correlations[seat] > 0 else size - 1 - best

    def _mate(self, card: Card) -> Card:
        if card not in self._mates:
            mates = [other for other in self._deck if self._pairs(card, other)]
            self._mates[card] = mates[len(mates) // 2] if mates else card
        return self._mates[card]
