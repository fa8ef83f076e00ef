"""The hands of many rounds at once. A hand holds no pair, so it is one bit for each kind."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from oldmaid_core.game.pack import Pack
from oldmaid_core.odds.arrays import Bools, Ints, Masks
from oldmaid_core.odds.kinds import kinds_in

_WORD = 16


class Hands:
    """Freshly dealt hands. A slot is `round * players + position`."""

    def __init__(
        self, pack: Pack, sizes: Sequence[int], rounds: int, rng: np.random.Generator
    ) -> None:
        self._rng = rng
        self._hands = _deal(pack, sizes, rounds, rng)
        """As `[word, round, position]`."""
        self._slots = self._hands.reshape(len(self._hands), -1)
        self._flat = self._hands.reshape(-1)

    def sizes(self) -> Ints:
        """As `[position, round]`."""
        sizes: Ints = np.bitwise_count(self._hands).sum(axis=0, dtype=np.int64)
        return np.ascontiguousarray(sizes.T)

    def odd_kinds(self) -> Ints:
        """By round: how many cards will be left when every pair is down."""
        odd = np.bitwise_xor.reduce(self._hands.transpose(2, 0, 1).copy())
        count: Ints = np.bitwise_count(odd).sum(axis=0, dtype=np.int64)
        return count

    def losers(self) -> Ints:
        """By round, once no pair is left. An unpairable card has the lowest bit."""
        losers: Ints = (self._hands.any(axis=0) + (self._hands[0] & 1)).argmax(axis=1)
        return losers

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
        return (hand & card) == 0, emptied, sizes == 1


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


def _deal(pack: Pack, sizes: Sequence[int], rounds: int, rng: np.random.Generator) -> Masks:
    # A shuffle, without the moving about: each card takes one of the places still free.
    # Row p stands for positions 0 to p together, so that one comparison finds the hand.
    bits = _bits(pack)
    free = np.cumsum(sizes).astype(np.uint16)[:, None].repeat(rounds, axis=1)
    held = np.zeros((len(bits), len(sizes), rounds), np.uint16)
    for dealt, kinds in enumerate(_cards(pack, rounds, rng)):
        within = rng.integers(sum(sizes) - dealt, size=rounds, dtype=np.uint16) < free
        free -= within
        held ^= bits.take(kinds, axis=1)[:, None] * within
    held[:, 1:] ^= held[:, :-1].copy()
    return np.ascontiguousarray(held.transpose(0, 2, 1))


def _bits(pack: Pack) -> Masks:
    """As `[word, kind]`. `UNPAIRABLE` is -1, so it indexes the last column and sorts first."""
    kinds = sorted(set(pack.kind_of.values()))
    bits = np.zeros(((len(kinds) - 1) // _WORD + 1, len(kinds)), np.uint16)
    for place, kind in enumerate(kinds):
        bits[place // _WORD, kind] = 1 << place % _WORD
    return bits


def _cards(pack: Pack, rounds: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Each card in play, as its kind in every round, or just once if that never varies."""
    fixed, removable = kinds_in(pack)
    yield from np.array([*fixed.elements()], np.int16)[:, None]
    spared = np.array([*removable.elements()], np.int16)[:, None]
    if len(removable) > 1 and 0 < pack.removal.count < len(spared):
        spared = spared.repeat(rounds, axis=1)
        for taken in range(pack.removal.count):
            spared[rng.integers(taken, len(spared), size=rounds), np.arange(rounds)] = spared[taken]
    yield from spared[pack.removal.count :]
