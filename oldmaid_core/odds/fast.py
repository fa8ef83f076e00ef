"""The `fast` method: thousands of rounds at once, all making their nth draw together."""

from collections import Counter

import numpy as np

from oldmaid_core.game.chance import derive_seed
from oldmaid_core.game.round import HOPELESS_DRAWS, STALL_DRAWS
from oldmaid_core.game.variant import Variant
from oldmaid_core.odds.arrays import Ints
from oldmaid_core.odds.figures import Advance, Figures, Tally
from oldmaid_core.odds.hands import Hands
from oldmaid_core.odds.openings import Openings
from oldmaid_core.odds.turns import Turns, results

_BATCH = 1 << 15


class Sampler:
    """Samples one table. Variants that differ only before the first draw may share `turns`."""

    def __init__(self, variant: Variant, players: int, turns: Turns | None = None) -> None:
        self._variant = variant
        self._players = players
        self._turns = turns or Turns(variant.referee(players))
        self._openings = Openings(variant, players, self._turns)

    def sample(self, rounds: int, seed: int, advance: Advance) -> Figures:
        """Play in batches, so that memory does not grow with `rounds`."""
        rng = np.random.Generator(np.random.SFC64(derive_seed(seed, "fast")))
        tally = Tally(self._players)
        # Past ten players, one full batch could add more turns to the table than it may keep.
        batch = _BATCH >> max(0, self._players - 10) // 2
        for played in range(0, rounds, batch):
            self._turns.forget_if_full()
            self._play_batch(min(batch, rounds - played), rng, tally)
            advance(tally.losers.total())
        return tally.figures("fast")

    def _play_batch(self, rounds: int, rng: np.random.Generator, tally: Tally) -> None:
        hands = Hands(self._variant.pack, self._openings.dealt, rounds, rng)
        sizes = hands.sizes()
        pairs_left = ((sizes.sum(axis=0) - hands.odd_kinds()) // 2).astype(np.uint16)
        turns, leaders = self._openings.of(sizes, pairs_left == 0)
        final_leaders = np.empty_like(leaders)

        # These describe only the rounds that are still being played.
        slots = np.arange(rounds) * self._players
        dry = np.zeros(rounds, np.uint16)
        over = pairs_left == 0
        while True:
            if over.any():
                ended, going = np.flatnonzero(over), np.flatnonzero(~over)
                final_leaders[slots.take(ended) // self._players] = leaders.take(ended)
                if not len(going):
                    break
                slots, turns, leaders = slots.take(going), turns.take(going), leaders.take(going)
                pairs_left, dry = pairs_left.take(going), dry.take(going)
            moves = self._choose_moves(turns, dry, rng)
            paired, *emptied = hands.draw(
                slots + self._turns.offerer.take(moves), slots + self._turns.drawer.take(moves)
            )
            pairs_left -= paired
            over = pairs_left == 0
            dry = (dry + 1) * ~paired
            turns, decided = self._turns.after(moves, results(over, paired, *emptied))
            leaders |= decided
            tally.draws += len(moves)

        losers = hands.losers()
        tally.losers += _counts(losers)
        tally.leaders += _counts(final_leaders & ~(1 << losers))

    def _choose_moves(self, turns: Ints, dry: np.ndarray, rng: np.random.Generator) -> Ints:
        longest, stall = dry.max(), STALL_DRAWS * self._players
        if longest >= HOPELESS_DRAWS * self._players:
            raise self._variant.referee(self._players).endless(longest)
        if longest >= stall:
            turns[dry >= stall] = self._turns.forced(turns[dry >= stall])
        if not self._turns.has_choices:
            return turns
        return turns + (rng.random(len(turns)) * self._turns.choices.take(turns)).astype(np.int64)


def _counts(values: Ints) -> Counter[int]:
    counts = np.bincount(values)
    seen = np.flatnonzero(counts)
    return Counter(dict(zip(seen.tolist(), counts[seen].tolist(), strict=True)))
