"""Pieces of the sentences in which the rules describe themselves."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from oldmaid_core import Card, PublicRules, Rule

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COURT = {"J": "jack", "Q": "queen", "K": "king", "A": "ace", "JOKER": "joker"}
_SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


class Worded(Rule):
    """A rule that has one method, `_describe_for`, behind `describe` and `describe_in`."""

    def __init_subclass__(cls, **options: Any) -> None:
        if "_describe_for" in vars(cls):
            for method in ("describe", "describe_in"):
                setattr(cls, method, getattr(Worded, method))
        super().__init_subclass__(**options)

    def describe(self) -> str:
        return self._describe_for(None)

    def describe_in(self, game: PublicRules) -> str:
        return self._describe_for(game)

    def _describe_for(self, game: PublicRules | None) -> str:
        """Its words. Without a game, they must be true of any."""
        raise NotImplementedError


def number(count: int) -> str:
    """`three`, `12`."""
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def counted(count: int, noun: str) -> str:
    """`one queen`, `three queens`."""
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str], word: str = "and") -> str:
    """`a, b and c`."""
    *others, last = items
    return f"{', '.join(others)} {word} {last}" if others else last


def rank_name(rank: str) -> str:
    """`queen`, `7`."""
    return _COURT.get(rank, rank)


def picture_name(name: str, game: PublicRules | None) -> str:
    """`🐈 Cat`, or `"hot"` for a card that has no picture."""
    return " ".join(game.pictures[name]) if game and name in game.pictures else f'"{name}"'


def card_name(card: Card, game: PublicRules | None) -> str:
    """`queen of spades`, `joker`, `🐈 Cat card`."""
    if card.suit:
        return f"{rank_name(card.rank)} of {_SUITS[card.suit]}"
    return "joker" if card.rank == "JOKER" else f"{picture_name(card.rank, game)} card"


def card_names(cards: Iterable[Card], game: PublicRules | None, *, has_copies: bool = False) -> str:
    """`the queen of spades and one joker`. A card that the deck has copies of is counted."""
    names = []
    for card, count in Counter(cards).items():
        name = card_name(card, game)
        if count == 1 and not (has_copies or (game and game.deck.count(card) > 1)):
            names.append(f"the {name}")
        else:
            rank, of, suit = name.partition(" of ") if card.suit else (name, "", "")
            names.append(f"{counted(count, rank)}{of}{suit}")
    return listed(names)


def side(step: int, game: PublicRules) -> str:
    """`left` or `right`: the way that play goes, or for a negative step the other way."""
    return "left" if (step > 0) == (game.settings["direction"] == "clockwise") else "right"


def way(step: int, game: PublicRules | None) -> str:
    """`to the left`."""
    if game:
        return f"to the {side(step, game)}"
    return "in the direction of play" if step > 0 else "against the direction of play"


def player_at(step: int, game: PublicRules | None, of: str = "the dealer") -> str:
    """`the dealer`, `the player on the dealer's left`, `the player on your right`."""
    if step == 0:
        return of
    distance = "" if abs(step) == 1 else f"{counted(abs(step), 'place')} "
    if not game:
        return f"the player {distance}{'after' if step > 0 else 'before'} {of}"
    whose = "your" if of == "you" else f"{of}'s"
    return f"the player {distance}{'to' if distance else 'on'} {whose} {side(step, game)}"
