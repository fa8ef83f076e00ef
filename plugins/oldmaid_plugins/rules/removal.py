"""Which cards are taken out before the deal."""

from collections import Counter

from pydantic import Field

from oldmaid_core import Card, ConfigError, Rank, Removal, Rule, hookimpl
from oldmaid_plugins.rules.phrases import card_names, counted, rank_name


class OfRank(Rule):
    """Cards of one rank are taken out in secret."""

    name = "rank"
    rank: Rank = Field(Rank("Q"), description="the rank to take from")
    count: int = Field(1, ge=0, description="how many to take")

    @hookimpl
    def oldmaid_removal(self, deck: tuple[Card, ...]) -> Removal:
        among = [card for card in deck if card.rank == self.rank]
        if self.count > len(among):
            available = "only " * bool(among) + counted(len(among), rank_name(self.rank))
            raise ConfigError(f"`count` is {self.count}, but the deck has {available}.")
        return Removal(among, self.count)

    def describe(self) -> str:
        cards = counted(self.count, rank_name(self.rank))
        return f"Take {cards} out without showing {'it' if self.count == 1 else 'them'}."


class NamedCards(Rule):
    """Cards that everyone knows are taken out."""

    name = "cards"
    cards: tuple[Card, ...] = Field(description="the cards to take, one for each mention")

    @hookimpl
    def oldmaid_removal(self, deck: tuple[Card, ...]) -> Removal:
        for card in Counter(self.cards) - Counter(deck):
            raise ConfigError(f"{card} is not in the deck that many times.")
        return Removal(self.cards, len(self.cards))

    def describe(self) -> str:
        return f"Take out {card_names(self.cards) if self.cards else 'nothing'}."


class AnyCard(Rule):
    """Any one card is taken out in secret."""

    name = "random"
    never: tuple[Card, ...] = Field((), description="cards that are never taken")

    @hookimpl
    def oldmaid_removal(self, deck: tuple[Card, ...]) -> Removal:
        among = [card for card in deck if card not in self.never]
        if not among:
            raise ConfigError("`never` lists every card of the deck, so none can be taken.")
        return Removal(among, 1)

    def describe(self) -> str:
        if self.never:
            aside = card_names(dict.fromkeys(self.never))
            return f"Keeping {aside} in the pack, take one other card out without looking at it."
        return "Take any one card out without looking at it, so that nobody knows what the maid is."


class Nothing(Rule):
    """No card is taken out."""

    name = "none"

    @hookimpl
    def oldmaid_removal(self) -> Removal:
        return Removal((), 0)
