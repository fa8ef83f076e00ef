"""What the report shows beyond the standings, counted from events in a fixed amount of space."""

from collections import Counter, defaultdict

from oldmaid_core.game.events import Dealt, Drew, Event, RoundEnded, RoundStarted
from oldmaid_core.game.variant import Variant

TallyKey = tuple[int, str, int]
"""Who, one of the topics below, and that topic's key. A plain tuple is quick to pickle."""

MAX_STRETCHES = 50

PLAYED, LOST = "played", "lost"
"""Rounds played, and ended with the maid. The key is the stretch of the match. They are not
counted where matches go by place, since those have no set length."""
LOST_AT = "lost_at"
"""Rounds ended with the maid, of those that every seat played. The key is the position."""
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
        self._variant = variant.at(players)
        self._players = players
        self._rounds = rounds
        self._maids = {card.code for card in self._variant.pack.possible_maids}
        self._arranged = self._variant.fan != "shuffled"
        self._started = RoundStarted(round=1, dealer=0)
        self._playing = 0
        self._results: dict[TallyKey, int] = defaultdict(int)
        self._draws: list[Drew] = []
        self._habits: Counter[tuple[int, str, int, int]] = Counter()  # seat, habit, size, index

    def __call__(self, event: Event) -> None:
        if type(event) is Drew:
            self._draws.append(event)
        elif type(event) is Dealt:
            self._playing += 1
        elif type(event) is RoundStarted:
            self._started, self._playing = event, 0
        elif type(event) is RoundEnded:
            self._count_draws()
            self._count_loss(event.loser)

    def counts(self) -> Counter[TallyKey]:
        """Everything so far, by seat."""
        self._count_draws()
        counts = Counter(self._results)
        for (seat, habit, size, index), count in self._habits.items():
            zone = "first" if index == 0 else "last" if index == size - 1 else "middle"
            counts[seat, f"{habit}_{zone}", size] += count
        return counts

    def _count_draws(self) -> None:
        """A round's draws are counted together, which is quicker than one by one."""
        draws = [draw for draw in self._draws if draw.fan_size > 1 and not draw.forced]
        self._draws.clear()
        choices = [(draw.drawer, REACH, draw.fan_size, draw.index) for draw in draws]
        maids = self._maids
        for draw in draws if self._arranged else []:
            before = len(choices)
            for index, card in enumerate(draw.fan or ()):
                if card.code in maids:
                    choices.append((draw.offerer, PUT, draw.fan_size, index))
            if len(choices) - before == draw.fan_size:
                del choices[before:]  # there was no safe card to hide them among
        self._habits.update(choices)

    def _count_loss(self, loser: int) -> None:
        if self._playing == self._players:
            seat_at = self._variant.seats_from(self._started.dealer, self._players)
            self._results[loser, LOST_AT, seat_at.index(loser)] += 1
        if not self._variant.ranks_by_place:
            stretch = stretch_of(self._started.round, self._rounds)
            self._results[loser, LOST, stretch] += 1
            for seat in range(self._players):
                self._results[seat, PLAYED, stretch] += 1
