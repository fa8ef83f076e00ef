"""Bots with the habits that people have."""

from collections.abc import Iterable
from typing import Annotated, SupportsIndex

from pydantic import Field

from oldmaid_core import Card, Strategy, View, shuffle


class Habitual(Strategy):
    """Follows its habit in each decision with the chance `habit`, and otherwise acts at random."""

    def __init__(self, habit: Annotated[float, Field(ge=0, le=1)] = 0.7) -> None:
        self.habit = habit

    def by_habit(self) -> bool:
        """Whether this decision follows the habit."""
        return self.rng.random() < self.habit


class Sorter(Habitual):
    """Holds its cards sorted, and picks the middle of a fan."""

    name = "sorter"

    def arrange(self, view: View) -> Iterable[Card]:
        return sorted(view.hand) if self.by_habit() else super().arrange(view)

    def pick(self, view: View) -> SupportsIndex:
        return view.fan_size // 2 if self.by_habit() else super().pick(view)


class Keeper(Habitual):
    """Never reorders, so its newest card is last, and picks the first card."""

    name = "keeper"

    def arrange(self, view: View) -> Iterable[Card]:
        return view.hand if self.by_habit() else super().arrange(view)

    def pick(self, view: View) -> SupportsIndex:
        return 0 if self.by_habit() else super().pick(view)


class Hider(Habitual):
    """Puts what could be the maid first, mixes the rest, and picks the last card."""

    name = "hider"

    def arrange(self, view: View) -> Iterable[Card]:
        fan = shuffle(view.hand, self.rng)
        if self.by_habit():
            fan.sort(key=self.rules.could_be_maid, reverse=True)
        return fan

    def pick(self, view: View) -> SupportsIndex:
        return view.fan_size - 1 if self.by_habit() else super().pick(view)
