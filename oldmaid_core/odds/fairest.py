"""The search for the smallest change that makes a table about as fair as it can be.

It is a race: every change gets a few rounds, and those still in the running get more.
"""

from dataclasses import replace
from typing import NamedTuple

from oldmaid_core.game.chance import derive_seed
from oldmaid_core.odds.cases import Case, understood
from oldmaid_core.odds.fairest_changes import Change, changes
from oldmaid_core.odds.figures import Figures
from oldmaid_core.odds.methods import DEFAULT_ROUNDS, Calculator, no_progress
from oldmaid_core.odds.results import OddsResult
from oldmaid_core.odds.turns import Turns

NEAR = 0.005
"""Spreads that differ by less than this are near-equals."""

_HEATS = ((0.02, 20), (0.08, 8), (0.3, 4), (1.0, 1))
"""The share of the default rounds that each runner gets, and the most that go through."""


class _Runner(NamedTuple):
    change: Change
    figures: Figures


def fairest(case: Case, players: int, calculator: Calculator) -> OddsResult:
    """The best variant found, with the odds before and after."""
    change = _race(case, players, calculator)
    settings = dict(understood(change.variant, *item) for item in change.options.items())
    changed = Case(change.variant, {**case.settings, **settings})
    # The race's own figures flatter its winner, so these come from a seed that it never saw.
    before = calculator.figures(case.variant, players)
    after = calculator.figures(change.variant, players) if change.size else before
    return OddsResult((case.with_figures(before), changed.with_figures(after)), change.variant)


def _race(case: Case, players: int, calculator: Calculator) -> Change:
    field = changes(case.variant, players)
    turns = Turns(case.variant.referee(players))
    full = DEFAULT_ROUNDS[calculator.sampling_method(case.variant)]
    for heat, (share, places) in enumerate(_HEATS, start=1):
        if len(field) == 1:
            break
        seed = derive_seed(calculator.seed, "heat", heat)
        judge = replace(calculator, rounds=round(share * full), seed=seed, progress=no_progress)
        runners = []
        for done, change in enumerate(field):
            calculator.progress(f"Search {heat} of {len(_HEATS)}", done, len(field))
            runners.append(_Runner(change, judge.sample(change.variant, players, turns)))
        field = _qualifiers(runners, places)
    return field[0]


def _qualifiers(runners: list[_Runner], places: int) -> list[Change]:
    """Half the places go to the fairest, and the rest to the smallest that may be near-equal."""
    by_spread = sorted(runners, key=lambda runner: runner.figures.spread)
    best = by_spread[0].figures
    # A margin's benefit of the doubt is given only while a later heat can settle the matter.
    reach = best.spread + NEAR + (best.spread_margin if places > 1 else 0)
    near = [runner.change for runner in by_spread if runner.figures.spread <= reach]
    fairest_few, others = near[: places // 2], near[places // 2 :]
    return [*fairest_few, *sorted(others, key=lambda change: change.size)][:places]
