"""One round, from the deal to the points. It knows nothing of bots: it asks, and is answered."""

from collections.abc import Sequence
from random import Random
from typing import Final, Literal, NamedTuple

from mypy_extensions import mypyc_attr

from oldmaid_core.game.answers import read_call, read_index, read_target
from oldmaid_core.game.cards import Card
from oldmaid_core.game.chance import below, shuffle
from oldmaid_core.game.errors import IllegalAnswer, quoted
from oldmaid_core.game.events import (
    Dealt,
    Drew,
    Event,
    RoundEnded,
    Swapped,
    TookFromPile,
    WentOut,
    new_discarded,
    new_drew,
)
from oldmaid_core.game.hookspecs import LastDraw, Outcome, Points, Swap, Table
from oldmaid_core.game.pack import Cards, Hand
from oldmaid_core.game.referee import CheckedDeal
from oldmaid_core.game.strategy import View
from oldmaid_core.game.turns import Flags, round_places
from oldmaid_core.game.variant import Variant

Question = Literal["call_swap", "choose_target", "arrange", "raise_card", "pick"]


class Streams(NamedTuple):
    """Separate random numbers, so that how a round is played cannot change the next one's cards."""

    dealer: Random
    deal: Random
    table: Random
    """Mixes `shuffled` fans, makes forced draws, and is given to `interlude`."""
    scoring: Random


class RoundResult(NamedTuple):
    """The figures of one round. All but `outcome`, which is in positions, are in seats."""

    loser: int
    points: tuple[Points, ...]
    draws: int
    outcome: Outcome


