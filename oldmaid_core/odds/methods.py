"""The choice of method for a table, the `engine` method, and the points that need no sample."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, islice
from typing import Any, Literal, NoReturn, cast

from oldmaid_core.game.chance import stream
from oldmaid_core.game.errors import ConfigError, OldMaidError
from oldmaid_core.game.hookspecs import Outcome
from oldmaid_core.game.match import Match, Seeds
from oldmaid_core.game.referee import Referee
from oldmaid_core.game.round import RoundResult
from oldmaid_core.game.stage import title
from oldmaid_core.game.variant import Variant
from oldmaid_core.odds import exact
from oldmaid_core.odds.fast import Sampler
from oldmaid_core.odds.results import (
    ByPosition,
    Figures,
    Method,
    PlaceTotals,
    PointFigures,
    PointTotals,
    Weights,
)
from oldmaid_core.odds.turns import TurnTable, hands_can_hold_two_alike
from oldmaid_core.running.jobs import Progress, no_progress
from oldmaid_core.running.seat import blind_players

Choice = Literal["auto", Method]

DEFAULT_ROUNDS = {"fast": 250_000, "scored": 40_000, "engine": 40_000}
"""Enough for a margin of 0.002, or of 0.005, whatever the chances are.

`scored` is for rounds of `fast` that are each put to the scoring rule.
"""

_ROUNDS_BETWEEN_REPORTS = 100
_TABULATED_STAGES = ("deal", "pickup", "go_out")
_MOST_EXACT_PLAYERS = {"auto": 3, "exact": 4}
_MOST_EFFORT = {"auto": 1e8, "exact": 2e9}
"""A few seconds, and under a minute."""


@dataclass(frozen=True, kw_only=True)
class Calculator:
    """How figures are to be found."""

    method: Choice = "auto"
    rounds: int | None = None
    seed: int = 0
    progress: Progress = no_progress
    effort: float = 1
    """The share of the default rounds to play, if `rounds` is None."""

    def check(self, variant: Variant, players: int) -> None:
        """Refuse what is known to be impossible, before any time is spent."""
        variant.check_players(players)
        if self.method in ("exact", "fast") and (obstacle := needs_engine(variant.at(players))):
            raise ConfigError(
                f"--method {self.method} cannot be used for {variant.name}: {obstacle}. "
                "Use --method engine, or auto."
            )
        if self.method == "exact" and players > _MOST_EXACT_PLAYERS["exact"]:
            most = _MOST_EXACT_PLAYERS["exact"]
            raise _no_exact(variant, players, f"it solves tables of up to {most}")

    def figures(self, variant: Variant, players: int) -> Figures:
        """By the method that was named, or else by the first that applies."""
        variant = variant.at(players)
        reason = needs_engine(variant) if self.method == "auto" else None
        if not reason and players <= _MOST_EXACT_PLAYERS.get(self.method, 0):
            try:
                return self._solve(variant, players)
            except exact.Unsolvable as obstacle:
                if self.method == "exact":
                    raise _no_exact(variant, players, str(obstacle)) from None
                reason = str(obstacle)
        method = self._play if self.uses_engine(variant) else self._sample
        return replace(method(variant, players), reason=reason)

    def uses_engine(self, variant: Variant) -> bool:
        """Whether sampled figures come from real rounds."""
        return self.method == "engine" or needs_engine(variant) is not None

    def sampled_points(self, variant: Variant, players: int, turns: TurnTable) -> PointFigures:
        """The points alone, from played rounds, even where exact ones could be had."""
        if self.uses_engine(variant):
            return self._play(variant, players)
        if points_by_loser(variant.referee(players), [1] * players):
            return self._sample(variant, players, turns)
        return self._score(variant, players, turns)

    def _solve(self, variant: Variant, players: int) -> Figures:
        advance = partial(self.progress, _label(variant, players))
        totals = PlaceTotals(players)
        endings, totals.draws = exact.solve(variant, players, _MOST_EFFORT[self.method], advance)
        totals.add(endings)
        referee = variant.referee(players)
        scored = points_by_loser(referee, totals.losers) or points_by_places(referee, endings)
        points = _points(scored, players, None) if scored else self._score(variant, players)
        return Figures.of(totals.chances("exact", None), points)

    def _sample(self, variant: Variant, players: int, turns: TurnTable | None = None) -> Figures:
        rounds, advance = self._begin("fast", _label(variant, players))
        totals = PlaceTotals(players)
        for endings, draws in Sampler(variant, players, turns).endings(rounds, self.seed):
            totals.add(endings)
            totals.draws += draws
            advance(round(sum(totals.losers)))
        scored = points_by_loser(variant.referee(players), totals.losers)
        points = _points(scored, players, rounds) if scored else self._score(variant, players)
        return Figures.of(totals.chances("fast", rounds), points)

    def _score(
        self, variant: Variant, players: int, turns: TurnTable | None = None
    ) -> PointFigures:
        """For a scoring rule that needs to know more of each round than its loser."""
        rounds, advance = self._begin("scored", f"{_label(variant, players)}, points")
        referee, rng = variant.referee(players), stream(self.seed, "scoring")
        totals, done = PointTotals(players), 0
        for outcomes in Sampler(variant, players, turns).outcomes(rounds, self.seed):
            totals.add(
                points_by_places(referee, Counter(outcome.places for outcome in outcomes))
                or Counter(tuple(referee.scoring(outcome, rng)) for outcome in outcomes)
            )
            done += len(outcomes)
            advance(done)
        return totals.points(rounds)

    def _play(self, variant: Variant, players: int) -> Figures:
        rounds, advance = self._begin("engine", _label(variant, players))
        places, points = PlaceTotals(players), PointTotals(players)
        played = islice(_blind_rounds(variant, players, rounds, self.seed), rounds)
        while some := list(islice(played, _ROUNDS_BETWEEN_REPORTS)):
            places.add(Counter(result.outcome.places for result, _ in some))
            places.draws += sum(result.draws for result, _ in some)
            points.add(Counter(scored for _, scored in some))
            advance(round(sum(places.losers)))
        return Figures.of(places.chances("engine", rounds), points.points(rounds))

    def _begin(self, work: str, label: str) -> tuple[int, Callable[[int], None]]:
        """How many rounds to play, and whom to tell how many are done."""
        rounds = self.rounds or round(self.effort * DEFAULT_ROUNDS[work])
        self.progress(label, 0, rounds)
        return rounds, lambda done: self.progress(label, done, rounds)


def needs_engine(variant: Variant) -> str | None:
    """Why only real rounds can give this table's odds, if that is so."""
    if variant.has_interludes:
        return "hands may be swapped"
    if hands_can_hold_two_alike(variant.pack):
        return "a hand can hold two cards alike that do not pair"
    rules = (variant.stages[stage].untabulable for stage in _TABULATED_STAGES)
    rule = next((rule for rule in rules if rule is not None), None)
    return None if rule is None else f"the {title(rule)} does not set `tabulable = True`"


