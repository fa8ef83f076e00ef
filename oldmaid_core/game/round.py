"""One round, from the dealt hands to the loser, as a state machine that knows nothing of bots."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, Literal

from oldmaid_core.game.answers import read_index, read_target, wrong_fan
from oldmaid_core.game.cards import Card
from oldmaid_core.game.chance import below, shuffle
from oldmaid_core.game.events import Dealt, Discarded, Drew, Event, WentOut
from oldmaid_core.game.turns import Turns
from oldmaid_core.game.values import Outcome
from oldmaid_core.game.variant import Variant
from oldmaid_core.game.view import View

Question = Literal["choose_target", "arrange", "raise_card", "pick"]

STALL_DRAWS = 20
"""Times the players: after this many draws in a row with no pair, the engine draws."""
HOPELESS_DRAWS = 2000
"""Times the players: after this many, the pickup rule can never end the round."""

# Given View and its fields in order, this takes half the time of View's own constructor.
_make = tuple.__new__


class Round:
    """The cards on the table, by seat. If `events` is a list, all that happens is added to it."""

    answer: Any
    """Whoever runs `play` puts the answer to each question here."""
    outcome: Outcome
    draws: int
    """With `outcome`, set when `play` ends."""

    def __init__(
        self,
        variant: Variant,
        turns: Turns,
        dealt: Sequence[tuple[Card, ...]],
        rng: Random,
        events: list[Event] | None = None,
    ) -> None:
        """`dealt` is by position. `rng` mixes `shuffled` fans and makes forced draws."""
        self._variant = variant
        self._turns = turns
        self._seat_at = turns.seat_at
        self._rng = rng
        self._events = events
        self._discards_are_noticed = events is not None or bool(variant.pack.face_up)
        # A hand holds no pair, so it is a dict by kind, in the order in which the cards lie.
        self._hands: list[dict[int, Card]] = [{} for _ in dealt]
        self._seen_discards: list[tuple[Card, ...]] = [()] * len(dealt)
        self._pairs = [0] * len(dealt)
        self._places: dict[int, float] = {}
        self._take_up(dealt)

    def play(self, number: int, scores: tuple[float, ...]) -> Iterator[tuple[Question, int, View]]:
        """Yield each question, with the seat that must answer it and what that seat can see.

        This loop is where a tournament's time goes, so it keeps its state in local names, and
        calls out only for what is rare.
        """
        hands, seen, pairs = self._hands, self._seen_discards, self._pairs
        turns, events = self._turns, self._events
        kind_of, style, dealer = self._variant.pack.kind_of, self._variant.fan, self._seat_at[0]
        is_noticed = self._discards_are_noticed
        sizes = list(map(len, hands))
        odd_kinds: set[int] = set()
        for hand in hands:
            odd_kinds.symmetric_difference_update(hand)
        pairs_left = (sum(sizes) - len(odd_kinds)) // 2
        draws, stall = 0, STALL_DRAWS * len(hands)
        forced_from = stall
        moment = turns.after_deal(sizes, pairs)
        if moment.went_out:
            self._go_out(moment.went_out)

        while pairs_left:
            drawer, offerer, targets = moment.turn or turns.ask_turn(moment, sizes, pairs)
            hand, raised = hands[drawer], None
            if draws >= forced_from:
                offerer, fan, index = self._forced_draw(drawer, draws - forced_from + stall)
            else:
                cards, counts = tuple(hand.values()), tuple(sizes)
                if offerer is None:
                    yield "choose_target", drawer, View(
                        drawer, cards, counts, scores, dealer, number,
                        None, 0, None, targets, seen[drawer],
                    )  # fmt: skip
                    offerer = read_target(self.answer, targets)
                size, offered = sizes[offerer], hands[offerer]

                if style == "shuffled":
                    fan = tuple(shuffle(offered.values(), self._rng))
                else:
                    view = _make(View, (
                        offerer, tuple(offered.values()), counts, scores, dealer, number,
                        drawer, size, None, targets, seen[offerer],
                    ))  # fmt: skip
                    yield "arrange", offerer, view
                    hands[offerer] = arranged = {}
                    try:
                        for card in (fan := tuple(self.answer)):
                            arranged[kind_of[card.code]] = card
                    except (AttributeError, KeyError, TypeError):
                        raise wrong_fan(self.answer, offered.values()) from None
                    if arranged != offered or len(fan) != size:
                        raise wrong_fan(self.answer, offered.values())
                    if style == "bluffing":
                        yield "raise_card", offerer, view._replace(hand=fan)
                        raised = None if self.answer is None else read_index(self.answer, size)

                yield "pick", drawer, _make(View, (
                    drawer, cards, counts, scores, dealer, number,
                    offerer, size, raised, targets, seen[drawer],
                ))  # fmt: skip
                index = self.answer
                if type(index) is not int or index < 0 or index >= size:
                    index = read_index(index, size)

            card = fan[index]
            kind = kind_of[card.code]
            paired = kind in hand
            if events is not None:
                events.append(Drew(
                    offerer=offerer, drawer=drawer, index=index, fan_size=len(fan), raised=raised,
                    paired=paired, forced=draws >= forced_from, card=card, fan=fan,
                ))  # fmt: skip
            draws += 1
            del hands[offerer][kind]
            sizes[offerer] -= 1
            # One number for all that decides what comes next: who offered, and what emptied.
            way = offerer * 6 + (0 if sizes[offerer] else 3)
            if paired:
                pair = hand.pop(kind), card
                seen[drawer] += pair
                if is_noticed:
                    self._show_discard(drawer, pair)
                pairs[drawer] += 1
                sizes[drawer] -= 1
                pairs_left -= 1
                forced_from = draws + stall
                way += 1 if hand else 2
            else:
                hand[kind] = card
                sizes[drawer] += 1
            moment = moment.following.get(way) or turns.after_draw(
                moment, way, (offerer, drawer, paired), sizes, pairs
            )
            if moment.went_out:
                for seat in moment.went_out:
                    self._go_out((seat,))

        # UNPAIRABLE is the lowest kind, and is the maid whatever else is left beside it.
        self.outcome, self.draws = self._outcome(min(odd_kinds)), draws

    def _take_up(self, dealt: Sequence[tuple[Card, ...]]) -> None:
        kind_of = self._variant.pack.kind_of
        if self._events is not None:
            for seat, cards in zip(self._seat_at, dealt, strict=True):
                self._events.append(Dealt(seat=seat, size=len(cards), cards=cards))
        for position, seat in enumerate(self._seat_at):
            hand = self._hands[seat]
            paired = []
            for card in dealt[position]:
                kind = kind_of[card.code]
                if kind in hand:
                    paired.append(hand.pop(kind))
                    paired.append(card)
                else:
                    hand[kind] = card
            self._seen_discards[seat] += tuple(paired)
            self._pairs[seat] = len(paired) // 2
            if paired and self._discards_are_noticed:
                self._show_discard(seat, tuple(paired))

    def _show_discard(self, seat: int, cards: tuple[Card, ...]) -> None:
        shown: tuple[Card, ...] = ()
        if face_up := self._variant.pack.face_up:
            # Sorted, so that a pair does not give away which of its cards was drawn.
            pairs = [sorted(cards[at : at + 2]) for at in range(0, len(cards), 2)]
            shown = tuple(card for pair in pairs if face_up.issuperset(pair) for card in pair)
            for other in self._seat_at:
                self._seen_discards[other] += () if other == seat else shown
        if self._events is not None:
            self._events.append(
                Discarded(seat=seat, pairs=len(cards) // 2, cards=cards, face_up=shown)
            )

    def _forced_draw(self, drawer: int, without_a_pair: int) -> tuple[int, tuple[Card, ...], int]:
        """The offerer, the fan and the index of a draw that the engine makes."""
        if without_a_pair >= HOPELESS_DRAWS * len(self._hands):
            raise self._variant.referee(len(self._hands)).endless(without_a_pair)
        others = [seat for seat in self._seat_at if self._hands[seat] and seat != drawer]
        offerer = others[below(len(others), self._rng)]
        fan = tuple(self._hands[offerer].values())
        return offerer, fan, below(len(fan), self._rng)

    def _go_out(self, together: tuple[int, ...]) -> None:
        place = len(self._places) + (len(together) + 1) / 2
        for seat in together:
            self._places[seat] = place
            if self._events is not None:
                self._events.append(WentOut(seat=seat))

    def _outcome(self, maid_kind: int) -> Outcome:
        players = len(self._hands)
        still_in = (len(self._places) + players) / 2
        places = []
        for position, seat in enumerate(self._seat_at):
            if maid_kind in self._hands[seat]:
                loser, maid = position, self._hands[seat][maid_kind]
            places.append(self._places.get(seat, still_in))
        places[loser] = float(players)
        return Outcome(loser, maid, tuple(places), self._turns.by_position(self._pairs))
