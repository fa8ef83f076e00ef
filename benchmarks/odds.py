"""The targets of `oldmaid odds`: quick exact solutions, a quick search, and constant memory."""

import sys
import time
import tracemalloc
from collections.abc import Iterator
from typing import Any, NamedTuple

from oldmaid_core import seat_odds
from oldmaid_core.odds.results import OddsResult
from oldmaid_core.report.tables import as_table

_FEW_ROUNDS, _MANY_ROUNDS = 200_000, 2_000_000


class _Check(NamedTuple):
    what: str
    measured: float
    limit: float


def main() -> bool:
    """Print each figure beside its limit, and return whether they all hold."""
    checks = [*_exact(), *_fairest(), _memory()]
    rows = [
        (what, f"{measured:.3g}", f"{limit:g}", "holds" if measured <= limit else "MISSED")
        for what, measured, limit in checks
    ]
    print(as_table(("odds", "measured", "at most", ""), rows))
    return all(check.measured <= check.limit for check in checks)


def _exact() -> Iterator[_Check]:
    for players, limit in ((3, 2), (4, 60)):
        solved, seconds = _timed("classic", players=players, method="exact")
        yield _Check(f"exact, {players} players: CPU seconds", seconds, limit)
        sampled = seat_odds("classic", players=players, method="fast", rounds=_MANY_ROUNDS).odds[0]
        gap = max(abs(a - b) for a, b in zip(solved.odds[0].maid, sampled.maid, strict=True))
        yield _Check(f"exact, {players} players: gap to fast, in margins", gap / sampled.margin, 2)
    _, seconds = _timed("classic", players=3, settings={"deck.packs": 19}, rounds=1)
    yield _Check("19 packs, 3 players: CPU seconds to turn to fast", seconds, 2)


def _fairest() -> Iterator[_Check]:
    for players in range(2, 7):
        found, seconds = _timed("classic", players=players, fairest=True)
        yield _Check(f"fairest, {players} players: CPU seconds", seconds, 30)
        yield _Check(f"fairest, {players} players: spread", found.odds[-1].spread, 0.03)


def _memory() -> _Check:
    few, many = map(_peak_memory, (_FEW_ROUNDS, _MANY_ROUNDS))
    return _Check(f"fast: peak memory, {_MANY_ROUNDS:,} rounds / {_FEW_ROUNDS:,}", many / few, 1.2)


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
