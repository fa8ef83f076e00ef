"""Who does well against whom: each bot's maid rate at tables with each other bot."""

import math
from dataclasses import dataclass
from statistics import pvariance, variance
from typing import NamedTuple

from oldmaid_core.report.html.noise import (
    Lean,
    copies,
    errors_allowed,
    fair_share,
    lean,
    those_who_played,
)
from oldmaid_core.report.html.positions import rates_by_position
from oldmaid_core.tournament.results import VariantResult


class Cell(NamedTuple):
    """One bot's figures at the tables that it shared with another."""

    rate: float
    rounds: int
    lean: Lean
    """From a fair share."""


class Grid(NamedTuple):
    """A cell is None where the two never met."""

    columns: list[str]
    rows: dict[str, list[Cell | None]]


@dataclass(frozen=True, kw_only=True)
class Meetings:
    """One grid; or, with fixed opponents, the entrants' and then the opponents'."""

    grids: list[Grid]
    fair: float
    findings: int


def meetings(variant: VariantResult, rounds: int) -> Meetings:
    """`rounds` is the length of a match."""
    assert variant.details
    met, bots, fair = variant.details.meetings, those_who_played(variant), fair_share(variant)
    comparisons = sum(len(met[bot]) for bot in bots)
    entrants, opponents = [bot for bot in bots if bot not in variant.against], [*variant.against]
    sides = [(entrants, opponents), (opponents, entrants)] if opponents else [(bots, bots)]
    cells = {bot: _cells(variant, bot, rounds, comparisons) for bot in bots}
    grids = [
        Grid(columns, {bot: [cells[bot].get(other) for other in columns] for bot in rows})
        for rows, columns in sides
    ]
    shown = [cell for grid in grids for row in grid.rows.values() for cell in row if cell]
    return Meetings(grids=grids, fair=fair, findings=sum(bool(cell.lean) for cell in shown))


def _cells(variant: VariantResult, bot: str, rounds: int, comparisons: int) -> dict[str, Cell]:
    assert variant.details
    repetitions = len(variant.details.repetition_means[bot])
    errors, fair = errors_allowed(repetitions, comparisons), fair_share(variant)
    spread = _match_variance(variant, bot, rounds)
    cells = {}
    for other, (maids, shared) in variant.details.meetings[bot].items():
        margin = errors * math.sqrt(spread * rounds / shared) + 0.5 / shared
        cells[other] = Cell(maids / shared, shared, lean(maids / shared - fair, margin))
    return cells


def _match_variance(variant: VariantResult, bot: str, rounds: int) -> float:
    """What one match adds to the variance of a bot's maid rate, erring on the high side.

    Neighbours matter more than cards do, so this comes from how whole repetitions vary. A
    repetition cancels the luck of position and a part of one does not, so that is added back.
    """
    assert variant.details
    assert variant.table_size
    rates, fair = variant.details.repetition_maid_rates[bot], fair_share(variant)
    matches = variant.table_size * copies(variant, bot)
    one_round = fair * (1 - fair)
    if len(rates) < 2:
        return matches * one_round
    measured = max(matches * variance(rates), one_round / rounds)
    return measured + pvariance(rates_by_position(variant))
