"""Two bots play a tournament that stops as soon as it can say which is better.

Its interval may be looked at after every repetition: it is a confidence sequence, which holds each
value that a sequential t test has not rejected. That test compares two densities of the t
statistic: the usual one, and the one under a normal prior on mean / deviation. For normal data
their ratio is a martingale whatever the deviation is, so the chance that it ever reaches
1 / ALPHA is at most ALPHA.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any

import pydantic

from oldmaid_core.game.errors import ConfigError
from oldmaid_core.loading.registry import Registry
from oldmaid_core.reading.values import Count, read_options
from oldmaid_core.running.jobs import Progress, no_progress
from oldmaid_core.tournament.arguments import read_settings
from oldmaid_core.tournament.plan import Plan, make_plan
from oldmaid_core.tournament.results import DuelResult, Verdict
from oldmaid_core.tournament.runner import Runner
from oldmaid_core.tournament.scoreboard import Scoreboard
from oldmaid_core.tournament.statistics import ALPHA

PRIOR_REPETITIONS = 5
"""The prior's precision. More would narrow a long duel's interval, and delay a short one's."""
UNSEEN_MATCHES = 8
"""The spread is taken as if this many more matches had been as lopsided as any so far."""


class StoppingRule(pydantic.BaseModel):
    """When a duel ends without a winner."""

    margin: Annotated[float, pydantic.Field(ge=0, allow_inf_nan=False)] = 0.02
    max_rounds: Count = 1_000_000


def verdict_of(interval: tuple[float, float] | None, margin: float) -> Verdict:
    """What an interval of the difference shows. Points are penalties."""
    if interval is None:
        return "undecided"
    low, high = interval
    if high < 0:
        return "first"
    if low > 0:
        return "second"
    return "even" if -margin < low and high < margin else "undecided"


def play_duel(
    *,
    margin: object = None,
    max_rounds: object = None,
    progress: Progress = no_progress,
    **arguments: Any,
) -> DuelResult:
    """Duel two bots, given the arguments of the command. A fault raises PluginError."""
    registry, stop = Registry(), read_options(StoppingRule, margin=margin, max_rounds=max_rounds)
    settings = read_settings(registry, **arguments)
    if len(settings.variants) > 1:
        raise ConfigError("--variant: a duel is played at one variant. Give it once.")
    files = make_plan(replace(settings, repetitions=stop.max_rounds), registry)
    with files.open_pool() as pool:
        plan = files.admit(pool)
        _refuse_all_but_two(files, plan)
        plan = _within(stop.max_rounds, plan).with_options(schedule="ring")
        runner = Runner(plan, pool, strict=True)
        board = runner.begin(0)
        evidence = Evidence(matches=board.lineup.table_size)
        for difference, gap in repetitions(runner, board):
            evidence.add(difference, gap)
            progress("at most", board.rounds, stop.max_rounds)
            verdict = verdict_of(evidence.interval(), stop.margin)
            if verdict != "undecided" or board.rounds >= stop.max_rounds:
                break
    low, high = evidence.interval() or (None, None)
    lineup, both = board.lineup, board.totals[:2]
    points = tuple(totals.points / totals.rounds for totals in both)
    places = tuple(totals.places / totals.matches for totals in both)
    return DuelResult(
        bots=tuple(bot.name for bot in plan.entrants),
        verdict=verdict,
        difference=evidence.mean,
        low=low,
        high=high,
        rounds=board.rounds,
        variant=plan.variants[0].variant.name,
        table_size=board.lineup.table_size,
        against=tuple(bot.name for at, bot in enumerate(lineup.bots) if at not in lineup.entrants),
        margin=stop.margin,
        seed=plan.settings.seed,
        points_per_round=points,
        measure=lineup.measure,
        means=places if lineup.measure == "place" else points,
        limits=board.limits,
    )


def repetitions(runner: Runner, board: Scoreboard) -> Iterator[tuple[float, float]]:
    """Play on, and yield what `Evidence.add` takes after each repetition."""
    first, second = board.totals[:2]
    gap = 0.0
    for record in runner.play(0, board):
        measured = record.measured(board.lineup.measure)
        gap = max(gap, max(measured) - min(measured))
        if record.number % board.lineup.matches_per_repetition == 0:
            yield first.means[-1] - second.means[-1], gap
            gap = 0


def _refuse_all_but_two(files: Plan, plan: Plan) -> None:
    origins = [bot.origin for bot in plan.entrants]
    if len(origins) != 2 or origins != [file.origin for file in files.entrants]:
        raise ConfigError(
            "a duel needs one bot on each side, but these arguments enter: "
            f"{', '.join(bot.name for bot in plan.entrants)}. "
            "Name one file each, or one class as in file.py:Class. For more, use `oldmaid run`."
        )


def _within(most: int, plan: Plan) -> Plan:
    """The plan with as many repetitions as fit. If not one does, its matches are shorter."""
    matches = plan.schedule(0).matches_per_repetition
    if most < matches:
        raise ConfigError(f"--max-rounds: it takes {matches} for both bots to play in every seat.")
    if plan.variants[0].variant.ignores_rounds:
        return plan.with_options(repetitions=most // matches)
    if count := most // (matches * plan.settings.rounds):
        return plan.with_options(repetitions=count)
    return plan.with_options(repetitions=1, rounds=most // matches)


def boundary(repetitions: int) -> float | None:
    """The t at which the test rejects, or None while no t is enough."""
    widening = 1 + repetitions / PRIOR_REPETITIONS
    ratio = (widening / ALPHA**2) ** (1 / repetitions)
    if ratio >= widening:
        return None
    return math.sqrt((repetitions - 1) * (ratio - 1) / (1 - ratio / widening))


class Evidence:
    """The differences between two bots so far, each the mean of `matches` matches."""

    def __init__(self, matches: int) -> None:
        self._matches = matches
        self._count = 0
        self._squares = 0.0
        self._widest_gap = 0.0
        self.mean = 0.0

    def add(self, difference: float, gap: float) -> None:
        """One repetition. `gap` is the most by which two seats of one match differed."""
        self._count += 1
        step = difference - self.mean
        self.mean += step / self._count
        self._squares += step * (difference - self.mean)
        self._widest_gap = max(self._widest_gap, gap)

    def interval(self) -> tuple[float, float] | None:
        """The 95% interval of the mean, or None while it has no ends."""
        if (t := boundary(self._count)) is None:
            return None
        # Bots that seldom differ show no spread at first, and that must not pass for certainty.
        unseen = UNSEEN_MATCHES * ((self._widest_gap or 1) / self._matches) ** 2
        half_width = t * math.sqrt((self._squares + unseen) / (self._count - 1) / self._count)
        return self.mean - half_width, self.mean + half_width
