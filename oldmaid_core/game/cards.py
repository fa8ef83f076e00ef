"""Cards and ranks, as values and as the types of a rule's options.

As options they are checked against the deck, if one is given as `context={"deck": cards}`.
"""

from collections.abc import Callable, Sequence
from functools import total_ordering
from operator import attrgetter
from typing import Any, ClassVar, NoReturn, final

from pydantic_core import core_schema

from oldmaid_core.game.errors import ConfigError, suggestion
from oldmaid_core.game.notation import JOKER, RANKS, SUITS, read_card, read_rank, read_suit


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

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        return _option_schema(_card_option)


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


def _card_option(text: str, deck: Sequence[Card] | None) -> Card:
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
