"""Standings laid out so that ties look like ties."""

from oldmaid_core.report.html.axis import Axis
from oldmaid_core.tournament.results import Standing, VariantResult


def tiers(variant: VariantResult) -> list[list[Standing]]:
    """The rows, parted wherever the ranks above and below do not overlap. Unranked rows last."""
    ranked = [row for row in variant.standings if row.rank_best]
    groups: list[list[Standing]] = []
    for place, row in enumerate(ranked):
        worst_above = max((above.rank_worst or 0 for above in ranked[:place]), default=0)
        if all((below.rank_best or 0) > worst_above for below in ranked[place:]):
            groups.append([])
        groups[-1].append(row)
    unranked = [row for row in variant.standings if not row.rank_best]
    return [*groups, unranked] if unranked else groups


def standings_axis(variant: VariantResult) -> Axis:
    """A scale of points per round that holds every interval."""
    figures = [(row.low, row.points_per_round, row.high) for row in variant.standings]
    return Axis.around([each for row in figures for each in row if each is not None] or [0])
