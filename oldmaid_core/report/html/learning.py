"""Learning: each bot's maid rate as a match goes on."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from oldmaid_core.report.html.axis import Axis
from oldmaid_core.report.html.noise import (
    Lean,
    copies,
    errors_allowed,
    fair_share,
    lean,
    those_who_played,
)
from oldmaid_core.running.tally import LOST, PLAYED, stretch_of
from oldmaid_core.tournament.results import VariantResult

_POINTS = 10
_EARLY_PARTS = 10
"""The early rounds are the first of this many parts of a match."""

Measures = Mapping[str, Mapping[int, int]]


class Point(NamedTuple):
    """Some neighbouring rounds of the match, taken together."""

    along: float
    """From 0 to 100."""
    rate: float
    low: float
    high: float
    """With `low`, where 95% of points would fall if the bot's rate never changed."""


class Curve(NamedTuple):
    """One bot's."""

    points: list[Point]
    early: float
    late: float
    lean: Lean
    """Of the late rate from the early one, if the trend of the whole curve bears it out."""


@dataclass(frozen=True, kw_only=True)
class Learning:
    """Curves by bot, on one scale."""

    curves: dict[str, Curve]
    early_rounds: int
    axis: Axis
    fair: float


def learning(variant: VariantResult, rounds: int) -> Learning | None:
    """None if a match has only one round."""
    assert variant.details
    stretches = stretch_of(rounds, rounds) + 1
    if stretches < 2:
        return None
    bots, fair = those_who_played(variant), fair_share(variant)
    # Most learning is over in a few rounds, so the pools start small and grow.
    edges = sorted({math.ceil(stretches * number**2 / _POINTS**2) for number in range(_POINTS + 1)})
    early = math.ceil(stretches / _EARLY_PARTS)
    errors = errors_allowed(variant.repetitions, len(bots))
    tallies = variant.details.tallies
    curves = {bot: _curve(tallies[bot], edges, early, errors, copies(variant, bot)) for bot in bots}
    heights = [
        each
        for curve in curves.values()
        for point in curve.points
        for each in (point.rate, point.high)
    ]
    return Learning(
        curves=curves,
        early_rounds=math.ceil(early * rounds / stretches),
        axis=Axis.around([0, fair, *heights]),
        fair=fair,
    )


def _curve(
    measures: Measures, edges: Sequence[int], early: int, errors: float, copies: int
) -> Curve:
    # Every point comes from the same matches, so the luck of the seating moves them all alike.
    # What is left to tell them apart is the luck of single rounds.
    stretches = edges[-1]
    overall, _ = _rate(measures, 0, stretches)
    one_round = copies * overall * (1 - overall)
    points = []
    for start, stop in pairwise(edges):
        rate, played = _rate(measures, start, stop)
        margin = 1.96 * math.sqrt(one_round / played)
        along = round(100 * (start + stop - 1) / 2 / (stretches - 1), 1)
        points.append(Point(along, rate, max(overall - margin, 0), min(overall + margin, 1)))
    (before, _), (after, _) = _rate(measures, 0, early), _rate(measures, early, stretches)
    slope, weight = _trend(measures, stretches)
    trend = lean(slope, errors * math.sqrt(one_round / weight))
    return Curve(points, before, after, trend if trend == lean(after - before, 0) else "")


def _trend(measures: Measures, stretches: int) -> tuple[float, float]:
    """The slope against the logarithm of the round, and its precision in rounds played."""
    logs = [math.log(stretch + 1) for stretch in range(stretches)]
    rates = [_rate(measures, stretch, stretch + 1) for stretch in range(stretches)]
    terms = [(log, *figures) for log, figures in zip(logs, rates, strict=True)]
    centre = fmean(logs, [played for _, played in rates])
    weight = math.fsum(played * (log - centre) ** 2 for log, _, played in terms)
    slope = math.fsum(played * (log - centre) * rate for log, rate, played in terms) / weight
    return slope, weight


def _rate(measures: Measures, start: int, stop: int) -> tuple[float, int]:
    """The maid rate over some stretches, and the rounds that it comes from."""
    lost, played = (
        sum(measures.get(measure, {}).get(stretch, 0) for stretch in range(start, stop))
        for measure in (LOST, PLAYED)
    )
    return lost / played, played
