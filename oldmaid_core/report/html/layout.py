"""Where things go on a page: a chart's scale, tiers of bots, and bots by variants."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Any, NamedTuple

from oldmaid_core.reading.yaml_writer import write_yaml
from oldmaid_core.report.figures import Limits, figure_form, interval, leaders, ranked_rows
from oldmaid_core.tournament.results import (
    Row,
    Standing,
    TournamentResult,
    VariantResult,
)

MOST_IN_GRID = 30
"""A grid of bots by bots grows as their square, so it has only the best."""

_MOST_STEPS = 6
_MOST_COLUMNS = 9


@dataclass(frozen=True)
class Axis:
    """From one round number to another, in round steps."""

    ticks: tuple[float, ...]
    decimals: int
    """Enough to tell the ticks apart."""

    @classmethod
    def around(cls, values: Collection[float]) -> "Axis":
        """The shortest that holds all the values."""
        low, high = min(values), max(values)
        if math.isclose(low, high, abs_tol=1e-9):
            high = low + max(1, abs(low))
        least = (high - low) / _MOST_STEPS
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= least)
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        ticks = tuple(step * number for number in range(first, last + 1))
        return cls(ticks, max(0, -math.floor(math.log10(step) + 1e-9)))

    def at(self, value: float) -> float:
        """How far along a value lies, from 0 to 100."""
        return round(100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 1)


def tiers(rows: Sequence[Row]) -> list[list[Row]]:
    """The ranked rows, parted wherever the ranks above and below do not overlap."""
    ranked = ranked_rows(rows)
    worst_above = accumulate((row.rank_worst or 0 for row in ranked), max, initial=0)
    best_below = [*accumulate((row.rank_best or 0 for row in reversed(ranked)), min)][::-1]
    groups: list[list[Row]] = []
    for row, worst, best in zip(ranked, worst_above, best_below, strict=False):
        if best > worst:
            groups.append([])
        groups[-1].append(row)
    return groups


def standings_axis(rows: Sequence[Row], measure: str, limits: Limits) -> Axis:
    """A scale that holds each row's figure and its interval."""
    ends = [end for row in rows for end in interval(row, limits) or ()]
    figures = [getattr(row, measure) for row in rows]
    return Axis.around([each for each in (*figures, *ends) if each is not None] or [0])


def bots_by_variants(result: TournamentResult) -> dict[str, list[Standing | None]]:
    """Each bot's row at each variant, in the order of the overall standings."""
    columns = [{row.name: row for row in variant.standings} for variant in result.variants]
    names = dict.fromkeys(chain((row.name for row in result.overall), *columns))
    return {name: [column.get(name) for column in columns] for name in names}


class Column(NamedTuple):
    """One variant, in the table of bots by variants."""

    number: int
    variant: VariantResult
    form: str
    leaders: set[str]
    ranked: int


def variant_columns(result: TournamentResult) -> list[list[Column]]:
    """In even groups, each of which fits across a printed page."""
    columns = [
        Column(
            number,
            variant,
            figure_form(variant.standings),
            {row.name for row in leaders(variant.standings, variant.measure)},
            len(ranked_rows(variant.standings)),
        )
        for number, variant in enumerate(result.variants)
    ]
    size = math.ceil(len(columns) / math.ceil(len(columns) / _MOST_COLUMNS))
    return [columns[at : at + size] for at in range(0, len(columns), size)]


def longest_bar(gaps: Iterable[tuple[float, float]]) -> float:
    """The most times that a gap is as large as luck's, or else 1."""
    return max(1, *(gap / by_luck for gap, by_luck in gaps))


def rule_line(result: TournamentResult, number: int) -> str:
    """A variant's description; or, if it has none, the settings in which it is unlike the first."""
    if description := result.variants[number].description:
        return description
    first, own = (result.settings["variants"][at] for at in (0, number))
    changes = ", ".join(_changes(first, own))
    return f"Unlike {result.variants[0].variant}, it has {changes}." if changes else ""


def _changes(first: Mapping[str, Any], own: Mapping[str, Any], within: str = "") -> Iterator[str]:
    for key, value in own.items():
        if key in ("name", "code") or value == (usual := first.get(key)):
            continue
        if not isinstance(value, dict) or not isinstance(usual, dict):
            yield " ".join(write_yaml({within + key: value}).split())
        elif value.get("rule") != usual.get("rule"):
            yield f"{within}{key}: {value.get('rule')}"
        else:
            yield from _changes(usual, value, f"{within}{key}.")
