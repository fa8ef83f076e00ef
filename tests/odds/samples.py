"""Odds made to order."""

from oldmaid_core.odds.results import PointTotals, TableOdds


def table(*maid, name="ours", rounds=None, settings=(), cost=None, **changes):
    """The loser pays the `cost` of their position, which is one point unless it is given."""
    totals = PointTotals(len(maid))
    for loser, chance in enumerate(maid):
        points = [(cost[at] if cost else 1) * (at == loser) for at in range(len(maid))]
        totals.add({tuple(points): chance * (rounds or 1)})
    chances = {"maid": maid, "first_out": maid[::-1], "mean_draws": 17.96543}
    return TableOdds(
        variant=name,
        settings=dict(settings),
        method="fast" if rounds else "exact",
        rounds=rounds,
        **chances | changes,
        **vars(totals.points(rounds)),
    )
