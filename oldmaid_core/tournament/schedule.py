"""Who sits where in each match of one variant."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from oldmaid_core.game.chance import below, shuffle, stream
from oldmaid_core.game.errors import ConfigError
from oldmaid_core.game.match import Seeds
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.bots.bot import FILLER, Bot
from oldmaid_core.loading.bots.hand_ins import unused_name
from oldmaid_core.loading.settings import Settings

USUAL_TABLE = 4

_WEIGHT_OF_NEIGHBOURS = 8


class Seating(NamedTuple):
    """One match."""

    number: int
    """From 1."""
    bots: tuple[int, ...]
    """By seat: an index into `Schedule.bots`."""
    deal: tuple[int, int]
    """The repetition and the table, from 0, which decide the seeds."""
    seeds: Seeds


@dataclass(frozen=True)
class Schedule:
    """A ring of the entrants; or, if there are `opponents`, each entrant with them in turn."""

    bots: tuple[Bot, ...]
    """The whole field, then any fillers."""
    entrants: tuple[int, ...]
    """Those that play and are ranked."""
    opponents: tuple[int, ...]
    table_size: int
    seed: int
    is_balanced: bool

    @property
    def matches_per_repetition(self) -> int:
        """Enough for each entrant to play each seat once."""
        return len(self.entrants) * (self.table_size if self.opponents else 1)

    def seatings(self, first: int, last: int) -> Iterator[Seating]:
        """The matches from number `first` to number `last`."""
        ring: list[int] = []
        for number in range(first, last + 1):
            repetition, table = divmod(number - 1, self.matches_per_repetition)
            if self.opponents:
                entrant, table = divmod(table, self.table_size)
                # The opponents keep their order round the table as the entrant moves.
                ring, start = [self.entrants[entrant], *self.opponents], -table
            else:
                if number == first or table == 0:
                    ring = self._ring(repetition)
                start = table
            bots = tuple(ring[(start + seat) % len(ring)] for seat in range(self.table_size))
            yield Seating(number, bots, (repetition, table), Seeds.at(self.seed, repetition, table))

    def _ring(self, repetition: int) -> list[int]:
        if not self.is_balanced:
            return shuffle(self.entrants, stream(self.seed, repetition, "ring"))
        block = Block(len(self.entrants), self.table_size)
        number, at = divmod(repetition, block.size)
        labels = shuffle(self.entrants, stream(self.seed, number, "block"))
        return [labels[bot] for bot in block.ring(at)]


def make_schedule(
    entrants: Sequence[Bot],
    opponents: Sequence[Bot],
    absent: Collection[str],
    variant: Variant,
    settings: Settings,
) -> Schedule:
    """The schedule of those who are not `absent`, exactly as if the others had never entered."""
    bots = [*entrants, *opponents]
    present = [number for number, bot in enumerate(bots) if bot.name not in absent]
    ranked = [number for number in present if number < len(entrants)]
    fixed = present[len(ranked) :]
    size = _table_size(variant, settings.table_size, len(ranked), len(fixed) if opponents else None)
    to_fill, needed = (fixed, size - 1) if opponents else (ranked, size)
    while ranked and len(to_fill) < needed:
        to_fill.append(len(bots))
        bots.append(replace(FILLER, name=unused_name(FILLER.name, [bot.name for bot in bots])))
    return Schedule(
        tuple(bots),
        tuple(ranked),
        tuple(fixed),
        size,
        settings.seed,
        settings.schedule == "balanced",
    )


def _table_size(variant: Variant, chosen: int | None, entrants: int, opponents: int | None) -> int:
    if opponents is None:
        usual = min(entrants, USUAL_TABLE, variant.max_players)
    else:
        usual = opponents + 1
        if usual > (most := chosen or variant.max_players):
            raise ConfigError(
                f"an entrant and {opponents} opponents need a table of {usual}, "
                f"but at {variant.name} this run's tables seat at most {most}."
            )
    size = chosen or max(usual, variant.min_players)
    variant.check_players(size)
    return size


class Block:
    """Rings in which every bot is followed by every other equally often. Bots count from 0.

    Give one bot a fixed place, and number the others from 0 to m - 1. An order of those numbers
    makes a ring, and adding 1 to each, modulo m, makes the next. Over m such rings, x is followed
    by x + d once for each step of size d in the order. So if the steps are all different, the block
    is balanced. If they only come in twos of d or -d (a "terrace"), the rings reversed complete it.
    """

    def __init__(self, bots: int, table_size: int) -> None:
        self._order = _best_terrace(bots - 1, table_size)
        needs_reversing = any(count > 1 for count in _steps(self._order, 1).values())
        self.size = (bots - 1) * (2 if needs_reversing else 1)

    def ring(self, number: int) -> list[int]:
        """One of the rings, from 0."""
        others = len(self._order)
        ring = [others, *((bot + number) % others for bot in self._order)]
        return ring if number < others else ring[::-1]


@cache
def _best_terrace(length: int, table_size: int) -> list[int]:
    """The terrace that repeats the fewest steps, between neighbours and across a table."""

    def repeats(order: Sequence[int]) -> int:
        next_to, *further = (_unevenness(order, distance) for distance in range(1, table_size))
        return _WEIGHT_OF_NEIGHBOURS * next_to + sum(further)

    if length < 2:
        return [0]
    different = dict.fromkeys(tuple(order) for order in _terraces(length))
    best = min(different, key=repeats)
    return list(best)


def _terraces(length: int) -> Iterator[list[int]]:
    """Some terraces, found by cutting an order in two and joining the parts another way.

    The walk starts from 0, 1, -1, 2, -2..., which alone would not do: it seats nearly the same
    bots two places apart in every ring. If some size of step is too common, the cut is made there.
    """
    rng = stream(0, "terrace")
    order = [(at // 2 + 1 if at % 2 else -at // 2) % length for at in range(length)]
    for _ in range(min(length**4, 2000) + 4 * length):
        steps = [(after - before) % length for before, after in pairwise(order)]
        counts = Counter(steps)
        too_common = {step for step in counts if counts[step] + counts[length - step] > 2}
        if not too_common:
            yield order
        cuts = [at for at, step in enumerate(steps, 1) if step in too_common or not too_common]
        cut = cuts[below(len(cuts), rng)]
        head, tail = order[:cut], order[cut:]
        order = (tail + head, head + tail[::-1], head[::-1] + tail)[below(3, rng)]


def _unevenness(order: Sequence[int], distance: int) -> int:
    """A sum of squares that is least if all steps are equally common, one way and both ways."""
    steps = _steps(order, distance)
    counts = [steps.get(step, 0) for step in range(len(order))]
    return sum(count**2 + (count + counts[-step]) ** 2 for step, count in enumerate(counts))


def _steps(order: Sequence[int], distance: int) -> Counter[int]:
    """How often each difference occurs between numbers that are this far apart in the ring."""
    ring = [*order, None]
    pairs = zip(ring, ring[distance:] + ring[:distance], strict=True)
    return Counter((b - a) % len(order) for a, b in pairs if a is not None and b is not None)
