"""A match: one round after another. Its variant, its seeds and the answers decide all of it."""

from collections.abc import Callable, Sequence
from math import fsum, inf, isclose
from operator import add
from random import Random
from typing import NamedTuple

from mypy_extensions import mypyc_attr

from oldmaid_core.game.chance import derive_seed, stream
from oldmaid_core.game.events import Event, RoundStarted
from oldmaid_core.game.hookspecs import DealerChoice, Outcome, Points, Scores
from oldmaid_core.game.pack import Cards
from oldmaid_core.game.round import Round, Streams
from oldmaid_core.game.turns import places
from oldmaid_core.game.variant import Variant


class Seeds(NamedTuple):
    """Matches with the same `cards` have the same shuffles, however they are played."""

    cards: int
    play: int

    @classmethod
    def at(cls, seed: int, repetition: int = 0, table: int = 0) -> "Seeds":
        """The seeds of one table in one repetition of a run."""
        return cls(derive_seed(seed, repetition), derive_seed(seed, repetition, table))


@mypyc_attr(serializable=True)
class Match:
    """Call `next_round` and answer that round's questions, until it returns None.

    If `events` is true, all that happens is added to `self.events`, which the caller may empty.
    Given `hands`, by seat, the match is one round in which seat 0 deals just those.
    """

    def __init__(
        self,
        variant: Variant,
        players: int,
        rounds: int,
        seeds: Seeds,
        *,
        events: bool = True,
        hands: Sequence[Cards] = (),
    ) -> None:
        variant.check_players(players)
        self.variant = variant.at(players)
        self.agreed_rounds = rounds
        self.events: list[Event] = []
        self._keeps_events = events
        self._hands = hands
        self._streams = _streams(seeds)
        self.round: Round | None = None
        self.rounds_played = 0
        self.draws = 0
        self.points: tuple[Points, ...] = (0,) * players
        self.losses = [0] * players
        """By seat: the rounds that it ended with the maid."""
        self.rounds_by_seat = [0] * players
        self.stake = 0.0
        """The sum of the absolute points that have been given."""
        self.extremes = (inf, -inf)
        """The fewest and the most points that any seat has had in one round."""
        self._playing = list(range(players))

    @property
    def places(self) -> tuple[float, ...]:
        """By seat: those who were left out later place ahead, and then those with fewer points."""
        rounds = enumerate(self.rounds_by_seat)
        return match_places(
            self.points, [played + (seat in self._playing) for seat, played in rounds]
        )

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats in first place."""
        return winners(self.places)

    def next_round(self) -> Round | None:
        """Add up the round that has ended, and deal the next. Returns None if there is none."""
        previous = self.round
        if previous is not None:
            self._add(previous)
        is_over = len(self._playing) < 2 or (previous is not None and len(self._hands) > 0)
        self.round = None if is_over else self._deal(previous)
        return self.round

    def reseed(self, seeds: Seeds) -> None:
        """Leave the cards as they lie, and take all further luck from these seeds."""
        self._streams = _streams(seeds)
        if self.round is not None:
            self.round.reseed(self._streams)

    def _add(self, round_: Round) -> None:
        result = round_.result
        self.rounds_played += 1
        self.draws += result.draws
        self.points = tuple(map(add, self.points, result.points))
        self.losses[result.loser] += 1
        self.stake += fsum(map(abs, result.points))
        least, most = self.extremes
        self.extremes = min(least, *result.points), max(most, *result.points)
        for seat in self._playing:
            self.rounds_by_seat[seat] += 1
        self._playing = self.variant.turns(len(self._playing)).referee.match(self._scores())

    def _scores(self) -> Scores:
        playing = tuple([seat in self._playing for seat in range(len(self.points))])
        losses = tuple(self.losses)
        return Scores(self.rounds_played, self.agreed_rounds, self.points, losses, playing)

    def _deal(self, previous: Round | None) -> Round:
        number = self.rounds_played + 1
        referee = self.variant.turns(len(self._playing)).referee
        order = self.variant.seats_from(0, len(self.points))
        if self._hands:
            seats, choice = order, DealerChoice(0)
        else:
            before, outcome = (previous.seats, previous.result.outcome) if previous else ([], None)
            seats, choice = next_seats(
                order, self._playing, before, outcome, referee.dealer, self._streams.dealer
            )
        if self._keeps_events:
            turned = tuple([(seats[at - choice.position], card) for at, card in choice.turned])
            self.events.append(RoundStarted(round=number, dealer=seats[0], turned=turned))
        events = self.events if self._keeps_events else None
        hands = [self._hands[seat] for seat in seats] if self._hands else None
        return Round(self.variant, number, seats, self.points, self._streams, events, hands)


def next_seats(
    order: list[int],
    playing: list[int],
    before: list[int],
    outcome: Outcome | None,
    dealer: Callable[[Outcome | None, Random, int | None], DealerChoice],
    rng: Random,
) -> tuple[list[int], DealerChoice]:
    """The seat at each position of the next round, and the answer of the `dealer` rule.

    `order` has every seat, from 0 in the direction of play. `before` is the last round's seats.
    """
    if len(before) == len(playing):
        seats, choice = before, dealer(outcome, rng, 0)
    else:
        seats, dealt = [seat for seat in order if seat in playing], before[0] if before else -1
        choice = dealer(None, rng, seats.index(dealt) if dealt in seats else None)
    return seats[choice.position :] + seats[: choice.position], choice


def _streams(seeds: Seeds) -> Streams:
    return Streams(
        dealer=stream(seeds.cards, "dealer"),
        deal=stream(seeds.cards, "deal"),
        table=stream(seeds.play, "table"),
        scoring=stream(seeds.cards, "scoring"),
    )


def match_places(points: Sequence[float], lasted: Sequence[int] = ()) -> tuple[float, ...]:
    """Each seat's place: by how long it lasted, and then by points."""

    def is_ahead(seat: int, other: int) -> bool:
        if lasted and lasted[seat] != lasted[other]:
            return lasted[seat] > lasted[other]
        return points[seat] < points[other] and not _are_level(points[seat], points[other])

    seats = range(len(points))
    return places([sum([is_ahead(other, seat) for other in seats]) for seat in seats])


def winners(figures: Sequence[float]) -> tuple[int, ...]:
    """The seats with the lowest of these points or places."""
    lowest = min(figures)
    return tuple([seat for seat, figure in enumerate(figures) if _are_level(figure, lowest)])


def _are_level(a: float, b: float) -> bool:
    """However floating point has rounded two sums."""
    return isclose(a, b, rel_tol=1e-12, abs_tol=1e-12)
