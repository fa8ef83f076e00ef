"""The events of a match, kept round by round."""

from collections.abc import Iterable
from typing import TypeVar

from oldmaid_core.game.cards import Card
from oldmaid_core.game.events import Drew, Event, RoundEnded, RoundStarted

E = TypeVar("E", bound=Event)


class RoundRecord(tuple[Event, ...]):
    """The events of one round, in order, with short ways to the usual facts."""

    __slots__ = ()

    def of(self, kind: type[E]) -> list[E]:
        """The events of one kind."""
        return [event for event in self if isinstance(event, kind)]

    @property
    def events(self) -> tuple[Event, ...]:
        """All of them."""
        return tuple(self)

    @property
    def dealer(self) -> int:
        """The seat that dealt."""
        return self.of(RoundStarted)[0].dealer

    @property
    def draws(self) -> list[Drew]:
        """Every draw."""
        return self.of(Drew)

    @property
    def loser(self) -> int:
        """The seat that was left with the maid."""
        return self.of(RoundEnded)[0].loser

    @property
    def maid(self) -> Card:
        """The card that was left."""
        return self.of(RoundEnded)[0].maid

    @property
    def points(self) -> tuple[float, ...]:
        """By seat."""
        return self.of(RoundEnded)[0].points


def split_rounds(events: Iterable[Event]) -> tuple[RoundRecord, ...]:
    """The events of a match as one record for each round. A fault may cut the last one short."""
    rounds: list[list[Event]] = []
    for event in events:
        if isinstance(event, RoundStarted):
            rounds.append([])
        rounds[-1].append(event)
    return tuple(map(RoundRecord, rounds))
