"""One layer of the Markov chain: all the play between one pair and the next.

A state's key is `turn * holdings.span + who holds what`.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from oldmaid_core.game.round import STALL_DRAWS
from oldmaid_core.odds.arrays import Bools, Chances, Ints, Masks
from oldmaid_core.odds.holdings import Holdings, States
from oldmaid_core.odds.turns import Turns, results

_NEGLIGIBLE = 1e-16
_LEAST_PROGRESS = 0.1


class Draws(NamedTuple):
    """Possible draws, each with the keys before and after it."""

    before: Ints
    after: Ints
    chances: Chances
    paired: Bools
    leaders: Masks


class Crossing(NamedTuple):
    """The draws of a layer, where a draw's `chances` is how often it is made in a mean round."""

    draws: Draws
    stalled: float
    """The chance of staying in the layer for so long that the stall rule would apply."""


def cross(entering: States, holdings: Holdings, turns: Turns, *, is_last: bool) -> Crossing | None:
    """Follow play until a pair falls. None if there is a chance that none ever does."""
    keys, draws = _explore(entering.keys, holdings, turns, is_last)
    before = keys.searchsorted(draws.before)
    dry = ~draws.paired
    sources, targets, chances = before[dry], keys.searchsorted(draws.after[dry]), draws.chances[dry]

    present = np.zeros(len(keys))
    present[keys.searchsorted(entering.keys)] = entering.chances
    visits = np.zeros(len(keys))
    remaining = [present.sum()]
    stall = STALL_DRAWS * holdings.players
    while remaining[-1] > _NEGLIGIBLE * remaining[0]:
        if len(remaining) > stall and remaining[-1] > remaining[-1 - stall] * (1 - _LEAST_PROGRESS):
            return None
        visits += present
        present[:] = np.bincount(targets, present.take(sources) * chances, len(keys))
        remaining.append(present.sum())
    stalled = remaining[stall] if len(remaining) > stall else 0.0
    return Crossing(draws._replace(chances=draws.chances * visits.take(before)), stalled)


def _explore(keys: Ints, holdings: Holdings, turns: Turns, is_last: bool) -> tuple[Ints, Draws]:
    """Every state that can be reached without a pair, and every draw from those states."""
    parts: list[Draws] = []
    unexplored = keys
    while len(unexplored):
        draws = _joined(list(_draws_from(unexplored, holdings, turns, is_last)))
        parts.append(draws)
        reached = np.sort(draws.after[~draws.paired])
        reached = reached[np.diff(reached, prepend=-1) > 0]
        unexplored = reached[keys.take(keys.searchsorted(reached), mode="clip") != reached]
        keys = np.sort(np.concatenate([keys, unexplored]), kind="stable")
    return keys, _joined(parts)


def _draws_from(keys: Ints, holdings: Holdings, turns: Turns, is_last: bool) -> Iterator[Draws]:
    choices = turns.choices.take(keys // holdings.span)
    state, choice = np.nonzero(np.arange(choices.max()) < choices[:, None])
    keys, choices = keys.take(state), choices.take(state)
    moves, held = keys // holdings.span + choice, keys % holdings.span
    offerer, drawer = turns.offerer.take(moves), turns.drawer.take(moves)
    fan_size, hand_size = holdings.sizes(held)[[offerer, drawer], np.arange(len(keys))]
    steps = np.array([holdings.step.get(holders, 0) for holders in range(2 * holdings.unpairable)])
    for holders, count in holdings.counts(held).items():
        at = np.flatnonzero((holders >> offerer & 1) * count)
        if len(at):
            paired = (holders >> drawer[at] & 1).astype(np.bool_)
            emptied = paired & (hand_size[at] == 1), fan_size[at] == 1
            following, leaders = turns.after(moves[at], results(paired & is_last, paired, *emptied))
            change = steps[holders ^ 1 << offerer[at] ^ 1 << drawer[at]] - steps[holders]
            after = following * holdings.span + held[at] + change
            yield Draws(keys[at], after, count[at] / fan_size[at] / choices[at], paired, leaders)


def _joined(parts: list[Draws]) -> Draws:
    return Draws(*map(np.concatenate, zip(*parts, strict=True)))
