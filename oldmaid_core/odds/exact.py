"""The `exact` method: the chance of every deal, followed through a Markov chain to its end.

Once the pairs are down, all that matters about a kind of card is its *holders*: the positions
that have one of it, as a bit mask. Kinds with the same holders are interchangeable. So who holds
what is one whole number, with a digit for each set of holders that counts the kinds held that way.
A state's key is `turn * holdings.span` plus that number.

A *layer* is all the states with the same number of pairs left in the hands.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations_with_replacement
from math import comb, factorial, inf, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oldmaid_core.game.pack import UNPAIRABLE, Pack
from oldmaid_core.game.turns import round_places
from oldmaid_core.game.variant import Variant
from oldmaid_core.odds.hands import kinds_held_twice, kinds_in
from oldmaid_core.odds.results import ByPosition, Weights
from oldmaid_core.odds.shortcuts import Sizes
from oldmaid_core.odds.turns import Bools, Ints, Openings, TurnTable, results

_MOST_STALLED = 1e-3
"""The chain ignores the stall rule, so no figure can be further out than the chance of a stall."""
_MOST_REMOVALS = 500
_MOST_TURNS = 1 << 14
_MERGE_AT = 1 << 20

_EFFORT_PER_SPLIT = 1000
_EFFORT_PER_LAYER = 100_000
_EFFORT_PER_STATE = 30

Floats = NDArray[np.float64]

_NEGLIGIBLE = 1e-16
_LEAST_PROGRESS = 0.1


class Unsolvable(Exception):
    """This table has no exact solution. The message says why."""


def obstacle(variant: Variant) -> str | None:
    """What the chain cannot follow, though `fast` can."""
    if variant.has_interludes:
        return "hands may be swapped"
    if kinds_held_twice(variant.pack):
        return "a hand can hold two cards alike that do not pair"
    return None


def solve(
    variant: Variant, sizes: Sizes, most_effort: float, advance: Callable[[int, int], None]
) -> tuple[Weights, float]:
    """The chance of each set of places, and the mean number of draws.

    `advance` is told `(done, total)` as layers are solved.
    """
    if reason := obstacle(variant):
        raise Unsolvable(reason)
    chances = _cards_in_play(variant.pack)
    if not chances or sum(_effort(each, sizes.received) for each in chances) > most_effort:
        raise Unsolvable("the deck is too large to solve")
    chain = _Solver(variant, sizes)
    for cards, chance in chances.items():
        chain.follow(cards, chance, advance)
    return chain.endings, chain.draws


class CardsInPlay(NamedTuple):
    """The cards that the removal has left, counted by kind."""

    unpairable: bool
    """Whether one of them never pairs."""
    kinds: tuple[int, ...]
    """How many cards there are of each other kind."""


class States(NamedTuple):
    """States of a round, each with its chance."""

    keys: Ints
    chances: Floats


def merged(parts: list[States]) -> States:
    """One sorted entry for each state, with the sum of its chances."""
    keys, chances = (np.concatenate(column) for column in zip(*parts, strict=True))
    order = keys.argsort(kind="stable")  # which makes use of parts that are sorted already
    keys = keys.take(order)
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    return States(keys.take(starts), np.add.reduceat(chances.take(order), starts))


class Holdings:
    """Reads and writes the number that says who holds what. It is always below `span`."""

    def __init__(self, cards: CardsInPlay, players: int) -> None:
        self.players = players
        self.unpairable = 1 << players
        """An extra bit, which marks the holder of the card that never pairs."""
        self.leftovers = sum(size % 2 for size in cards.kinds) + cards.unpairable
        self.step = {0: 0}
        """By holders: what one more kind adds to the number."""
        self.span = 1
        self._bases: dict[int, int] = {}
        for holders in range(1, 1 << players):
            self._add_digit(holders, sum(can_hold(holders, size) for size in cards.kinds))
        for position in range(players):
            self._add_digit(self.unpairable | 1 << position, cards.unpairable)

    def counts(self, keys: Ints) -> dict[int, Ints]:
        """By holders: how many kinds they hold."""
        return {holders: keys // self.step[holders] % base for holders, base in self._bases.items()}

    def sizes(self, keys: Ints) -> Ints:
        """The hands' sizes, as `[position, state]`."""
        sizes = np.zeros((self.players, len(keys)), np.int64)
        for holders, count in self.counts(keys).items():
            sizes[[at for at in range(self.players) if holders >> at & 1]] += count
        return sizes

    def losers(self, keys: Ints) -> Ints:
        """Who has the maid, once the round is over."""
        counts = self.counts(keys)
        mark = self.unpairable if max(counts) > self.unpairable else 0
        losers: Ints = np.argmax([counts[mark | 1 << at] for at in range(self.players)], axis=0)
        return losers

    def _add_digit(self, holders: int, most: int) -> None:
        if most:
            self.step[holders], self._bases[holders] = self.span, most + 1
            self.span *= most + 1


