"""The simplest bot that learns."""

from collections.abc import Iterable
from typing import SupportsIndex

from oldmaid_core import Card, Drew, Event, Strategy, View
from oldmaid_plugins.strategies.chance import best_index, mixed_around


class Counts(dict[int, list[int]]):
    """By the size of a fan, and then by index. Every count starts at 0."""

    def __missing__(self, size: int) -> list[int]:
        return self.setdefault(size, [0] * size)


class OpponentCounts:
    """Where one player has picked, and where we have drawn the maid from that player's fan."""

    def __init__(self) -> None:
        self.reached = Counts()
        self.found = Counts()


Tally = OpponentCounts  # the name in pickles that users have saved


class Learner(Strategy):
    """Counts where each opponent reaches and where it got the maid, and plays against that."""

    name = "learner"

    def __init__(self) -> None:
        self.tallies = [OpponentCounts() for _ in range(self.rules.players)]

    def observe(self, event: Event) -> None:
        if type(event) is not Drew or event.forced:
            return
        if event.drawer != self.seat:
            self.tallies[event.drawer].reached[event.fan_size][event.index] += 1
        elif event.card and self.rules.could_be_maid(event.card):
            self.tallies[event.offerer].found[event.fan_size][event.index] += 1

    def arrange(self, view: View) -> Iterable[Card]:
        maid = next(filter(self.rules.could_be_maid, view.hand), None)
        if maid is None or view.opponent is None:
            return super().arrange(view)
        reached = self.tallies[view.opponent].reached[len(view.hand)]
        index = best_index(reached, self.rng, highest=not self.rules.maid_is_wanted)
        return mixed_around(view.hand, maid, index, self.rng)

    def pick(self, view: View) -> SupportsIndex:
        if view.opponent is None:
            return super().pick(view)
        found = self.tallies[view.opponent].found[view.fan_size]
        return best_index(found, self.rng, highest=self.rules.maid_is_wanted)
