"""What a bot is shown. Nothing hidden can be reached from either of these."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from oldmaid_core.game.cards import Card
from oldmaid_core.game.pack import UNPAIRABLE

Fan = Literal["arranged", "shuffled", "bluffing"]


class View(NamedTuple):
    """What one seat knows at one decision. Read it by name: fields may be added."""

    seat: int
    hand: tuple[Card, ...]
    hand_sizes: tuple[int, ...]
    """By seat."""
    scores: tuple[float, ...]
    """By seat: the points of the earlier rounds of this match."""
    dealer: int
    round: int
    """From 1."""
    opponent: int | None
    """The other seat in this draw; None while a target is being chosen."""
    fan_size: int
    """The number of cards on offer; 0 while a target is being chosen."""
    raised: int | None
    """The index of the card that the offerer has pushed up, if any."""
    targets: tuple[int, ...]
    """The seats that the drawer may draw from."""
    discards: tuple[Card, ...]
    """This seat's own discards in this round, and any that lie face up."""


@dataclass(frozen=True, kw_only=True, slots=True)
class PublicRules:
    """What everyone at the table knows: never which cards were secretly removed."""

    players: int
    deck: tuple[Card, ...]
    """Before the removal."""
    fan: Fan
    maid_is_wanted: bool
    _kind_of: Mapping[int, int] = field(repr=False, hash=False)
    _maid_codes: frozenset[int] = field(repr=False)

    def pairs(self, a: Card, b: Card) -> bool:
        """Whether these two cards would be discarded together."""
        return UNPAIRABLE != self._kind_of.get(a.code, UNPAIRABLE) == self._kind_of.get(b.code)

    def could_be_maid(self, card: Card) -> bool:
        """Whether a round could end with this card as the maid."""
        return card.code in self._maid_codes
