"""Whether a person's choices show a habit that chance would not explain."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum
from math import comb, exp, factorial, fsum, lgamma, log, log1p

from oldmaid_core.game.cards import Card
from oldmaid_core.report.text import plural

_FALSE_ALARMS = 0.05
"""The highest chance that someone who chooses at random is told of any habit."""
_FEWEST_TIMES = 5
"""One sorted hand is beyond chance, but it is not a habit."""


class Habit(Enum):
    """A topic, and the words for the habit. Only the clearest habit of a topic is reported."""

    TAKES_FIRST = "reach", "take the first card of a fan"
    TAKES_LAST = "reach", "take the last card of a fan"
    TAKES_MIDDLE = "reach", "take the middle card of a fan"
    AVOIDS_ENDS = "reach", "avoid the ends of a fan"
    TAKES_RAISED = "bait", "take the raised card"
    AVOIDS_RAISED = "bait", "avoid the raised card"
    MAID_FIRST = "maid", "put a possible maid first in your fan"
    MAID_LAST = "maid", "put a possible maid last in your fan"
    MAID_MIDDLE = "maid", "put a possible maid in the middle of your fan"
    KEEPS = "order", "leave your cards as they lie, with the newest last"
    SORTS = "order", "hold your cards sorted"
    RAISES_MAID = "bluff", "raise a possible maid when you hold one"
    RAISES_SAFE = "bluff", "raise a safe card when you hold a possible maid"

    def __init__(self, topic: str, words: str) -> None:
        self.topic = topic
        self.words = words


@dataclass
class HabitCount:
    """How often something could have been done, was done, and would have been by chance."""

    chances: int = 0
    times: int = 0
    expected: float = 0

    @property
    def p_value(self) -> float:
        """The binomial tail: the probability of this many times or more, by chance alone.

        It uses the mean probability. Unequal probabilities give a smaller variance than equal
        ones, so this errs towards seeing no habit.
        """
        size, mean = self.chances, self.expected / self.chances
        return fsum(
            exp(
                lgamma(size + 1) - lgamma(times + 1) - lgamma(size - times + 1)
                + times * log(mean) + (size - times) * log1p(-mean)
            )
            for times in range(self.times, size + 1)
        )  # fmt: skip


class Habits:
    """A record of the choices that someone made for themselves."""

    def __init__(self) -> None:
        self.counts: dict[Habit, HabitCount] = defaultdict(HabitCount)

    def picked(self, index: int, size: int, raised: int | None) -> None:
        """Note which card of a fan was taken."""
        wanted: dict[Habit, Collection[int]] = {
            Habit.TAKES_FIRST: {0},
            Habit.TAKES_LAST: {size - 1},
            Habit.TAKES_MIDDLE: _middle(size),
            Habit.AVOIDS_ENDS: range(1, size - 1),
        }
        if raised is not None:
            wanted[Habit.TAKES_RAISED] = {raised}
            wanted[Habit.AVOIDS_RAISED] = set(range(size)) - {raised}
        for habit, indices in wanted.items():
            self._note(habit, index in indices, len(indices) / size)

    def arranged(self, hand: Sequence[Card], fan: Sequence[Card], maids: Collection[Card]) -> None:
        """Note the order of a fan. `maids` are those of its cards that could be the maid."""
        size = len(fan)
        self._note(Habit.SORTS, list(fan) == sorted(hand), 1 / factorial(size))
        self._note(Habit.KEEPS, list(fan) == list(hand), 1 / factorial(size))
        for habit, indices in (
            (Habit.MAID_FIRST, {0}),
            (Habit.MAID_LAST, {size - 1}),
            (Habit.MAID_MIDDLE, _middle(size)),
        ):
            all_safe = comb(size - len(maids), len(indices)) / comb(size, len(indices))
            self._note(habit, any(fan[index] in maids for index in indices), 1 - all_safe)

    def raised(self, card: Card, size: int, maids: Collection[Card]) -> None:
        """Note which card of a fan was pushed up."""
        self._note(Habit.RAISES_MAID, card in maids, len(maids) / size)
        self._note(Habit.RAISES_SAFE, card not in maids, 1 - len(maids) / size)

    def shown(self) -> list[Habit]:
        """The clearest habit of each topic, where one is beyond chance (Bonferroni's test)."""
        often = [habit for habit, count in self.counts.items() if count.times >= _FEWEST_TIMES]
        p_values = {habit: self.counts[habit].p_value for habit in often}
        clearest: dict[str, Habit] = {}
        for habit in sorted(p_values, key=p_values.__getitem__):
            if p_values[habit] <= _FALSE_ALARMS / len(Habit):
                clearest.setdefault(habit.topic, habit)
        return list(clearest.values())

    def verdict(self) -> list[str]:
        """A line for each habit that was shown."""
        return [self._sentence(habit) for habit in self.shown()]

    def _sentence(self, habit: Habit) -> str:
        count = self.counts[habit]
        by_chance = "less than 1" if count.expected < 1 else f"about {count.expected:,.0f}"
        return (
            f"You have a habit: you {habit.words}. You did so {plural(count.times, 'time')} "
            f"out of {count.chances:,}, where chance would give {by_chance}."
        )

    def _note(self, habit: Habit, done: bool, chance: float) -> None:
        if 0 < chance < 1:
            count = self.counts[habit]
            count.chances += 1
            count.times += done
            count.expected += chance


def _middle(size: int) -> set[int]:
    return {(size - 1) // 2, size // 2}