def _no_exact(variant: Variant, players: int, obstacle: str) -> ConfigError:
    return ConfigError(
        f"--method exact cannot be used for {variant.name} with {players} players: {obstacle}. "
        "Use --method fast, or auto."
    )


def _label(variant: Variant, players: int) -> str:
    return f"{variant.name}, {players} players"


def _points(scored: Weights, players: int, rounds: int | None) -> PointFigures:
    totals = PointTotals(players)
    totals.add(scored)
    return totals.points(rounds)


def _blind_rounds(
    variant: Variant, players: int, agreed: int, seed: int
) -> Iterator[tuple[RoundResult, ByPosition]]:
    """Rounds at a full table, each with its points. A match is given up once somebody leaves it.

    Neither the rules nor these players keep any state, so the rounds are independent.
    """
    blind = blind_players(variant.public_rules(players, agreed), seed)
    for repetition in count():
        match = Match(variant, players, agreed, Seeds.at(seed, repetition), events=False)
        while (round_ := match.next_round()) and len(round_.seats) == players:
            blind.play_round(round_, match.events)
            yield round_.result, tuple([round_.result.points[seat] for seat in round_.seats])


def points_by_loser(referee: Referee, losers: Sequence[float]) -> Weights | None:
    """The points that come of these losses, or None if the rule needs more than the loser."""
    places = _Unknown(referee.players)
    return _score(referee, [(loser, places, weight) for loser, weight in enumerate(losers)])


def points_by_places(referee: Referee, endings: Weights) -> Weights | None:
    """The points that come of these places, or None if the rule needs more than the places."""
    cases = [(places.index(len(places)), places, weight) for places, weight in endings.items()]
    return _score(referee, cases)


def _score(referee: Referee, cases: Iterable[tuple[int, object, float]]) -> Weights | None:
    """The scoring rule is shown outcomes that stop it as soon as it reads anything else."""
    rng = random.Random(0)
    untouched = rng.getstate(), random.getstate()
    scored: dict[ByPosition, float] = defaultdict(float)
    for loser, places, weight in cases:
        outcome = cast(Any, _PartOutcome)(loser, None, places, _Unknown(referee.players))
        try:
            scored[tuple(referee.scoring(outcome, rng))] += weight
        except (_NeedsMore, OldMaidError):  # a real fault shows again with a real outcome
            return None
    return scored if (rng.getstate(), random.getstate()) == untouched else None


class _NeedsMore(BaseException):
    """Not an Exception, so that a rule cannot catch it by accident."""


def _stop(*_: object) -> NoReturn:
    raise _NeedsMore


class _Unknown(Sequence[Any]):
    """A tuple of which only the length is known."""

    def __init__(self, length: int) -> None:
        self._length = length

    def __len__(self) -> int:
        return self._length

    __getitem__ = __eq__ = __hash__ = __repr__ = _stop


class _PartOutcome(Outcome):
    """Its maid is unknown, so it cannot be read as a whole either."""

    maid = cast(Any, property(_stop))
    __getitem__ = __iter__ = __contains__ = __eq__ = __hash__ = __repr__ = _stop
