"""Who probably holds the maid, from what one seat has seen of a round."""

from collections.abc import Sequence
from math import fsum
from typing import Final

from mypy_extensions import mypyc_attr

from oldmaid_core import Card, Drew
from oldmaid_plugins.strategies.mastermind.shapes import GAINED, PAIRED, Trail

LONGEST_TRAIL: Final = 6
"""After so many draws, little can be said of where in a hand the maid lies."""


@mypyc_attr(serializable=True)
class Whereabouts:
    """One round, for as long as the seat is in it.

    It reasons as if there were one maid and every draw were blind, and starts again when
    the card that it was following pairs.
    """

    def __init__(self, seat: int, players: int, maids: tuple[Card, ...]) -> None:
        self.maids = maids
        """The cards to treat as the maid. If none is known, the last two players find it out."""
        self.playing = list(range(players))
        """In the direction of play."""
        self.offered_at = [0] * players
        """By seat: the number of the last draw that was from its hand."""
        self.trails: list[Trail | None] = [None] * players
        """By seat: None, unless that seat has probably drawn the maid."""
        self._seat = seat
        self._odds = [1.0] * players
        self._is_dealt = False
        self._arrivals: list[Card] = []

    def dealt_in(self, seat: int) -> None:
        """A seat plays this round. Once cards are dealt, only such seats do."""
        if not self._is_dealt:
            self._is_dealt, self.playing, self._odds = True, [], [0.0] * len(self._odds)
        self.playing.append(seat)
        self._odds[seat] = 1.0

    def went_out(self, seat: int) -> None:
        """A seat has left the round."""
        self.playing.remove(seat)
        self._odds[seat] = 0.0

    def maid_in(self, hand: Sequence[Card]) -> Card | None:
        """The maid, if our own hand holds it. Either way, that is noted."""
        for card in hand:
            if card in self.maids:
                self._seen_with(self._seat)
                return card
        if self.maids:
            self._odds[self._seat] = 0.0
        return None

    def spare_in(self, hand: Sequence[Card]) -> Card | None:
        """The card of ours that is least likely to pair: the latest that has come most often.

        Its mate is not in the hand that we draw from, and so may well be with our drawer.
        """
        latest_first = [card for card in self._arrivals[::-1] if card in hand]
        return max(latest_first, key=latest_first.count) if latest_first else None

    def chance(self, seat: int) -> float:
        """That this other seat holds the maid, given that ours does not."""
        self._odds[self._seat] = 0.0
        if not any(self._odds):
            self._start_again()
        return self._odds[seat] / fsum(self._odds)

    def is_likely_with(self, seat: int) -> bool:
        """Whether that seat is likelier to hold the maid than all the others together."""
        return 2 * self._odds[seat] > fsum(self._odds)

    def follow(self, draw: Drew) -> None:
        """A card has changed hands."""
        self.offered_at[draw.offerer] = max(self.offered_at) + 1
        self._extend_trail(draw.offerer, draw.index)
        self._extend_trail(draw.drawer, PAIRED if draw.paired else GAINED)
        card = draw.card
        if card and not draw.paired:
            if draw.drawer == self._seat:
                self._arrivals.append(card)
            if not self.maids and len(self.playing) == 2:
                self.maids = (card,)
        if card not in self.maids:
            self._follow_unknown(draw)
        elif draw.paired:
            self._start_again()
        else:
            self._seen_with(draw.drawer)
            self.trails[draw.drawer] = ()

    def swap(self, to: Sequence[int], caller: int | None) -> None:
        """Each hand has gone to the seat that `to` gives. Only a holder of the maid may call."""
        if caller is not None and self.maids:
            self._seen_with(caller)
        came_from = [to.index(seat) for seat in range(len(to))]
        self._odds = [self._odds[seat] for seat in came_from]
        self.trails = [self.trails[seat] for seat in came_from]
        self._arrivals.clear()

    def _extend_trail(self, seat: int, step: int) -> None:
        trail = self.trails[seat]
        if trail is not None:
            self.trails[seat] = (*trail, step) if len(trail) < LONGEST_TRAIL else None

    def _follow_unknown(self, draw: Drew) -> None:
        odds, drawer, playing = self._odds, draw.drawer, len(self.playing)
        share = odds[draw.offerer] / draw.fan_size
        odds[draw.offerer] -= share
        if draw.paired:
            return
        # Any other card would have paired once in `playing - 1` times, and the maid never.
        moved = share * (playing - 1) / (playing - 2) if playing > 2 and not draw.card else 0.0
        if moved > odds[drawer]:
            self.trails[drawer] = ()
        odds[drawer] += moved

    def _seen_with(self, seat: int) -> None:
        self._odds = [0.0] * len(self._odds)
        self._odds[seat] = 1.0

    def _start_again(self) -> None:
        self._odds = [float(seat in self.playing) for seat in range(len(self._odds))]
        self._odds[self._seat] = 0.0
