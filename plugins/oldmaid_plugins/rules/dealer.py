"""Who deals."""

from collections.abc import Iterator
from random import Random
from typing import Literal

from pydantic import Field

from oldmaid_core import Card, DealerChoice, Outcome, PublicRules, hookimpl, shuffle
from oldmaid_plugins.rules.deck import FULL_PACK, RANKS, Name
from oldmaid_plugins.rules.phrases import Worded, way

_BY_LOT = "Draw lots to choose the dealer."


class _Choosing(Worded):
    then: Literal["next", "same", "loser", "again"] = Field(
        "next", description="who deals the later rounds"
    )

    @hookimpl
    def oldmaid_dealer(self, players: int, previous: Outcome | None, rng: Random) -> DealerChoice:
        if previous is None or self.then == "again":
            return self._choose(players, rng)
        return DealerChoice({"next": 1, "same": 0, "loser": previous.loser}[self.then])

    # Subclasses call the method above, so its arguments are fixed. pluggy asks this one first.
    @hookimpl(specname="oldmaid_dealer")
    def _keep(self, previous: Outcome | None, last_dealer: int | None) -> DealerChoice | None:
        if previous is None and last_dealer is not None and self.then == "same":
            return DealerChoice(last_dealer)
        return None

    def _choose(self, players: int, rng: Random) -> DealerChoice:
        return DealerChoice(int(rng.random() * players))

    def _later_rounds(self, game: PublicRules | None) -> str:
        """When someone drops out, `then` gives way to a fresh choice, unless it is `same`."""
        lives = game.lives if game else None
        if self.then == "same":
            return f"The same player deals every round{' until they drop out' if lives else ''}."
        if self.then == "again" or lives == 1:
            return "Choose the dealer in this way before every round."
        when = "After a round in which nobody drops out" if lives else "After each round"
        if self.then == "loser":
            return f"{when}, whoever was left with the maid deals."
        return f"{when}, the deal passes {way(1, game)}."


class HighestCard(_Choosing):
    """Everyone turns up a card, and the highest deals."""

    name = "highest_card"
    aces: Literal["high", "low"] = Field("high", description="where the ace ranks")

    def _choose(self, players: int, rng: Random) -> DealerChoice:
        pack = _shuffled_packs(rng)
        order = RANKS if self.aces == "high" else (RANKS[-1], *RANKS[:-1])
        turned: list[tuple[int, Card]] = []
        tied = list(range(players))
        while len(tied) > 1:
            cards = {position: next(pack) for position in tied}
            turned += cards.items()
            highest = max((card.rank for card in cards.values()), key=order.index)
            tied = [position for position in tied if cards[position].rank == highest]
        return DealerChoice(tied[0], turned)

    def _describe_for(self, game: PublicRules | None) -> str:
        cards = game.deck if game else FULL_PACK
        ranks = {card.rank for card in cards if card.suit}
        if len(ranks) < 2:  # no card is higher than another, and lots are just as fair
            other = "Or turn up cards from another pack, and let the highest deal."
            return f"{_BY_LOT} {other} {self._later_rounds(game)}"
        aces = f" Aces are {self.aces} for this." if "A" in ranks else ""
        joker = " or turn up a joker" if Card("JOKER") in cards else ""
        return (
            f"Everyone turns up a card, and the highest deals.{aces} If you tie for highest{joker},"
            f" turn up another. Put these cards back. {self._later_rounds(game)}"
        )


def _shuffled_packs(rng: Random) -> Iterator[Card]:
    while True:
        yield from shuffle(FULL_PACK, rng)


class Anyone(_Choosing):
    """Anyone deals, chosen by lot."""

    name = "random"

    def _describe_for(self, game: PublicRules | None) -> str:
        return f"{_BY_LOT} {self._later_rounds(game)}"


class Named(Anyone):
    """Someone whom the rules name deals. Among bots, that is by lot."""

    name = "named"
    who: Name = Field("the youngest", description="who deals, as the rule sheet should say it")

    def _describe_for(self, game: PublicRules | None) -> str:
        return f"{self.who[0].upper()}{self.who[1:]} deals. {self._later_rounds(game)}"
