"""Asking a rule once for many rounds, where it proves to read only what they have in common.

The proof is that it answers when it is shown stand-ins, which notice any look at the rest.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, NoReturn, TypeVar, cast

from oldmaid_core.game.cards import Card
from oldmaid_core.game.chance import stream
from oldmaid_core.game.errors import OldMaidError, blaming, quoted
from oldmaid_core.game.hookspecs import Outcome, Swap
from oldmaid_core.game.referee import CheckedDeal, Referee
from oldmaid_core.game.stage import Stage, title
from oldmaid_core.game.turns import Flags, table_showing
from oldmaid_core.game.variant import Variant
from oldmaid_core.odds.results import ByPosition, Weights

T = TypeVar("T")
Question = Callable[[Outcome, random.Random], T]

_TRIAL_DEALS = 200
_FACE_UP_DEALS = 20


def answers_by_loser(ask: Question[T], players: int) -> list[T] | None:
    """The answer for each loser, or None if the rule needs more than that, or uses chance."""
    return _answers(ask, [_only(loser, _Unknown(players)) for loser in range(players)])


def points_by_loser(referee: Referee, losers: Sequence[float]) -> Weights | None:
    """The points that come of these losses, or None if the rule needs more than the loser."""
    return _weighted(answers_by_loser(referee.scoring, referee.players), losers)


def points_by_places(referee: Referee, endings: Weights) -> Weights | None:
    """The points that come of these places, or None if the rule needs more than the places."""
    outcomes = [_only(places.index(len(places)), places) for places in endings]
    return _weighted(_answers(referee.scoring, outcomes), endings.values())


def points_by_outcome(referee: Referee, outcomes: Mapping[Outcome, int]) -> Weights | None:
    """The points that come of these outcomes, or None if the rule uses chance."""
    return _weighted(_answers(referee.scoring, outcomes), outcomes.values())


def _weighted(answers: list[list[float]] | None, weights: Iterable[float]) -> Weights | None:
    if answers is None:
        return None
    scored: dict[ByPosition, float] = defaultdict(float)
    for points, weight in zip(answers, weights, strict=True):
        scored[tuple(points)] += weight
    return scored


def _only(loser: int, places: Sequence[float]) -> Outcome:
    """An outcome that stops a rule as soon as it reads anything else."""
    return _PartOutcome(loser, cast(Any, None), cast(Any, places), cast(Any, _Unknown(len(places))))


def _answers(ask: Question[T], outcomes: Iterable[Outcome]) -> list[T] | None:
    rng, untouched = _NoChance(0), random.getstate()
    try:
        answers = [ask(outcome, rng) for outcome in outcomes]
    except (NeedsMore, OldMaidError):  # a real fault shows again with a real outcome
        return None
    return answers if random.getstate() == untouched else None


class NeedsMore(BaseException):
    """A rule read what was hidden. It is no Exception, so a rule cannot catch it by accident."""


def _stop(*_: object) -> NoReturn:
    raise NeedsMore


class _NoChance(random.Random):
    random = getrandbits = getstate = _stop


class _Unknown(Sequence[Any]):
    """A tuple of which only the length is known."""

    def __init__(self, length: int) -> None:
        self._length = length

    def __len__(self) -> int:
        return self._length

    __getitem__ = __eq__ = __hash__ = __repr__ = _stop


class _PartOutcome(Outcome):
    """Its maid is unknown, so it cannot be read as a whole either."""

    maid = cast(Any, property(_stop))
    __getitem__ = __iter__ = __contains__ = __eq__ = __hash__ = __repr__ = _stop


_TABLE_FOR_SWAPS = table_showing(("players", "holding", "draws"), NeedsMore)


def lists_swaps(stage: Stage) -> bool:
    """Whether an interlude rule says what it may answer, and no modifier changes that."""
    return len(stage.rules) == 1 and "possible_swaps" in vars(type(stage.rules[0]))


def swaps_at(referee: Referee, holding: Flags, draws: int) -> list[Swap]:
    """What such a rule lists. Raises PluginError if its hook answers otherwise."""
    stage = referee.stages["interlude"]
    with blaming(f"{title(stage.rules[0])}: possible_swaps"):
        listed = list(stage.rules[0].possible_swaps(holding, draws))
    swaps = [referee.checked_swap(swap, holding) for swap in listed]
    table = _TABLE_FOR_SWAPS(len(holding), (), holding, (), (), None, draws)
    try:
        answer = referee.interlude(table, random.Random(hash((holding, draws))))
    except NeedsMore:
        raise stage.illegal("read more of the table than possible_swaps is given.") from None
    if answer not in swaps and (swaps or answer):
        raise stage.illegal(f"answered {quoted(answer)}, but possible_swaps lists {quoted(swaps)}.")
    return swaps


class Sizes(NamedTuple):
    """All that a tabulable deal decides. The tuples are by position."""

    dealt: tuple[int, ...]
    received: tuple[int, ...]
    """With the cards from the pile. Nobody chooses while it lasts, so they are as good as dealt."""
    next_in_turn: int | None

    @classmethod
    def of(cls, deal: CheckedDeal) -> "Sizes":
        """The sizes of one deal."""
        dealt, taken = tuple(map(len, deal.hands)), Counter(deal.takers)
        received = tuple([size + taken[position] for position, size in enumerate(dealt)])
        return cls(dealt, received, deal.next_in_turn)


def dealt_sizes(variant: Variant, players: int) -> Sizes:
    """From trial deals. Raises PluginError if the rule breaks its promise."""
    referee, stage = variant.turns(players).referee, variant.stages["deal"]
    rng = stream("trial deals")
    looks: list[Card] = []
    cards = [cast(Card, _FaceDown(card, looks)) for card in variant.pack.shuffled(rng)[0]]
    sizes = {Sizes.of(referee.share_out(cards, rng)) for _ in range(_TRIAL_DEALS)}
    looked = looks or any(_differs_face_up(variant, players, n) for n in range(_FACE_UP_DEALS))
    if looked or len(sizes) > 1:
        breach = "looked at the face of a card" if looked else "varied the sizes or the `first`"
        raise stage.illegal(
            f"{breach}, which a tabulable deal promises not to do. "
            "Remove `tabulable = True`, and the odds will come from real rounds."
        )
    return sizes.pop()


def _differs_face_up(variant: Variant, players: int, trial: int) -> bool:
    """Catches `card is JOKER`, which no stand-in can notice."""
    cards = variant.pack.shuffled(stream("trial shuffle", trial))[0]
    hidden = [cast(Card, _FaceDown(card, [])) for card in cards]
    referee = variant.turns(players).referee
    face_up = referee.deal(cards, stream("trial deal", trial))
    return referee.share_out(hidden, stream("trial deal", trial)) != face_up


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
