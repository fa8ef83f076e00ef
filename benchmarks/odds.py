"""The targets of `oldmaid odds`: quick exact solutions, a quick search, and constant memory."""

import sys
import time
import tracemalloc
from collections.abc import Iterator
from typing import Any

from benchmarks.measure import Target, print_targets
from oldmaid_core import seat_odds
from oldmaid_core.odds.results import OddsResult

_FEW_ROUNDS, _MANY_ROUNDS = 200_000, 2_000_000


def main() -> bool:
    """Print each figure beside its limit, and return whether they all hold."""
    return print_targets([*_exact(), *_fairest(), _memory()])


def _exact() -> Iterator[Target]:
    for players, limit in ((3, 2), (4, 60)):
        solved, seconds = _timed("classic", players=players, method="exact")
        yield Target(f"exact, {players} players: CPU seconds", seconds, most=limit)
        sampled = seat_odds("classic", players=players, method="fast", rounds=_MANY_ROUNDS).odds[0]
        gap = max(abs(a - b) for a, b in zip(solved.odds[0].maid, sampled.maid, strict=True))
        yield Target(
            f"exact, {players} players: gap to fast, in margins", gap / sampled.margin, most=2
        )
    _, seconds = _timed("classic", players=3, settings={"deck.packs": 19}, rounds=1)
    yield Target("19 packs, 3 players: CPU seconds to turn to fast", seconds, most=2)


def _fairest() -> Iterator[Target]:
    for players in range(2, 7):
        found, seconds = _timed("classic", players=players, fairest=True)
        yield Target(f"fairest, {players} players: CPU seconds", seconds, most=30)
        yield Target(f"fairest, {players} players: spread", found.odds[-1].spread, most=0.03)
    for name, players in (("classic", 3), ("babanuki", 4), ("mico", 3), ("mico", 4)):
        found, seconds = _timed(name, players=players, fairest=True)
        before, after = (table.points_spread for table in found.odds)
        yield Target(f"fairest {name}, {players} players: CPU seconds", seconds, most=30)
        yield Target(f"fairest {name}, {players} players: after / before", after / before, most=0.2)


def _memory() -> Target:
    few, many = map(_peak_memory, (_FEW_ROUNDS, _MANY_ROUNDS))
    return Target(
        f"fast: peak memory, {_MANY_ROUNDS:,} rounds / {_FEW_ROUNDS:,}", many / few, most=1.2
    )


def _timed(variant: str, **options: Any) -> tuple[OddsResult, float]:
    start = time.process_time()
    return seat_odds(variant, **options), time.process_time() - start


def _peak_memory(rounds: int) -> int:
    tracemalloc.start()
    try:
        seat_odds("classic", players=4, method="fast", rounds=rounds)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


if __name__ == "__main__":
    sys.exit(not main())
