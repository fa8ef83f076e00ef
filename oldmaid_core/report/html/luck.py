"""Telling skill and habits from luck, in pictures that make many comparisons at once."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist
from typing import Literal, NamedTuple

from oldmaid_core.report.standings import ranked_rows
from oldmaid_core.running.tally import PUT, REACH, ZONES
from oldmaid_core.tournament.results import VariantResult
from oldmaid_core.tournament.statistics import ALPHA, critical_t

Lean = Literal["below", "above", ""]
"""The side on which a figure differs measurably from its yardstick, if it does."""

_SLIGHTEST = 0.02
"""A long run can prove a leaning that is too small to be called a habit."""
_STRONG = 0.1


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


@dataclass(frozen=True, kw_only=True)
class Skill:
    """The gaps among the ranked bots, in the figure that the standings go by."""

    bots: int
    gap: float
    luck: float
    """The mean gap among as many equal bots, measured as precisely."""
    measurable: bool
    """Whether the standings put any bot clear of another."""

    @property
    def times_luck(self) -> float | None:
        """The gap in a unit that all variants share. None if luck played no part."""
        return self.gap / self.luck if self.luck > 1e-12 else None


def skill(variant: VariantResult) -> Skill | None:
    """None without two ranked bots and two repetitions."""
    ranked = ranked_rows(variant.standings)
    if variant.details is None or variant.details.gap_error is None:
        return None
    figures = [getattr(row, variant.measure) for row in ranked]
    return Skill(
        bots=len(ranked),
        gap=max(figures) - min(figures),
        luck=expected_range(len(ranked)) * variant.details.gap_error,
        measurable=any(row.rank_best != 1 for row in ranked),
    )


@cache
def expected_range(count: int) -> float:
    """The mean of the largest less the smallest of so many standard normal values."""
    step = 0.05
    shares_below = (NormalDist().cdf(step * number) for number in range(-160, 161))
    return step * math.fsum(1 - below**count - (1 - below) ** count for below in shares_below)


class Bar(NamedTuple):
    """The share of some choices that fell in one zone of the fan."""

    zone: str
    share: float
    chance: float
    lean: Lean

    @property
    def is_strong(self) -> bool:
        """Whether it is far above chance, and not just measurably so."""
        return self.share - self.chance >= _STRONG


class Choices(NamedTuple):
    """One bot's choices of one kind."""

    total: int
    bars: list[Bar]

    @property
    def favourite(self) -> Bar | None:
        """The zone that is furthest above chance, if the choices are measurably unlike chance."""
        if not any(bar.lean for bar in self.bars):
            return None
        return max(self.bars, key=lambda bar: bar.share - bar.chance)


class Habits(NamedTuple):
    """One bot's. None where it had no such choice."""

    put: Choices | None
    reach: Choices | None


def habits(variant: VariantResult) -> dict[str, Habits]:
    """By bot."""
    assert variant.details
    bots, tallies = those_who_played(variant), variant.details.tallies
    # Choices made by chance are independent even within a match, so here each one counts.
    comparisons = len(bots) * len(Habits._fields) * len(ZONES)
    errors = NormalDist().inv_cdf(1 - ALPHA / 2 / comparisons)
    found = {}
    for bot in bots:
        allowed = errors * math.sqrt(copies(variant, bot))
        found[bot] = Habits(*(_choices(tallies[bot], kind, allowed) for kind in (PUT, REACH)))
    return found


def _choices(tally: Mapping[str, Mapping[int, int]], kind: str, errors: float) -> Choices | None:
    counts = {zone: Counter(tally.get(f"{kind}_{zone}", {})) for zone in ZONES}
    by_size = sum(counts.values(), Counter[int]())
    total = by_size.total()
    if not total:
        return None
    bars = []
    for zone in ZONES:
        chances = [(times, _chance(zone, size)) for size, times in by_size.items()]
        expected = math.fsum(times * chance for times, chance in chances)
        spread = math.sqrt(math.fsum(times * chance * (1 - chance) for times, chance in chances))
        margin = max(errors * spread + 0.5, _SLIGHTEST * total)
        seen = counts[zone].total()
        bars.append(Bar(zone, seen / total, expected / total, lean(seen - expected, margin)))
    return Choices(total, bars)


def _chance(zone: str, size: int) -> float:
    return (size - 2 if zone == "middle" else 1) / size
