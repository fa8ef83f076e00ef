"""The choice of method for a table, and the samples that each method takes."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, islice
from typing import Any, Literal, TypeVar

from oldmaid_core.game.chance import derive_seed, stream
from oldmaid_core.game.errors import ConfigError
from oldmaid_core.game.match import Match, Seeds
from oldmaid_core.game.stage import title
from oldmaid_core.game.variant import Variant
from oldmaid_core.odds import exact
from oldmaid_core.odds.fast import Sampler
from oldmaid_core.odds.hands import CardBits
from oldmaid_core.odds.matches import Matches, SampledMatches, real_matches
from oldmaid_core.odds.results import (
    ByPosition,
    Lengths,
    MatchOdds,
    Method,
    PlaceTotals,
    PointFigures,
    PointTotals,
    TableOdds,
    Weights,
)
from oldmaid_core.odds.shortcuts import (
    lists_swaps,
    points_by_loser,
    points_by_outcome,
    points_by_places,
)
from oldmaid_core.odds.turns import Openings
from oldmaid_core.odds.workers import Batch, Workers
from oldmaid_core.running.jobs import Progress, no_progress
from oldmaid_core.running.players import blind_players

T = TypeVar("T")
Choice = Literal["auto", Method]

DEFAULT_ROUNDS = {"fast": 250_000, "scored": 40_000, "engine": 40_000}
"""Enough for a margin of 0.002, or of 0.005, whatever the chances are.

