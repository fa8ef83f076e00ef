"""Which cards can be the maid, and the proof that every round will have exactly one."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from oldmaid_core.game.cards import Card
from oldmaid_core.game.notation import JOKER, RANK_NAMES
from oldmaid_core.game.stage import StageError
from oldmaid_core.game.values import Removal

Keys = Mapping[Card, Hashable | None]


class _Leftovers(NamedTuple):
    """What some removal leaves without a partner. Two of either sort tell as much as more."""

    unpairable: tuple[Card, ...] = ()
    odd: tuple[Card, ...] = ()
    """One card for each kind of which an odd number remain."""

    @property
    def maids(self) -> tuple[Card, ...]:
        return self.unpairable or self.odd


def possible_maids(deck: Sequence[Card], removal: Removal, keys: Keys) -> frozenset[Card]:
    """Every card that can be left as the maid. Refuses a game that could have none, or two."""
    maids: set[Card] = set()
    for left in _all_leftovers(deck, removal, keys):
        if len(left.maids) != 1:
            raise _refusal(left, deck, removal, keys)
        maid = left.maids[0]
        maids |= {maid} if left.unpairable else {card for card in deck if keys[card] == keys[maid]}
    if removal.count == len(removal.among):
        maids &= set(Counter(deck) - Counter(removal.among))
    return frozenset(maids)


def _all_leftovers(deck: Sequence[Card], removal: Removal, keys: Keys) -> Iterator[_Leftovers]:
    # Removals are too many to list, so go through the kinds of card, keeping one example
    # of each way in which the removal so far can matter.
    kinds: dict[Hashable, list[Card]] = defaultdict(list)
    for card in deck:
        kinds[(card,) if keys[card] is None else (None, keys[card])].append(card)
    among = Counter(removal.among)
    untried = len(removal.among)
    examples: dict[Hashable, tuple[int, _Leftovers]] = {None: (removal.count, _Leftovers())}
    for cards in kinds.values():
        removable = sum(among[card] for card in set(cards))
        untried -= removable
        cards.sort(key=lambda card: card in among)
        extended: dict[Hashable, tuple[int, _Leftovers]] = {}
        for to_take, left in examples.values():
            for taken in range(max(0, to_take - untried), min(removable, to_take) + 1):
                after = _with_kind(left, cards[: len(cards) - taken], keys)
                verdict = after.maids if len(after.maids) < 2 else bool(after.unpairable)
                extended.setdefault((to_take - taken, verdict), (to_take - taken, after))
        examples = extended
    return (left for _, left in examples.values())


def _with_kind(left: _Leftovers, remaining: list[Card], keys: Keys) -> _Leftovers:
    if remaining and keys[remaining[0]] is None:
        return left._replace(unpairable=(*left.unpairable, *remaining)[:2])
    if len(remaining) % 2:
        return left._replace(odd=(*left.odd, remaining[0])[:2])
    return left


def _refusal(left: _Leftovers, deck: Sequence[Card], removal: Removal, keys: Keys) -> StageError:
    would = "would" if removal.count in (0, len(removal.among)) else "could"
    if left.maids:
        first, second = (_called(card, exact=bool(left.unpairable)) for card in left.maids)
        problem = f"{first} and {second} {would} both be left, and a round has only one maid."
        advice = "Change the deck, the removal or the pairing so that just one card is odd."
    else:
        problem = f"every card {would} pair, so there {would} be no maid."
        advice = "Take one card out, as with `removal: rank`, or add one, such as a joker."
    whole = next(_all_leftovers(deck, Removal((), 0), keys))
    if len(whole.maids) == 1:
        advice = "The deck has its maid already, so write `removal: none`."
    return StageError("pairing" if left.unpairable else "removal", f"{problem} {advice}")


def _called(card: Card, *, exact: bool) -> str:
    if card.suit is None:
        return "the joker" if card.rank == JOKER else card.rank
    if exact:
        return str(card)
    name = RANK_NAMES[card.rank]
    return f"{'an' if name[0] in 'ae' else 'a'} {name}"
