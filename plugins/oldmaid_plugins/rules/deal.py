"""How the cards are shared out."""

from collections.abc import Sequence
from random import Random

from pydantic import Field

from oldmaid_core import Card, Deal, Hands, PublicRules, Tweak, hookimpl
from oldmaid_plugins.rules.phrases import Worded, counted, number, player_at, way


class Around(Worded):
    """The cards are dealt round the table."""

    name = "around"
    tabulable = True
    first: int = Field(1, description="the position that gets the first card")
    packet: int = Field(1, ge=1, description="how many cards at a time")
    cut: bool = Field(True, description="whether the last position cuts first")
    each: int | None = Field(None, ge=1, description="how many to each; the rest are a pile")

    @hookimpl
    def oldmaid_deal(self, cards: list[Card], players: int, rng: Random) -> list[list[Card]] | Deal:
        if self.cut:
            depth = 1 + int(rng.random() * (len(cards) - 1))
            cards = cards[depth:] + cards[:depth]
        if self.each is None:
            return self._deal(cards, players)
        hands = self._deal(cards[: self.each * players], players)
        return Deal(list(hands), cards[self.each * players :], hands.first)

    def _deal(self, cards: list[Card], players: int) -> Hands:
        if self.packet == 1:
            hands = [cards[(at - self.first) % players :: players] for at in range(players)]
            return Hands(hands, (self.first + len(cards)) % players)
        hands, position, top = [[] for _ in range(players)], self.first % players, 0
        while top < len(cards):
            size = min(self.packet, self.each - len(hands[position])) if self.each else self.packet
            hands[position] += cards[top : top + size]
            position, top = (position + 1) % players, top + size
        return Hands(hands, position)

    def fairest_tweaks(self, players: int, spare: Sequence[tuple[Card, Card]]) -> list[Tweak]:
        return [Tweak({"first": at}) for at in range(players) if at != self.first % players]

    def _describe_for(self, game: PublicRules | None) -> str:
        cut = f", and {player_at(-1, game)} cuts" if self.cut else ""
        cards = f"{counted(self.each, 'card')} to each player" if self.each else "all the cards"
        packet = number(min(self.packet, self.each or self.packet))
        text = (
            f"The dealer shuffles{cut}. Deal {cards} face down, {packet} at a time. "
            f"Start with {player_at(self.first, game)}, and go round {way(1, game)}."
        )
        if self.each is None:
            return f"{text} It does not matter if some players get more than others."
        if game and self.each * game.players >= len(game.deck):
            text += " Stop if the cards run out."
        return (
            f"{text} Put any cards that are left over face down in a pile. Once everyone has laid "
            "down their pairs, go on round the table from where the deal stopped. Each player "
            "takes the top card of the pile, and lays down any pair, until the pile is gone."
        )
