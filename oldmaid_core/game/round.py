"""One round, from the dealt hands to the loser, as a state machine.

A round knows nothing of bots. `waiting` names the answer that it needs and `asked` the seat
that owes it; the method of that name takes the answer. It speaks in seats, and turns them
into positions for the rules.
"""

import operator
from collections.abc import Sequence
from random import Random
from typing import Any, Literal

from oldmaid_core.game.cards import Card
from oldmaid_core.game.chance import below, shuffle
from oldmaid_core.game.errors import quoted
from oldmaid_core.game.events import Dealt, Discarded, Drew, Event, WentOut
from oldmaid_core.game.pack import UNPAIRABLE
from oldmaid_core.game.referee import describe_difference
from oldmaid_core.game.values import LastDraw, Outcome, Table
from oldmaid_core.game.variant import Variant

Question = Literal["choose_target", "arrange", "raise_card", "pick"]

STALL_DRAWS = 20
"""Times the players: after this many draws in a row with no pair, the engine draws."""
HOPELESS_DRAWS = 2000
"""Times the players: after this many, the pickup rule can never end the round."""


class IllegalAnswer(Exception):
    """The answer to a round's question breaks the rules. The round is as it was."""


class Round:
    """The state of play. If `events` is a list, all that happens is appended to it."""

    def __init__(
        self,
        variant: Variant,
        dealer: int,
        dealt: Sequence[tuple[Card, ...]],
        rng: Random,
        events: list[Event] | None = None,
    ) -> None:
        """`dealt` is by position. `rng` mixes `shuffled` fans and makes forced draws."""
        players = len(dealt)
        self.seat_at = variant.seats_from(dealer, players)
        self._position_of = [self.seat_at.index(seat) for seat in range(players)]
        self._referee = variant.referee(players)
        self._kind_of = variant.pack.kind_of
        self._face_up = variant.pack.face_up
        self._fan_style = variant.fan
        self._rng = rng
        self._events = events

        # A hand holds no pair, so it is a dict by kind, in the order in which the cards lie.
        self.hands: list[dict[int, Card]] = [{} for _ in dealt]
        self.discards: list[tuple[Card, ...]] = [()] * players
        """By seat: the discards that it has seen."""
        self.draws = 0
        self._pairs = [0] * players
        self._places: dict[int, float] = {}
        self._dry_draws = 0
        self._stall = STALL_DRAWS * players

        self.waiting: Question | None = None
        self.asked = self.drawer = self.offerer = dealer
        self.targets: tuple[int, ...] = ()
        self.fan: Sequence[Card] = ()
        self.raised: int | None = None
        self._last: tuple[int, int, bool] | None = None

        self._take_up(dealt)
        self.hand_sizes = [len(hand) for hand in self.hands]
        kinds = [kind for hand in self.hands for kind in hand]
        self._pairs_left = sum([kinds.count(kind) // 2 for kind in set(kinds)])
        self._playing = (True,) * players
        self._holding = tuple([bool(self.hands[seat]) for seat in self.seat_at])
        if not all(self._holding):
            table = self._table()
            empty = [position for position in range(players) if not self._holding[position]]
            self._go_out([position for position in empty if self._referee.go_out(table, position)])
        self._next_turn()

    def choose_target(self, answer: Any) -> None:
        """The drawer names the seat to draw from."""
        seat = _whole_number(answer)
        if seat is None or seat not in self.targets:
            raise IllegalAnswer(f"answered {quoted(answer)}, not a seat in {list(self.targets)}")
        self._offer(seat)

    def arrange(self, answer: Any) -> None:
        """The offerer puts its cards in order, as a list or a tuple."""
        hand = self.hands[self.offerer]
        kind_of = self._kind_of
        try:
            arranged = {}
            for card in answer:
                arranged[kind_of[card.code]] = card
            legal = arranged == hand and len(answer) == len(hand)
        except (AttributeError, KeyError, TypeError):
            legal = False
        if not legal:
            if not isinstance(answer, list | tuple):
                raise IllegalAnswer(f"answered {quoted(answer)}, not the cards of view.hand")
            raise IllegalAnswer(describe_difference(list(hand.values()), answer))
        self.hands[self.offerer] = arranged
        self.fan = tuple(answer)
        if self._fan_style == "bluffing":
            self.waiting = "raise_card"
        else:
            self.waiting, self.asked = "pick", self.drawer

    def raise_card(self, answer: Any) -> None:
        """The offerer pushes one card up, or none."""
        self.raised = None if answer is None else self._index(answer)
        self.waiting, self.asked = "pick", self.drawer

    def pick(self, answer: Any) -> None:
        """The drawer takes a card."""
        if type(answer) is not int or not 0 <= answer < len(self.fan):
            answer = self._index(answer)
        self._draw(answer, False)
        self._next_turn()

    def outcome(self) -> Outcome:
        """The result, in positions, once nothing is `waiting`."""
        # Kinds sort from UNPAIRABLE, which is the maid if it is in play.
        leftovers = [(kind, seat) for seat, hand in enumerate(self.hands) for kind in hand]
        kind, seat = min(leftovers)
        assert kind == UNPAIRABLE or len(leftovers) == 1
        players, loser = len(self.hands), self._position_of[seat]
        places = [(len(self._places) + players) / 2] * players
        for position, place in self._places.items():
            places[position] = place
        places[loser] = float(players)
        return Outcome(loser, self.hands[seat][kind], tuple(places), tuple(self._pairs))

    def _take_up(self, dealt: Sequence[tuple[Card, ...]]) -> None:
        kind_of = self._kind_of
        if self._events is not None:
            for seat, cards in zip(self.seat_at, dealt, strict=True):
                self._events.append(Dealt(seat=seat, size=len(cards), cards=cards))
        for seat, cards in zip(self.seat_at, dealt, strict=True):
            hand = self.hands[seat]
            paired: list[Card] = []
            for card in cards:
                kind = kind_of[card.code]
                if kind in hand:
                    paired += hand.pop(kind), card
                else:
                    hand[kind] = card
            if paired:
                self._discard(seat, tuple(paired))

    def _discard(self, seat: int, cards: tuple[Card, ...]) -> None:
        self._pairs[self._position_of[seat]] += len(cards) // 2
        shown: tuple[Card, ...] = ()
        if self._face_up:
            # Sorted, so that a pair does not give away which of its cards was drawn.
            pairs = [sorted(cards[at : at + 2]) for at in range(0, len(cards), 2)]
            shown = tuple(card for pair in pairs if self._face_up >= set(pair) for card in pair)
            for other in self.seat_at:
                self.discards[other] += () if other == seat else shown
        self.discards[seat] += cards
        if self._events is not None:
            event = Discarded(seat=seat, pairs=len(cards) // 2, cards=cards, face_up=shown)
            self._events.append(event)

    def _next_turn(self) -> None:
        referee, seat_at = self._referee, self.seat_at
        self.raised = None
        while self._pairs_left:
            if self._last and referee.pickup_is_tabulable:
                pickup = referee.tabulated_pickup(self._playing, self._holding, *self._last)
            else:
                pickup = referee.pickup(self._table())
            drawer, offerers = pickup
            self.drawer = seat_at[drawer]
            if self._dry_draws >= self._stall:
                self._force_draw()
            elif len(offerers) == 1:
                self.targets = (seat_at[offerers[0]],)
                return self._offer(seat_at[offerers[0]])
            else:
                self.targets = tuple(sorted([seat_at[offerer] for offerer in offerers]))
                self.waiting, self.asked, self.fan = "choose_target", self.drawer, ()
                return None
        self.waiting = None
        return None

    def _offer(self, offerer: int) -> None:
        self.offerer = offerer
        if self._fan_style == "shuffled":
            self.fan = shuffle(self.hands[offerer].values(), self._rng)
            self.waiting, self.asked = "pick", self.drawer
        else:
            self.waiting, self.asked = "arrange", offerer

    def _force_draw(self) -> None:
        if self._dry_draws >= HOPELESS_DRAWS * len(self.hands):
            raise self._referee.stages["pickup"].illegal(
                f"let {self._dry_draws:,} draws pass without a pair, so the round cannot end."
            )
        others = [seat for seat in self.seat_at if self.hands[seat] and seat != self.drawer]
        self.offerer = others[below(len(others), self._rng)]
        self.fan = tuple(self.hands[self.offerer].values())
        self._draw(below(len(self.fan), self._rng), True)

    def _draw(self, index: int, forced: bool) -> None:
        offerer, drawer, sizes = self.offerer, self.drawer, self.hand_sizes
        card = self.fan[index]
        kind = self._kind_of[card.code]
        del self.hands[offerer][kind]
        hand = self.hands[drawer]
        paired = kind in hand
        self.draws += 1
        self._last = self._position_of[offerer], self._position_of[drawer], paired
        if self._events is not None:
            self._events.append(self._drew(index, paired, forced))
        sizes[offerer] -= 1
        if paired:
            self._discard(drawer, (hand.pop(kind), card))
            sizes[drawer] -= 1
            self._pairs_left -= 1
            self._dry_draws = 0
        else:
            hand[kind] = card
            sizes[drawer] += 1
            self._dry_draws += 1
        if not (sizes[offerer] and hand and self._holding[self._last[1]]):
            self._settle_empty_hands(self._last)

    def _drew(self, index: int, paired: bool, forced: bool) -> Drew:
        return Drew(
            offerer=self.offerer,
            drawer=self.drawer,
            index=index,
            fan_size=len(self.fan),
            raised=self.raised,
            paired=paired,
            forced=forced,
            card=self.fan[index],
            fan=tuple(self.fan),
        )

    def _settle_empty_hands(self, last: tuple[int, int, bool]) -> None:
        referee = self._referee
        self._holding = holding = tuple([bool(self.hands[seat]) for seat in self.seat_at])
        for position in last[:2]:
            if holding[position]:
                continue
            if referee.go_out_is_tabulable:
                is_out = referee.tabulated_go_out(self._playing, holding, *last, position)
            else:
                is_out = referee.go_out(self._table(), position)
            if is_out:
                self._go_out([position])

    def _go_out(self, together: list[int]) -> None:
        place = len(self._places) + (len(together) + 1) / 2
        playing = list(self._playing)
        for position in together:
            self._places[position] = place
            playing[position] = False
            if self._events is not None:
                self._events.append(WentOut(seat=self.seat_at[position]))
        self._playing = tuple(playing)

    def _table(self) -> Table:
        sizes = tuple([self.hand_sizes[seat] for seat in self.seat_at])
        last = LastDraw(*self._last) if self._last else None
        return Table(len(sizes), self._playing, self._holding, sizes, tuple(self._pairs), last)

    def _index(self, answer: object) -> int:
        index = _whole_number(answer)
        if index is None or not 0 <= index < len(self.fan):
            last = len(self.fan) - 1
            raise IllegalAnswer(f"answered {quoted(answer)}, not an index from 0 to {last}")
        return index


def _whole_number(answer: Any) -> int | None:
    try:
        return None if isinstance(answer, bool) else operator.index(answer)
    except TypeError:
        return None
