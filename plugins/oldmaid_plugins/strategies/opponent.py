"""All that the champion knows of one opponent."""

from oldmaid_plugins.strategies.forecast import Forecast
from oldmaid_plugins.strategies.guesses import Guesses, Situation, Turns, situation
from oldmaid_plugins.strategies.purse import Purse
from oldmaid_plugins.strategies.tally import Tally


class Opponent:
    """Its turns, the forecasts of its two habits, and the account of bets against it.

    `us` is what this opponent could have counted of our own play. A second guess supposes
    that it has, and plays against the count.
    """

    def __init__(self, *, bluffing: bool) -> None:
        self._bluffing = bluffing
        self.draws, self.offers = Turns(), Turns()
        self.us = Tally()
        self.purse = Purse()
        self.reach = Forecast(self.picking(2, None, last_index=0))
        self.hiding = Forecast(self.arranging(2, None, in_order=0, newer=None))

    def picking(self, size: int, raised: int | None, *, last_index: int) -> Situation:
        """Before it picks. `last_index` is from the latest draw by anyone."""
        found = self.us.found[size]
        hunches = *self._lures(size, raised), found.index(min(found)), min(last_index, size - 1)
        return situation(size, self.draws, self.offers, hunches, self.draws.unpaired % 2)

    def arranging(
        self, size: int, raised: int | None, *, in_order: int, newer: int | None
    ) -> Situation:
        """Before it places the maid, which would be at `in_order` if its hand were sorted.

        `newer` is how many cards it has gained since it drew the maid; None if it was dealt.
        """
        last, reached = size - 1, self.us.reached[size]
        by_rank, by_age = min(in_order, last), min(newer or 0, last)
        in_hand = by_age, last - by_age, by_rank, last - by_rank
        hunches = *self._lures(size, raised), *in_hand, reached.index(max(reached))
        mood = None if newer is None else newer > 0, self.draws.paired
        return situation(size, self.offers, self.draws, hunches, mood)

    def _lures(self, size: int, raised: int | None) -> Guesses:
        """The raised card, and another beside it."""
        if not self._bluffing:
            return ()
        return (size, size) if raised is None else (raised, (raised + 1) % size)
