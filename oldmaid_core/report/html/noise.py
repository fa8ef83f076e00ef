"""Telling a finding from noise, in a picture that makes many comparisons at once."""

import math
from typing import Literal

from oldmaid_core.tournament.results import VariantResult
from oldmaid_core.tournament.statistics import ALPHA
from oldmaid_core.tournament.student import critical_t

Lean = Literal["below", "above", ""]
"""The side on which a figure differs measurably from its yardstick, if it does."""


def errors_allowed(repetitions: int, comparisons: int = 1) -> float:
    """The standard errors that luck exceeds, in any of the comparisons, one time in twenty."""
    if repetitions < 2:
        return math.inf
    return critical_t(ALPHA / max(comparisons, 1), repetitions - 1)


def lean(difference: float, margin: float) -> Lean:
    """Which way a difference goes, if it is beyond the margin."""
    if abs(difference) > margin:
        return "above" if difference > 0 else "below"
    return ""


def fair_share(variant: VariantResult) -> float:
    """The maid rate of equal bots."""
    assert variant.table_size
    return 1 / variant.table_size


def those_who_played(variant: VariantResult) -> list[str]:
    """The entrants with a complete repetition, best first, and then any fixed opponents."""
    return [*(row.name for row in variant.standings if row.rounds), *variant.against]


def copies(variant: VariantResult, bot: str) -> int:
    """How many times a bot plays with the same seeds: a fixed opponent, once for each entrant."""
    return sum(row.rounds > 0 for row in variant.standings) if bot in variant.against else 1
