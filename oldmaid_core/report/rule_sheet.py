"""A variant's rules as prose: each rule's own words, and an example that the rules have played."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, takewhile
from operator import itemgetter
from random import Random

from oldmaid_core.game.cards import RANK_NAMES
from oldmaid_core.game.errors import PluginError, blaming, quoted
from oldmaid_core.game.events import (
    Dealt,
    Discarded,
    Drew,
    RoundRecord,
    Swapped,
    TookFromPile,
    WentOut,
)
from oldmaid_core.game.rule import Rule
from oldmaid_core.game.stage import title
from oldmaid_core.game.strategy import Fan, PublicRules
from oldmaid_core.game.variant import Variant
from oldmaid_core.report.text import filled, listed, plural, spoken
from oldmaid_core.running.seat import blind_match

_MOST_MAIDS_NAMED = 4
_FAN: dict[Fan, str] = {
    "arranged": "Whoever is drawn from may first put their cards in any order they like.",
    "shuffled": "Whoever is drawn from must first mix their cards, so that nobody knows which is "
    "where.",
    "bluffing": "Whoever is drawn from may first put their cards in any order they like, and may "
    "push one card up as a bait or a bluff. The drawer may still take any card.",
}

_COMPASS = ("North", "East", "South", "West")
_EXAMPLE_DRAWS = 3
_EXAMPLE_SEEDS = 10


def rule_sheet(variant: Variant, width: int | None = None) -> str:
    """Rules that a family could play from, as plain text."""
    blocks = [filled(variant.name, None) + "\n" + "=" * min(len(variant.name), width or 80)]
    if variant.description.strip():
        blocks.append(filled(variant.description, width))
    for heading, text in sections(variant).items():
        blocks.append(f"{heading}\n{filled(text, width, '  ')}")
    return "\n\n".join(blocks)


def sections(variant: Variant) -> dict[str, str]:
    """A paragraph for each heading: the rules, an example, and where the rules come from."""
    paragraphs = {
        **rule_sections(variant),
        "For example": " ".join(example_turn(variant)),
        "Also called": ", ".join(variant.also_called),
        "Source": "; ".join(variant.source),
    }
    return {heading: text for heading, text in paragraphs.items() if text}


def rule_sections(variant: Variant) -> dict[str, str]:
    """The rules alone. A sentence that holds only for some numbers of players says for which."""
    by_size = {players: _sentences(variant.at(players), players) for players in variant.table_sizes}
    paragraphs = {"The table": [f"For {variant.player_range} players, who sit in a circle."]}
    for heading in by_size[variant.min_players]:
        sentences = {players: each[heading] for players, each in by_size.items()}
        paragraphs.setdefault(heading, []).extend(_merged(sentences))
    return {heading: " ".join(" ".join(text).split()) for heading, text in paragraphs.items()}


def _merged(by_size: Mapping[int, Sequence[str]]) -> Iterator[str]:
    """One paragraph, from its sentences at each number of players."""
    lead_in = ""
    for versions in filter(any, zip(*by_size.values(), strict=True)):
        if len(set(versions)) == 1:
            yield lead_in + versions[0]
            lead_in = ""
            continue
        lead_in = "With any number: "
        for words, run in groupby(zip(by_size, versions, strict=True), key=itemgetter(1)):
            fewest, *others = (players for players, _ in run)
            if words:
                yield f"With {fewest}{f' to {others[-1]}' if others else ''} players: {words}"


def aim(variant: Variant) -> str:
    """What to try for in a round, in a sentence or two."""
    if variant.maid_is_wanted:
        return "Try to be the one who is left with the maid."
    return "Make pairs, and get rid of all your cards. Do not be left with the maid."


def maid_sentence(variant: Variant) -> str:
    """Which card is the maid, as far as anyone can know before a round."""
    maids = sorted(variant.pack.possible_maids)
    if len(maids) == 1:
        return f"The maid is {spoken(maids[0])}."
    if len({card.rank for card in maids}) == 1:
        return f"The maid is the {RANK_NAMES[maids[0].rank]} that is left without a partner."
    if set(maids) == set(variant.pack.deck):
        which = "any card"
    elif len(maids) <= _MOST_MAIDS_NAMED:
        which = listed(map(spoken, maids), "or")
    else:
        which = f"any of {len(maids):,} cards"
    return f"The maid is the card that is left without a partner, and it may be {which}."


def _sentences(variant: Variant, players: int) -> dict[str, list[str]]:
    """The rules at one size of table. Every size has its sentences in the same places."""
    words = _words_by_stage(variant, players)
    wanted = variant.maid_is_wanted
    early = "anyone is out, or " if variant.may_end_early else ""
    after, before = ("left", "right") if variant.direction == "clockwise" else ("right", "left")
    return {
        "The table": [
            f"Play goes {variant.direction}: the next player, or the one after you, is on your "
            f"{after}, and the previous player, or the one before you, is on your {before}."
        ],
        "Setting up": [
            *(words[stage] for stage in ("deck", "removal", "dealer")),
            _other_cards_for_the_dealer(variant, players),
            words["deal"],
        ],
        "Pairs": [
            words["pairing"],
            "Before play starts, everyone lays down all the pairs that they can make, two cards "
            "at a time.",
            maid_sentence(variant),
        ],
        "Playing": [
            words["pickup"],
            _FAN[variant.fan],
            "If the card that you draw makes a pair, lay the pair down; otherwise keep the card.",
            words["go_out"],
            words["interlude"] if variant.has_interludes else "",
        ],
        "Scoring": [
            f"The round ends as soon as {early}no more pairs can be made.",
            "Here you want to be left with the maid." if wanted else "Whoever has the maid loses.",
            words["scoring"],
            words["match"],
        ],
    }


def _other_cards_for_the_dealer(variant: Variant, players: int) -> str:
    """Pictures have no high and low, so a rule that turns up cards needs an ordinary pack."""
    turned = variant.referee(players).dealer(None, Random(0)).turned
    if any(card.suit for _, card in turned) and not any(card.suit for card in variant.pack.deck):
        return "To find the dealer, use ordinary playing cards or draw lots."
    return ""


def _words_by_stage(variant: Variant, players: int) -> dict[str, str]:
    """A modifier of several stages speaks once, after the last of them."""
    game = variant.public_rules(players)
    last_stage = {id(rule): name for name, stage in variant.stages.items() for rule in stage.rules}
    return {
        name: " ".join(
            described(rule, game) for rule in stage.rules if last_stage[id(rule)] == name
        )
        for name, stage in variant.stages.items()
    }


def described(rule: Rule, game: PublicRules) -> str:
    """The sentences that a rule gives for itself. Raises PluginError if it cannot give any."""
    with blaming(f"{title(rule)}: describe"):
        words: object = rule.describe_in(game)
    if not isinstance(words, str):
        raise PluginError(f"{title(rule)}: describe gave {quoted(words)}, where text is needed.")
    words = words.strip()
    return f"{words}." if words[-1:].isalnum() else words


def example_turn(variant: Variant) -> list[str]:
    """Sentences that say who sits where, and tell the first few draws."""
    players = variant.nearest_table(len(_COMPASS))
    opening = _example_opening(variant, players)
    clockwise = (
        _COMPASS if players <= len(_COMPASS) else [f"Player {n + 1}" for n in range(players)]
    )
    names = [clockwise[(seat - opening.dealer) % players] for seat in range(players)]
    sentences = [
        f"{listed(clockwise[:players])} sit clockwise in that order, so {clockwise[1]} is on "
        f"{clockwise[0]}'s left. {clockwise[0]} deals.",
        _holdings(opening, names),
    ]
    drawn = None
    for event in opening:
        match event:
            case Drew(card=card) if card:
                drawn = card
                sentences.append(f"{_who_draws(event, names)} and gets {spoken(card)}.")
                if not event.paired:
                    sentences.append(f"It pairs with nothing, so {names[event.drawer]} keeps it.")
            case Discarded(seat=seat, cards=(first, second)) if drawn:
                partner = second if first == drawn else first
                twin = "its twin" if partner == drawn else spoken(partner)
                sentences.append(f"It pairs with {twin}, so {names[seat]} lays both down.")
            case Swapped():
                sentences.append(_swap(event, names))
            case WentOut(seat=seat):
                sentences.append(f"{names[seat]} is out.")
    return sentences if drawn else [*sentences, "With that, the round is already over."]


def _example_opening(variant: Variant, players: int) -> RoundRecord:
    """The first few draws of a round: if possible, some that make a pair and some that do not."""
    openings = []
    for seed in range(_EXAMPLE_SEEDS):
        events = blind_match(variant, players, 1, seed, most_rounds=1)
        draws = [at for at, event in enumerate(events) if isinstance(event, Drew)]
        openings.append(
            RoundRecord(events[: draws[_EXAMPLE_DRAWS]] if draws[_EXAMPLE_DRAWS:] else events)
        )
        if {draw.paired for draw in openings[-1].draws[:-1]} == {True, False}:
            return openings[-1]
    return max(openings, key=lambda opening: len(opening.draws))


def _holdings(opening: RoundRecord, names: Sequence[str]) -> str:
    before = RoundRecord(takewhile(lambda event: not isinstance(event, Drew), opening))
    sizes = {dealt.seat: dealt.size for dealt in before.of(Dealt)}
    for taken in before.of(TookFromPile):
        sizes[taken.seat] += 1
    for laid in before.of(Discarded):
        sizes[laid.seat] -= 2 * laid.pairs
    hands = listed(f"{names[seat]} has {plural(size, 'card')}" for seat, size in sizes.items())
    pile = "the pile is gone and " if before.of(TookFromPile) else ""
    return f"Once {pile}the pairs are down, {hands}."


def _swap(swap: Swapped, names: Sequence[str]) -> str:
    moves = [f"{names[seat]}'s to {names[to]}" for seat, to in enumerate(swap.to) if to != seat]
    start = "It is time" if swap.caller is None else f"{names[swap.caller]} calls"
    result = f"the hands move: {listed(moves)}" if moves else "the hands stay where they are"
    return f"{start} for a swap, and {result}."


def _who_draws(draw: Drew, names: Sequence[str]) -> str:
    drawer, players = names[draw.drawer], len(names)
    sides = {1: "left", players - 1: "right"} if players > 2 else {}
    side = sides.get((draw.offerer - draw.drawer) % players)
    where = f", who is on {drawer}'s {side}," if side else ""
    return f"{drawer} draws from {names[draw.offerer]}{where}"
