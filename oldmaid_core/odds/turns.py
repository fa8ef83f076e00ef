"""The order of play as a table, filled in from the variant's own hooks: how a round opens too."""

from contextlib import suppress
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from oldmaid_core.game.hookspecs import Table
from oldmaid_core.game.turns import Flags, Turn, TurnOrder, table_showing
from oldmaid_core.odds.shortcuts import NeedsMore, Sizes

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Exits = tuple[tuple[int, ...], ...]
"""The groups of positions that went out together, in order."""

_OVER = Turn((), (), None, (), 0, ())
_UNKNOWN = -1
_MOST_MOVES = 1 << 19

_CACHED_OPENINGS = 1 << 16

_TABLE_WITHOUT_SIZES = table_showing({*Table._fields} - {"hand_sizes", "pairs"}, NeedsMore)


_RESULTS = [
    (over, paired, drawer_emptied, offerer_emptied)
    for over in (False, True)
    for paired, drawer_emptied in ((False, False), (True, False), (True, True))
    for offerer_emptied in (False, True)
    if paired or not over
]
"""All that can come of a draw."""


def results(over: Bools, paired: Bools, drawer_emptied: Bools, offerer_emptied: Bools) -> Ints:
    """What came of some draws, as `TurnTable.after` takes it."""
    twice = 2 * over.view(np.uint8) + paired + drawer_emptied
    return (2 * twice + offerer_emptied).astype(np.int64)


class TurnTable:
    """A move is a turn with one offerer chosen. A turn's moves are numbered from its own number.

    With `keeps_order`, turns differ if people went out in a different order before them. That
    makes far more turns at a large table. Without it, turn 0 ends every round.
    """

    def __init__(self, rules: TurnOrder, *, keeps_order: bool = False) -> None:
        self.rules = rules
        self._keeps_order = keeps_order
        self.forget()

    def enter(self, turn: Turn, exits: Exits, earlier: Exits = ()) -> tuple[int, int]:
        """The numbers of a turn, and of the exits that came just before it."""
        if exits not in self._exit_numbers:
            self._exit_numbers[exits] = len(self.exits)
            self.exits.append(exits)
        order = earlier + exits if self._keeps_order else ()
        return self._number(turn, order), self._exit_numbers[exits]

    def after(self, moves: Ints, results: Ints) -> tuple[Ints, Ints]:
        """What `enter` gives for the turns that follow these draws."""
        cells = moves * len(_RESULTS) + results
        turns = self._next.take(cells)
        if turns.min() == _UNKNOWN:
            for cell in set(cells[turns == _UNKNOWN].tolist()):
                self._learn(*divmod(cell, len(_RESULTS)))
            turns = self._next.take(cells)
        return turns, self._exits.take(cells)

    def forced(self, turns: Ints, draws_since_pair: int) -> Ints:
        """The same turns under the stall rule, where any other hand may be drawn from."""
        distinct, which = np.unique(turns, return_inverse=True)
        widened = []
        for number in distinct.tolist():
            turn = self._turn_of[number]
            offerers = self.rules.forced_offerers(turn, draws_since_pair)
            widened.append(self._number(turn._replace(offerers=offerers), self.order[number]))
        return np.array(widened)[which]

    def holding(self, turn: int) -> Flags:
        """Who has cards at this turn."""
        return self._turn_of[turn].holding

    def forget(self) -> None:
        """Start again with no turns."""
        self._numbers: dict[tuple[Turn, Exits], int] = {(_OVER, ()): 0}
        self._turn_of = [_OVER]
        self.order: list[Exits] = [()]
        """By turn: all the exits before it, if they are kept."""
        self._exit_numbers: dict[Exits, int] = {(): 0}
        self.exits: list[Exits] = [()]
        """By their number, which is 0 if nobody went out."""
        self.has_choices = False
        """Whether any turn so far has more than one move."""
        self.choices: Ints = np.zeros(1, np.int64)
        """By turn: how many moves it has. It has none if the round is over."""
        self.drawer: Ints = np.zeros(1, np.int64)
        self.offerer: Ints = np.zeros(1, np.int64)
        self._next: Ints = np.full((1, len(_RESULTS)), _UNKNOWN)
        self._exits: np.ndarray = np.zeros((1, len(_RESULTS)), np.int32)

    def _number(self, turn: Turn, order: Exits) -> int:
        # What follows a turn does not depend on the draw that led to it.
        playing, holding, _, _, drawer, offerers = turn
        turn = Turn(playing, holding, None, (), drawer, offerers) if offerers else _OVER
        number = self._numbers.get((turn, order))
        return self._add(turn, order) if number is None else number

    def _add(self, turn: Turn, order: Exits) -> int:
        first = self._numbers[turn, order] = len(self._turn_of)
        self._turn_of += [turn] * max(1, len(turn.offerers))
        self.order += [order] * max(1, len(turn.offerers))
        while len(self._turn_of) > len(self.drawer):
            self._grow()
        self.has_choices |= len(turn.offerers) > 1
        self.choices[first] = len(turn.offerers)
        for move, offerer in enumerate(turn.offerers, start=first):
            self.drawer[move], self.offerer[move] = turn.drawer, offerer
        return first

    def _grow(self) -> None:
        for name in ("choices", "drawer", "offerer", "_next", "_exits"):
            column = getattr(self, name)
            blank = np.full_like(column, _UNKNOWN if name == "_next" else 0)
            setattr(self, name, np.concatenate([column, blank]))

    def _learn(self, move: int, code: int) -> None:
        turn = self._turn_of[move]
        over, paired, drawer_emptied, offerer_emptied = _RESULTS[code]
        following = self.rules.after(
            turn, self.offerer.item(move), paired, not offerer_emptied, not drawer_emptied, over
        )
        exits = tuple([(position,) for position in following.went_out])
        entered = self.enter(following, exits, self.order[move])  # which may replace the arrays
        self._next[move, code], self._exits[move, code] = entered


