"""Whole matches of blind play. Rounds are independent, so `fast` can sample them in advance."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import count
from operator import itemgetter
from random import Random
from typing import Any, NamedTuple, cast

from oldmaid_core.game.chance import derive_seed, stream
from oldmaid_core.game.hookspecs import DealerChoice, Outcome, Points, Scores
from oldmaid_core.game.match import Match, Seeds, match_places, next_seats
from oldmaid_core.game.variant import Variant
from oldmaid_core.odds.fast import Sampler
from oldmaid_core.odds.results import ByPosition
from oldmaid_core.odds.shortcuts import answers_by_loser
from oldmaid_core.odds.workers import Batch
from oldmaid_core.running.players import blind_players

_FEWEST_ROUNDS = 1_000
_CACHED_SCORES = 1 << 12


class Ended(NamedTuple):
    """A match."""

    places: ByPosition
    """By seat, counted from the first dealer."""
    rounds: int
    draws: int


Matches = Callable[[Batch], Iterator[Ended]]
"""Plays a batch of matches, one at a time."""

_Rounds = Iterator[tuple[Outcome, int]]
"""Each with its draws."""


def real_matches(variant: Variant, players: int, agreed: int, batch: Batch) -> Iterator[Ended]:
    """Matches that the engine plays."""
    blind = blind_players(variant.public_rules(players, agreed), batch.seed)
    for repetition in range(batch.size):
        match = Match(variant, players, agreed, Seeds.at(batch.seed, repetition), events=False)
        first = match.next_round()
        assert first
        blind.play(match)
        yield Ended(itemgetter(*first.seats)(match.places), match.rounds_played, match.draws)


class SampledMatches:
    """Matches of sampled rounds, under the variant's own dealer, scoring and match rules."""

    def __init__(self, variant: Variant, players: int, agreed: int) -> None:
        self._variant, self._players, self._agreed = variant, players, agreed
        self._order = variant.seats_from(0, players)
        self._table = cache(partial(_Table, variant))
        self._places = lru_cache(_CACHED_SCORES)(match_places)

    def __reduce__(self) -> tuple[Any, ...]:
        return SampledMatches, (self._variant, self._players, self._agreed)

    def __call__(self, batch: Batch) -> Iterator[Ended]:
        rng = stream(batch.seed, "rules")
        rounds = cache(lambda players: self._table(players).rounds(batch))
        return (self._play(rounds, rng) for _ in range(batch.size))

    def _play(self, rounds: Callable[[int], _Rounds], rng: Random) -> Ended:
        everyone = range(self._players)
        playing, seats, first_seats = list(everyone), list[int](), list[int]()
        points: list[Points] = [0] * self._players
        losses, lasted = [0] * self._players, [0] * self._players
        outcome, played, draws = None, 0, 0
        while len(playing) > 1:
            table = self._table(len(playing))
            seats, _ = next_seats(self._order, playing, seats, outcome, table.dealer, rng)
            first_seats = first_seats or seats
            outcome, length = next(rounds(len(playing)))
            played, draws = played + 1, draws + length
            for seat, scored in zip(seats, table.scoring(outcome, rng), strict=True):
                points[seat] += scored
                lasted[seat] += 1
            losses[seats[outcome.loser]] += 1
            flags = tuple([seat in playing for seat in everyone])
            playing = table.match(Scores(played, self._agreed, tuple(points), tuple(losses), flags))
        for seat in playing:
            lasted[seat] += 1
        places = self._places(tuple(points), tuple(lasted))
        return Ended(itemgetter(*first_seats)(places), played, draws)


class _Table:
    """The rules among so many players. A rule goes unasked only where that changes nothing."""

    def __init__(self, variant: Variant, players: int) -> None:
        self._sampler = Sampler(variant, players)
        self._referee = referee = variant.turns(players).referee
        self._dealers = answers_by_loser(partial(referee.dealer, last_dealer=0), players)
        self._points = answers_by_loser(referee.scoring, players)
        self._all_play_on = not variant.ranks_by_place
        self.match = lru_cache(_CACHED_SCORES if self._all_play_on else 0)(referee.match)

    def rounds(self, matches: Batch) -> _Rounds:
        """First a round for each match, and then four more at a time."""
        sampler = self._sampler
        by_loser = [Outcome(loser, cast(Any, None), (), ()) for loser in range(sampler.players)]
        for number in count():
            size = max(_FEWEST_ROUNDS, matches.size * (4 if number else 1))
            seed = derive_seed(matches.seed, sampler.players, number)
            batch = Batch(seed, min(size, sampler.batch_size))
            if self._dealers and self._points:
                losers, draws = sampler.losers(batch)
                yield from zip(map(by_loser.__getitem__, losers), draws, strict=True)
            else:
                yield from zip(*sampler.outcomes(batch), strict=True)

    def dealer(self, previous: Outcome | None, rng: Random, last: int | None) -> DealerChoice:
        if previous and self._dealers:
            return self._dealers[previous.loser]
        if not previous and self._all_play_on:  # no rule that follows tells the seats apart
            return DealerChoice(0)
        return self._referee.dealer(previous, rng, last)

    def scoring(self, outcome: Outcome, rng: Random) -> Sequence[Points]:
        return self._points[outcome.loser] if self._points else self._referee.scoring(outcome, rng)
