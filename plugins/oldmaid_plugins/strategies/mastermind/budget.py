"""A limit on what an opponent can win by baiting: risk only what has been won, and a little more.

Every use of a habit is a bet, or is paid for. The funds never fall below zero, and change on
average by just what the bets win, so at a table of two nobody can expect to win more than the
opening funds. Targets and swaps are chosen without regard to habits, so they cannot be baited.
"""

from random import Random
from typing import Final

from mypy_extensions import mypyc_attr

from oldmaid_plugins.strategies.chance import best_index, one_of, weighted_index

BOLDNESS: Final = 2.0
"""The share of the funds to risk, as a multiple of the share that would grow them fastest."""
AT_RISK: Final = 0.9
"""The largest share of the funds that one bet may lose."""
RESERVE: Final = 0.2
"""The share of the opening funds that is kept for offers, where luck plays less part."""
PAIR_RESERVE: Final = 0.5
"""The share that is kept from bets on pairs, whose worth is less well known."""
PAIR: Final = 0.2
"""About what a drawer who is nearly out gains by our spare card, in rounds or places."""
GIFT: Final = 0.06
"""The same for any other drawer."""


def stake(size: int) -> float:
    """How much likelier the offerer is to lose if the maid stays in a fan than if it is drawn.

    This is exact for two players who go on to play blind, and a guide at larger tables.
    """
    return (1 + size % 2) * size / (size * size - 1)


@mypyc_attr(serializable=True)
class Budget:
    """The rounds that may yet be lost to one opponent. A bet must be settled before the next."""

    def __init__(self, funds: float, maid_is_wanted: bool) -> None:
        self.funds = self._opening = funds
        self._maid_is_wanted = maid_is_wanted
        self.advice = 0
        """The index that an offer bets on. Whether the card was put there is only luck."""
        self._wager = 0.0
        self._blind = 0.0

    def offer(self, reaches: list[float], is_maid: bool, rng: Random) -> int:
        """Where to put the maid, or a card to keep from the drawer, given where it may reach."""
        size, seek = len(reaches), is_maid and not self._maid_is_wanted
        worth, funds = (stake(size), self.funds) if is_maid else (PAIR, self._above(PAIR_RESERVE))
        self.advice = best_index(reaches, rng, highest=seek)
        share = _share(reaches[self.advice], size, seek, worth, funds)
        self._wager, self._blind = share * worth * (1 if seek else -1), 1 / size
        return self.advice if rng.random() < share else one_of(range(size), rng)

    def give(self, reaches: list[float], rng: Random) -> int:
        """Where to put a card that both would like the drawer to take.

        The drawer gains if we are right, so this is no bet. It is paid for, out of winnings.
        """
        cost = GIFT * (1 - 1 / len(reaches))
        if self._above(1.0) < cost:
            return one_of(range(len(reaches)), rng)
        self.funds -= cost
        return best_index(reaches, rng, highest=True)

    def pick(self, lies_at: list[float], held: float, rng: Random) -> int:
        """Which card to take, given the chance that the maid is `held`, and if so where it lies."""
        size, seek, funds = len(lies_at), self._maid_is_wanted, self._above(RESERVE)
        shares = [_share(chance, size, seek, stake(size), funds) for chance in lies_at]
        index = best_index(lies_at, rng, highest=seek)
        if shares[index] < 1:
            # Of the times that an index comes up, this makes its share of them deliberate.
            index = weighted_index([1 / (1 - each) for each in shares], rng)
        self._wager, self._blind = shares[index] * stake(size) * (1 if seek else -1), held / size
        return index

    def try_for_pair(self, blind: float) -> bool:
        """Bet one place, if we can, that our pick pairs. One at random has the chance `blind`."""
        if self._above(PAIR_RESERVE) < blind:
            return False
        self._wager, self._blind = 1.0, blind
        return True

    def settle(self, happened: bool) -> None:
        """Close any open bet, on a thing that in blind play had the chance `_blind`."""
        self.funds += self._wager * (happened - self._blind)
        self._wager = 0.0

    def _above(self, reserve: float) -> float:
        return max(self.funds - reserve * self._opening, 0.0)


def _share(chance: float, size: int, seek: bool, worth: float, funds: float) -> float:
    """How much of a whole bet to make on an index with this chance: Kelly's rule, made bolder."""
    loss = 1 / size if seek else 1 - 1 / size
    edge = max(chance - 1 / size if seek else 1 / size - chance, 0.0) / (1 - loss)
    return min(funds * min(BOLDNESS * edge, AT_RISK) / (loss * worth), 1.0)
