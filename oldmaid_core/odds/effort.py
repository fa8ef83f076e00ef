"""How much work an exact solution would be, so that a hopeless one is never begun."""

from collections import Counter
from collections.abc import Sequence
from math import comb, inf, prod

from oldmaid_core.odds.holdings import Holdings, Makeup, can_hold

_PER_SPLIT = 1000
_PER_LAYER = 100_000
_PER_STATE = 30
_MOST_TURNS = 1 << 14


def effort(makeup: Makeup, dealt: Sequence[int]) -> float:
    """A rough count of steps, each about as costly as sorting one more number."""
    players = len(dealt)
    rooms = prod(size + 1 for size in dealt)
    if Holdings(makeup, players).span * max(rooms, _MOST_TURNS) >= 1 << 63:
        return inf
    steps = _PER_LAYER * len(makeup.kinds)
    for done, size in enumerate(makeup.kinds):
        states = _part_deals(makeup.kinds[:done], dealt)
        steps += (states + _PER_SPLIT + 10 * size) * _ways(size, players)
    states = _holdings(makeup.kinds, players) * (players if makeup.unpairable else 1)
    return float(steps + _PER_STATE * states * players**2)


def _part_deals(kinds: Sequence[int], dealt: Sequence[int]) -> int:
    """The lesser of two bounds on the states once these kinds are dealt."""
    players = len(dealt)
    # Who holds what already says whether each hand has room for an odd or an even number.
    rooms = _ways(min(sum(kinds), sum(dealt) - sum(kinds)) // 2, players)
    splits = prod(_ways(count, _ways(size, players)) for size, count in Counter(kinds).items())
    return min(_holdings(kinds, players) * rooms, splits)


def _holdings(kinds: Sequence[int], players: int) -> int:
    even, odd = ([size for size in kinds if size % 2 == parity] for parity in (0, 1))
    return prod(
        _ways(len(sizes), sum(can_hold(holders, max(sizes)) for holders in range(1 << players)))
        for sizes in (even, odd)
        if sizes
    )


def _ways(things: int, boxes: int) -> int:
    return comb(things + boxes - 1, things)
