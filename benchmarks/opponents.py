"""Opponents with habits that no built-in bot has, for measuring the learners.

`TUNING` is for trying changes. `HELD_OUT` is only for the final figure: a change that is
chosen by its result there makes that figure worthless.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import SupportsIndex

from oldmaid_core import Card, Dealt, Drew, Event, View, shuffle
from oldmaid_plugins.strategies.chance import mixed_around
from oldmaid_plugins.strategies.habits import Habitual


@dataclass(frozen=True)
class Moment:
    """What a habit may depend on."""

    size: int
    round: int
    turn: int
    """How many decisions of this kind came before, in the match."""
    turn_in_round: int
    took: int
    """The index that this bot last took."""
    paired: bool
    """Whether that card paired."""
    gave: int
    """The index that was last taken from this bot."""
    maids: int
    """How often this bot has drawn the maid."""


Place = Callable[[Moment], int]
"""An index. One past the end of the fan means the last card."""


@dataclass(frozen=True)
class Order:
    """An order for the whole hand, from a list of it with the oldest card first."""

    of: Callable[[list[Card]], list[Card]]


class Creature(Habitual):
    """Picks by one habit, and by another places the maid or orders its hand."""

    def __init__(self, picks: Place, holds: Place | Order, habit: float = 0.7) -> None:
        super().__init__(habit)
        self.picks, self.holds = picks, holds
        self.arrivals: list[Card] = []
        self.rounds_of: dict[str, list[int]] = {"pick": [], "arrange": []}
        self.took = self.gave = self.maids = 0
        self.paired = True

    def observe(self, event: Event) -> None:
        match event:
            case Dealt(cards=tuple() as cards):
                self.arrivals = list(cards)
            case Drew(drawer=self.seat, card=Card() as card):
                self.arrivals.append(card)
                self.took, self.paired = event.index, event.paired
                self.maids += self.rules.could_be_maid(card)
            case Drew(offerer=self.seat):
                self.gave = event.index

    def pick(self, view: View) -> SupportsIndex:
        now = self._moment("pick", view)
        return _within(self.picks, now) if self.by_habit() else super().pick(view)

    def arrange(self, view: View) -> Iterable[Card]:
        now = self._moment("arrange", view)
        if self.by_habit():
            if isinstance(self.holds, Order):
                arrived = {card: when for when, card in enumerate(self.arrivals)}
                return self.holds.of(sorted(view.hand, key=arrived.__getitem__))
            for maid in filter(self.rules.could_be_maid, view.hand):
                return mixed_around(view.hand, maid, _within(self.holds, now), self.rng)
        return shuffle(view.hand, self.rng)

    def _moment(self, decision: str, view: View) -> Moment:
        earlier = self.rounds_of[decision]
        turns = len(earlier), earlier.count(view.round)
        earlier.append(view.round)
        return Moment(
            view.fan_size, view.round, *turns, self.took, self.paired, self.gave, self.maids
        )


def _within(place: Place, now: Moment) -> int:
    return max(0, min(place(now), now.size - 1))


def at(index: int) -> Place:
    """A fixed index, counted from the end if it is negative."""
    return lambda now: index if index >= 0 else now.size + index


def part(fraction: float) -> Place:
    """So far along the fan."""
    return lambda now: int(fraction * now.size)


def by(count: Callable[[Moment], int], *places: Place) -> Place:
    """Each of the places in turn, moving on as the count does."""
    return lambda now: places[count(now) % len(places)](now)


def cycle(*places: Place) -> Place:
    """Each of the places in turn."""
    return by(lambda now: now.turn, *places)


def spells(rounds: int, *places: Place) -> Place:
    """Each of the places for so many rounds."""
    return by(lambda now: (now.round - 1) // rounds, *places)


def _creatures(habits: dict[str, tuple[Place, Place | Order]]) -> dict[str, partial[Creature]]:
    return {name: partial(Creature, *pair) for name, pair in habits.items()}


FIRST, MIDDLE, LAST = at(0), part(1 / 2), at(-1)

TUNING = _creatures(
    {
        "second card": (at(1), at(1)),
        "near the end": (at(-3), LAST),
        "newest first": (part(1 / 4), Order(lambda cards: cards[::-1])),
        "high to low": (LAST, Order(lambda cards: sorted(cards, reverse=True))),
        "cycle of two": (cycle(FIRST, LAST), cycle(LAST, FIRST)),
        "cycle of three": (cycle(FIRST, MIDDLE, LAST), cycle(FIRST, MIDDLE, LAST)),
        "sweep": (lambda now: now.turn % now.size, lambda now: now.turn % now.size),
        "copycat": (lambda now: now.gave, lambda now: now.gave),
        "once bitten": (by(lambda now: now.maids, FIRST, LAST), lambda now: now.took),
        "half-time change": (spells(25, FIRST, LAST), spells(25, LAST, FIRST)),
    }
)

HELD_OUT = _creatures(
    {
        "third card": (at(2), at(-2)),
        "last but one": (at(-2), part(2 / 3)),
        "oldest first": (part(0.4), Order(lambda cards: cards)),
        "newest second": (FIRST, Order(lambda cards: [*cards[:-1][:1], cards[-1], *cards[1:-1]])),
        "by suit": (MIDDLE, Order(lambda cards: sorted(cards, key=lambda card: card.suit or ""))),
        "cycle of four": (cycle(FIRST, FIRST, LAST, at(1)), cycle(LAST, MIDDLE, FIRST, FIRST)),
        "sweep back each round": (
            lambda now: -now.turn_in_round % now.size,
            by(lambda now: now.turn_in_round, FIRST, LAST),
        ),
        "mirror": (lambda now: now.size - 1 - now.gave, lambda now: (now.gave + 1) % now.size),
        "win, stay": (
            lambda now: now.took if now.paired else (now.took + 1) % now.size,
            by(lambda now: now.paired, LAST, FIRST),
        ),
        "restless": (spells(10, LAST, at(1), FIRST), spells(15, MIDDLE, FIRST, LAST)),
    }
)
