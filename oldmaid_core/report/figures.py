"""How a result's figures are laid out: their formats, a chart's scale, and rows and columns."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Any, NamedTuple

from oldmaid_core.reading.yaml_file import write_yaml
from oldmaid_core.report.text import percent, plural
from oldmaid_core.tournament.results import (
    Against,
    DuelResult,
    OverallStanding,
    Row,
    Standing,
    TournamentResult,
    VariantResult,
)

SCORE_MEANING = (
    "The score is the share of a bot's table-mates that finished a match ahead of it, with ties "
    "counting half. 0 is best, and 0.5 is average."
)
SCORE_LIMITS = (0, 1)
MOST_IN_GRID = 30
"""A grid of bots by bots grows as their square, so it has only the best."""

_MOST_STEPS = 6
_MOST_COLUMNS = 9

Estimated = Standing | OverallStanding | Against
Limits = tuple[float, float]


class MeasureWords(NamedTuple):
    """How to speak of the figure that standings go by."""

    header: str
    unit: str
    better: str


MEASURES = {
    "points_per_round": MeasureWords("points/round", "points a round", "Fewer points are better."),
    "place": MeasureWords("mean place", "places", "A lower place is better: 1 is a win."),
}


def figure(value: float | None, form: str) -> str:
    """A figure in that format, or a dash if there is none."""
    return "-" if value is None else format(value, form)


def figure_form(rows: Sequence[Estimated]) -> str:
    """A format with enough decimal places for two digits of the narrowest interval's half-width."""
    widths = [row.high - row.low for row in rows if row.high is not None and row.low is not None]
    narrowest = min(widths, default=0.1) / 2
    return f"z.{max(1, 1 - math.floor(math.log10(max(narrowest, 1e-5))))}f"


def interval(row: Estimated, limits: Limits) -> Limits | None:
    """A row's interval, without the part that no score could reach."""
    if row.low is None or row.high is None:
        return None
    return max(row.low, limits[0]), min(row.high, limits[1])


def interval_text(row: Estimated, form: str, limits: Limits) -> str:
    """`0.21 to 0.27`."""
    ends = interval(row, limits)
    return " to ".join(format(end, form) for end in ends) if ends else "-"


def rank_text(row: Standing | OverallStanding) -> str:
    """`1`, `1–4`, or a dash for a bot that has no rank."""
    if row.rank_best is None:
        return "-"
    if row.rank_best == row.rank_worst:
        return str(row.rank_best)
    return f"{row.rank_best}–{row.rank_worst}"


def ranked_rows(rows: Sequence[Row]) -> list[Row]:
    """The bots that played without a fault."""
    return [row for row in rows if row.rank_best is not None]


def leaders(rows: Sequence[Row], measure: str) -> list[Row]:
    """The ranked bots that have the best figure."""
    ranked = ranked_rows(rows)
    return [row for row in ranked if getattr(row, measure) == getattr(ranked[0], measure)]


def maid_rate_text(row: Standing) -> str:
    """`38.7%`."""
    return "-" if row.maid_rate is None else percent(row.maid_rate)


def matches_won_text(row: Standing, variant: VariantResult) -> str:
    """`82.3 of 120`. A shared win counts as a part of one."""
    if row.matches_won is None:
        return "-"
    return f"{row.matches_won:.1f} of {variant.matches_played[row.name]}"


def size_text(variant: VariantResult, rounds: int | None = None, seed: int | None = None) -> str:
    """How much was played at a variant, and against whom. `rounds` is the length of a match."""
    # Where matches go by place, the variant's own rule says how long they last.
    length = "" if variant.measure == "place" or not rounds else f", {rounds:,}-round matches"
    seeded = "" if seed is None else f", seed {seed}"
    return f"{_played(variant)} ({plural(variant.repetitions, 'repetition')}{length}{seeded})."


def duel_size_text(duel: DuelResult) -> str:
    """Where and how long a duel was played, and which way its figures go."""
    return f"{duel.variant}: {_played(duel)} (seed {duel.seed}). {MEASURES[duel.measure].better}"


def _played(result: VariantResult | DuelResult) -> str:
    against = f", against {', '.join(result.against)}" if result.against else ""
    return f"{plural(result.rounds, 'round')} at tables of {result.table_size}{against}"


def duel_form(duel: DuelResult) -> str:
    """A format in which neither end of the interval is rounded to zero, or to the other end."""
    low, high = duel.low or 0, duel.high or 0
    smallest = min(filter(None, (abs(low), abs(high), (high - low) / 10)), default=1)
    return f"z.{max(3, -math.floor(math.log10(smallest)))}f"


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
