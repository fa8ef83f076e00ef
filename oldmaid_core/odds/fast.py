"""The `fast` method: thousands of rounds at once, all making their nth draw together."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oldmaid_core.game.cards import Card
from oldmaid_core.game.chance import derive_seed
from oldmaid_core.game.hookspecs import Outcome
from oldmaid_core.game.pack import Pack
from oldmaid_core.game.turns import round_places
from oldmaid_core.game.variant import Variant
from oldmaid_core.odds.results import ByPosition, Weights
from oldmaid_core.odds.turns import (
    Bools,
    Exits,
    Ints,
    Openings,
    TurnTable,
    kind_of,
    kinds_in,
    results,
)

_BATCH = 1 << 15

Masks = NDArray[np.uint16]
"""Sets of up to sixteen kinds of card."""

_WORD = 16


class _Batch(NamedTuple):
    """Rounds that have been played to their end."""

    hands: "ManyHands"
    exits: list[tuple[Ints, Ints]]
    """In the order of play: the rounds in which somebody went out, and those exits' numbers."""
    draws: int


class Sampler:
    """Samples one table. Variants that differ only before the first draw may share `turns`."""

    def __init__(self, variant: Variant, players: int, turns: TurnTable | None = None) -> None:
        self._pack = variant.pack
        self._players = players
        self._turns = turns or TurnTable(variant.turns(players))
        self._openings = Openings(variant, players, self._turns)

    def endings(self, rounds: int, seed: int) -> Iterator[tuple[Weights, int]]:
        """For each batch: its places, of which only the best and last are right, and its draws."""
        for batch in self._batches(rounds, seed, whole=False):
            losers = batch.hands.losers()
            first = np.zeros_like(losers)
            for which, exits in reversed(batch.exits):
                first[which] = exits
            counts = np.bincount(first * self._players + losers)
            endings: Counter[ByPosition] = Counter()
            for key in np.flatnonzero(counts).tolist():
                number, loser = divmod(key, self._players)
                endings[round_places(self._turns.exits[number], loser, self._players)] += (
                    counts.item(key)
                )
            yield endings, batch.draws

    def outcomes(self, rounds: int, seed: int) -> Iterator[list[Outcome]]:
        """For each batch: the whole outcome of each round."""
        for batch in self._batches(rounds, seed, whole=True):
            losers, maids = batch.hands.losers().tolist(), batch.hands.maids()
            orders: list[Exits] = [()] * len(losers)
            for which, exits in batch.exits:
                for round_, number in zip(which.tolist(), exits.tolist(), strict=True):
                    orders[round_] += self._turns.exits[number]
            rows = zip(losers, maids, orders, batch.hands.pairs.tolist(), strict=True)
            places_of = cache(partial(round_places, players=self._players))
            yield [
                Outcome(loser, maid, places_of(order, loser), tuple(pairs))
                for loser, maid, order, pairs in rows
            ]

    def _batches(self, rounds: int, seed: int, whole: bool) -> Iterator[_Batch]:
        """Play in batches, so that memory does not grow with `rounds`."""
        rng = np.random.Generator(np.random.SFC64(derive_seed(seed, "fast")))
        # Past ten players, one full batch could add more turns to the table than it may keep.
        batch = _BATCH >> max(0, self._players - 10) // 2
        for played in range(0, rounds, batch):
            self._openings.forget_if_full()
            yield self._play(min(batch, rounds - played), rng, whole)

    def _play(self, rounds: int, rng: np.random.Generator, whole: bool) -> _Batch:
        hands = ManyHands(self._pack, self._openings.sizes.received, rounds, rng, whole)
        sizes = hands.sizes()
        pairs_left = ((sizes.sum(axis=0) - hands.odd_kinds()) // 2).astype(np.uint16)
        over = pairs_left == 0
        turns, exits = self._openings.of(sizes, over)
        all_exits, draws = [], 0

        # From here, the arrays describe only the rounds that are still being played.
        slots = np.arange(rounds) * self._players
        dry = np.zeros(rounds, np.uint16)
        while True:
            leaving = np.flatnonzero(exits != 0)
            all_exits.append((slots.take(leaving) // self._players, exits.take(leaving)))
            if over.any():
                going = np.flatnonzero(~over)
                if not len(going):
                    return _Batch(hands, all_exits, draws)
                slots, turns = slots.take(going), turns.take(going)
                pairs_left, dry = pairs_left.take(going), dry.take(going)
            moves = self._choose_moves(turns, dry, rng)
            paired, *emptied = hands.draw(
                slots + self._turns.offerer.take(moves), slots + self._turns.drawer.take(moves)
            )
            pairs_left -= paired
            over = pairs_left == 0
            dry = (dry + 1) * ~paired
            turns, exits = self._turns.after(moves, results(over, paired, *emptied))
            draws += len(moves)

    def _choose_moves(self, turns: Ints, dry: np.ndarray, rng: np.random.Generator) -> Ints:
        longest, stall = int(dry.max()), self._turns.rules.stall_draws
        if longest >= stall:
            turns[dry >= stall] = self._turns.forced(turns[dry >= stall], longest)
        if not self._turns.has_choices:
            return turns
        return turns + (rng.random(len(turns)) * self._turns.choices.take(turns)).astype(np.int64)


class ManyHands:
    """The hands of many rounds. A hand holds no pair, so it is one bit for each kind of card.

    A slot is `round * players + position`. Without `whole`, `pairs` and `maids` cannot be used.
    """

    def __init__(
        self, pack: Pack, sizes: Sequence[int], rounds: int, rng: np.random.Generator, whole: bool
    ) -> None:
        self._rng = rng
        self._whole = whole
        self._deck, self._bits = pack.deck, _bits(pack)
        self._in_play = _cards_in_play(pack, rounds, rng, whole)
        self._hands = self._deal(sizes, rounds)
        """As `[word, round, position]`."""
        self._slots = self._hands.reshape(len(self._hands), -1)
        self._flat = self._hands.reshape(-1)
        self.pairs: np.ndarray = ((sizes - self.sizes().T) // 2).copy() if whole else np.empty(0)
        """As `[round, position]`: how many have been discarded."""

    def sizes(self) -> Ints:
        """As `[position, round]`."""
        sizes: Ints = np.bitwise_count(self._hands).sum(axis=0, dtype=np.int64)
        return np.ascontiguousarray(sizes.T)

    def odd_kinds(self) -> Ints:
        """By round: how many cards will be left when every pair is down."""
        count: Ints = np.bitwise_count(self._odd()).sum(axis=0, dtype=np.int64)
        return count

    def losers(self) -> Ints:
        """By round, once no pair is left. An unpairable card has the lowest bit."""
        losers: Ints = (self._hands.any(axis=0) + (self._hands[0] & 1)).argmax(axis=1)
        return losers

    def maids(self) -> list[Card]:
        """By round. Blind play treats a kind's cards alike, so any that was dealt may be left."""
        left = self._odd()
        has_unpairable = (left[0] & 1).astype(np.bool_)
        left[:, has_unpairable] = 0
        left[0] |= has_unpairable
        maids, candidates = np.zeros((2, left.shape[1]), np.int64)
        for cards in self._in_play:
            matches = (self._bits.take(cards, axis=1) & left).any(axis=0)
            candidates += matches
            chosen = matches & (self._rng.random(len(maids)) * candidates < 1)
            maids = np.where(chosen, cards, maids)
        return [self._deck[index] for index in maids.tolist()]

    def draw(self, offerers: Ints, drawers: Ints) -> tuple[Bools, Bools, Bools]:
        """Pass a random card between slots: `paired, drawer_emptied, offerer_emptied`."""
        fans = self._slots.take(offerers, axis=1)
        counts = np.bitwise_count(fans)
        sizes = counts.sum(axis=0, dtype=np.uint16)
        index = (self._rng.random(len(sizes)) * sizes).astype(np.int32)
        source, target, fan = offerers, drawers, fans[0]
        if len(fans) > 1:
            start = _find_word(counts, index) * self._slots.shape[1]
            source, target = offerers + start, drawers + start
            fan = self._flat.take(source)
        card = _nth_bit().take(fan.astype(np.int32) * _WORD + index)
        hand = self._flat.take(target) ^ card
        self._flat[source] = fan ^ card
        self._flat[target] = hand
        emptied = hand == 0
        if len(fans) > 1:
            emptied[emptied] = ~self._slots.take(drawers[emptied], axis=1).any(axis=0)
        paired = (hand & card) == 0
        if self._whole:
            self.pairs.reshape(-1)[drawers] += paired
        return paired, emptied, sizes == 1

    def _odd(self) -> Masks:
        """As `[word, round]`: the kinds that have an odd number of cards in play."""
        odd: Masks = np.bitwise_xor.reduce(self._hands.transpose(2, 0, 1).copy())
        return odd

    def _deal(self, sizes: Sequence[int], rounds: int) -> Masks:
        # A shuffle, without the moving about: each card takes one of the places still free.
        # Row p stands for positions 0 to p together, so that one comparison finds the hand.
        free = np.cumsum(sizes).astype(np.uint16)[:, None].repeat(rounds, axis=1)
        held = np.zeros((len(self._bits), len(sizes), rounds), np.uint16)
        for dealt, cards in enumerate(self._in_play):
            within = self._rng.integers(sum(sizes) - dealt, size=rounds, dtype=np.uint16) < free
            free -= within
            held ^= self._bits.take(cards, axis=1)[:, None] * within
        held[:, 1:] ^= held[:, :-1].copy()
        return np.ascontiguousarray(held.transpose(0, 2, 1))


def _find_word(counts: np.ndarray, index: np.ndarray) -> Ints:
    """Which word holds each card. `index` is changed to count from the start of that word."""
    word = np.zeros(len(index), np.uint8)
    beyond = np.ones(len(index), np.bool_)
    for count in counts[:-1]:
        beyond &= index >= count
        index -= count * beyond
        word += beyond
    return word.astype(np.int64)


@cache
def _nth_bit() -> Masks:
    """As `[mask, n]`: the mask's nth lowest bit, alone."""
    table = np.empty((1 << _WORD, _WORD), np.uint16)
    rest = np.arange(1 << _WORD).astype(np.uint16)
    for n in range(_WORD):
        table[:, n] = rest & -rest
        rest ^= table[:, n]
    return table


def _bits(pack: Pack) -> Masks:
    """As `[word, index in the deck]`. `UNPAIRABLE` is -1, so it sorts first."""
    kinds = [kind_of(pack, card) for card in pack.deck]
    place = np.unique(kinds, return_inverse=True)[1]
    bits = np.zeros((place.max() // _WORD + 1, len(kinds)), np.uint16)
    bits[place // _WORD, np.arange(len(kinds))] = 1 << place % _WORD
    return bits


def _cards_in_play(
    pack: Pack, rounds: int, rng: np.random.Generator, whole: bool
) -> list[np.ndarray]:
    """Each card, as its index in the deck in every round, or just once if that never varies."""
    index_of = {card: index for index, card in enumerate(pack.deck)}

    def column(kinds: Mapping[int, list[Card]]) -> np.ndarray:
        return np.array([index_of[card] for card in chain(*kinds.values())], np.int16)[:, None]

    fixed, removable = kinds_in(pack)
    spared = column(removable)
    # Which card of one kind is taken out changes nothing but the maid's face.
    if (whole or len(removable) > 1) and 0 < pack.removal.count < len(spared):
        spared = spared.repeat(rounds, axis=1)
        for taken in range(pack.removal.count):
            spared[rng.integers(taken, len(spared), size=rounds), np.arange(rounds)] = spared[taken]
    return [*column(fixed), *spared[pack.removal.count :]]
