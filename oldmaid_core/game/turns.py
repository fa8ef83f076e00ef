"""Who is still in a round, and whose turn it is. Here the rules' positions become seats."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import itemgetter

from oldmaid_core.game.referee import Flags, Referee
from oldmaid_core.game.values import LastDraw, Table

_MOST_REMEMBERED = 2000


@dataclass(slots=True)
class Moment:
    """The public state of a round between two draws."""

    playing: Flags
    holding: Flags
    last: LastDraw | None
    went_out: tuple[int, ...]
    """The seats that have just gone out, in order."""
    turn: tuple[int, tuple[int, ...]] | None = None
    """The drawer and the seats that it may draw from, once the rules have been asked."""
    following: dict[int, "Moment"] = field(default_factory=dict)
    """What comes next, for each way that the draw has gone before."""


class Turns:
    """The order of play for one dealer. Tabulable rules are asked only once about each moment.

    `sizes` and `pairs` are a round's hand sizes and discarded pairs, by seat.
    """

    def __init__(self, referee: Referee, seat_at: Sequence[int]) -> None:
        self.referee = referee
        self.seat_at = seat_at
        self.position_of = [seat_at.index(seat) for seat in range(len(seat_at))]
        self.by_position = itemgetter(*seat_at)
        self.by_seat = itemgetter(*self.position_of)
        self._is_tabulable = referee.pickup_is_tabulable and referee.go_out_is_tabulable
        self._moments: dict[object, Moment] = {}

    def after_deal(self, sizes: list[int], pairs: list[int]) -> Moment:
        """The moment before the first draw."""
        everyone = (True,) * len(sizes)
        if all(sizes):
            return Moment(everyone, everyone, None, ())
        holding = tuple(map(bool, self.by_position(sizes)))
        table = self._table(Moment(everyone, holding, None, ()), sizes, pairs)
        playing = tuple(
            [held or not self.referee.go_out(table, at) for at, held in enumerate(holding)]
        )
        went_out = [seat for seat, stays in zip(self.seat_at, playing, strict=True) if not stays]
        return Moment(playing, holding, None, tuple(went_out))

    def ask_turn(
        self, moment: Moment, sizes: list[int], pairs: list[int]
    ) -> tuple[int, tuple[int, ...]]:
        """Ask `pickup`, and keep its answer in the moment."""
        if moment.last and self.referee.pickup_is_tabulable:
            pickup = self.referee.tabulated_pickup(moment.playing, moment.holding, *moment.last)
        else:
            pickup = self.referee.pickup(self._table(moment, sizes, pairs))
        targets = sorted([self.seat_at[offerer] for offerer in pickup.offerers])
        moment.turn = self.seat_at[pickup.drawer], tuple(targets)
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
        last = LastDraw(self.position_of[draw[0]], self.position_of[draw[1]], draw[2])
        holding = tuple(map(bool, self.by_position(sizes)))
        key = before.playing, holding, last
        moment = self._moments.get(key) or self._settled(Moment(*key, ()), sizes, pairs)
        if self._is_tabulable and (key in self._moments or len(self._moments) < _MOST_REMEMBERED):
            self._moments[key] = before.following[way] = moment
        return moment

    def _settled(self, moment: Moment, sizes: list[int], pairs: list[int]) -> Moment:
        """Ask `go_out` about each hand that the draw emptied, the offerer's first."""
        assert moment.last
        for position in (moment.last.offerer, moment.last.drawer):
            if moment.holding[position]:
                continue
            if self.referee.go_out_is_tabulable:
                known = moment.playing, moment.holding, *moment.last
                is_out = self.referee.tabulated_go_out(*known, position)
            else:
                is_out = self.referee.go_out(self._table(moment, sizes, pairs), position)
            if is_out:
                moment.playing = (
                    *moment.playing[:position],
                    False,
                    *moment.playing[position + 1 :],
                )
                moment.went_out += (self.seat_at[position],)
        return moment

    def _table(self, moment: Moment, sizes: list[int], pairs: list[int]) -> Table:
        by_position = self.by_position
        return Table(
            len(sizes),
            moment.playing,
            moment.holding,
            by_position(sizes),
            by_position(pairs),
            moment.last,
        )
