"""How the cards are shared out."""

from collections.abc import Sequence
from random import Random

from pydantic import Field

from oldmaid_core import Card, Deal, Hands, Rule, Tweak, hookimpl
from oldmaid_plugins.rules.phrases import counted, player_at


class Around(Rule):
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

    def describe(self) -> str:
        cut = ", and the player before the dealer cuts" if self.cut else ""
        cards = (
            f"{counted(self.each, 'card')} to each player" if self.each else "out the whole pack"
        )
        pile = (
            " Put any that are left face down in a pile. When the pairs have been laid down, "
            "take its top card in turn, in the order of the deal, and lay down any pair that it "
            "makes, until the pile is gone."
        )
        return (
            f"The dealer shuffles{cut}. Deal {cards} face down, "
            f"{counted(self.packet, 'card')} at a time, starting with {player_at(self.first)}."
            f"{pile if self.each else ''}"
        )
