"""What a card shows on paper and on a screen."""

import unicodedata
from typing import NamedTuple

from oldmaid_core.game.cards import JOKER, RANK_NAMES, SUIT_NAMES, SUIT_SYMBOLS, Card
from oldmaid_core.game.variant import Pictures
from oldmaid_core.report.text import printable


class Face(NamedTuple):
    """As JSON, it is what `drawCard` takes in cards.js."""

    text: str
    """A rank, a word, or the caption of a picture."""
    suit: str
    """Its symbol, or nothing."""
    picture: str
    """An emoji, or nothing."""
    spoken: str

    @classmethod
    def of(cls, card: Card, pictures: Pictures) -> "Face":
        """Given the variant's pictures. A name that starts with an emoji brings its own."""
        if card.suit:
            spoken = f"{RANK_NAMES[card.rank]} of {SUIT_NAMES[card.suit]}"
            return cls(card.rank, SUIT_SYMBOLS[card.suit], "", spoken)
        first, _, rest = card.rank.partition(" ")
        is_emoji = "So" in map(unicodedata.category, first) and not any(map(str.isalnum, first))
        plain = (first, rest) if is_emoji else ("", card.rank)
        plain = ("🃏", "Joker") if card.rank == JOKER else plain
        picture, text = map(printable, pictures.get(card.rank, plain))
        return cls(text, "", picture, text or picture)

    def __str__(self) -> str:
        """For a page. A word that runs right to left is fenced off, or it would reorder a list."""
        text = f"{self.picture}\u00a0{self.text}{self.suit}".strip()
        is_reversed = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)
        return f"\u2068{text}\u2069" if is_reversed else text

    @property
    def plain(self) -> str:
        """For plain text, which may not have fences. Marks of direction do the same work."""
        marks = {"\u2068": "\u200f", "\u2069": "\u200f\u200e", "\u00a0": " "}
        return str(self).translate(str.maketrans(marks))


def card_named(card: Card, pictures: Pictures) -> str:
    """`the queen of spades`, `the 🫏 Donkey card`, `the "hot" card`."""
    face = Face.of(card, pictures)
    if card.suit or card.rank == JOKER:
        return f"the {face.spoken if card.suit else 'joker'}"
    return f"the {face.plain} card" if face.picture else f'the "{face.plain}" card'
