"""Who draws, and from whom."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from oldmaid_core import Card, ConfigError, Pickup, PublicRules, Table, Tweak, hookimpl
from oldmaid_plugins.rules.phrases import Worded, player_at, way


def _first(flags: Sequence[bool], start: int, step: int = 1) -> int:
    """The first position whose flag is set, going round the table from `start`."""
    while not flags[start % len(flags)]:
        start += step
    return start % len(flags)


_OPENERS = {
    "most_cards": "has the most cards once the pairs are down",
    "fewest_cards": "has the fewest cards once the pairs are down",
    "fewest_dealt": "was dealt the fewest cards",
}


class _Opened(Worded):
    opener: int | Literal["most_cards", "fewest_cards", "fewest_dealt", "next_in_turn"] = Field(
        0, description="who starts: a position, or by the size of hand, or after the last card"
    )

    @property
    def needs_next_in_turn(self) -> bool:  # type: ignore[override]  # it depends on an option
        return self.opener == "next_in_turn"

    def fairest_tweaks(self, players: int, spare: Sequence[tuple[Card, Card]]) -> list[Tweak]:
        by_size = ("most_cards", "fewest_cards")
        present = self.opener % players if isinstance(self.opener, int) else self.opener
        others = [opener for opener in (*range(players), *by_size) if opener != present]
        # With the opener a position, moving the first card is moving the opener the other way.
        return [
            Tweak({"opener": opener}, keep=() if opener in by_size else ("deal.first",))
            for opener in (self.opener, *others)
        ]

    def _opener(self, table: Table) -> int:
        if isinstance(self.opener, int):
            return _first(table.holding, self.opener)
        if self.opener == "next_in_turn":
            if table.next_in_turn is None:
                raise ConfigError("the deal did not say who had the last card.")
            return _first(table.holding, table.next_in_turn)
        sizes = table.dealt if self.opener == "fewest_dealt" else table.hand_sizes
        size = max(sizes) if self.opener == "most_cards" else min(sizes)
        return _first(table.holding, sizes.index(size))

    def _who_starts(self, game: PublicRules | None) -> str:
        tie = ""
        if isinstance(self.opener, int):
            who = player_at(self.opener, game).capitalize()
        elif self.opener == "next_in_turn":
            pile = ", counting the pile" if game and game.settings["deal"].get("each") else ""
            who = f"Find who got the last card{pile}, and go one place {way(1, game)}. That player"
        else:
            who = f"Whoever {_OPENERS[self.opener]}"
            tie = f" In a tie, start at the dealer and go {way(1, game)} to the first of them."
        return f"{who} has the first turn.{tie}"


class OfferOnward(_Opened):
    """Each player offers their fan to the next, who draws and then offers onward."""

    name = "offer_onward"
    tabulable = True

    @hookimpl
    def oldmaid_pickup(self, table: Table) -> Pickup:
        last = table.last
        offerer = _first(table.holding, last.drawer) if last else self._opener(table)
        return Pickup(_first(table.playing, offerer + 1), [offerer])

    def _describe_for(self, game: PublicRules | None) -> str:
        return (
            f"{self._who_starts(game)} On your turn, hold your cards out, face down, to "
            f"{player_at(1, game, 'you')}. They take one. Then it is their turn to hold theirs "
            "out. Skip anyone who is out. If the turn comes to someone who has no cards, it "
            f"passes {way(1, game)}."
        )


class _Drawing(_Opened):
    again_on_pair: bool = Field(False, description="whether making a pair earns another draw")

    def _drawer(self, table: Table) -> int:
        if table.last is None:
            return self._opener(table)
        again = self.again_on_pair and table.last.paired
        return _first(table.playing, table.last.drawer + (0 if again else 1))

    def _sentences(self, source: str, game: PublicRules | None) -> str:
        then = "Then"
        if self.again_on_pair:
            then = "If you make a pair and are still in, take another turn. Otherwise"
        return (
            f"{self._who_starts(game)} If that player has no cards, go on {way(1, game)}. "
            f"On your turn, take one card, without seeing it first, from {source}. "
            f"{then} the turn passes {way(1, game)}, to the nearest player who is not out."
        )


class DrawOnward(_Drawing):
    """Each player in turn draws from a neighbour."""

    name = "draw_onward"
    tabulable = True
    take_from: Literal["next", "previous"] = Field("next", description="which neighbour offers")

    @hookimpl
    def oldmaid_pickup(self, table: Table) -> Pickup:
        drawer = self._drawer(table)
        step = 1 if self.take_from == "next" else -1
        return Pickup(drawer, [_first(table.holding, drawer + step, step)])

    def _describe_for(self, game: PublicRules | None) -> str:
        neighbour = player_at(1 if self.take_from == "next" else -1, game, "you")
        return self._sentences(f"{neighbour}. Skip anyone who has no cards", game)


class DrawAnyone(_Drawing):
    """Each player in turn draws from anyone who has cards."""

    name = "draw_anyone"
    tabulable = True

    @hookimpl
    def oldmaid_pickup(self, table: Table) -> Pickup:
        drawer = self._drawer(table)
        others = [position for position in range(table.players) if position != drawer]
        return Pickup(drawer, [position for position in others if table.holding[position]])

    def _describe_for(self, game: PublicRules | None) -> str:
        return self._sentences("any player you choose", game)
