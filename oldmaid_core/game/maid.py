"""Which cards can be the maid, and the proof that every round will have exactly one."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from oldmaid_core.game.cards import JOKER, RANK_NAMES, Card
from oldmaid_core.game.hookspecs import Removal
from oldmaid_core.game.stage import StageError

Keys = Mapping[Card, int | None]
Mates = Mapping[int, int]


class _Kind(NamedTuple):
    """The cards that have one key, and how many of them may be removed."""

    cards: list[Card]
    removable: int


class _Group(NamedTuple):
    """A kind that pairs within itself or not at all, or two kinds that pair with each other."""

    kind: _Kind
    mate: _Kind | None
    is_unpairable: bool

    @property
    def removable(self) -> int:
        return self.kind.removable + (self.mate.removable if self.mate else 0)

    def ways(self, to_take: int, elsewhere: int) -> Iterator[tuple[int, int, _Kind, int]]:
        """Each way to take cards from this group, if `elsewhere` more could come from others.

        It gives how many are taken, how many are then left over, the kind of those, and how
        many were taken from that kind.
        """
        kind, mate = self.kind, self.mate
        for taken in _shares(to_take, kind.removable, elsewhere + self.removable - kind.removable):
            left = len(kind.cards) - taken
            if mate is None:
                yield taken, left if self.is_unpairable else left % 2, kind, taken
                continue
            for more in _shares(to_take - taken, mate.removable, elsewhere):
                surplus = left - (len(mate.cards) - more)
                longer, from_longer = (kind, taken) if surplus >= 0 else (mate, more)
                yield taken + more, abs(surplus), longer, from_longer


class _Leftovers(NamedTuple):
    """What some removal leaves without a partner. Two of a sort tell as much as more."""

    unpairable: tuple[Card, ...] = ()
    odd: tuple[Card, ...] = ()
    """One card for each group that has one left over."""
    unmatched: tuple[Card, ...] = ()
    """A card of a kind that outnumbers its mates by two or more."""

    @property
    def maids(self) -> tuple[Card, ...]:
        return self.unpairable or self.odd

    def plus(self, group: _Group, count: int, kind: _Kind) -> "_Leftovers":
        cards = kind.cards[:count]
        if group.is_unpairable:
            return self._replace(unpairable=(*self.unpairable, *cards)[:2])
        if count > 1:
            return self._replace(unmatched=(cards[0],))
        return self._replace(odd=(*self.odd, *cards)[:2])


def possible_maids(
    deck: Sequence[Card], removal: Removal, keys: Keys, mates: Mates
) -> frozenset[Card]:
    """Every card that can be left as the maid. Refuses a game that could have none, or two."""
    among = Counter(removal.among)
    groups = _groups(deck, among, keys, mates)
    for left in _all_leftovers(groups, removal):
        if left.unmatched or len(left.maids) != 1:
            whole = next(_all_leftovers(_groups(deck, Counter(), keys, mates), Removal((), 0)))
            raise _refusal(left, whole, removal)
    never_removed = Counter(deck) - among
    unpairable = [card for card in deck if keys[card] is None]
    maids = {card for card in unpairable if card in never_removed or removal.count < among.total()}
    if not any(card in never_removed for card in unpairable):
        # A card that can pair is the maid only when every unpairable card has been removed.
        to_take, choices = removal.count - len(unpairable), among.total() - len(unpairable)
        for group in [group for group in groups if not group.is_unpairable]:
            for _, count, (cards, removable), taken in group.ways(
                to_take, choices - group.removable
            ):
                if count:
                    maids.update(cards if taken < removable else never_removed.keys() & cards)
    return frozenset(maids)


def _groups(deck: Sequence[Card], among: Counter[Card], keys: Keys, mates: Mates) -> list[_Group]:
    def kind(cards: list[Card]) -> _Kind:
        return _Kind(cards, sum(among[card] for card in set(cards)))

    by_key: dict[int | None, list[Card]] = defaultdict(list)
    for card in deck:
        by_key[keys[card]].append(card)
    groups = []
    for card, copies in Counter(deck).items():
        key = keys[card]
        if key is None:
            groups.append(_Group(kind([card] * copies), None, True))
        elif key in by_key:
            own = kind(by_key.pop(key))
            mate = None if mates[key] == key else kind(by_key.pop(mates[key], []))
            groups.append(_Group(own, mate, False))
    return groups


def _shares(count: int, from_here: int, from_others: int) -> range:
    """How many of `count` cards can come from here."""
    return range(max(0, count - from_others), min(from_here, count) + 1)


def _all_leftovers(groups: list[_Group], removal: Removal) -> Iterator[_Leftovers]:
    # Removals are too many to list, so go through the groups, keeping one example of each way
    # in which the removal so far can matter.
    untried = len(removal.among)
    examples: dict[Hashable, tuple[int, _Leftovers]] = {None: (removal.count, _Leftovers())}
    for group in groups:
        untried -= group.removable
        extended: dict[Hashable, tuple[int, _Leftovers]] = {}
        for to_take, left in examples.values():
            for taken, count, kind, _ in group.ways(to_take, untried):
                after = left.plus(group, count, kind)
                way = to_take - taken, *map(len, after)
                extended.setdefault(way, (to_take - taken, after))
        examples = extended
    return (left for _, left in examples.values())


def _refusal(left: _Leftovers, whole: _Leftovers, removal: Removal) -> StageError:
    """`whole` is what would be left with no removal."""
    is_certain = removal.count in (0, len(removal.among))
    would = "would" if is_certain else "could"
    if left.unmatched:
        return StageError(
            "pairing",
            f"the deck cannot be paired up: {_called(left.unmatched[0], exact=False)} and more "
            f"like it {would} be left with no partner. Change the deck or the pairing, so that "
            "each card has one.",
        )
    if left.maids:
        exact = bool(left.unpairable) or left.maids[0].rank == left.maids[1].rank
        first, second = (_called(card, exact=exact) for card in left.maids)
        problem = f"{first} and {second} {would} both be left, and a round has only one maid."
        advice = "Change the deck, the removal or the pairing so that all but one card can pair."
    else:
        problem = f"every card {would} pair, so there {would} be no maid."
        advice = "Take one card out, as with `removal: rank`, or add one, such as a joker."
    if len(whole.maids) == 1:
        (maid,) = whole.maids
        advice = "The deck has its maid already, so write `removal: none`."
        if not is_certain and maid in removal.among and maid.suit is None:
            problem += f" The removal could take {_called(maid, exact=True)} itself."
            advice += (
                f" To hide another card as well, list {maid} under both `removal.never` and "
                "`pairing.unpairable`."
            )
    return StageError("pairing" if left.unpairable else "removal", f"{problem} {advice}")


def _called(card: Card, *, exact: bool) -> str:
    if card.suit is None:
        return "the joker" if card.rank == JOKER else card.rank
    if exact:
        return str(card)
    name = RANK_NAMES[card.rank]
    return f"{'an' if name[0] in 'ae' else 'a'} {name}"
