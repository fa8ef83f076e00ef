"""Cards and ranks, and every way in which people write them.

A rule's option may have either type. It is checked against the deck, if pydantic is given one
as `context={"deck": cards}`.
"""

import re
from collections.abc import Callable, Sequence
from functools import total_ordering
from operator import attrgetter
from typing import Any, ClassVar, NoReturn, final

from pydantic_core import core_schema

from oldmaid_core.game.errors import ConfigError, suggestion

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


@final
@total_ordering
class Card:
    """A playing card, a joker or a picture. Cards hash, and sort from 2 to A, then by suit.

    A joker or a picture has no suit, and its name is its rank: `Card("Donkey")`. But
    `Card("QS")` is the queen of spades; a picture of that name is `Card("QS", None)`.
    """

    __slots__ = ("_rank", "_suit", "code")
    __match_args__ = ("rank", "suit")

    # Equal cards are one object: that makes them quick to compare, and a bot cannot tell
    # the two copies in a double pack apart.
    _made: ClassVar[dict[tuple[str, str | None], "Card"]] = {}

    _rank: str
    _suit: str | None
    code: int
    """Identifies the card in every process. It is the hash and the sorting order."""

    def __new__(cls, rank: str | int, suit: str | None = "") -> "Card":
        if known := cls._made.get((str(rank), suit)):
            return known
        face = _face(str(rank), suit)
        card = object.__new__(cls)
        for slot, value in zip(cls.__slots__, (*face, _code(*face)), strict=True):
            object.__setattr__(card, slot, value)
        return cls._made.setdefault(face, card)

    @classmethod
    def parse(cls, text: str) -> "Card":
        """Read `QS`, `q♠`, `TH`, `queen of spades` or `joker`."""
        face = read_card(text)
        if face is None:
            raise ConfigError(
                f'"{text}" is not a card. Write a rank (2 to 10, J, Q, K, A) and a suit '
                "(C, D, H, S), as in QS or 10H, or JOKER."
            )
        return cls(*face)

    @property
    def rank(self) -> str:
        """`2` to `10`, `J`, `Q`, `K` or `A`; or `JOKER`, or a picture's name."""
        return self._rank

    @property
    def suit(self) -> str | None:
        """`C`, `D`, `H`, `S`, or None."""
        return self._suit

    def __repr__(self) -> str:
        return self._rank + (self._suit or "")

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __hash__(self) -> int:
        return self.code

    def __lt__(self, other: "Card") -> bool:
        return self.code < other.code if isinstance(other, Card) else NotImplemented

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a card cannot be changed")

    __delattr__ = __setattr__

    def __reduce__(self) -> tuple[type["Card"], tuple[str, str | None]]:
        return Card, (self._rank, self._suit)

    def __deepcopy__(self, memo: object) -> "Card":
        return self

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        return _option_schema(card_in)


class Rank(str):
    """The type of an option that names a rank: `Q`, `queen`, `queens` or 7."""

    __slots__ = ()

    @classmethod
    def parse(cls, text: str | int) -> "Rank":
        """Read one of the thirteen ranks."""
        rank = read_rank(str(text))
        if rank is None:
            raise ConfigError(f'"{text}" is not a rank. Choose from: {", ".join(RANKS)}.')
        return cls(rank)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        return _option_schema(_rank_option)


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


def _face(rank: str, suit: str | None) -> tuple[str, str | None]:
    if suit == "" and rank[:-1] in RANKS and rank[-1:] in SUITS:
        return rank[:-1], rank[-1]
    if not suit:
        return (JOKER if rank.upper() == JOKER else rank), None
    known_suit = read_suit(str(suit))
    if known_suit is None:
        raise ConfigError(f'"{suit}" is not a suit. Choose from: {", ".join(SUITS)}.')
    return str(Rank.parse(rank)), known_suit


def _code(rank: str, suit: str | None) -> int:
    if suit is None:
        return int.from_bytes(b"\x01\x00" + rank.encode(errors="surrogatepass"))
    return RANKS.index(rank) * len(SUITS) + SUITS.index(suit)


def _option_schema(read: Callable[[str, Sequence[Card] | None], Any]) -> core_schema.CoreSchema:
    return core_schema.with_info_plain_validator_function(
        lambda value, info: read(str(value), (info.context or {}).get("deck")),
        serialization=core_schema.to_string_ser_schema(),
    )


def _picture(text: str, deck: Sequence[Card] | None) -> Card | None:
    pictures = [card for card in deck or () if card.suit is None]
    exact = [card for card in pictures if card.rank == text]
    alike = [card for card in pictures if card.rank.casefold() == text.casefold()]
    return next(iter(exact + alike), None)


def card_in(text: str, deck: Sequence[Card] | None) -> Card:
    """The card of this deck, which may be a picture, that some text names."""
    if picture := _picture(text, deck):
        return picture
    if deck and not any(card.suit for card in deck):
        raise ConfigError(f'"{text}" is not in the deck. {suggestion(text, map(str, deck))}')
    card = Card.parse(text)
    if deck is not None and card not in deck:
        raise ConfigError(f"{card} is not in the deck.")
    return card


def _rank_option(text: str, deck: Sequence[Card] | None) -> Rank:
    if picture := _picture(text, deck) or _picture(text.lower().removesuffix("s"), deck):
        return Rank(picture.rank)
    rank = Rank.parse(text)
    if deck is not None and rank not in map(attrgetter("rank"), deck):
        raise ConfigError(f"the deck has no card of rank {rank}.")
    return rank
