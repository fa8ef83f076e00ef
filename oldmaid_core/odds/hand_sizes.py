"""All that matters about a tabulable deal: how many cards each position gets."""

from typing import Any, cast

from oldmaid_core.game.cards import Card
from oldmaid_core.game.chance import stream
from oldmaid_core.game.variant import Variant

_TRIAL_DEALS = 200
_FACE_UP_DEALS = 20


class _FaceDown:
    """Passes for a card, and notes any look at its face, even one whose result is ignored."""

    def __init__(self, card: Card, looks: list[Card]) -> None:
        self._card = card
        self._looks = looks

    @property  # type: ignore[misc]  # so that isinstance and `match` go on to read the face
    def __class__(self) -> type:
        return Card

    def __getattr__(self, name: str) -> Any:
        return getattr(self._face(), name)

    def _face(self) -> Card:
        self._looks.append(self._card)
        return self._card

    def __eq__(self, other: object) -> bool:
        # Finding a card in a list of face-down cards needs no look at any of them.
        return self is other if type(other) is _FaceDown else self._face() is other

    def __deepcopy__(self, memo: object) -> "_FaceDown":
        return self

    __hash__ = Card.__hash__
    __repr__ = Card.__repr__
    __format__ = Card.__format__
    __lt__ = Card.__lt__
    __gt__ = Card.__gt__


def dealt_sizes(variant: Variant, players: int) -> tuple[int, ...]:
    """By position, from trial deals. Raises PluginError if the rule breaks its promise."""
    referee, stage = variant.referee(players), variant.stages["deal"]
    rng = stream("trial deals")
    looks: list[Card] = []
    cards = [cast(Card, _FaceDown(card, looks)) for card in variant.pack.shuffled(rng)[0]]
    sizes = {tuple(map(len, referee.deal(cards, rng))) for _ in range(_TRIAL_DEALS)}
    looked = looks or any(_differs_face_up(variant, players, n) for n in range(_FACE_UP_DEALS))
    if looked or len(sizes) > 1:
        breach = "looked at the face of a card" if looked else "varied the sizes of the hands"
        raise stage.illegal(
            f"{breach}, which a tabulable deal promises not to do. "
            "Remove `tabulable = True`, and the odds will come from real rounds."
        )
    return sizes.pop()


def _differs_face_up(variant: Variant, players: int, trial: int) -> bool:
    """Catches `card is JOKER`, which no stand-in can notice."""
    cards = variant.pack.shuffled(stream("trial shuffle", trial))[0]
    hidden = [cast(Card, _FaceDown(card, [])) for card in cards]
    deal = variant.referee(players).deal
    return deal(hidden, stream("trial deal", trial)) != deal(cards, stream("trial deal", trial))