class Openings:
    """Before the first draw a rule may read the whole table, so each one is put to the hooks.

    Until a rule reads the sizes of the hands, tables that differ only in those count as one.
    """

    def __init__(self, turns: TurnTable, sizes: Sizes) -> None:
        self.turns, self.sizes = turns, sizes
        self._opening = lru_cache(_CACHED_OPENINGS)(self._ask)
        self._shows_sizes = False

    def of(self, sizes: np.ndarray, over: Bools) -> tuple[Ints, Ints]:
        """The first turns and the exits at the deal, from hand sizes as `[position, round]`."""
        if not self._shows_sizes:
            with suppress(NeedsMore):
                return self._each(sizes > 0, over)
            self._shows_sizes = True
            self._opening.cache_clear()
        return self._each(sizes, over)

    def _each(self, sizes: np.ndarray, over: Bools) -> tuple[Ints, Ints]:
        tables = np.vstack([sizes, over]).astype(np.uint16)
        order = np.lexsort(tables)
        tables = tables.take(order, axis=1)
        is_new = np.append(True, (tables[:, 1:] != tables[:, :-1]).any(axis=0))
        openings = [self._opening(*table) for table in tables[:, is_new].T.tolist()]
        turns, exits = np.array(openings).T
        which = np.empty_like(order)
        which[order] = is_new.cumsum() - 1
        return turns.take(which), exits.take(which)

    def forget_if_full(self) -> None:
        """Bound the memory of a large table. Every number given out so far becomes void."""
        if len(self.turns.order) > _MOST_MOVES:
            self.turns.forget()
            self._opening.cache_clear()

    def _ask(self, *sizes_and_over: int) -> tuple[int, int]:
        sizes, over = sizes_and_over[:-1], sizes_and_over[-1]
        dealt, received, next_in_turn = self.sizes
        pairs = tuple([(had - has) // 2 for had, has in zip(received, sizes, strict=True)])
        playing, holding = (True,) * len(sizes), tuple(map(bool, sizes))
        kind, shown = (
            (Table, (sizes, pairs)) if self._shows_sizes else (_TABLE_WITHOUT_SIZES, ((), ()))
        )
        table = kind(len(sizes), playing, holding, *shown, None, 0, dealt, next_in_turn)
        turn = self.turns.rules.first(table, bool(over))
        return self.turns.enter(turn, (turn.went_out,) if turn.went_out else ())
