"""A variant's rules as prose: each rule's own words, and what follows from them all."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, combinations, groupby, islice, takewhile
from random import Random
from typing import NamedTuple, TypeVar

from oldmaid_core.game.cards import JOKER, RANK_NAMES, Card
from oldmaid_core.game.errors import PluginError, blaming, quoted, warn
from oldmaid_core.game.pack import UNPAIRABLE, Cards, Hand, Pack
from oldmaid_core.game.rule import Rule, stages_of
from oldmaid_core.game.stage import title
from oldmaid_core.game.strategy import Fan, PublicRules
from oldmaid_core.game.variant import MIN_PLAYERS, Variant
from oldmaid_core.report.faces import Face, card_named
from oldmaid_core.report.text import listed

T = TypeVar("T", bound=Hashable)

_MOST_MAIDS_NAMED = 4
_MOST_REMOVALS_TRIED = 120
_FAN: dict[Fan, str] = {
    "arranged": "Before someone takes a card from you, you may put your cards in any order.",
    "shuffled": "Before someone takes a card from you, you must mix your cards, so that even you "
    "do not know which is where.",
    "bluffing": "Before someone takes a card from you, you may put your cards in any order, and "
    "push one up to tempt or to trick them. They may still take any card.",
}


class Pair(NamedTuple):
    """Any of `cards` pairs with any of `mates`. With no `mates`, any two of them pair."""

    cards: tuple[Face, ...]
    mates: tuple[Face, ...]

    def cells(self) -> tuple[str, str]:
        """A card and what it pairs with, as plain text."""
        sides = [_faces(side, "or") if side[1:] else side[0].plain for side in self if side]
        return sides[0], sides[1] if self.mates else "any other of these"

    def __str__(self) -> str:
        if self.mates:
            return f"{_faces(self.cards, 'or')} with {_faces(self.mates, 'or')}"
        return f"any two of {_faces(self.cards, 'and')}"


Sections = dict[str, str | tuple[Pair, ...]]
"""By heading: a paragraph, or a table of pairs."""


def rule_sections(variant: Variant) -> dict[str, str]:
    """The rules alone, as a paragraph for each heading."""
    return {
        heading: body if isinstance(body, str) else f"Pair {'; '.join(map(str, body))}."
        for heading, body in rules_of(variant).items()
    }


def rules_at(variant: Variant, players: int) -> dict[str, str]:
    """By heading, for this table alone. A rule that cannot word itself costs no game or page."""
    table = replace(variant.at(players), min_players=players, max_players=players, tables={})
    try:
        return rule_sections(table)
    except PluginError as error:
        warn(f"the rules of {variant.name} are left out: {error}")
        return {}


def aim(table: Variant) -> str:
    """What to try for in a round, in a sentence or two."""
    usual = "Make pairs, and get rid of all your cards. Do not be left with the maid."
    return _own_aim(table) or usual


def maid_sentence(variant: Variant) -> str:
    """Which card is the maid, as far as anyone can know before a round."""
    maids = sorted(variant.pack.possible_maids)
    names = [card_named(card, variant.pictures) for card in maids]
    if variant.pack.only_maid:
        return f"The maid is {names[0]}."
    if lone := [card for card in maids if not _can_pair(card, variant.pack)]:
        which = listed([card_named(card, variant.pictures) for card in lone], "or")
        text = f"The maid is {which}{', whichever is in play' if lone[1:] else ''}."
        otherwise = " If that was taken out, the maid is the card that is left without a partner."
        return text if lone == maids else text + otherwise
    if len({card.rank for card in maids}) == 1:
        which = f"the {RANK_NAMES[maids[0].rank]}" if maids[1:] else names[0]
        return f"The maid is {which} that is left without a partner."
    if set(maids) == set(variant.pack.deck):
        which = "any card"
    elif len(maids) <= _MOST_MAIDS_NAMED:
        which = listed(names, "or")
    else:
        which = f"any of {len(maids):,} cards"
    return f"The maid is the card that is left without a partner, and it may be {which}."


def described(rule: Rule, game: PublicRules) -> str:
    """The sentences that a rule gives for itself. Raises PluginError if it cannot give any."""
    method = "describe" if type(rule).describe_in is Rule.describe_in else "describe_in"
    return _checked(f"{title(rule)}: {method}", lambda: rule.describe_in(game))


def _checked(who: str, ask: Callable[[], object]) -> str:
    with blaming(who):
        words = ask()
    if not isinstance(words, str):
        raise PluginError(f"{who} gave {quoted(words)}, where text is needed.")
    words = " ".join(words.split())
    return f"{words}." if words[-1:].isalnum() else words


def rules_of(variant: Variant) -> Sections:
    """The rules at every size of table."""
    pairs = {players: _pairs(variant.at(players)) for players in variant.table_sizes}
    by_size = {players: _sentences(variant, players, bool(pairs[players])) for players in pairs}
    rules: Sections = {}
    for heading in by_size[variant.min_players]:
        places = zip(*(sentences[heading] for sentences in by_size.values()), strict=True)
        text = " ".join(_merged(dict(zip(by_size, each, strict=True))) for each in places)
        rules[heading] = " ".join(text.split())
        if heading == "Pairs":
            lists = _versions(pairs)
            for each in filter(None, lists):
                which = f" for {lists[each]}" if len(lists) > 1 else ""
                rules[f"The list of pairs{which}"] = each
    return rules


def _sentences(variant: Variant, players: int, lists_pairs: bool) -> dict[str, list[str]]:
    """The rules at one size of table. Every size has its sentences in the same places."""
    table = variant.at(players)
    words = _words_by_stage(table, players)
    is_wanted = table.maid_is_wanted and _points_count(table)
    verdict = "Whoever holds the maid then loses the round."
    leftovers = _leftovers(table.pack)
    may_stay_in = table.may_end_early or {len(cards) for cards in leftovers} != {1}
    return {
        "The aim": [aim(table), maid_sentence(table)],
        "Setting up": [
            f"This game is for {variant.player_range} players. Sit in a circle.",
            f"Play goes {table.direction}, so the next player is the one on your "
            f"{'left' if table.direction == 'clockwise' else 'right'}.",
            words["deck"],
            words["removal"],
        ],
        "Dealing": [words["dealer"], words["deal"], "Look at your cards, but keep them hidden."],
        "Pairs": [
            "The list of pairs says which cards go together." if lists_pairs else _twin_rule(table),
            words["pairing"],
            "Start by laying down every pair in your hand, two cards at a time.",
        ],
        "Playing": [
            words["pickup"],
            "If the card that you take makes a pair, lay the pair down. If not, keep the card.",
            _FAN[table.fan],
            words["interlude"] if table.has_interludes else "",
        ],
        "Going out": [
            words["go_out"],
            "But nobody is out until the pile is gone." if _has_pile(table, players) else "",
            f"Once you are out, you {'cannot get' if is_wanted else 'are safe from'} the maid.",
            "If one draw puts two players out, the one who gave up the card is out first.",
            "Players who are out before the first turn tie for first.",
        ],
        "The end of a round": [
            _ending(table, leftovers),
            "" if _own_aim(table) else verdict,
            "Any others who are still in go out together, just ahead of whoever holds the maid."
            if may_stay_in
            else "",
        ],
        "Who wins": [
            words["scoring"],
            words["match"],
            "Keep to the rules for the number of players who began."
            if variant.tables and table.ranks_by_place
            else "",
        ],
    }


def _versions(by_size: Mapping[int, T]) -> dict[T, str]:
    """Each value, with the tables that have it, as in `2 to 4 or 8 players`."""
    runs: dict[T, list[str]] = {}
    for value, run in groupby(by_size, by_size.__getitem__):
        fewest, *others = run
        runs.setdefault(value, []).append(f"{fewest} to {others[-1]}" if others else str(fewest))
    return {value: f"{listed(sizes, 'or')} players" for value, sizes in runs.items()}


def _merged(by_size: Mapping[int, str]) -> str:
    """The sentences that every size of table shares, with the others in brackets among them."""
    versions = _versions(by_size)
    texts = [re.split(r"(?<=\.) ", text) for text in versions]
    start = _shared_start(texts)
    texts = [text[len(start) :] for text in texts]
    end = _shared_start([text[::-1] for text in texts])[::-1]
    own = [" ".join(text[: len(text) - len(end)]) for text in texts]
    asides = [
        f"(With {n}: {text.strip()})"
        for n, text in zip(versions.values(), own, strict=True)
        if text
    ]
    return " ".join([*start, *asides, *end])


def _shared_start(texts: Sequence[Sequence[str]]) -> list[str]:
    alike = takewhile(lambda each: len(set(each)) == 1, zip(*texts, strict=False))
    return [each[0] for each in alike]


def _points_count(variant: Variant) -> bool:
    return not all(rule.ignores_points for rule in variant.stages["match"].rules)


def _words_by_stage(variant: Variant, players: int) -> dict[str, str]:
    """A modifier of several stages speaks once, after the last of them."""
    game = variant.public_rules(players)
    last_stage = {id(rule): name for name, stage in variant.stages.items() for rule in stage.rules}
    return {
        name: " ".join(
            described(rule, game)
            for rule in stage.rules
            if last_stage[id(rule)] == name
            and (_points_count(variant) or [*stages_of(type(rule))] != ["scoring"])
        )
        for name, stage in variant.stages.items()
    }


def _has_pile(variant: Variant, players: int) -> bool:
    """At this table, or at the last one of a match from which players drop out."""
    cards, _ = variant.pack.shuffled(Random(0))
    sizes = (players, MIN_PLAYERS) if variant.lives else (players,)
    return any(variant.turns(size).referee.deal(cards, Random(0)).pile for size in sizes)


def _own_aim(variant: Variant) -> str:
    """The aim, if the scoring makes it an unusual one. The last modifier has the last word."""
    for rule in reversed(variant.stages["scoring"].rules if _points_count(variant) else ()):
        words = _checked(f"{title(rule)}: describe_aim", rule.describe_aim)
        if words or rule.maid_is_wanted:
            return words or "Be the one who is left with the maid."
    return ""


def _ending(variant: Variant, leftovers: Sequence[Cards]) -> str:
    """How the players can tell that the round is over."""
    start = f"The round ends as soon as {'anyone is out, or ' * variant.may_end_early}"
    counts = {len(cards) for cards in leftovers}
    if counts == {1}:
        return f"{start}only one card, the maid, is left among all the hands."
    if len(counts) != 1:
        return (
            f"{start}no more pairs can be made. Other cards that have no partner may be left "
            "beside the maid. Stop as soon as the last pair is down, with no more turns."
        )
    (count,), pack = counts, variant.pack
    kinds = {pack.kind_of[card.code] for card in chain(*leftovers)} - {UNPAIRABLE}
    odd = sorted({card for card in pack.deck if pack.kind_of[card.code] in kinds})
    others = "one other card" if count == 2 else f"{count - 1} other cards"
    if count == 2 and len({card.rank for card in odd}) == 1:
        other = "other " * ({card.rank for card in pack.possible_maids} == {odd[0].rank})
        others = (
            f"one {other}{RANK_NAMES[odd[0].rank]}"
            if odd[1:]
            else card_named(odd[0], variant.pictures)
        )
    return (
        f"{start}only {count} cards are left among all the hands: the maid and {others}. "
        "They make no pair. Stop at once, with no more turns, even if two players have cards."
    )


def _leftovers(pack: Pack) -> list[Cards]:
    """The cards that are left at the end, after each removal. Empty if those are too many."""
    if all(_can_pair(card, pack) for card in pack.possible_maids):
        return [(card,) for card in pack.possible_maids]
    removals = list(islice(combinations(*pack.removal), _MOST_REMOVALS_TRIED + 1))
    leftovers = []
    for removed in removals if len(removals) <= _MOST_REMOVALS_TRIED else ():
        hand = Hand(pack)
        hand.take(tuple((Counter(pack.deck) - Counter(removed)).elements()))
        leftovers.append(tuple(hand.cards))
    return leftovers


def _can_pair(card: Card, pack: Pack) -> bool:
    return pack.kind_of[card.code] != UNPAIRABLE


def _twins(pack: Pack) -> set[Card]:
    """The cards with no suit that the deck has more than one of."""
    return {card for card, count in Counter(pack.deck).items() if count > 1 and not card.suit}


def _pairs(variant: Variant) -> tuple[Pair, ...]:
    """How the cards with no suit pair, unless each simply pairs with its twin."""
    pack, twins = variant.pack, _twins(variant.pack)
    kinds: dict[int, list[Card]] = {}
    for card in dict.fromkeys(pack.deck):
        kinds.setdefault(pack.kind_of[card.code], []).append(card)
    kinds.pop(UNPAIRABLE, None)
    rows = []
    for kind in list(kinds):
        cards, mates = kinds.get(kind, []), kinds.pop(pack.mate_of[kind], [])
        is_alone = cards is mates and len(cards) == 1 and cards[0] not in twins
        if cards and mates and not is_alone and not all(card.suit for card in cards + mates):
            rows.append((cards, [] if cards is mates and cards[1:] else mates))
    if all(cards is mates for cards, mates in rows) and len(rows) == len(twins):
        return ()
    return tuple(
        Pair(*(tuple(Face.of(card, variant.pictures) for card in side) for side in row))
        for row in rows
    )


def _twin_rule(variant: Variant) -> str:
    twins = [card for card in _twins(variant.pack) if _can_pair(card, variant.pack)]
    if twins == [Card(JOKER)]:
        return "Two jokers make a pair."
    same = "picture" if variant.pictures else "name"
    return f"Two cards with the same {same} make a pair." if twins else ""


def _faces(faces: Iterable[Face], link: str) -> str:
    return listed([f'"{face.plain}"' for face in faces], link)
