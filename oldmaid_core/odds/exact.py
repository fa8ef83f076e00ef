"""The `exact` method: a Markov chain, solved from the most pairs in hand down to none."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from oldmaid_core.game.variant import Variant
from oldmaid_core.odds.arrays import Masks
from oldmaid_core.odds.deals import makeups, starting_holdings
from oldmaid_core.odds.effort import effort
from oldmaid_core.odds.figures import Figures, shares
from oldmaid_core.odds.holdings import Holdings, Makeup, States, merged
from oldmaid_core.odds.layers import cross
from oldmaid_core.odds.openings import Openings
from oldmaid_core.odds.turns import Turns

_MOST_STALLED = 1e-3
"""The chain ignores the stall rule, so no figure can be further out than the chance of a stall."""


class Unsolvable(Exception):
    """This table has no exact solution. The message says why."""


def solve(
    variant: Variant, players: int, most_effort: float, advance: Callable[[int, int], None]
) -> Figures:
    """The exact figures. `advance` is told `(done, total)` as layers are solved."""
    chain = _Chain(variant, players)
    chances = makeups(variant.pack)
    if not chances or sum(effort(each, chain.openings.dealt) for each in chances) > most_effort:
        raise Unsolvable("the deck is too large to solve")
    for makeup, chance in chances.items():
        chain.follow(makeup, chance, advance)
    return chain.figures()


class _Chain:
    """Adds up where the probability flows."""

    def __init__(self, variant: Variant, players: int) -> None:
        self._players = players
        self._turns = Turns(variant.referee(players))
        self.openings = Openings(variant, players, self._turns)
        self._maid = np.zeros(players)
        self._leaders = np.zeros(1 << players)
        self._draws = self._stalled = 0.0

    def follow(self, makeup: Makeup, chance: float, advance: Callable[[int, int], None]) -> None:
        holdings = Holdings(makeup, self._players)
        advance(0, 1)
        layers = self._start(makeup, chance, holdings)
        most = max(layers)
        for pairs_left in range(most, 0, -1):
            advance(most - pairs_left, most)
            entering = merged(layers.pop(pairs_left))
            layers[pairs_left - 1].append(self._cross(entering, holdings, pairs_left == 1))
        ended = merged(layers[0])
        self._maid += np.bincount(holdings.losers(ended.keys), ended.chances, self._players)

    def figures(self) -> Figures:
        return Figures(
            method="exact",
            rounds=None,
            maid=tuple(self._maid.tolist()),
            first_out=shares(dict(enumerate(self._leaders.tolist())), self._players),
            mean_draws=self._draws,
        )

    def _start(self, makeup: Makeup, chance: float, holdings: Holdings) -> dict[int, list[States]]:
        """The states after the deal, by how many pairs are left in the hands."""
        held, chances = starting_holdings(makeup, self.openings.dealt, holdings)
        chances = chances * chance
        sizes = holdings.sizes(held)
        pairs_left = (sizes.sum(axis=0) - holdings.leftovers) // 2
        turns, leaders = self.openings.of(sizes, pairs_left == 0)
        keys = turns * holdings.span + held
        self._credit(leaders, States(keys, chances), holdings)
        layers = defaultdict(list)
        for pairs in set(pairs_left.tolist()):
            layers[pairs].append(States(keys[pairs_left == pairs], chances[pairs_left == pairs]))
        return layers

    def _cross(self, entering: States, holdings: Holdings, is_last: bool) -> States:
        crossing = cross(entering, holdings, self._turns, is_last=is_last)
        if crossing is None:
            raise Unsolvable("play could loop until the stall rule ends it")
        self._stalled += crossing.stalled
        if self._stalled > _MOST_STALLED:
            raise Unsolvable("the stall rule applies too often to be ignored")
        draws = crossing.draws
        self._draws += float(draws.chances.sum())
        self._credit(draws.leaders, States(draws.after, draws.chances), holdings)
        return States(draws.after[draws.paired], draws.chances[draws.paired])

    def _credit(self, leaders: Masks, reached: States, holdings: Holdings) -> None:
        nobody_out = leaders == self._turns.everyone
        leaders[nobody_out] = self._turns.everyone ^ 1 << holdings.losers(reached.keys[nobody_out])
        self._leaders += np.bincount(leaders, reached.chances, len(self._leaders))
