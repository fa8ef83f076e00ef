"""What the report shows beyond the standings, counted from events in a fixed amount of space."""

from collections import Counter
from itertools import compress

from oldmaid_core.game.events import Drew, Event, RoundEnded, RoundStarted
from oldmaid_core.game.variant import Variant
from oldmaid_core.running.jobs import Count

MAX_STRETCHES = 50

PLAYED, LOST = "played", "lost"
"""Rounds played, and ended with the maid. The key is the stretch of the match."""
LOST_AT = "lost_at"
"""Rounds ended with the maid. The key is the position."""
ZONES = ("first", "middle", "last")
"""Of a fan of two or more. The middle is every index but the two ends."""
PUT, REACH = "put", "reach"
"""`put_first`... count the possible maids that a bot laid there, in fans that also had a safe
card; `reach_first`... count its picks. The key is the size of the fan."""


def stretch_of(round_: int, rounds: int) -> int:
    """Which of at most `MAX_STRETCHES` near-equal parts of a match has this round, from 0."""
    return (round_ - 1) * min(rounds, MAX_STRETCHES) // rounds


class Tally:
    """A listener for one match."""

    def __init__(self, variant: Variant, players: int, rounds: int) -> None:
        self._variant = variant
        self._players = players
        self._rounds = rounds
        self._maids = {card.code for card in variant.pack.possible_maids}
        self._arranged = variant.fan != "shuffled"
        self._started = RoundStarted(round=1, dealer=0)
        self._results: Counter[Count] = Counter()
        self._habits: Counter[tuple[int, str, int, int]] = Counter()

    def __call__(self, event: Event) -> None:
        if isinstance(event, Drew):
            if event.fan and event.fan_size > 1 and not event.forced:
                size = event.fan_size
                self._habits[event.drawer, REACH, size, event.index] += 1
                suspects = [card.code in self._maids for card in event.fan]
                if self._arranged and not all(suspects):
                    for index in compress(range(size), suspects):
                        self._habits[event.offerer, PUT, size, index] += 1
        elif isinstance(event, RoundStarted):
            self._started = event
        elif isinstance(event, RoundEnded):
            stretch = stretch_of(self._started.round, self._rounds)
            seat_at = self._variant.seats_from(self._started.dealer, self._players)
            self._results.update(Count(seat, PLAYED, stretch) for seat in seat_at)
            self._results[Count(event.loser, LOST, stretch)] += 1
            self._results[Count(event.loser, LOST_AT, seat_at.index(event.loser))] += 1

    def counts(self) -> Counter[Count]:
        """Everything so far, by seat."""
        counts = self._results.copy()
        for (seat, habit, size, index), count in self._habits.items():
            zone = ZONES[(index > 0) + (index == size - 1)]
            counts[Count(seat, f"{habit}_{zone}", size)] += count
        return counts
