"""Who is still in a round, and whose turn it is. Everything here is in positions."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any, NamedTuple, NoReturn

from oldmaid_core.game.hookspecs import END_ROUND, LastDraw, Pickup, Table
from oldmaid_core.game.referee import Referee

Flags = tuple[bool, ...]

STALL_DRAWS = 20
"""After this many draws for each player with no pair, the engine makes the draws."""
HOPELESS_DRAWS = 2000
"""After this many, it gives up and blames the pickup rule."""

_CACHE_SIZE = 1 << 15
_ANSWERS_ASKED_TWICE = 500


class Turn(NamedTuple):
    """The table between two draws."""

    playing: Flags
    holding: Flags
    last: LastDraw | None
    went_out: tuple[int, ...]
    """Those who have just gone out, in order."""
    drawer: int
    offerers: tuple[int, ...]
    """Those whom the drawer may draw from. There are none when the round is over."""


class TurnOrder:
    """Asks `go_out` and `pickup` at one size of table."""

    def __init__(self, referee: Referee, look_up: Callable[[], "TurnOrder"]) -> None:
        self.referee = referee
        self._look_up = look_up
        stages = referee.stages["go_out"], referee.stages["pickup"]
        self.is_tabulable = not any(stage.untabulable for stage in stages)
        self.stall_draws = STALL_DRAWS * referee.players
        self._cache: dict[object, Turn] = {}
        self._answers_checked = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return self._look_up, ()  # from its variant, which knows how to be pickled

    def __deepcopy__(self, memo: object) -> "TurnOrder":
        return self

    def first(self, table: Table, is_over: bool) -> Turn:
        """The turn after the discards."""
        key = table, is_over
        return self._cache.get(key) or self._remember(key, self._ask_first(table, is_over))

    def after(
        self,
        turn: Turn,
        offerer: int,
        paired: bool,
        offerer_holds: bool,
        drawer_holds: bool,
        is_over: bool,
        whole_table: Callable[[Flags, LastDraw], Table] | None = None,
    ) -> Turn:
        """The turn after a draw. If both rules are tabulable, it is cached.

        Otherwise `whole_table` must make the table that shows the rest, such as hand sizes.
        """
        key = (
            turn.playing, turn.holding, turn.drawer,
            offerer, paired, offerer_holds, drawer_holds, is_over,
        )  # fmt: skip
        following = self._cache.get(key)
        if following is None:
            holding = _with(_with(turn.holding, offerer, offerer_holds), turn.drawer, drawer_holds)
            last = LastDraw(offerer, turn.drawer, paired)
            following = self._ask_next(turn.playing, holding, last, is_over, whole_table)
            self._remember(key, following)
        return following

    def forced_offerers(self, turn: Turn, draws_since_pair: int) -> tuple[int, ...]:
        """Those whom the engine may draw from once play has stalled: anyone else with cards."""
        if draws_since_pair >= HOPELESS_DRAWS * self.referee.players:
            raise self.referee.stages["pickup"].illegal(
                f"let {draws_since_pair:,} draws pass without a pair, so the round cannot end."
            )
        return tuple([at for at, holds in enumerate(turn.holding) if holds and at != turn.drawer])

    def _remember(self, key: object, turn: Turn) -> Turn:
        if self.is_tabulable and len(self._cache) < _CACHE_SIZE:
            self._cache[key] = turn
        return turn

    def _ask_first(self, table: Table, is_over: bool) -> Turn:
        """All the empty hands are asked about at the same table."""
        empty = [position for position, holds in enumerate(table.holding) if not holds]
        answers = {position: self.referee.go_out(table, position) for position in empty}
        went_out = tuple([position for position in empty if answers[position]])
        is_over = is_over or END_ROUND in answers.values()
        if went_out:
            playing = tuple([position not in went_out for position in range(table.players)])
            table = table._replace(playing=playing)
        drawer, offerers = _NOBODY if is_over else self.referee.pickup(table)
        return Turn(table.playing, table.holding, None, went_out, drawer, tuple(offerers))

    def _ask_next(
        self,
        playing: Flags,
        holding: Flags,
        last: LastDraw,
        is_over: bool,
        whole_table: Callable[[Flags, LastDraw], Table] | None,
    ) -> Turn:
        def ask(stage: str, question: Callable[..., Any], *more: int) -> Any:
            if whole_table and self.referee.stages[stage].untabulable:
                return question(whole_table(playing, last), *more)
            table = _PromisedTable(len(playing), playing, holding, (), (), last)
            return self._ask_tabulable(stage, lambda: question(table, *more))

        went_out = []
        for position in (last.offerer, last.drawer):
            if not holding[position] and (answer := ask("go_out", self.referee.go_out, position)):
                is_over = is_over or answer is END_ROUND
                playing = _with(playing, position, False)
                went_out.append(position)
        drawer, offerers = _NOBODY if is_over else ask("pickup", self.referee.pickup)
        return Turn(playing, holding, last, tuple(went_out), drawer, tuple(offerers))

    def _ask_tabulable(self, stage: str, ask: Callable[[], object]) -> object:
        """The first few answers are asked for twice, to catch a rule that uses state or chance."""
        answer = ask()
        self._answers_checked += 1
        if self._answers_checked <= _ANSWERS_ASKED_TWICE and ask() != answer:
            raise self.referee.stages[stage].illegal(
                "gave two answers for one table. A tabulable rule may use no state and no chance."
            )
        return answer


_NOBODY = Pickup(0, ())


def places(ranks: list[int]) -> tuple[float, ...]:
    """Each player's place, from 1 for the lowest of these numbers. Those who tie share the mean."""
    ordered = sorted(ranks)
    return tuple([ordered.index(rank) + (ordered.count(rank) + 1) / 2 for rank in ranks])


def round_places(
    went_out: Sequence[tuple[int, ...]], loser: int, players: int
) -> tuple[float, ...]:
    """By position: first the groups that went out, in order, then the rest, and then the loser."""
    ranks = {position: rank for rank, group in enumerate(went_out) for position in group}
    ranks[loser] = players + 1
    return places([ranks.get(position, players) for position in range(players)])


def _with(flags: Flags, position: int, value: bool) -> Flags:
    if flags[position] == value:
        return flags
    return (*flags[:position], value, *flags[position + 1 :])


def table_showing(fields: Collection[str], refusal: Callable[[str], BaseException]) -> type[Table]:
    """A kind of table that raises if any other field is read, so that a broken promise shows."""

    def refuse(name: str, table: Table) -> NoReturn:
        raise refusal(name)

    hidden = [name for name in Table._fields if name not in fields]
    return type("Table", (Table,), {name: property(partial(refuse, name)) for name in hidden})


_PromisedTable = table_showing(
    ("players", "playing", "holding", "last"),
    lambda name: RuntimeError(f"a tabulable rule may not read table.{name} after the first draw"),
)
