"""Learning: each bot's maid rate as a match goes on."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from oldmaid_core.report.html_axis import Axis
from oldmaid_core.report.html_noise import Lean, errors_allowed, fair_share, lean, those_who_played
from oldmaid_core.running.tally import LOST, PLAYED, stretch_of
from oldmaid_core.tournament.results import VariantResult

_FEWEST_POINTS, _MOST_POINTS = 5, 25
_ROUNDS_FOR_A_POINT = 600
"""With fewer, a line is mostly zigzag."""
_EARLY_SHARE = 1 / 5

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
    """Of the late rate, from the early one."""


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
    affordable = max(row.rounds for row in variant.standings) // _ROUNDS_FOR_A_POINT
    count = min(stretches, _MOST_POINTS, max(affordable, _FEWEST_POINTS))
    edges = [stretches * number // count for number in range(count + 1)]
    early = math.ceil(stretches * _EARLY_SHARE)
    errors = errors_allowed(variant.repetitions, len(bots))
    curves = {bot: _curve(variant.details.tallies[bot], edges, early, errors) for bot in bots}
    heights = [each for curve in curves.values() for point in curve.points for each in point[1:]]
    return Learning(
        curves=curves,
        early_rounds=math.ceil(early * rounds / stretches),
        axis=Axis.around([0, fair, *heights]),
        fair=fair,
    )


def _curve(measures: Measures, edges: Sequence[int], early: int, errors: float) -> Curve:
    # Every point comes from the same matches, so the luck of the seating moves them all alike.
    # What is left to tell them apart is the luck of single rounds.
    stretches = edges[-1]
    overall, _ = _rate(measures, 0, stretches)
    one_round = overall * (1 - overall)
    points = []
    for start, stop in pairwise(edges):
        rate, played = _rate(measures, start, stop)
        margin = 1.96 * math.sqrt(one_round / played)
        along = round(100 * (start + stop - 1) / 2 / (stretches - 1), 1)
        points.append(Point(along, rate, max(overall - margin, 0), min(overall + margin, 1)))
    (before, few), (after, many) = _rate(measures, 0, early), _rate(measures, early, stretches)
    margin = errors * math.sqrt(one_round * (1 / few + 1 / many)) + 0.5 / few
    return Curve(points, before, after, lean(after - before, margin))


def _rate(measures: Measures, start: int, stop: int) -> tuple[float, int]:
    """The maid rate over some stretches, and the rounds that it comes from."""
    lost, played = (
        sum(measures.get(measure, {}).get(stretch, 0) for stretch in range(start, stop))
        for measure in (LOST, PLAYED)
    )
    return lost / played, played
