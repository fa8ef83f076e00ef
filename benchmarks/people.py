"""A bot that follows any pair of habits, and a bot that is told what they are.

Both are for `classic` at a table of two. The habits themselves are in `opponents.py`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import fsum
from typing import SupportsIndex

from oldmaid_core import Card, Dealt, Drew, Event, RoundEnded, Strategy, View, shuffle
from oldmaid_plugins.strategies.chance import best_index, mixed_around, one_of, weighted_index
from oldmaid_plugins.strategies.habits import Habitual


@dataclass
class Memory:
    """All that one player's habits may depend on. Its opponent can see the same things."""

    seat: int
    size: int = 0
    """The size of the fan that it is about to arrange or pick from."""
    holds_maid: bool = False
    round: int = 1
    turn: int = 0
    """How many decisions of this kind it has made in the match."""
    turn_in_round: int = 0
    took: int = 0
    """The index that it last took."""
    took_from: int = 1
    """The size of that fan."""
    paired: bool = True
    """Whether that card paired."""
    gave: int = 0
    """The index that was last taken from it."""
    maids: int = 0
    """How often it has drawn the maid."""
    stung_at: int = 0
    """The index at which it last drew the maid."""
    behind_by: int = 0
    """The rounds that it has lost, less those that it has won."""
    lost_last: bool = False

    def __post_init__(self) -> None:
        self._rounds_of: dict[bool, list[int]] = {True: [], False: []}

    def observe(self, event: Event) -> None:
        """Remember a draw or the end of a round."""
        match event:
            case Drew(drawer=self.seat):
                self.took, self.took_from, self.paired = event.index, event.fan_size, event.paired
                if not event.paired:
                    self.maids, self.stung_at = self.maids + 1, event.index
            case Drew():
                self.gave = event.index
            case RoundEnded():
                self.round += 1
                self.lost_last = event.loser == self.seat
                self.behind_by += 1 if self.lost_last else -1
        if isinstance(event, Drew):
            self._rounds_of[event.drawer == self.seat].append(self.round)

    def before(self, size: int, *, picking: bool, holds_maid: bool) -> "Memory":
        """Bring the memory up to date for one decision."""
        earlier = self._rounds_of[picking]
        self.size, self.holds_maid = size, holds_maid
        self.turn, self.turn_in_round = len(earlier), earlier.count(self.round)
        return self


Liking = Callable[[Memory], Sequence[float]]
"""How much a player likes each index of a fan. Only the proportions matter."""


@dataclass(frozen=True)
class Reorder:
    """A habit of putting the whole hand in order, where a `Liking` places only the maid."""

    orders: Callable[[list[Card], Memory], list[list[Card]]]
    """From the hand as it lies, with any new card last, to the equally likely fans."""
    by_age: bool = False
    """Whether it starts from the order in which the cards came, whatever it has done since."""


def chances(liking: Liking, now: Memory) -> list[float]:
    """The chance of each index. A player who likes none of them takes any."""
    weights = liking(now)
    total = fsum(weights)
    return [weight / total if total else 1 / now.size for weight in weights]


class Person(Habitual):
    """Picks by one habit, and by another places the maid or orders its hand."""

    def __init__(self, picks: Liking, holds: Liking | Reorder, habit: float) -> None:
        super().__init__(habit)
        self.picks, self.holds = picks, holds
        self.memory = Memory(self.seat)
        self.arrivals: list[Card] = []

    def observe(self, event: Event) -> None:
        self.memory.observe(event)
        match event:
            case Dealt(cards=tuple() as cards):
                self.arrivals = list(cards)
            case Drew(drawer=self.seat, card=Card() as card):
                self.arrivals = [*(other for other in self.arrivals if other != card), card]

    def pick(self, view: View) -> SupportsIndex:
        holds_maid = len(view.hand) > view.fan_size
        now = self.memory.before(view.fan_size, picking=True, holds_maid=holds_maid)
        if not self.by_habit():
            return super().pick(view)
        return weighted_index(chances(self.picks, now), self.rng)

    def arrange(self, view: View) -> Iterable[Card]:
        maid = next(filter(self.rules.could_be_maid, view.hand), None)
        now = self.memory.before(len(view.hand), picking=False, holds_maid=maid is not None)
        if not self.by_habit():
            return shuffle(view.hand, self.rng)
        if isinstance(self.holds, Reorder):
            hand = sorted(view.hand, key=self.arrivals.index) if self.holds.by_age else view.hand
            return one_of(self.holds.orders(list(hand), now), self.rng)
        if maid is None:
            return shuffle(view.hand, self.rng)
        index = weighted_index(chances(self.holds, now), self.rng)
        return mixed_around(view.hand, maid, index, self.rng)


class Told(Strategy):
    """Knows a `Person`'s habits from the start, and makes the best of each draw.

    It does not follow a `Reorder` that goes by age.
    """

    def __init__(self, picks: Liking, holds: Liking | Reorder, habit: float) -> None:
        self.picks, self.holds, self.habit = picks, holds, habit
        self.memory = Memory(1 - self.seat)
        self.maid = next(filter(self.rules.could_be_maid, self.rules.deck))
        self.lies_at: list[float] = []
        """The chance that the maid is at each index of the other hand, if anything is known."""

    def arrange(self, view: View) -> Iterable[Card]:
        maid = next(filter(self.rules.could_be_maid, view.hand), None)
        if maid is None:
            return view.hand
        now = self.memory.before(len(view.hand), picking=True, holds_maid=False)
        index = best_index(chances(self.picks, now), self.rng, highest=True)
        return mixed_around(view.hand, maid, index, self.rng)

    def pick(self, view: View) -> SupportsIndex:
        size = view.fan_size
        if len(view.hand) > size:
            return super().pick(view)
        now = self.memory.before(size, picking=False, holds_maid=True)
        if isinstance(self.holds, Reorder):
            by_habit = self._reordered(self.holds, list(view.hand), now)
        else:
            by_habit = chances(self.holds, now)
        self.lies_at = [round(self.habit * each + (1 - self.habit) / size, 9) for each in by_habit]
        return best_index(self.lies_at, self.rng, highest=False)

    def _reordered(self, habit: Reorder, twins: list[Card], now: Memory) -> list[float]:
        """Where the maid goes. The other cards of that hand have the ranks of our own."""
        after = [0.0] * now.size
        for index, chance in enumerate(self.lies_at or [1 / now.size] * now.size):
            fans = habit.orders([*twins[:index], self.maid, *twins[index:]], now)
            for fan in fans:
                after[fan.index(self.maid)] += chance / len(fans)
        return after

    def observe(self, event: Event) -> None:
        self.memory.observe(event)
        match event:
            case Drew(offerer=self.seat, paired=False):
                self.lies_at = [0.0] * (event.fan_size - 1) + [1.0]
            case Drew(offerer=self.seat) if self.lies_at:
                self._lose_a_card()
            case Drew(paired=True) if self.lies_at:
                del self.lies_at[event.index]
                total = fsum(self.lies_at)
                self.lies_at = [chance / total for chance in self.lies_at]
            case Drew() | RoundEnded():
                self.lies_at = []

    def _lose_a_card(self) -> None:
        """The other hand has paired one of its cards, which was as likely to lie anywhere."""
        old, others = self.lies_at, len(self.lies_at) - 1
        self.lies_at = [
            (old[index] * (others - index) + old[index + 1] * (index + 1)) / others
            for index in range(others)
        ]
