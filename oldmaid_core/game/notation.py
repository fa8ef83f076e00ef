"""How ranks and suits are written, and every way in which they are read."""

import re

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = ("C", "D", "H", "S")
JOKER = "JOKER"

_RANK_WORDS = "two three four five six seven eight nine ten jack queen king ace"
RANK_NAMES = dict(zip(RANKS, _RANK_WORDS.split(), strict=True))
SUIT_NAMES = dict(zip(SUITS, ("clubs", "diamonds", "hearts", "spades"), strict=True))
SUIT_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))

_RANK_SPELLINGS = {
    spelling: rank
    for rank, name in RANK_NAMES.items()
    for spelling in (rank.lower(), name, f"{name}s")
} | {"t": "10", "sixes": "6", "deuce": "2", "deuces": "2", "knave": "J", "knaves": "J"}
_SUIT_SPELLINGS = {
    spelling: suit
    for (suit, name), outline in zip(SUIT_NAMES.items(), "♧♢♡♤", strict=True)
    for spelling in (suit.lower(), name, name[:-1], SUIT_SYMBOLS[suit], outline)
}


def read_rank(text: str) -> str | None:
    """The rank that `Q`, `queen` or `queens` means, or None."""
    return _RANK_SPELLINGS.get(_squeezed(text))


def read_suit(text: str) -> str | None:
    """The suit that `S`, `♠` or `spades` means, or None."""
    return _SUIT_SPELLINGS.get(_squeezed(text))


def read_card(text: str) -> tuple[str, str | None] | None:
    """The rank and suit that `QS`, `Q♠` or `queen of spades` means, or None."""
    text = re.sub(r"^the[\s_-]+", "", text.strip().lower())
    squeezed = _squeezed(text)
    if squeezed == "joker":
        return JOKER, None
    for spelling, suit in _SUIT_SPELLINGS.items():
        rank = squeezed.removesuffix(spelling)
        # "queens" is a rank, and must not pass for the queen of spades.
        is_plural = len(rank) > 2 and text == f"{rank}s"
        if rank != squeezed and not is_plural and (found := read_rank(rank.removesuffix("of"))):
            return found, suit
    return None


def _squeezed(text: str) -> str:
    # Phones add a variation selector after a suit symbol.
    return re.sub(r"[\s_\-\ufe0e\ufe0f]", "", text).lower()
