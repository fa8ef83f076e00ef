"""What rules are shown, and what they answer. All of it speaks in positions, never in seats."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from oldmaid_core.game.cards import Card


class Removal(NamedTuple):
    """Each round, `count` of the cards `among` are taken out at random, unseen."""

    among: Sequence[Card]
    count: int  # type: ignore[assignment]  # shadows tuple.count


class Pairing(NamedTuple):
    """Cards with equal keys pair, and a key of None never does."""

    key: Hashable | None
    face_up: bool = False


class DealerChoice(NamedTuple):
    """Who deals, counted from the previous dealer, and any `(position, card)` turned for it."""

    position: int
    turned: Sequence[tuple[int, Card]] = ()


class Pickup(NamedTuple):
    """Who draws next, and from whom. Given several offerers, the drawer's bot chooses."""

    drawer: int
    offerers: Sequence[int]


class LastDraw(NamedTuple):
    """The draw that has just been made."""

    offerer: int
    drawer: int
    paired: bool


class Table(NamedTuple):
    """What anyone watching a round can see. The tuples are by position."""

    players: int
    playing: tuple[bool, ...]
    """Still in the round."""
    holding: tuple[bool, ...]
    """Has cards."""
    hand_sizes: tuple[int, ...]
    pairs: tuple[int, ...]
    """Pairs discarded so far."""
    last: LastDraw | None
    """None before the first draw."""


class Outcome(NamedTuple):
    """How a round ended. The tuples are by position."""

    loser: int
    maid: Card
    places: tuple[float, ...]
    """From 1; a tie shares the mean."""
    pairs: tuple[int, ...]
