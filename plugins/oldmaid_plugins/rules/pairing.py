"""Which cards make a pair. A joker's or a picture's rank is its name, so it pairs with its twin."""

from collections.abc import Hashable
from typing import Literal

from pydantic import Field

from oldmaid_core import Card, Pairing, PublicRules, hookimpl
from oldmaid_plugins.rules.deck import FULL_PACK
from oldmaid_plugins.rules.phrases import Worded, card_name, listed, rank_name


class _Matching(Worded):
    unpairable: tuple[Card, ...] = Field((), description="cards that never pair")
    discards: Literal["face_down", "face_up"] = Field(
        "face_down", description="whether the others see a discarded pair"
    )

    def _pairing(self, card: Card, key: Hashable, mate: Hashable = None) -> Pairing:
        return Pairing(None if card in self.unpairable else key, self.discards == "face_up", mate)

    def _same(self, what: str, game: PublicRules | None) -> str:
        """Cards with no suit are left to the sheet, since the deck has a say in how they pair."""
        has_suits = not game or any(card.suit for card in game.deck)
        return self._sentences(f"Two cards of the same {what} make a pair." * has_suits, game)

    def _sentences(self, what_pairs: str, game: PublicRules | None) -> str:
        names = [f"the {card_name(card, game)}" for card in dict.fromkeys(self.unpairable)]
        never = f" Nothing pairs with {listed(names, 'or')}." if names else ""
        return f"{what_pairs}{never} Lay your pairs {self.discards.replace('_', ' ')}.".lstrip()


class ByRank(_Matching):
    """Two cards of one rank make a pair."""

    name = "rank"

    @hookimpl
    def oldmaid_pairing(self, card: Card) -> Pairing:
        return self._pairing(card, card.rank)

    def _describe_for(self, game: PublicRules | None) -> str:
        return self._same("rank (number or letter)", game)


class ByRankAndColour(_Matching):
    """Two cards of one rank and one colour make a pair."""

    name = "rank_and_colour"

    @hookimpl
    def oldmaid_pairing(self, card: Card) -> Pairing:
        return self._pairing(card, (card.rank, card.suit in ("D", "H")))

    def _describe_for(self, game: PublicRules | None) -> str:
        return self._same("rank (number or letter) and the same colour", game)


class BySuit(_Matching):
    """Two cards of one suit make a pair."""

    name = "suit"

    @hookimpl
    def oldmaid_pairing(self, card: Card) -> Pairing:
        return self._pairing(card, card.suit or card)

    def _describe_for(self, game: PublicRules | None) -> str:
        return self._same("suit", game)


class Identical(_Matching):
    """Two cards of one rank and one suit make a pair."""

    name = "identical"

    @hookimpl
    def oldmaid_pairing(self, card: Card) -> Pairing:
        return self._pairing(card, card)

    def _describe_for(self, game: PublicRules | None) -> str:
        return self._same("rank (number or letter) and the same suit", game)


class BySum(_Matching):
    """Two cards make a pair if they add up to a total."""

    name = "sum"
    total: int = Field(10, ge=2, description="what a pair adds up to")

    @hookimpl
    def oldmaid_pairing(self, card: Card) -> Pairing:
        value = _value(card)
        if value is None or value >= self.total:
            return self._pairing(card, card.rank)
        return self._pairing(card, value, mate=self.total - value)

    def _describe_for(self, game: PublicRules | None) -> str:
        cards = game.deck if game else FULL_PACK
        ranks = dict(
            sorted((_value(card) or 0, rank_name(card.rank)) for card in cards if card.suit)
        )
        low = {value: name for value, name in ranks.items() if value < self.total}
        sums = [f"{low[a]} + {low[b]}" for a in low if (b := self.total - a) in low and a <= b]
        sentences = []
        if sums:
            sentences.append(f"Two cards that add up to {self.total} make a pair: {listed(sums)}.")
            if worth := [f"the {name} counts {n}" for n, name in low.items() if name != str(n)]:
                sentences.append(f"{listed(worth).capitalize()}.")
        if high := [f"two {name}s" for value, name in ranks.items() if value >= self.total]:
            sentences.append(
                f"{listed(high, 'or').capitalize()} {'also ' * bool(sums)}make a pair."
            )
        return self._sentences(" ".join(sentences), game)


def _value(card: Card) -> int | None:
    """What a card counts. A picture counts only if it shows a number from 1 up."""
    if card.rank.isdecimal():
        return int(card.rank) or None
    return {"A": 1, "J": 11, "Q": 12, "K": 13}[card.rank] if card.suit else None