`scored` is for rounds of `fast` that are each put to the scoring rule.
"""

DEFAULT_MATCHES = 10_000
"""Enough for a margin of 0.01."""

_ROUNDS_FOR_LENGTHS = 10_000
_BATCH_SIZES = {"scored": 5_000, "engine": 500, "fast": 12_500}
"""In rounds. `fast` is for the rounds of matches."""
_QUICK_ROUNDS = {"fast": 300_000, "engine": 50_000}
"""The most that a sample of matches may hold, if nobody asked for it."""
_SLOW_ROUNDS = {"fast": 10_000_000, "engine": 1_000_000}
"""And if it was asked for, but its size was not."""
_TRIAL_MATCHES, _TRIAL_ROUNDS = 20, 500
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
    workers: Workers = field(default_factory=Workers)
    effort: float = 1
    """The share of the default rounds to play, if `rounds` is None."""

    def check(self, variant: Variant, players: int) -> None:
        """Refuse what is known to be impossible, before any time is spent."""
        variant.check_players(players)
        table = variant.at(players)
        if self.method in ("exact", "fast") and (obstacle := needs_engine(table)):
            raise ConfigError(
                f"--method {self.method} cannot be used for {variant.name}: {obstacle}. "
                "Use --method engine, or auto."
            )
        if self.method == "exact" and players > _MOST_EXACT_PLAYERS["exact"]:
            most = _MOST_EXACT_PLAYERS["exact"]
            raise _no_exact(variant, players, f"it solves tables of up to {most}")
        if self.method == "exact" and (obstacle := exact.obstacle(table)):
            raise _no_exact(variant, players, obstacle)

    def odds(self, variant: Variant, players: int) -> TableOdds:
        """Of one round: by the method that was named, or else by the first that applies."""
        variant = variant.at(players)
        if self.uses_engine(variant):
            reason = needs_engine(variant) if self.method == "auto" else None
            return replace(self._play(variant, players), reason=reason)
        sampler, reason = Sampler(variant, players), None
        if players <= _MOST_EXACT_PLAYERS.get(self.method, 0):
            try:
                return self._solve(sampler)
            except exact.Unsolvable as obstacle:
                if self.method == "exact":
                    raise _no_exact(variant, players, str(obstacle)) from None
                reason = str(obstacle)
        return replace(self._sample(sampler), reason=reason)

    def uses_engine(self, variant: Variant) -> bool:
        """Whether sampled figures come from real rounds."""
        return self.method == "engine" or needs_engine(variant) is not None

    def points(
        self, variant: Variant, players: int, openings: Callable[[], Openings]
    ) -> PointFigures:
        """The points alone. Only at full effort is an exact solution worth trying."""
        if self.uses_engine(variant):
            return self._play(variant, players)
        if not points_by_loser(variant.referee(players), [1] * players):
            return self._score(Sampler(variant, players, openings()))
        if self.effort == 1 and players <= _MOST_EXACT_PLAYERS["auto"] and self.method != "fast":
            return replace(self, method="auto").odds(variant, players)
        return self._sample(Sampler(variant, players, openings()))

    def match(self, variant: Variant, players: int, agreed: int, *, is_asked: bool) -> MatchOdds:
        """Raises OldMaidError if the matches do not end, or would take too long."""
        variant = variant.at(players)
        method = "engine" if self.uses_engine(variant) else "fast"
        matches: Matches = partial(real_matches, variant, players, agreed)
        if method == "fast":
            matches = SampledMatches(variant, players, agreed)
        size, length = self.rounds or DEFAULT_MATCHES, _trial_length(matches, self.seed)
        if not is_asked:
            size = min(size, DEFAULT_MATCHES)
        most = (_SLOW_ROUNDS if is_asked else _QUICK_ROUNDS)[method]
        if size * length > most and not (is_asked and self.rounds):
            raise ConfigError(
                f"under the {title(variant.rules['match'])}, a match lasts about {length:,} "
                f"rounds, so {size:,} matches would take too long. "
                f"--match --rounds {max(1, most // length)} samples fewer."
            )
        places, rounds, draws = PointTotals(players), Counter[int](), Counter[int]()
        for endings, more_rounds, more_draws in self.workers.sample(
            partial(_counted, matches),
            Batch(derive_seed(self.seed, "matches"), size),
            max(1, _BATCH_SIZES[method] // length),
            partial(self.progress, f"{_label(variant, players)}, matches"),
        ):
            places.add(endings)
            rounds += more_rounds
            draws += more_draws
        figures = places.points(size)  # as with points, the lowest place wins
        return MatchOdds(
            wins=figures.wins,
            place=figures.points,
            matches=size,
            agreed=None if variant.ignores_rounds else agreed,
            rounds=Lengths.of(rounds),
            draws=Lengths.of(draws),
        )

    def _solve(self, sampler: Sampler) -> TableOdds:
        """Only the mean length of a round is exact, so the rest of `draws` is sampled."""
        variant, players = sampler.variant, sampler.players
        advance = partial(self.progress, _label(variant, players))
        endings, mean = exact.solve(variant, sampler.sizes, _MOST_EFFORT[self.method], advance)
        _, lengths = sampler.endings(Batch(derive_seed(self.seed), _ROUNDS_FOR_LENGTHS))
        totals, referee = PlaceTotals(players), variant.referee(players)
        totals.add(endings, lengths)
        scored = points_by_loser(referee, totals.losers) or points_by_places(referee, endings)
        points = PointTotals(players, [scored]).points(None) if scored else self._score(sampler)
        odds = totals.odds(variant.name, "exact", None, points)
        return replace(odds, mean_draws=mean, draws=replace(Lengths.of(lengths), mean=mean))

    def _sample(self, sampler: Sampler) -> TableOdds:
        variant, players = sampler.variant, sampler.players
        totals, label = PlaceTotals(players), _label(variant, players)
        rounds, batches = self._batches("fast", label, sampler.endings, sampler.batch_size)
        for endings, draws in batches:
            totals.add(endings, draws)
        scored = points_by_loser(variant.referee(players), totals.losers)
        points = PointTotals(players, [scored]).points(rounds) if scored else self._score(sampler)
        return totals.odds(variant.name, "fast", rounds, points)

    def _score(self, sampler: Sampler) -> PointFigures:
        """For a scoring rule that needs to know more of each round than its loser."""
        label = f"{_label(sampler.variant, sampler.players)}, points"
        size = min(sampler.batch_size, _BATCH_SIZES["scored"])
        rounds, batches = self._batches("scored", label, partial(_scored, sampler), size)
        return PointTotals(sampler.players, batches).points(rounds)

    def _play(self, variant: Variant, players: int) -> TableOdds:
        play = partial(_counted, partial(_real_rounds, variant, players))
        label = _label(variant, players)
        rounds, batches = self._batches("engine", label, play, _BATCH_SIZES["engine"])
        places, points = PlaceTotals(players), PointTotals(players)
        for endings, scored, draws in batches:
            places.add(endings, draws)
            points.add(scored)
        return places.odds(variant.name, "engine", rounds, points.points(rounds))

    def _batches(
        self, work: str, label: str, play: Callable[[Batch], T], size: int
    ) -> tuple[int, Iterator[T]]:
        """How many rounds this work gets, and what comes of them."""
        rounds = self.rounds or round(self.effort * DEFAULT_ROUNDS[work])
        whole = Batch(derive_seed(self.seed, work), rounds)
        return rounds, self.workers.sample(play, whole, size, partial(self.progress, label))


def needs_engine(variant: Variant) -> str | None:
    """Why only real rounds can give this table's odds, if that is so."""
    if variant.has_interludes and not lists_swaps(variant.stages["interlude"]):
        rule = variant.stages["interlude"].rules[-1]
        return f"hands may be swapped, and the {title(rule)} does not list how"
    if variant.has_interludes and not CardBits(variant.pack).shows_maids:
        return "hands may be swapped, and only some cards of a kind could be the maid"
    rules = (variant.stages[stage].untabulable for stage in _TABULATED_STAGES)
    other = next((rule for rule in rules if rule is not None), None)
    return None if other is None else f"the {title(other)} does not set `tabulable = True`"


