"""The five stages that are asked during play, with every answer checked."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from numbers import Integral, Real
from random import Random
from typing import Any, NoReturn, TypeVar

from oldmaid_core.game.cards import Card
from oldmaid_core.game.errors import PluginError, quoted
from oldmaid_core.game.stage import Stage
from oldmaid_core.game.values import DealerChoice, LastDraw, Outcome, Pickup, Table

Flags = tuple[bool, ...]
T = TypeVar("T")

_REMEMBERED_ANSWERS = 1 << 15
_ANSWERS_ASKED_TWICE = 500
_MOST_POINTS = 1e15


def _forbidden(name: str) -> Any:
    def refuse(table: Table) -> NoReturn:
        raise RuntimeError(f"a tabulable rule may not read table.{name} after the first draw")

    return property(refuse)


class _PromisedTable(Table):
    """What a tabulable rule sees in mid-round, so that a broken promise cannot pass unseen."""

    hand_sizes = _forbidden("hand_sizes")
    pairs = _forbidden("pairs")


class Referee:
    """Speaks for the rules of one variant, at one size of table. Everything is in positions."""

    def __init__(self, stages: Mapping[str, Stage], players: int) -> None:
        self.players = players
        self.stages = stages
        self.pickup_is_tabulable = stages["pickup"].untabulable is None
        self.go_out_is_tabulable = stages["go_out"].untabulable is None
        self._answers_tabulated = 0
        self.tabulated_pickup = lru_cache(_REMEMBERED_ANSWERS)(self._tabulate_pickup)
        """`pickup` in mid-round, from `playing, holding, offerer, drawer, paired` alone."""
        self.tabulated_go_out = lru_cache(_REMEMBERED_ANSWERS)(self._tabulate_go_out)
        """`go_out` in mid-round, from `playing, holding, offerer, drawer, paired, position`."""

    def dealer(self, previous: Outcome | None, rng: Random) -> DealerChoice:
        """Who deals next."""
        stage = self.stages["dealer"]
        answer = stage.expect(DealerChoice, self.players, previous, rng)
        turned = []
        for turn in stage.listed(answer.turned):
            match turn:
                case (position, Card() as card):
                    turned.append((self._position(stage, position), card))
                case _:
                    raise stage.illegal(f"turned {quoted(turn)}, which is not (position, card).")
        return DealerChoice(self._position(stage, answer.position), turned)

    def deal(self, cards: Sequence[Card], rng: Random) -> list[tuple[Card, ...]]:
        """One hand for each position, which between them hold exactly these cards."""
        stage = self.stages["deal"]
        hands = list(map(stage.listed, stage.listed(stage.ask(list(cards), self.players, rng))))
        if len(hands) != self.players:
            raise stage.illegal(f"dealt {len(hands)} hands to {self.players} players.")
        dealt = sum(hands, ())
        if not _are_the_same(dealt, cards):
            raise stage.illegal(f"{describe_difference(cards, dealt)}.")
        return hands

    def pickup(self, table: Table) -> Pickup:
        """Who draws next, and from whom."""
        stage = self.stages["pickup"]
        answer = stage.expect(Pickup, table)
        drawer = self._position(stage, answer.drawer)
        if not table.playing[drawer]:
            raise stage.illegal(f"named position {drawer} as the drawer, who is out.")
        offerers = [self._position(stage, offerer) for offerer in stage.listed(answer.offerers)]
        if not offerers:
            raise stage.illegal("named no offerer.")
        for offerer in offerers:
            if offerer == drawer:
                raise stage.illegal(f"named position {drawer} as both drawer and offerer.")
            if not table.holding[offerer]:
                raise stage.illegal(f"named position {offerer} as an offerer, whose hand is empty.")
        return Pickup(drawer, tuple(sorted(set(offerers))))

    def go_out(self, table: Table, position: int) -> bool:
        """Whether this empty hand is out."""
        return self.stages["go_out"].expect(bool, table, position)

    def scoring(self, outcome: Outcome, rng: Random) -> list[float]:
        """The points of each position."""
        stage = self.stages["scoring"]
        points = list(stage.listed(stage.ask(outcome, rng)))
        if len(points) != self.players:
            raise stage.illegal(f"gave {len(points)} scores to {self.players} players.")
        for position, value in enumerate(points):
            if type(value) is not int and isinstance(value, Real):
                points[position] = int(value) if isinstance(value, Integral) else float(value)
            if type(points[position]) not in (int, float) or not abs(value) <= _MOST_POINTS:
                raise stage.illegal(f"gave {quoted(value)}, which is not a number up to 1e15.")
        return points

    def endless(self, draws: int) -> PluginError:
        """The error for a round that has gone this long without a pair."""
        problem = f"let {draws:,} draws pass without a pair, so the round cannot end."
        return self.stages["pickup"].illegal(problem)

    def _position(self, stage: Stage, answer: Any) -> int:
        whole = type(answer) is int or (type(answer) is not bool and isinstance(answer, Integral))
        if not whole or not 0 <= answer < self.players:
            last = self.players - 1
            raise stage.illegal(f"named {quoted(answer)}, which is no position from 0 to {last}.")
        return int(answer)

    def _tabulate_pickup(self, playing: Flags, holding: Flags, *last: Any) -> Pickup:
        table = _PromisedTable(self.players, playing, holding, (), (), LastDraw(*last))
        return self._steady("pickup", lambda: self.pickup(table))

    def _tabulate_go_out(self, playing: Flags, holding: Flags, *rest: Any) -> bool:
        *last, position = rest
        table = _PromisedTable(self.players, playing, holding, (), (), LastDraw(*last))
        return self._steady("go_out", lambda: self.go_out(table, position))

    def _steady(self, stage: str, ask: Callable[[], T]) -> T:
        """An answer that is to be remembered. The first few are asked for twice."""
        answer = ask()
        self._answers_tabulated += 1
        if self._answers_tabulated <= _ANSWERS_ASKED_TWICE and ask() != answer:
            raise self.stages[stage].illegal(
                "gave two answers for one table. A tabulable rule may use no state and no chance."
            )
        return answer


def _are_the_same(dealt: Sequence[object], cards: Sequence[Card]) -> bool:
    distinct = set(map(id, cards))
    if len(distinct) == len(cards) == len(dealt):  # as usual; and sets are quicker than sorting
        return distinct == set(map(id, dealt))
    return sorted(map(id, dealt)) == sorted(map(id, cards))


def describe_difference(given: Sequence[Card], returned: Sequence[object]) -> str:
    """How the cards that came back differ from those that were handed over."""
    cards = [card for card in returned if isinstance(card, Card)]
    if len(cards) < len(returned):
        stranger = next(card for card in returned if not isinstance(card, Card))
        return f"gave {quoted(stranger)}, which is not a card"
    lost = list((Counter(given) - Counter(cards)).elements())
    invented = list((Counter(cards) - Counter(given)).elements())
    changes = (("lost", lost), ("invented", invented))
    return " and ".join(f"{verb} {quoted(which)[1:-1]}" for verb, which in changes if which)
