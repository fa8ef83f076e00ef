"""The exact chance of every way in which a round can start."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from math import comb, factorial, prod

import numpy as np

from oldmaid_core.game.pack import UNPAIRABLE, Pack
from oldmaid_core.odds.holdings import Holdings, Makeup, States, merged
from oldmaid_core.odds.kinds import kinds_in

_MOST_MAKEUPS = 500
_MERGE_AT = 1 << 20


def makeups(pack: Pack) -> dict[Makeup, float] | None:
    """The chance of each makeup that the removal can leave, or None if there are too many."""
    fixed, removable = kinds_in(pack)
    untried = removable.total()
    ways = Counter({(pack.removal.count, Makeup(False, ())): 1})
    for kind, size in (fixed + removable).items():
        untried -= removable[kind]
        earlier, ways = ways, Counter()
        for (to_take, makeup), count in earlier.items():
            for taken in range(max(0, to_take - untried), min(removable[kind], to_take) + 1):
                extended = _with_kind(makeup, kind, size - taken)
                ways[to_take - taken, extended] += count * comb(removable[kind], taken)
        if len(ways) > _MOST_MAKEUPS:
            return None
    return {makeup: count / ways.total() for (_, makeup), count in ways.items()}


def _with_kind(makeup: Makeup, kind: int, size: int) -> Makeup:
    if not size:
        return makeup
    if kind == UNPAIRABLE:
        return makeup._replace(unpairable=True)
    # Odd kinds are dealt last, since they multiply the states of every step after them.
    return makeup._replace(kinds=tuple(sorted((*makeup.kinds, size), key=lambda n: (n % 2, -n))))


def starting_holdings(makeup: Makeup, dealt: Sequence[int], holdings: Holdings) -> States:
    """Deal one kind at a time. The digits above `holdings.span` are the room in each hand."""
    steps = [
        holdings.span * prod(size + 1 for size in dealt[:position])
        for position in range(len(dealt))
    ]
    states = States(np.array([np.dot(steps, dealt)]), np.ones(1))
    kinds = [(size, 0) for size in makeup.kinds] + [(1, holdings.unpairable)] * makeup.unpairable
    for size, mark in kinds:
        room = [
            (states.keys // step % (most + 1)).astype(np.uint16)
            for step, most in zip(steps, dealt, strict=True)
        ]
        parts: list[States] = []
        unmerged = 0
        for split, chance in _splits(size, dealt):
            fits = np.logical_and.reduce([free >= n for free, n in zip(room, split, strict=True)])
            holders = sum(count % 2 << position for position, count in enumerate(split))
            change = holdings.step[mark | holders] - np.dot(steps, split)
            parts.append(States(states.keys[fits] + change, states.chances[fits] * chance))
            unmerged += len(parts[-1].keys)
            if unmerged > max(_MERGE_AT, len(parts[0].keys)):  # to bound the memory
                parts, unmerged = [merged(parts)], 0
        states = merged(parts)
    return states._replace(chances=states.chances / states.chances.sum())


def _splits(size: int, dealt: Sequence[int]) -> Iterator[tuple[list[int], float]]:
    # As if each card chose its hand alone. Given that the hands come out at the right sizes,
    # that is the same as a shuffle.
    for hands in combinations_with_replacement(range(len(dealt)), size):
        split = [hands.count(position) for position in range(len(dealt))]
        ways = factorial(size) // prod(map(factorial, split))
        yield split, ways * prod(map(pow, dealt, split)) / sum(dealt) ** size
