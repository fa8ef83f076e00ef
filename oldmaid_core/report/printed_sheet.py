"""The whole rule sheet, as text, Markdown or a page: the rules, and an example from real play.

The last two also have the odds, and any cards to cut out.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from math import ceil, sqrt
from textwrap import indent, wrap
from typing import NamedTuple

from oldmaid_core.game.cards import JOKER
from oldmaid_core.game.events import (
    Dealt,
    Discarded,
    Drew,
    RoundRecord,
    Swapped,
    TookFromPile,
    WentOut,
)
from oldmaid_core.game.variant import Variant
from oldmaid_core.report.faces import Face, card_named
from oldmaid_core.report.rule_sheet import Pair, Sections, rules_of
from oldmaid_core.report.text import as_table, filled, for_markdown, listed, plural
from oldmaid_core.running.jobs import Progress
from oldmaid_core.running.players import blind_match

_COMPASS = ("North", "East", "South", "West")
_EXAMPLE_DRAWS = 3
_EXAMPLE_SEEDS = 10
_MOST_PLAYERS_WITH_ODDS = 6
_REAL_ROUNDS = 2_500
"""They are slow, so the odds get few where they need them. It is enough for a margin of 0.02."""
_FEWEST_ACROSS, _MOST_ACROSS = 4, 7
_LETTERS_ACROSS = 80
"""About how many letters of the smallest print fit on a row of cards."""
_LETTERS_ON_A_CARD = _LETTERS_ACROSS // _FEWEST_ACROSS
_LONG_WORD = re.compile(f"[A-Za-z\u00c0-\u052f]{{{_LETTERS_ON_A_CARD + 1},}}")
"""In the Latin, Greek and Cyrillic alphabets, where a broken word takes a hyphen."""
_ODDS_NOTE = (
    "These are for {} in which every choice is made at random. Seats count from the {}, in the "
    "direction of play."
)
_MEANINGS = {
    "match": "Chance of winning the match",
    "maid": "Chance of being left with the maid",
    "points": "Average points",
    "wins": "Chance of having the fewest points",
}


class _Odds(NamedTuple):
    """One figure, with a row for each number of players and a column for each seat."""

    title: str
    headers: list[str]
    rows: list[list[str]]


def text_sheet(variant: Variant, width: int | None = None) -> str:
    """Rules that a family could play from, as plain text."""
    name = _title(variant)
    blocks = [filled(name, None) + "\n" + "=" * min(len(name), width or 80)]
    if variant.description.strip():
        blocks.append(filled(variant.description, width))
    for heading, body in _sections(variant).items():
        text = filled(body, width and width - 2) if isinstance(body, str) else _pair_table(body)
        blocks.append(f"{heading}\n{indent(text, '  ')}")
    return "\n\n".join(blocks)


def markdown_sheet(variant: Variant, progress: Progress) -> str:
    """The sheet as Markdown."""
    blocks = [f"# {_paragraph(_title(variant))}", _paragraph(variant.description)]
    for heading, body in _sections(variant).items():
        text = _paragraph(body) if isinstance(body, str) else _pair_table(body, markdown=True)
        blocks += [f"## {heading}", text]
    note, figures = _odds(variant, progress)
    blocks += ["## Each seat's odds", note]
    for odds in figures:
        blocks += [f"### {odds.title}", as_table(odds.headers, odds.rows, markdown=True)]
    if cards := Counter(_cards_to_make(variant)):
        rows = [[face.plain, str(copies)] for face, copies in cards.items()]
        blocks += ["## Cards to make", as_table(["card", "copies"], rows, markdown=True)]
    return "\n\n".join(filter(None, blocks))


def html_sheet(variant: Variant, progress: Progress) -> str:
    """The sheet as a self-contained page for A4 paper. The cards start on a new page."""
    from oldmaid_core.report.html.pages import render

    cards, (note, odds) = _cards_to_make(variant), _odds(variant, progress)
    return render(
        "rule_sheet.html",
        title=_title(variant),
        variant=variant,
        sections=_sections(variant),
        odds_note=note,
        odds=odds,
        cards=[face._replace(text=_LONG_WORD.sub(_breakable, face.text)) for face in cards],
        across=_across(cards),
    )


def _title(variant: Variant) -> str:
    """The variant's name, with the game's if it lacks that."""
    says_so = re.search("old.?maid", variant.name, re.IGNORECASE)
    return variant.name if says_so else f"Old Maid: {variant.name}"


def _sections(variant: Variant) -> Sections:
    more = {
        "For example": " ".join(example_turn(variant)),
        "Also called": ", ".join(variant.also_called),
        "Source": "; ".join(variant.source),
    }
    return rules_of(variant) | {heading: text for heading, text in more.items() if text}


def _pair_table(pairs: Sequence[Pair], *, markdown: bool = False) -> str:
    rows = map(Pair.cells, pairs)
    return as_table(("this card", "pairs with"), rows, markdown=markdown, left=(0, 1))


def _across(cards: list[Face]) -> int:
    """Enough cards in a row to fill one page, or fewer, to leave room for the longest word."""
    longest = max((len(word) for face in cards for word in face.text.split()), default=1)
    for_one_page = ceil(sqrt(len(cards)))  # a card has the shape of the page
    return max(min(for_one_page, _LETTERS_ACROSS // longest, _MOST_ACROSS), _FEWEST_ACROSS)


def _breakable(word: re.Match[str]) -> str:
    """With soft hyphens between pieces of about one length."""
    pieces = ceil(len(word[0]) / (_LETTERS_ON_A_CARD - 2))
    return "\u00ad".join(wrap(word[0], ceil(len(word[0]) / pieces)))


def _paragraph(text: str) -> str:
    return for_markdown(" ".join(text.split()))


def _odds(variant: Variant, progress: Progress) -> tuple[str, list[_Odds]]:
    """What the odds are of, and the odds. A variant that is ranked by place has a match's."""
    # These bring NumPy, which the sheet as text can do without.
    from oldmaid_core.odds.api import seat_odds
    from oldmaid_core.odds.methods import needs_engine
    from oldmaid_core.report.odds import Column, points_say_more

    most = variant.nearest_table(_MOST_PLAYERS_WITH_ODDS)
    sizes = range(variant.min_players, most + 1)
    rounds = _REAL_ROUNDS if any(needs_engine(variant.at(size)) for size in sizes) else None
    tables = seat_odds(variant, players=sizes, rounds=rounds, progress=progress).odds
    what, figures = "one round", ["maid", *["points", "wins"] * any(map(points_say_more, tables))]
    if all(table.match for table in tables):
        what, figures = "a whole match", ["match"]
    seats, odds = Column(tables[-1], figures[0]).seats, []
    for figure in figures:
        columns = [Column(table, figure) for table in tables]
        rows = [
            [str(players), *each.cells, *[""] * (most - players), each.worth]
            for players, each in zip(sizes, columns, strict=True)
        ]
        odds.append(_Odds(_MEANINGS[figure], ["players", *seats, "margin"], rows))
    return _ODDS_NOTE.format(what, seats[0]), odds


def _cards_to_make(variant: Variant) -> list[Face]:
    """The face of every card that any size of table needs, unless an ordinary pack will do."""
    tables = [variant.at(players) for players in variant.table_sizes]
    if all(card.suit or card.rank == JOKER for table in tables for card in table.pack.deck):
        return []
    faces: Counter[Face] = Counter()
    for table in tables:
        faces |= Counter(Face.of(card, table.pictures) for card in table.pack.deck)
    return list(faces.elements())


def example_turn(variant: Variant) -> list[str]:
    """Sentences that say who sits where, and tell the first few draws."""
    players = variant.nearest_table(len(_COMPASS))
    opening, pictures = _example_opening(variant, players), variant.at(players).pictures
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
                sentences.append(
                    f"{_who_draws(event, names)} and gets {card_named(card, pictures)}."
                )
                if not event.paired:
                    sentences.append(f"It pairs with nothing, so {names[event.drawer]} keeps it.")
            case Discarded(seat=seat, cards=(first, second)) if drawn:
                partner = second if first == drawn else first
                twin = "its twin" if partner == drawn else card_named(partner, pictures)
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
