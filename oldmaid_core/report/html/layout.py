"""The scale of a chart, and the order, grouping and labels of a table's rows."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal, NamedTuple

from oldmaid_core.reading.yaml_writer import write_yaml
from oldmaid_core.report.standings import Row, ranked_rows
from oldmaid_core.tournament.results import Standing, TournamentResult, VariantResult

_MOST_STEPS = 6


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
    """The rows, parted wherever the ranks above and below do not overlap. Unranked rows last."""
    ranked = ranked_rows(rows)
    groups: list[list[Row]] = []
    for place, row in enumerate(ranked):
        worst_above = max((above.rank_worst or 0 for above in ranked[:place]), default=0)
        if all((below.rank_best or 0) > worst_above for below in ranked[place:]):
            groups.append([])
        groups[-1].append(row)
    unranked = [row for row in rows if not row.rank_best]
    return [*groups, unranked] if unranked else groups


class Span(NamedTuple):
    """The part of an interval that is drawn, and whether the interval goes on past each end."""

    low: float
    high: float
    cut_low: bool
    cut_high: bool


def drawn_interval(row: Row, limits: tuple[float, float]) -> Span | None:
    """After a few repetitions an interval can reach far past any possible score, so it is cut."""
    if row.low is None or row.high is None:
        return None
    least, most = limits
    return Span(max(row.low, least), min(row.high, most), row.low < least, row.high > most)


def standings_axis(rows: Sequence[Row], measure: str, limits: tuple[float, float]) -> Axis:
    """A scale that holds each row's figure, and as much of its interval as is drawn."""
    spans = filter(None, (drawn_interval(row, limits) for row in rows))
    ends = [end for span in spans for end in (span.low, span.high)]
    figures = [getattr(row, measure) for row in rows]
    return Axis.around([each for each in (*figures, *ends) if each is not None] or [0])


def bots_by_variants(result: TournamentResult) -> dict[str, list[Standing | None]]:
    """Each bot's row at each variant, in the order of the overall standings."""
    columns = [{row.name: row for row in variant.standings} for variant in result.variants]
    names = dict.fromkeys(chain((row.name for row in result.overall), *columns))
    return {name: [column.get(name) for column in columns] for name in names}


def half_of(variant: VariantResult, row: Standing) -> Literal["top", "bottom", ""]:
    """The half of the standings that holds every rank that a bot could have, if one does."""
    middle = (len(ranked_rows(variant.standings)) + 1) / 2
    if row.rank_worst and row.rank_worst < middle:
        return "top"
    return "bottom" if row.rank_best and row.rank_best > middle else ""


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
