"""The `fast` method: thousands of rounds at once, all making their nth draw together."""

from collections import Counter
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from oldmaid_core.game.hookspecs import Outcome
from oldmaid_core.game.strategy import BLIND_CALL
from oldmaid_core.game.turns import Flags, round_places
from oldmaid_core.game.variant import Variant
from oldmaid_core.odds.hands import CardBits, ManyHands, below
from oldmaid_core.odds.results import ByPosition, Weights
from oldmaid_core.odds.shortcuts import dealt_sizes, swaps_at
from oldmaid_core.odds.turns import Bools, Exits, Ints, Openings, TurnTable, results
from oldmaid_core.odds.workers import Batch

_BATCH = 1 << 15
_CACHED_SWAPS = 1 << 15

# Once it has freed a block this large, the C library reuses smaller ones. Until then it would
# fetch every array of a draw afresh from the system, which takes a tenth of the time.
np.empty(1 << 23, np.uint8)


class _Played(NamedTuple):
    """Rounds that have been played to their end."""

    hands: ManyHands
    exits: list[tuple[Ints, Ints]]
    """In the order of play: the rounds in which somebody went out, and those exits' numbers."""
    draws: Ints
    """By round."""


class Sampler:
    """Samples one table. `openings` may be given, to share what other variants have filled in."""

    def __init__(self, variant: Variant, players: int, openings: Openings | None = None) -> None:
        self.variant, self.players = variant, players
        # Past ten players, one full batch could add more turns to the table than it may keep.
        self.batch_size = _BATCH >> max(0, players - 10) // 2
        self._deck = CardBits(variant.pack)
        self._openings = openings or Openings(
            TurnTable(variant.turns(players)), dealt_sizes(variant, players)
        )
        self._turns, self.sizes = self._openings.turns, self._openings.sizes
        self._swaps = lru_cache(_CACHED_SWAPS)(self._list_swaps)

    def __reduce__(self) -> tuple[Any, ...]:
        return Sampler, (self.variant, self.players)

    def endings(self, batch: Batch) -> tuple[Weights, Counter[int]]:
        """The rounds by their places, of which only the best and last are right, and by length."""
        played = self._play(batch, whole=False)
        losers = played.hands.losers()
        first = np.zeros_like(losers)
        for which, exits in reversed(played.exits):
            first[which] = exits
        endings: Counter[ByPosition] = Counter()
        for key, count in _counted(first * self.players + losers).items():
            number, loser = divmod(key, self.players)
            endings[round_places(self._turns.exits[number], loser, self.players)] += count
        return endings, _counted(played.draws)

    def losers(self, batch: Batch) -> tuple[list[int], list[int]]:
        """The loser of each round, and its draws."""
        played = self._play(batch, whole=False)
        return played.hands.losers().tolist(), played.draws.tolist()

    def outcomes(self, batch: Batch) -> tuple[list[Outcome], list[int]]:
        """The whole outcome of each round, and its draws."""
        played = self._play(batch, whole=True)
        losers, maids = played.hands.losers().tolist(), played.hands.maids()
        orders: list[Exits] = [()] * len(losers)
        for which, exits in played.exits:
            for round_, number in zip(which.tolist(), exits.tolist(), strict=True):
                orders[round_] += self._turns.exits[number]
        places = map(cache(partial(round_places, players=self.players)), orders, losers)
        pairs = map(tuple, played.hands.pairs.tolist())
        return list(map(Outcome, losers, maids, places, pairs)), played.draws.tolist()

    def _play(self, batch: Batch, whole: bool) -> _Played:
        self._openings.forget_if_full()
        rng = np.random.Generator(np.random.SFC64(batch.seed))
        hands = ManyHands(self._deck, self.sizes.received, batch.size, rng, whole)
        sizes = hands.sizes()
        pairs_left = (sizes.sum(axis=0, dtype=np.uint16) - hands.leftovers()) // 2
        turns, exits = self._openings.of(sizes, pairs_left == 0)
        played, draws = _Played(hands, [], np.zeros(batch.size, np.int64)), 0
        has_called = np.zeros(sizes.size, np.bool_)

        # From here, the arrays describe only the rounds that are still being played.
        slots = np.arange(batch.size) * self.players
        dry = np.zeros(batch.size, np.uint16)
        while True:
            leaving = np.flatnonzero(exits != 0)
            played.exits.append((slots.take(leaving) // self.players, exits.take(leaving)))
            if (over := turns == 0).any():
                played.draws[slots.compress(over) // self.players] = draws
                going = np.flatnonzero(~over)
                if not len(going):
                    return played
                slots, turns = slots.take(going), turns.take(going)
                pairs_left, dry = pairs_left.take(going), dry.take(going)
            if self.variant.has_interludes:
                free = dry < self._turns.rules.stall_draws
                self._swap(hands, slots[free], turns[free], draws, has_called, rng)
            moves = self._choose_moves(turns, dry, rng)
            paired, *emptied = hands.draw(
                slots + self._turns.offerer.take(moves), slots + self._turns.drawer.take(moves)
            )
            pairs_left -= paired
            dry = (dry + 1) * ~paired
            turns, exits = self._turns.after(moves, results(pairs_left == 0, paired, *emptied))
            draws += 1

    def _choose_moves(self, turns: Ints, dry: np.ndarray, rng: np.random.Generator) -> Ints:
        longest, stall = int(dry.max()), self._turns.rules.stall_draws
        if longest >= stall:
            turns[dry >= stall] = self._turns.forced(turns[dry >= stall], longest)
        # What earlier batches taught the table must not decide whether random numbers are used.
        if self._turns.has_choices and (choices := self._turns.choices.take(turns)).max() > 1:
            return turns + below(choices, rng)
        return turns

    def _swap(
        self,
        hands: ManyHands,
        slots: Ints,
        turns: Ints,
        draws: int,
        has_called: Bools,
        rng: np.random.Generator,
    ) -> None:
        """The interlude of the rounds that begin at these slots."""
        distinct = [*_counted(turns)]
        offers = [self._swaps(self._turns.holding(turn), draws) for turn in distinct]
        if not any(map(len, offers)):
            return
        counts = np.zeros(distinct[-1] + 1, np.int64)
        counts[distinct] = [*map(len, offers)]
        on_offer = np.flatnonzero(counts.take(turns))
        slots, turns, swaps = slots.take(on_offer), turns.take(on_offer), np.vstack(offers)
        chosen = (counts.cumsum() - counts).take(turns) + below(counts.take(turns), rng)
        waits = swaps[:, -1].take(chosen).astype(np.bool_)
        for position in range(self.players):
            own = slots + position
            asked = np.flatnonzero(waits & hands.could_have_maid(own) & ~has_called.take(own))
            calling = asked[rng.random(len(asked)) < BLIND_CALL]
            has_called[own[calling]], waits[calling] = True, False
        starts = slots[~waits, None]
        hands.move(starts + np.arange(self.players), starts + swaps[chosen[~waits], :-1])

    def _list_swaps(self, holding: Flags, draws: int) -> Ints:
        """A row for each: where the hands go, and then whether it waits for a call."""
        swaps = swaps_at(self._turns.rules.referee, holding, draws)
        rows = [(*swap.to, swap.on_call) for swap in swaps]
        return np.array(rows, np.int64).reshape(-1, self.players + 1)


def _counted(numbers: Ints) -> Counter[int]:
    """From the lowest up."""
    counts = np.bincount(numbers)
    found = np.flatnonzero(counts)
    return Counter(dict(zip(found.tolist(), counts[found].tolist(), strict=True)))