def can_hold(holders: int, size: int) -> bool:
    """Whether a kind of `size` cards can be left with these holders, when pairs are discarded."""
    return holders.bit_count() <= size and holders.bit_count() % 2 == size % 2


class Draws(NamedTuple):
    """Possible draws, each with the keys before and after it."""

    before: Ints
    after: Ints
    chances: Floats
    leaves: Bools
    """Whether it leaves the layer, by making a pair or by ending the round."""


def _explore(keys: Ints, holdings: Holdings, turns: TurnTable, is_last: bool) -> tuple[Ints, Draws]:
    """Every state that can be reached without a pair, and every draw from those states."""
    parts: list[Draws] = []
    unexplored = keys
    while len(unexplored):
        draws = _joined(list(_draws_from(unexplored, holdings, turns, is_last)))
        parts.append(draws)
        reached = np.sort(draws.after[~draws.leaves])
        reached = reached[np.diff(reached, prepend=-1) > 0]
        unexplored = reached[keys.take(keys.searchsorted(reached), mode="clip") != reached]
        keys = np.sort(np.concatenate([keys, unexplored]), kind="stable")
    return keys, _joined(parts)


def _draws_from(keys: Ints, holdings: Holdings, turns: TurnTable, is_last: bool) -> Iterator[Draws]:
    choices = turns.choices.take(keys // holdings.span)
    state, choice = np.nonzero(np.arange(choices.max()) < choices[:, None])
    keys, choices = keys.take(state), choices.take(state)
    moves, held = keys // holdings.span + choice, keys % holdings.span
    offerer, drawer = turns.offerer.take(moves), turns.drawer.take(moves)
    fan_size, hand_size = holdings.sizes(held)[[offerer, drawer], np.arange(len(keys))]
    steps = np.array([holdings.step.get(holders, 0) for holders in range(2 * holdings.unpairable)])
    for holders, count in holdings.counts(held).items():
        at = np.flatnonzero((holders >> offerer & 1) * count)
        if len(at):
            paired = (holders >> drawer[at] & 1).astype(np.bool_)
            emptied = paired & (hand_size[at] == 1), fan_size[at] == 1
            following, _ = turns.after(moves[at], results(paired & is_last, paired, *emptied))
            change = steps[holders ^ 1 << offerer[at] ^ 1 << drawer[at]] - steps[holders]
            after = following * holdings.span + held[at] + change
            leaves = paired | (turns.choices.take(following) == 0)
            yield Draws(keys[at], after, count[at] / fan_size[at] / choices[at], leaves)


def _joined(parts: list[Draws]) -> Draws:
    return Draws(*map(np.concatenate, zip(*parts, strict=True)))


class _Solver:
    """Solves one layer at a time, from the most pairs in hand down to none."""

    def __init__(self, variant: Variant, sizes: Sizes) -> None:
        self._players = len(sizes.dealt)
        self._turns = TurnTable(variant.turns(self._players), keeps_order=True)
        self._openings = Openings(self._turns, sizes)
        self.endings: dict[ByPosition, float] = defaultdict(float)
        self.draws = self._stalled = 0.0

    def follow(
        self, cards: CardsInPlay, chance: float, advance: Callable[[int, int], None]
    ) -> None:
        holdings = Holdings(cards, self._players)
        advance(0, 1)
        layers = self._start(cards, chance, holdings)
        most = max(layers)
        for pairs_left in range(most, -1, -1):
            advance(most - pairs_left, most + 1)
            if pairs_left in layers:
                keys, chances = merged(layers.pop(pairs_left))
                over = self._turns.choices.take(keys // holdings.span) == 0
                self._end(States(keys[over], chances[over]), holdings)
                if not over.all():
                    entering = States(keys[~over], chances[~over])
                    layers[pairs_left - 1].append(self._cross(entering, holdings, pairs_left == 1))

    def _end(self, ended: States, holdings: Holdings) -> None:
        turns, losers = ended.keys // holdings.span, holdings.losers(ended.keys)
        for turn, loser, share in zip(
            turns.tolist(), losers.tolist(), ended.chances.tolist(), strict=True
        ):
            self.endings[round_places(self._turns.order[turn], loser, self._players)] += share

    def _start(
        self, cards: CardsInPlay, chance: float, holdings: Holdings
    ) -> dict[int, list[States]]:
        """The states after the deal, by how many pairs are left in the hands."""
        held, chances = _deal(cards, self._openings.sizes.received, holdings)
        chances = chances * chance
        sizes = holdings.sizes(held)
        pairs_left = (sizes.sum(axis=0) - holdings.leftovers) // 2
        turns, _ = self._openings.of(sizes, pairs_left == 0)
        keys = turns * holdings.span + held
        layers = defaultdict(list)
        for pairs in set(pairs_left.tolist()):
            layers[pairs].append(States(keys[pairs_left == pairs], chances[pairs_left == pairs]))
        return layers

    def _cross(self, entering: States, holdings: Holdings, is_last: bool) -> States:
        """Follow play until a pair falls, and give the states that it leads to."""
        keys, draws = _explore(entering.keys, holdings, self._turns, is_last)
        before, dry = keys.searchsorted(draws.before), ~draws.leaves
        sources, targets = before[dry], keys.searchsorted(draws.after[dry])
        chances = draws.chances[dry]

        present, visits = np.zeros((2, len(keys)))
        present[keys.searchsorted(entering.keys)] = entering.chances
        left, stall = [present.sum()], self._turns.rules.stall_draws
        while left[-1] > _NEGLIGIBLE * left[0]:
            if len(left) > stall and left[-1] > left[-1 - stall] * (1 - _LEAST_PROGRESS):
                raise Unsolvable("play could loop until the stall rule ends it")
            visits += present
            present[:] = np.bincount(targets, present.take(sources) * chances, len(keys))
            left.append(present.sum())
        self._stalled += left[stall] if len(left) > stall else 0.0
        if self._stalled > _MOST_STALLED:
            raise Unsolvable("the stall rule applies too often to be ignored")

        made = draws.chances * visits.take(before)  # how often, in a mean round
        self.draws += float(made.sum())
        return States(draws.after[draws.leaves], made[draws.leaves])


def _cards_in_play(pack: Pack) -> dict[CardsInPlay, float] | None:
    """The chance of each set of cards that the removal can leave, or None if there are too many."""
    fixed, removable = kinds_in(pack)
    untried = len(pack.removal.among)
    ways = Counter({(pack.removal.count, CardsInPlay(False, ())): 1})
    for kind, always in fixed.items():
        spare = len(removable.get(kind, ()))
        untried -= spare
        earlier, ways = ways, Counter()
        for (to_take, cards), count in earlier.items():
            for taken in range(max(0, to_take - untried), min(spare, to_take) + 1):
                extended = _with_kind(cards, kind, len(always) + spare - taken)
                ways[to_take - taken, extended] += count * comb(spare, taken)
        if len(ways) > _MOST_REMOVALS:
            return None
    return {cards: count / ways.total() for (_, cards), count in ways.items()}


def _with_kind(cards: CardsInPlay, kind: int, size: int) -> CardsInPlay:
    if not size:
        return cards
    if kind == UNPAIRABLE:
        return cards._replace(unpairable=True)
    # Odd kinds are dealt last, since they multiply the states of every step after them.
    return cards._replace(kinds=tuple(sorted((*cards.kinds, size), key=lambda n: (n % 2, -n))))


def _deal(cards: CardsInPlay, dealt: Sequence[int], holdings: Holdings) -> States:
    """Deal one kind at a time. The digits above `holdings.span` are the room in each hand."""
    steps = [
        holdings.span * prod(size + 1 for size in dealt[:position])
        for position in range(len(dealt))
    ]
    states = States(np.array([np.dot(steps, dealt)]), np.ones(1))
    kinds = [(size, 0) for size in cards.kinds] + [(1, holdings.unpairable)] * cards.unpairable
    for size, mark in kinds:
        room = [
            (states.keys // step % (most + 1)).astype(np.uint16)
            for step, most in zip(steps, dealt, strict=True)
        ]
        parts: list[States] = []
        unmerged = 0
        for split, chance in _splits(size, dealt):
            fits = np.logical_and.reduce([free >= n for free, n in zip(room, split, strict=True)])
            holders = sum(count % 2 << position for position, count in enumerate(split))
            change = holdings.step[mark | holders] - np.dot(steps, split)
            parts.append(States(states.keys[fits] + change, states.chances[fits] * chance))
            unmerged += len(parts[-1].keys)
            if unmerged > max(_MERGE_AT, len(parts[0].keys)):  # to bound the memory
                parts, unmerged = [merged(parts)], 0
        states = merged(parts)
    return states._replace(chances=states.chances / states.chances.sum())


def _splits(size: int, dealt: Sequence[int]) -> Iterator[tuple[list[int], float]]:
    # As if each card chose its hand alone. Given that the hands come out at the right sizes,
    # that is the same as a shuffle.
    for hands in combinations_with_replacement(range(len(dealt)), size):
        split = [hands.count(position) for position in range(len(dealt))]
        ways = factorial(size) // prod(map(factorial, split))
        yield split, ways * prod(map(pow, dealt, split)) / sum(dealt) ** size


def _effort(cards: CardsInPlay, dealt: Sequence[int]) -> float:
    """Roughly how many steps a solution would take, so that a hopeless one is never begun.

    A step costs about as much as sorting one more number.
    """
    players = len(dealt)
    rooms = prod(size + 1 for size in dealt)
    if Holdings(cards, players).span * max(rooms, _MOST_TURNS) >= 1 << 63:
        return inf
    steps = _EFFORT_PER_LAYER * len(cards.kinds)
    for done, size in enumerate(cards.kinds):
        states = _count_part_deals(cards.kinds[:done], dealt)
        steps += (states + _EFFORT_PER_SPLIT + 10 * size) * _ways(size, players)
    states = _count_holdings(cards.kinds, players) * (players if cards.unpairable else 1)
    return float(steps + _EFFORT_PER_STATE * states * players**2)


def _count_part_deals(kinds: Sequence[int], dealt: Sequence[int]) -> int:
    """The lesser of two bounds on the states once these kinds are dealt."""
    players = len(dealt)
    # Who holds what already says whether each hand has room for an odd or an even number.
    rooms = _ways(min(sum(kinds), sum(dealt) - sum(kinds)) // 2, players)
    splits = prod(_ways(count, _ways(size, players)) for size, count in Counter(kinds).items())
    return min(_count_holdings(kinds, players) * rooms, splits)


def _count_holdings(kinds: Sequence[int], players: int) -> int:
    even, odd = ([size for size in kinds if size % 2 == parity] for parity in (0, 1))
    return prod(
        _ways(len(sizes), sum(can_hold(holders, max(sizes)) for holders in range(1 << players)))
        for sizes in (even, odd)
        if sizes
    )


def _ways(things: int, boxes: int) -> int:
    return comb(things + boxes - 1, things)
