"""Which cards make a pair. A joker's or a picture's rank is its name, so it pairs with its twin."""

from collections.abc import Hashable
from typing import Literal

from pydantic import Field

from oldmaid_core import Card, Pairing, Rule, hookimpl
from oldmaid_plugins.rules.phrases import card_names


class _Matching(Rule):
    unpairable: tuple[Card, ...] = Field((), description="cards that never pair")
    discards: Literal["face_down", "face_up"] = Field(
        "face_down", description="whether the others see a discarded pair"
    )

    def _pairing(self, card: Card, key: Hashable) -> Pairing:
        return Pairing(None if card in self.unpairable else key, self.discards == "face_up")

    def _sentence(self, what_pairs: str) -> str:
        never = f", but {card_names(self.unpairable)} never pairs" if self.unpairable else ""
        return f"{what_pairs} make a pair{never}. Pairs are laid {self.discards.replace('_', ' ')}."


class ByRank(_Matching):
    """Two cards of one rank make a pair."""

    name = "rank"

    @hookimpl
    def oldmaid_pairing(self, card: Card) -> Pairing:
        return self._pairing(card, card.rank)

    def describe(self) -> str:
        return self._sentence("Two cards of the same rank")


class ByRankAndColour(_Matching):
    """Two cards of one rank and one colour make a pair."""

    name = "rank_and_colour"

    @hookimpl
    def oldmaid_pairing(self, card: Card) -> Pairing:
        return self._pairing(card, (card.rank, card.suit in ("D", "H")))

    def describe(self) -> str:
        return self._sentence("Two cards of the same rank and the same colour")
