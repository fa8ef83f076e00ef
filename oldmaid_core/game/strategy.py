"""The base class of bots, and what they are shown. Nothing hidden can be reached from that."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any, ClassVar, Literal, NamedTuple, SupportsIndex

from oldmaid_core.game.cards import Card
from oldmaid_core.game.chance import below, shuffle
from oldmaid_core.game.events import Event

Fan = Literal["arranged", "shuffled", "bluffing"]

BLIND_CALL = 0.5
"""The chance that a player who leaves it to luck calls for a swap, each time that they may."""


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
    """The other seat in this draw; None for `choose_target` and `call_swap`."""
    fan_size: int
    """The number of cards on offer; 0 for `choose_target` and `call_swap`."""
    raised: int | None
    """The index of the card that the offerer has pushed up, if any."""
    targets: tuple[int, ...]
    """The seats that the drawer may draw from; none for `call_swap`."""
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
    rounds: int
    """The agreed number. A `match` rule may play more or fewer."""
    settings: Mapping[str, Any] = field(repr=False, hash=False)
    """The variant at this table, as read-only plain data with the keys of a variant file."""
    _kind_and_mate: Mapping[int, tuple[int, int]] = field(repr=False, hash=False)
    _maid_codes: frozenset[int] = field(repr=False)
    lives: int | None = field(default=None, repr=False)
    """How many lost rounds put a player out of the match, if any do."""
    pictures: Mapping[str, tuple[str, str]] = field(default_factory=dict, repr=False, hash=False)
    """By a card's name: the emoji and the caption that it is drawn with, if it has them."""

    def pairs(self, a: Card, b: Card) -> bool:
        """Whether these two cards would be discarded together."""
        known = self._kind_and_mate
        return a.code in known and b.code in known and known[a.code][1] == known[b.code][0]

    def could_be_maid(self, card: Card) -> bool:
        """Whether a round could end with this card as the maid."""
        return card.code in self._maid_codes


class Strategy:
    """A way to play. Every method is optional, and the default is uniform chance.

    One instance lives for one match. Its options are the keyword arguments of `__init__`,
    where `seat`, `rng` and `rules` are already set.
    """

    name: ClassVar[str]
    """The name that a plugin installs it under."""
    behaviour_version: ClassVar[int] = 1
    """Raise it when some seed would play differently, so that no results file mixes the two."""
    seat: int
    rng: Random
    rules: PublicRules

    def choose_target(self, view: View) -> SupportsIndex:
        """The seat to draw from, out of `view.targets`."""
        return view.targets[below(len(view.targets), self.rng)]

    def arrange(self, view: View) -> Iterable[Card]:
        """The cards of `view.hand` in fan order. The hand keeps that order."""
        return shuffle(view.hand, self.rng)

    def raise_card(self, view: View) -> SupportsIndex | None:
        """The index of a card to push up, or None. Asked only if the fan is `bluffing`."""
        return None

    def pick(self, view: View) -> SupportsIndex:
        """The index of the card to take, below `view.fan_size`."""
        return below(view.fan_size, self.rng)

    def call_swap(self, view: View) -> bool:
        """Whether to call for a swap of hands. Asked only if the variant allows such a call."""
        return self.rng.random() < BLIND_CALL

    def observe(self, event: Event) -> None:
        """Hear of everything that this seat could see."""
