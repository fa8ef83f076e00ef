"""A rule sheet to print, as Markdown or as a page, with the odds and any cards to cut out."""

import re
from collections import Counter
from math import ceil, sqrt
from textwrap import wrap
from typing import NamedTuple

from oldmaid_core.game.cards import JOKER
from oldmaid_core.game.variant import Variant
from oldmaid_core.odds.api import odds_for_sheet
from oldmaid_core.report.faces import Face
from oldmaid_core.report.odds import column, points_say_more, position_name, seat_name
from oldmaid_core.report.rule_sheet import PAIR_HEADERS, Pair, sections, sheet_title
from oldmaid_core.report.text import as_table, for_markdown
from oldmaid_core.running.jobs import Progress

_MOST_PLAYERS_WITH_ODDS = 6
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


def markdown_sheet(variant: Variant, progress: Progress) -> str:
    """The sheet as Markdown."""
    blocks = [f"# {_paragraph(sheet_title(variant))}", _paragraph(variant.description)]
    for heading, (text, pairs) in sections(variant).items():
        table = pairs and as_table(PAIR_HEADERS, map(Pair.cells, pairs), markdown=True, left=(0, 1))
        blocks += [f"## {heading}", table or _paragraph(text)]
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
        title=sheet_title(variant),
        variant=variant,
        sections=sections(variant),
        odds_note=note,
        odds=odds,
        cards=[face._replace(text=_LONG_WORD.sub(_breakable, face.text)) for face in cards],
        across=_across(cards),
    )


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
    most = variant.nearest_table(_MOST_PLAYERS_WITH_ODDS)
    sizes = range(variant.min_players, most + 1)
    tables = odds_for_sheet(variant, sizes, progress)
    figures = ["maid", *["points", "wins"] * any(map(points_say_more, tables))]
    if all(table.match for table in tables):
        figures = ["match"]
    what, name = (
        ("a whole match", seat_name) if "match" in figures else ("one round", position_name)
    )
    headers = ["players", *map(name, range(most)), "margin"]
    odds = []
    for figure in figures:
        columns = [column(table, figure) for table in tables]
        rows = [
            [str(players), *each.cells, *[""] * (most - players), each.worth]
            for players, each in zip(sizes, columns, strict=True)
        ]
        odds.append(_Odds(_MEANINGS[figure], headers, rows))
    return _ODDS_NOTE.format(what, name(0)), odds


def _cards_to_make(variant: Variant) -> list[Face]:
    """The face of every card that any size of table needs, unless an ordinary pack will do."""
    tables = [variant.at(players) for players in variant.table_sizes]
    if all(card.suit or card.rank == JOKER for table in tables for card in table.pack.deck):
        return []
    faces: Counter[Face] = Counter()
    for table in tables:
        faces |= Counter(Face.of(card, table.pictures) for card in table.pack.deck)
    return list(faces.elements())
