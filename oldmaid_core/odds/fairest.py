"""The search for the smallest change that makes a table about as fair as it can be.

It tries what people can do at a real table, through the options of the built-in rules. Every
change is sampled for a few rounds, and each later heat gives more rounds to fewer changes.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import chain, product
from typing import Any, NamedTuple

from oldmaid_core.game.chance import derive_seed
from oldmaid_core.game.errors import OldMaidError
from oldmaid_core.game.hand import Hand
from oldmaid_core.game.pack import Cards, Pack
from oldmaid_core.game.variant import Variant
from oldmaid_core.odds.figures import Points
from oldmaid_core.odds.methods import Calculator
from oldmaid_core.odds.turns import TurnTable, kind_of

_NEAR = 0.005
"""Spreads count as equal if they differ by less than this share of the points at stake."""
_ENGINE_EFFORT = 0.25
"""Real rounds are slow, so the search plays fewer of them."""
_HEATS = ((0.02, 20), (0.08, 8), (0.3, 4), (1.0, 1))
"""The share of the default rounds that each change gets, and the most that go through."""
_MOST_PAIRS_LEFT_OUT = 4
_PICKUPS = ("offer_onward", "draw_onward", "draw_anyone")
_OPENERS_BY_SIZE = ("most_cards", "fewest_cards")

Options = Mapping[str, Any]
"""By dotted key, as in `deal.first`."""


class Change(NamedTuple):
    """A variant after a change. None of them alters who draws next in mid-round."""

    variant: Variant
    options: Options
    size: int
    """One for a new opener, one for a new first card, and one for each pair left out."""


class _Trial(NamedTuple):
    change: Change
    points: Points


def fairest_change(
    variant: Variant, players: int, keep: Collection[str], calculator: Calculator
) -> Change:
    """The best change for this table, which may be none. The keys in `keep` are left alone."""
    field = changes(variant, players, keep)
    turns = TurnTable(variant.turns(players))
    full = _ENGINE_EFFORT if calculator.uses_engine(variant) else 1
    for heat, (share, places) in enumerate(_HEATS, start=1):
        if len(field) == 1:
            break
        seed = derive_seed(calculator.seed, "heat", heat)
        judge = Calculator(method=calculator.method, seed=seed, effort=share * full)
        label = f"{players} players, search {heat} of {len(_HEATS)}"
        trials = []
        for done, change in enumerate(field):
            calculator.progress(label, done, len(field))
            trials.append(_Trial(change, judge.sampled_points(change.variant, players, turns)))
        field = _qualifiers(trials, places)
    return field[0]


def _qualifiers(trials: list[_Trial], places: int) -> list[Change]:
    """Half the places go to the fairest, and the rest to the smallest that may be near-equal."""
    by_spread = sorted(trials, key=lambda trial: trial.points.points_spread)
    best = by_spread[0].points
    # A margin's benefit of the doubt is given only while a later heat can settle the matter.
    doubt = best.points_spread_margin if places > 1 else 0
    reach = best.points_spread + _NEAR * best.points_at_stake + doubt
    near = [trial.change for trial in by_spread if trial.points.points_spread <= reach]
    fairest_few, others = near[: places // 2], near[places // 2 :]
    return [*fairest_few, *sorted(others, key=lambda change: change.size)][:places]


def changes(variant: Variant, players: int, keep: Collection[str] = ()) -> list[Change]:
    """Every change worth trying, the smallest first. The very first is no change at all."""
    decks = [deck for deck in _decks(variant) if not any(_is_kept(k, keep) for k in deck.options)]
    found = [
        Change(_changed(deck.variant, start), {**start, **deck.options}, len(start) + deck.size)
        for deck, start in product(decks, _starts(variant, players, keep))
    ]
    return sorted(found, key=lambda change: change.size)


def _is_kept(key: str, keep: Collection[str]) -> bool:
    return key in keep or key.partition(".")[0] in keep


def _starts(variant: Variant, players: int, keep: Collection[str]) -> Iterator[Options]:
    pickup, deal = variant.rules["pickup"], variant.rules["deal"]
    opener, first = getattr(pickup, "opener", None), getattr(deal, "first", None)
    openers, firsts = [], []
    if pickup.name in _PICKUPS and not _is_kept("pickup.opener", keep):
        openers = _others(opener, players) + [each for each in _OPENERS_BY_SIZE if each != opener]
    if deal.name == "around" and not _is_kept("deal.first", keep):
        firsts = _others(first, players)
    for new_opener, new_first in product([opener, *openers], [first, *firsts]):
        # With the opener a position, moving the first card is moving the opener the other way.
        if new_first == first or not openers or new_opener in _OPENERS_BY_SIZE:
            options = (("pickup.opener", new_opener, opener), ("deal.first", new_first, first))
            yield {key: new for key, new, old in options if new != old}


def _others(position: object, players: int) -> list[Any]:
    taken = position % players if isinstance(position, int) else None
    return [other for other in range(players) if other != taken]


def _decks(variant: Variant) -> Iterator[Change]:
    yield Change(variant, {}, 0)
    spare = _spare_pairs(variant.pack)
    for count in range(1, min(_MOST_PAIRS_LEFT_OUT, len(spare)) + 1):
        if options := _without(variant.rules["deck"], spare[:count]):
            try:
                yield Change(_changed(variant, options), options, count)
            except (OldMaidError, ValueError):  # some rule needs one of those cards
                return


def _spare_pairs(pack: Pack) -> list[Cards]:
    """A whole kind at a time, which is the easiest to sort out of a real pack."""
    kinds = defaultdict(list)
    for card in sorted(pack.deck):
        kinds[kind_of(pack, card)].append(card)
    removable = set(pack.removal.among)
    maid_is_secret = 2 * len(pack.removal.among) > len(pack.deck)
    needed = set(pack.deck) - removable if maid_is_secret else removable | pack.possible_maids
    spare = []
    for cards in kinds.values():
        paired = Hand(pack).take(tuple(cards)) if needed.isdisjoint(cards) else ()
        if len(paired) == len(cards):
            spare += [paired[at : at + 2] for at in range(0, len(paired), 2)]
    return spare


def _without(deck: Any, pairs: list[Cards]) -> Options:
    if deck.name == "standard":
        return {"deck.without": (*deck.without, *chain(*pairs))}
    if deck.name != "pictures" or 2 * len(pairs) % deck.copies:
        return {}
    pictures = pairs[:: deck.copies // 2]
    if isinstance(deck.pairs, int):
        return {"deck.pairs": deck.pairs - len(pictures)}
    kept = Counter(deck.pairs)
    for one, other in pictures:  # which the file may have written in any of these ways
        kept -= Counter({one.rank, (one.rank, other.rank), (other.rank, one.rank)})
    return {"deck.pairs": tuple(kept.elements())}


def _changed(variant: Variant, options: Options) -> Variant:
    rules = dict(variant.rules)
    for key, value in options.items():
        stage, option = key.split(".")
        rules[stage] = type(rules[stage]).model_validate(dict(rules[stage]) | {option: value})
    return replace(variant, rules=rules)
