"""Who holds what, as one whole number.

Once the pairs are down, all that matters about a kind of card is its *holders*: the positions
that have one of it, as a bit mask. Kinds with the same holders are interchangeable, so the
number has a digit for each set of holders, which counts the kinds that are held that way.
"""

from typing import NamedTuple

import numpy as np

from oldmaid_core.odds.arrays import Chances, Ints


class Makeup(NamedTuple):
    """The cards in play."""

    unpairable: bool
    """Whether one of them never pairs."""
    kinds: tuple[int, ...]
    """How many cards there are of each other kind."""


class States(NamedTuple):
    """States of a round, each with its chance."""

    keys: Ints
    chances: Chances


def merged(parts: list[States]) -> States:
    """One sorted entry for each state, with the sum of its chances."""
    keys, chances = (np.concatenate(column) for column in zip(*parts, strict=True))
    order = keys.argsort(kind="stable")  # which makes use of parts that are sorted already
    keys = keys.take(order)
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    return States(keys.take(starts), np.add.reduceat(chances.take(order), starts))


class Holdings:
    """Reads and writes those numbers. Each is below `span`, and higher digits are the caller's."""

    def __init__(self, makeup: Makeup, players: int) -> None:
        self.players = players
        self.unpairable = 1 << players
        """An extra bit, which marks the holder of the card that never pairs."""
        self.leftovers = sum(size % 2 for size in makeup.kinds) + makeup.unpairable
        self.step = {0: 0}
        """By holders: what one more kind adds to the number."""
        self.span = 1
        self._bases: dict[int, int] = {}
        for holders in range(1, 1 << players):
            self._add_digit(holders, sum(can_hold(holders, size) for size in makeup.kinds))
        for position in range(players):
            self._add_digit(self.unpairable | 1 << position, makeup.unpairable)

    def counts(self, keys: Ints) -> dict[int, Ints]:
        """By holders: how many kinds they hold."""
        return {holders: keys // self.step[holders] % base for holders, base in self._bases.items()}

    def sizes(self, keys: Ints) -> Ints:
        """The hands' sizes, as `[position, state]`."""
        sizes = np.zeros((self.players, len(keys)), np.int64)
        for holders, count in self.counts(keys).items():
            sizes[[at for at in range(self.players) if holders >> at & 1]] += count
        return sizes

    def losers(self, keys: Ints) -> Ints:
        """Who has the maid, once no pair is left."""
        counts = self.counts(keys)
        mark = self.unpairable if max(counts) > self.unpairable else 0
        losers: Ints = np.argmax([counts[mark | 1 << at] for at in range(self.players)], axis=0)
        return losers

    def _add_digit(self, holders: int, most: int) -> None:
        if most:
            self.step[holders], self._bases[holders] = self.span, most + 1
            self.span *= most + 1


def can_hold(holders: int, size: int) -> bool:
    """Whether a kind of `size` cards can be left with these holders, when pairs are discarded."""
    return holders.bit_count() <= size and holders.bit_count() % 2 == size % 2