def _no_exact(variant: Variant, players: int, obstacle: str) -> ConfigError:
    return ConfigError(
        f"--method exact cannot be used for {variant.name} with {players} players: {obstacle}. "
        "Use --method fast, or auto."
    )


def _label(variant: Variant, players: int) -> str:
    return f"{variant.name}, {players} players"


def _trial_length(matches: Matches, seed: int) -> int:
    """About how many rounds a match lasts. One that never ends is found here."""
    lengths = []
    for match in matches(Batch(derive_seed(seed, "trial"), _TRIAL_MATCHES)):
        lengths.append(match.rounds)
        if sum(lengths) > _TRIAL_ROUNDS:
            break
    return round(sum(lengths) / len(lengths))


def _scored(sampler: Sampler, batch: Batch) -> Weights:
    referee, rng = sampler.variant.referee(sampler.players), stream(batch.seed, "scoring")
    outcomes, _ = sampler.outcomes(batch)
    return points_by_outcome(referee, Counter(outcomes)) or Counter(
        tuple(referee.scoring(outcome, rng)) for outcome in outcomes
    )


def _counted(play: Callable[[Batch], Iterable[Any]], batch: Batch) -> list[Counter[Any]]:
    """For each figure of a batch of rounds or matches: how often each of its values came up."""
    return [Counter(figure) for figure in zip(*islice(play(batch), batch.size), strict=True)]


def _real_rounds(
    variant: Variant, players: int, batch: Batch
) -> Iterator[tuple[ByPosition, ByPosition, int]]:
    """Places, points and draws at a full table. A match is given up once somebody leaves it.

    Neither the rules nor these players keep any state, so the rounds are independent.
    """
    blind = blind_players(variant.public_rules(players, batch.size), batch.seed)
    for repetition in count():
        match = Match(variant, players, batch.size, Seeds.at(batch.seed, repetition), events=False)
        while (round_ := match.next_round()) and len(round_.seats) == players:
            blind.play_round(round_, match.events)
            _, points, draws, outcome = round_.result
            yield outcome.places, tuple([points[seat] for seat in round_.seats]), draws
