"""Who is still in a round, and whose turn it is. Here the rules' positions become seats."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import itemgetter

from oldmaid_core.game.referee import Flags, Referee
from oldmaid_core.game.values import LastDraw, Table

Turn = tuple[int, int | None, tuple[int, ...]]
"""The drawer; the offerer, or None if the drawer chooses; and the seats that it may choose."""

_MOST_REMEMBERED = 1000


@dataclass(slots=True)
class Moment:
    """The public state of a round between two draws."""

    playing: Flags
    holding: Flags
    last: LastDraw | None = None
    went_out: tuple[int, ...] = ()
    """The seats that have just gone out, in order."""
    turn: Turn | None = None
    """None until the rules have been asked."""
    following: dict[int, "Moment"] = field(default_factory=dict)
    """What came next, for each way that the draw has gone before."""


class Turns:
    """The order of play for one dealer. Tabulable rules are asked only once about each moment.

    `sizes` and `pairs` are a round's hand sizes and discarded pairs, by seat.
    """

    def __init__(self, referee: Referee, seat_at: Sequence[int]) -> None:
        self.seat_at = seat_at
        self._position_of = [seat_at.index(seat) for seat in range(len(seat_at))]
        self.by_position = itemgetter(*seat_at)
        self.by_seat = itemgetter(*self._position_of)
        self._referee = referee
        is_tabulable = referee.pickup_is_tabulable and referee.go_out_is_tabulable
        self._room = _MOST_REMEMBERED if is_tabulable else 0
        self._openings: dict[object, Moment] = {}
        self._moments: dict[object, Moment] = {}

    def after_deal(self, sizes: list[int], pairs: list[int]) -> Moment:
        """The moment before the first draw."""
        key = *sizes, *pairs
        moment = self._openings.get(key) or self._opening(sizes, pairs)
        if len(self._openings) < self._room:
            self._openings[key] = moment
        return moment

    def ask_turn(self, moment: Moment, sizes: list[int], pairs: list[int]) -> Turn:
        """Ask `pickup`, and keep its answer in the moment."""
        if moment.last and self._referee.pickup_is_tabulable:
            pickup = self._referee.tabulated_pickup(moment.playing, moment.holding, *moment.last)
        else:
            pickup = self._referee.pickup(self._table(moment, sizes, pairs))
        targets = tuple(sorted([self.seat_at[offerer] for offerer in pickup.offerers]))
        moment.turn = self.seat_at[pickup.drawer], None if targets[1:] else targets[0], targets
        return moment.turn

    def after_draw(
        self,
        before: Moment,
        way: int,
        draw: tuple[int, int, bool],
        sizes: list[int],
        pairs: list[int],
    ) -> Moment:
        """The moment after a draw: its offerer, its drawer, and whether it paired."""
        last = LastDraw(self._position_of[draw[0]], self._position_of[draw[1]], draw[2])
        key = before.playing, tuple(map(bool, self.by_position(sizes))), last
        moment = self._moments.get(key) or self._settled(Moment(*key), last, sizes, pairs)
        if key in self._moments or len(self._moments) < self._room:
            self._moments[key] = before.following[way] = moment
        return moment

    def _opening(self, sizes: list[int], pairs: list[int]) -> Moment:
        """Ask `go_out` about each hand that is empty at the deal, all at the same table."""
        moment = Moment((True,) * len(sizes), tuple(map(bool, self.by_position(sizes))))
        if not all(sizes):
            table = self._table(moment, sizes, pairs)
            for position, has_cards in enumerate(table.holding):
                if not has_cards and self._referee.go_out(table, position):
                    self._put_out(moment, position)
        return moment

    def _settled(
        self, moment: Moment, last: LastDraw, sizes: list[int], pairs: list[int]
    ) -> Moment:
        """Ask `go_out` about each hand that the draw emptied, the offerer's first."""
        referee = self._referee
        for position in (last.offerer, last.drawer):
            if moment.holding[position]:
                continue
            if referee.go_out_is_tabulable:
                is_out = referee.tabulated_go_out(moment.playing, moment.holding, *last, position)
            else:
                is_out = referee.go_out(self._table(moment, sizes, pairs), position)
            if is_out:
                self._put_out(moment, position)
        return moment

    def _put_out(self, moment: Moment, position: int) -> None:
        moment.playing = (*moment.playing[:position], False, *moment.playing[position + 1 :])
        moment.went_out += (self.seat_at[position],)

    def _table(self, moment: Moment, sizes: list[int], pairs: list[int]) -> Table:
        counts = self.by_position(sizes), self.by_position(pairs)
        return Table(len(sizes), moment.playing, moment.holding, *counts, moment.last)
