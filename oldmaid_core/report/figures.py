"""How a result's figures are written, in text and on a page alike."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from oldmaid_core.report.text import percent, plural
from oldmaid_core.tournament.results import (
    Against,
    DuelResult,
    OverallStanding,
    Row,
    Standing,
    VariantResult,
)

SCORE_MEANING = (
    "The score is the share of a bot's table-mates that finished a match ahead of it, with ties "
    "counting half. 0 is best, and 0.5 is average."
)
SCORE_LIMITS = (0, 1)
Estimated = Standing | OverallStanding | Against | DuelResult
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
