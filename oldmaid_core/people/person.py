"""What the terminal and the browser share: who sits at the table, and a person as a strategy.

Since a person plays as a strategy, they are shown only what any bot would be.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import cycle, islice
from typing import Any, SupportsIndex

from oldmaid_core.game.cards import Card
from oldmaid_core.game.chance import below
from oldmaid_core.game.errors import ConfigError
from oldmaid_core.game.events import Event
from oldmaid_core.game.match import Match, Seeds
from oldmaid_core.game.strategy import Strategy, View
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.people.habits import Habits
from oldmaid_core.report.rule_sheet import described
from oldmaid_core.running.in_process import MatchOptions
from oldmaid_core.running.play import play


def fitted(bots: Sequence[str], variant: Variant, people: int) -> list[str]:
    """These bots, who would join one person, cut short or repeated to suit the variant."""
    players = variant.nearest_table(max(len(bots) + 1, people))
    return list(islice(cycle(bots), max(players - people, 0)))


class Party:
    """People, who have the first seats, and their bots. Raises ConfigError if they do not fit."""

    def __init__(
        self, variant: Variant, people: int, bots: Sequence[Bot], options: MatchOptions
    ) -> None:
        self.people = people
        self.names = [f"Player {seat + 1}" for seat in range(people)] + [bot.name for bot in bots]
        try:
            variant.check_players(len(self.names))
        except ConfigError as error:
            who = "You are one" if people == 1 else f"The people are {people}"
            raise ConfigError(f"{error} {who} of them, and each --bot is another.") from None
        self.table = variant.at(len(self.names))
        options.warn_if_ignored(self.table)
        self.rounds = None if self.table.ignores_rounds else options.rounds
        """None if the match has no fixed length."""
        self._variant, self._bots, self._agreed = variant, bots, options.rounds

    def goal(self) -> str:
        """How the match is won."""
        if self.table.ranks_by_place:
            return described(self.table.rules["match"], self.table.public_rules(len(self.names)))
        return "The fewest points win."

    def play(
        self,
        people: Iterable[partial[Any]],
        seed: int,
        onlooker: Callable[[Match, Event], None] | None = None,
    ) -> Match:
        """Play one match to its end. Each of `people` makes a `Person`."""
        bots = [*map(Bot.of, people, self.names), *self._bots]
        return play(self._variant, bots, self._agreed, Seeds.at(seed), onlooker=onlooker)[0]


class Person(Strategy, ABC):
    """Notes habits. An `ask_` method gives a choice, or None, which leaves it to chance."""

    def __init__(self, habits: Habits) -> None:
        self._habits = habits

    @abstractmethod
    def ask_order(self, view: View) -> Sequence[Card] | None:
        """The fan."""

    @abstractmethod
    def ask_raise(self, view: View) -> Sequence[int] | None:
        """The indexes of the cards to push up: one, or none."""

    @abstractmethod
    def ask_pick(self, view: View) -> int | None:
        """The index of the card to take."""

    def arrange(self, view: View) -> Iterable[Card]:
        if len(view.hand) == 1:
            return view.hand
        fan = self.ask_order(view)
        if fan is None:
            return super().arrange(view)
        self._habits.arranged(view.hand, fan, self._maids(view))
        return fan

    def raise_card(self, view: View) -> SupportsIndex | None:
        size = len(view.hand)
        choice = self.ask_raise(view) if size > 1 else ()
        if choice is None:
            return below(size, self.rng)
        for index in choice:
            self._habits.raised(view.hand[index], size, self._maids(view))
            return index
        return None

    def pick(self, view: View) -> SupportsIndex:
        index = self.ask_pick(view)
        if index is None:
            return super().pick(view)
        self._habits.picked(index, view.fan_size, view.raised)
        return index

    def _maids(self, view: View) -> list[Card]:
        return [card for card in view.hand if self.rules.could_be_maid(card)]
