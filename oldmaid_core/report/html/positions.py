"""The maid rate at each position."""

import math
from collections import Counter
from dataclasses import dataclass

from oldmaid_core.report.html.axis import Axis
from oldmaid_core.report.html.noise import errors_allowed, fair_share
from oldmaid_core.running.tally import LOST_AT
from oldmaid_core.tournament.results import VariantResult


@dataclass(frozen=True)
class Positions:
    """Lists by position, from the dealer."""

    rates: list[float]
    intervals: list[tuple[float, float]]
    """Empty after a single repetition."""
    axis: Axis
    fair: float


def rates_by_position(variant: VariantResult) -> list[float]:
    """Each position's share of the maids."""
    assert variant.details
    maids: Counter[int] = Counter()
    for measures in variant.details.tallies.values():
        maids.update(measures.get(LOST_AT, {}))
    return [maids[at] / (maids.total() or 1) for at in range(variant.table_size or 0)]


def positions(variant: VariantResult, rounds: int) -> Positions:
    """The matches of a repetition share their shuffles, so the intervals count each deal once."""
    rates = rates_by_position(variant)
    errors, deals = errors_allowed(variant.repetitions), variant.repetitions * rounds
    intervals = [_wilson(rate, deals, errors) for rate in rates if math.isfinite(errors)]
    axis = Axis.around([0, *rates, *(high for _, high in intervals)])
    return Positions(rates, intervals, axis, fair_share(variant))


def _wilson(rate: float, trials: int, errors: float) -> tuple[float, float]:
    pull = errors**2 / trials
    centre = (rate + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return centre - margin, centre + margin
