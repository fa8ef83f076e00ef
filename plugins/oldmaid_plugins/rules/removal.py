"""Which cards are taken out before the deal."""

from collections import Counter
from itertools import combinations, starmap

from pydantic import Field

from oldmaid_core import Card, ConfigError, PublicRules, Rank, Removal, hookimpl
from oldmaid_plugins.rules.deck import FULL_PACK, RANKS
from oldmaid_plugins.rules.phrases import Worded, card_name, card_names, counted, listed, rank_name

_AFRESH = "For each new round, put the whole pack together and do this again."


class OfRank(Worded):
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

    def _describe_for(self, game: PublicRules | None) -> str:
        if not self.count:
            return _nothing(game)
        is_playing_card = self.rank in RANKS
        name = rank_name(self.rank) if is_playing_card else card_name(Card(self.rank, None), game)
        text = f"Take out {counted(self.count, name)}."
        among = [card for card in (game.deck if game else FULL_PACK) if card.rank == self.rank]
        if len(set(among)) < 2 or self.count == len(among):
            return text
        matters = game and not all(starmap(game.pairs, combinations(set(among), 2)))
        return f"{text} Nobody may see which.{f' {_AFRESH}' if matters else ''}"


class NamedCards(Worded):
    """Cards that everyone knows are taken out."""

    name = "cards"
    cards: tuple[Card, ...] = Field(description="the cards to take, one for each mention")

    @hookimpl
    def oldmaid_removal(self, deck: tuple[Card, ...]) -> Removal:
        for card in Counter(self.cards) - Counter(deck):
            raise ConfigError(f"{card} is not in the deck that many times.")
        return Removal(self.cards, len(self.cards))

    def _describe_for(self, game: PublicRules | None) -> str:
        return f"Take out {card_names(self.cards, game)}." if self.cards else _nothing(game)


class AnyCard(Worded):
    """Any one card is taken out in secret."""

    name = "random"
    never: tuple[Card, ...] = Field((), description="cards that are never taken")

    @hookimpl
    def oldmaid_removal(self, deck: tuple[Card, ...]) -> Removal:
        among = [card for card in deck if card not in self.never]
        if not among:
            raise ConfigError("`never` lists every card of the deck, so none can be taken.")
        return Removal(among, 1)

    def _describe_for(self, game: PublicRules | None) -> str:
        kept = [f"the {card_name(card, game)}" for card in dict.fromkeys(self.never)]
        aside = f", but not {listed(kept, 'or')}" if kept else ""
        return f"Take out any one card{aside}. Nobody may see which. {_AFRESH}"


class Nothing(Worded):
    """No card is taken out."""

    name = "none"

    @hookimpl
    def oldmaid_removal(self) -> Removal:
        return Removal((), 0)

    def _describe_for(self, game: PublicRules | None) -> str:
        return _nothing(game)


def _nothing(game: PublicRules | None) -> str:
    """On a sheet it goes without saying, and could seem to deny what the deck leaves out."""
    return "" if game else "No card is taken out."
