"""How a round starts once the pairs are down: who is out, and who draws first."""

from functools import lru_cache

import numpy as np

from oldmaid_core.game.values import Table
from oldmaid_core.game.variant import Variant
from oldmaid_core.odds.arrays import Bools, Ints, Masks
from oldmaid_core.odds.hand_sizes import dealt_sizes
from oldmaid_core.odds.turns import Turn, Turns

_REMEMBERED_OPENINGS = 1 << 16


class Openings:
    """Before the first draw a rule may read the whole table, so each one is put to the hooks."""

    def __init__(self, variant: Variant, players: int, turns: Turns) -> None:
        self.dealt = dealt_sizes(variant, players)
        """By position: the cards in each hand before any are discarded."""
        self._referee = variant.referee(players)
        self._turns = turns
        self._opening = lru_cache(_REMEMBERED_OPENINGS)(self._ask)

    def of(self, sizes: Ints, over: Bools) -> tuple[Ints, Masks]:
        """The first turns, and any leaders, from hand sizes as `[position, round]`."""
        tables = np.vstack([sizes, over]).astype(np.uint16)
        order = np.lexsort(tables)
        tables = tables.take(order, axis=1)
        is_new = np.append(True, (tables[:, 1:] != tables[:, :-1]).any(axis=0))
        openings = [self._opening(*table) for table in tables[:, is_new].T.tolist()]
        turns = np.array([self._turns.number(turn) for turn, _ in openings])
        leaders = np.array([leaders for _, leaders in openings], np.uint16)
        which = np.empty_like(order)
        which[order] = is_new.cumsum() - 1
        return turns.take(which), leaders.take(which)

    def _ask(self, *sizes_and_over: int) -> tuple[Turn | None, int]:
        sizes, over = sizes_and_over[:-1], sizes_and_over[-1]
        pairs = tuple([(dealt - size) // 2 for dealt, size in zip(self.dealt, sizes, strict=True)])
        holding = tuple(map(bool, sizes))
        table = Table(len(sizes), (True,) * len(sizes), holding, sizes, pairs, None)
        out = [at for at, size in enumerate(sizes) if not size and self._referee.go_out(table, at)]
        leaders = sum(1 << position for position in out)
        if over:
            return None, leaders or self._turns.everyone
        if out:
            table = table._replace(playing=tuple(at not in out for at in range(len(sizes))))
        drawer, offerers = self._referee.pickup(table)
        return Turn(table.playing, holding, drawer, tuple(offerers)), leaders