@mypyc_attr(serializable=True)
class Round:
    """While `question` is not None, `seat` sees `view` and must `answer`. Then there is a `result`.

    `seats` has the seat at each position, and `scores` the points so far of every seat in the
    match. If `events` is a list, all that happens is added to it. Any `hands`, which are by
    position, are dealt in place of a shuffle.
    """

    question: Question | None
    seat: int
    view: View
    result: RoundResult
    call_is_open: bool = False
    """Whether the rules let a swap be called before this draw, even if nobody here may call."""
    _laid: tuple[tuple[int, Cards], ...] = ()

    def __init__(
        self,
        variant: Variant,
        number: int,
        seats: list[int],
        scores: tuple[Points, ...],
        streams: Streams,
        events: list[Event] | None,
        hands: list[Cards] | None = None,
    ) -> None:
        self.number = number
        self.seats = seats
        self._pack = variant.pack
        self._turns = variant.turns(len(seats))
        self._fan_style = variant.fan
        self._has_interludes = variant.has_interludes
        self._scores = scores
        self._streams = streams
        self._events = events

        self._hands = [Hand(self._pack, seat, position) for position, seat in enumerate(seats)]
        self._sizes = [0] * len(scores)  # by seat, as views show them
        self._went_out: list[tuple[int, ...]] = []
        self._draws = 0
        self._stalls_at = self._turns.stall_draws

        # The draw that is under way.
        self._swap_to: Sequence[int] = ()
        self._drawer = self._offerer = self._hands[0]
        self._targets: tuple[int, ...] = ()
        self._fan: list[Card] = []
        self._raised: int | None = None

        if hands is None:
            cards, self._removed = self._pack.shuffled(streams.deal)
            self._deal = self._turns.referee.deal(cards, streams.deal)
        else:
            self._removed = self._pack.left_out_of(sum(hands, ()))
            self._deal = CheckedDeal(hands, (), 1)  # as if the dealer had the last card
        self._pairs_left = self._pack.pairs_without(self._removed)
        self._take_up_hands()
        if self._deal.pile:
            self._take_pile()
        everyone = (True,) * len(seats)
        self._turn = self._turns.first(self._table(everyone, None), not self._pairs_left)
        if self._turn.went_out:
            self._go_out(self._turn.went_out)
        self._next_draw()

    def answer(self, answer: object) -> None:
        """Play on to the next question. An illegal answer raises, and changes nothing."""
        question = self.question
        if question == "pick":
            self._draw(read_index(answer, len(self._fan)), False)
            self._next_draw()
        elif question == "arrange":
            self._arrange(answer)
        elif question == "raise_card":
            self._raise_card(answer)
        elif question == "choose_target":
            self._offer(self._hand_at(read_target(answer, self._targets)))
        elif question == "call_swap":
            self._call_swap(answer)
        else:
            raise IllegalAnswer(f"answered {quoted(answer)}, but the game is over")

    def reseed(self, streams: Streams) -> None:
        """Take all further luck from these streams, even for a swap that is already on offer."""
        self._streams = streams
        if self.question == "call_swap" and (swap := self._swap_on_offer()):
            self._swap_to = swap.to

    def may_call(self, seat: int) -> bool:
        """Whether this seat holds a possible maid, and has not yet called for a swap."""
        hand = self._hand_at(seat)
        return not hand.has_called and not self._pack.possible_maids.isdisjoint(hand.cards)

    def _take_up_hands(self) -> None:
        shares = self._deal.hands
        if self._events is not None:
            for seat, share in zip(self.seats, shares, strict=True):
                self._events.append(Dealt(seat=seat, size=len(share), cards=share))
        for hand in self._hands:
            pairs = self._take(hand, shares[hand.position])
            if pairs:
                self._discard(hand, pairs)

    def _take_pile(self) -> None:
        for position, card in zip(self._deal.takers, self._deal.pile, strict=True):
            hand = self._hands[position]
            pair = self._take(hand, (card,))
            if self._events is not None:
                self._events.append(TookFromPile(seat=hand.seat, paired=bool(pair), card=card))
            if pair:
                self._discard(hand, pair)

    def _take(self, hand: Hand, cards: Cards) -> Cards:
        pairs = hand.take(cards)
        self._sizes[hand.seat] = len(hand.cards)
        return pairs

    def _next_draw(self) -> None:
        while self._draws >= self._stalls_at and self._turn.offerers:
            self._force_draw()
        if not self._turn.offerers:
            self._end()
        elif self._has_interludes:
            self._interlude()
        else:
            self._begin_draw()

    def _swap_on_offer(self) -> Swap | None:
        table = self._table(self._turn.playing, self._turn.last)
        return self._turns.referee.interlude(table, self._streams.table)

    def _interlude(self) -> None:
        swap = self._swap_on_offer()
        self.call_is_open = swap is not None and swap.on_call
        if swap is None:
            self._begin_draw()
            return
        self._swap_to = swap.to
        if swap.on_call:
            self._ask_for_call(0)
        else:
            self._swap_hands(None)

    def _ask_for_call(self, position: int) -> None:
        """Ask the first player from this position on who may call for the swap."""
        self._targets = ()
        for hand in self._hands[position:]:
            if self.may_call(hand.seat):
                self._ask("call_swap", hand, None, 0)
                return
        self._begin_draw()

    def _call_swap(self, answer: object) -> None:
        hand = self._hand_at(self.seat)
        if read_call(answer):
            hand.has_called = True
            self.call_is_open = False
            self._swap_hands(hand.seat)
        else:
            self._ask_for_call(hand.position + 1)

    def _swap_hands(self, caller: int | None) -> None:
        seats = len(self._scores)
        to = list(range(seats))
        hands: list[Cards] = [()] * seats
        for giver in self._hands:
            to[giver.seat] = self.seats[self._swap_to[giver.position]]
            hands[to[giver.seat]] = tuple(giver.cards)
        for hand in self._hands:
            while hand.cards:
                hand.give(-1)
            self._take(hand, hands[hand.seat])
        if self._events is not None:
            self._events.append(Swapped(caller=caller, to=tuple(to), hands=tuple(hands)))
        self._begin_draw()

    def _begin_draw(self) -> None:
        self._drawer = self._hands[self._turn.drawer]
        offerers = self._turn.offerers
        if len(offerers) == 1:
            offerer = self._hands[offerers[0]]
            self._targets = (offerer.seat,)
            self._offer(offerer)
        else:
            self._targets = tuple(sorted([self.seats[position] for position in offerers]))
            self._ask("choose_target", self._drawer, None, 0)

    def _offer(self, offerer: Hand) -> None:
        self._offerer = offerer
        if self._fan_style == "shuffled":
            self._fan = shuffle(offerer.cards.copy(), self._streams.table)
            self._ask("pick", self._drawer, offerer.seat, len(self._fan))
        else:
            self._ask("arrange", offerer, self._drawer.seat, len(offerer.cards))

    def _arrange(self, answer: object) -> None:
        offerer = self._offerer
        offerer.arrange(answer)
        self._fan = fan = offerer.cards
        if self._fan_style == "bluffing":
            self._ask("raise_card", offerer, self._drawer.seat, len(fan))
        else:
            self._ask("pick", self._drawer, offerer.seat, len(fan))

    def _raise_card(self, answer: object) -> None:
        self._raised = None if answer is None else read_index(answer, len(self._fan))
        self._ask("pick", self._drawer, self._offerer.seat, len(self._fan))

    def _force_draw(self) -> None:
        """Draw a random card from a random hand, since the players are getting nowhere."""
        since_pair = self._draws - self._stalls_at + self._turns.stall_draws
        offerers = self._turns.forced_offerers(self._turn, since_pair)
        self._drawer = self._hands[self._turn.drawer]
        self._offerer = self._hands[offerers[below(len(offerers), self._streams.table)]]
        self._fan = self._offerer.cards
        self._draw(below(len(self._fan), self._streams.table), True)

    def _draw(self, index: int, forced: bool) -> None:
        offerer, drawer, fan = self._offerer, self._drawer, self._fan
        pair = drawer.take((fan[index],))
        paired = pair != ()
        if self._events is not None:
            self._events.append(self._drew(index, paired, forced))
        # A shuffled fan is not in the order of the hand.
        offerer.give(index if fan is offerer.cards else offerer.cards.index(fan[index]))
        offerer_size = self._sizes[offerer.seat] = len(offerer.cards)
        drawer_size = self._sizes[drawer.seat] = len(drawer.cards)
        self._raised = None
        self._draws += 1
        if paired:
            self._laid += ((drawer.position, pair),)
            self._discard(drawer, pair)
        self._turn = turn = self._turns.after(
            self._turn,
            offerer.position,
            paired,
            offerer_size > 0,
            drawer_size > 0,
            not self._pairs_left,
            self._table,
        )
        if turn.went_out:
            for position in turn.went_out:
                self._go_out((position,))

    def _discard(self, hand: Hand, cards: Cards) -> None:
        pairs = len(cards) // 2
        hand.pairs += pairs
        hand.discards_seen += cards
        self._pairs_left -= pairs
        self._stalls_at = self._draws + self._turns.stall_draws
        shown = self._pack.shown(cards) if self._pack.face_up else ()
        if shown:
            for other in self._hands:
                if other is not hand:
                    other.discards_seen += shown
        if self._events is not None:
            self._events.append(new_discarded(hand.seat, pairs, cards, shown))

    def _go_out(self, positions: tuple[int, ...]) -> None:
        self._went_out.append(positions)
        if self._events is not None:
            for position in positions:
                self._events.append(WentOut(seat=self.seats[position]))

    def _end(self) -> None:
        outcome = self._outcome()
        loser = self.seats[outcome.loser]
        by_seat: list[Points] = [0] * len(self._scores)
        scored = self._turns.referee.scoring(outcome, self._streams.scoring)
        for hand in self._hands:
            by_seat[hand.seat] = scored[hand.position]
        points = tuple(by_seat)
        self.question = None
        self.result = RoundResult(loser, points, self._draws, outcome)
        if self._events is not None:
            self._events.append(
                RoundEnded(loser=loser, maid=outcome.maid, removed=self._removed, points=points)
            )

    def _outcome(self) -> Outcome:
        holders = [(card, hand.position) for hand in self._hands for card in hand.cards]
        maid, loser = holders[self._pack.find_maid([card for card, _ in holders])]
        pairs = tuple([hand.pairs for hand in self._hands])
        return Outcome(loser, maid, round_places(self._went_out, loser, len(pairs)), pairs)

    def _ask(self, question: Question, hand: Hand, opponent: int | None, fan_size: int) -> None:
        self.question = question
        self.seat = hand.seat
        self.view = _new_tuple(
            View,
            (
                hand.seat,
                tuple(hand.cards),
                tuple(self._sizes),
                self._scores,
                self.seats[0],
                self.number,
                opponent,
                fan_size,
                self._raised,
                self._targets,
                hand.discards_seen,
            ),
        )

    def _table(self, playing: Flags, last: LastDraw | None) -> Table:
        sizes = tuple([len(hand.cards) for hand in self._hands])
        pairs = tuple([hand.pairs for hand in self._hands])
        holding, dealt = tuple(map(bool, sizes)), tuple(map(len, self._deal.hands))
        draws, next_in_turn, laid = self._draws, self._deal.next_in_turn, self._laid
        return Table(
            len(sizes), playing, holding, sizes, pairs, last, draws, dealt, next_in_turn, laid
        )

    def _hand_at(self, seat: int) -> Hand:
        return self._hands[self.seats.index(seat)]

    def _drew(self, index: int, paired: bool, forced: bool) -> Drew:
        offerer, drawer, fan = self._offerer.seat, self._drawer.seat, tuple(self._fan)
        return new_drew(
            offerer, drawer, index, len(fan), self._raised, paired, forced, fan[index], fan
        )


_new_tuple: Final = tuple.__new__
"""Makes a view in half the time of View's own constructor."""
