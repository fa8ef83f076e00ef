"""How the cards are shared out."""

from random import Random

from pydantic import Field

from oldmaid_core import Card, Rule, hookimpl
from oldmaid_plugins.rules.phrases import counted, player_at


class Around(Rule):
    """All the cards are dealt round the table."""

    name = "around"
    tabulable = True
    first: int = Field(1, description="the position that gets the first card")
    packet: int = Field(1, ge=1, description="how many cards at a time")
    cut: bool = Field(True, description="whether the last position cuts first")

    @hookimpl
    def oldmaid_deal(self, cards: list[Card], players: int, rng: Random) -> list[list[Card]]:
        if self.cut:
            depth = 1 + int(rng.random() * (len(cards) - 1))
            cards = cards[depth:] + cards[:depth]
        turns = [(position - self.first) % players for position in range(players)]
        if self.packet == 1:
            return [cards[turn::players] for turn in turns]
        packets = [cards[top : top + self.packet] for top in range(0, len(cards), self.packet)]
        return [[card for packet in packets[turn::players] for card in packet] for turn in turns]

    def describe(self) -> str:
        cut = ", and the player before the dealer cuts" if self.cut else ""
        return (
            f"The dealer shuffles{cut}. Deal out the whole pack face down, "
            f"{counted(self.packet, 'card')} at a time, starting with {player_at(self.first)}."
        )
