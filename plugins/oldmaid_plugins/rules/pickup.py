"""Who draws, and from whom."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from oldmaid_core import Card, ConfigError, Pickup, Rule, Table, Tweak, hookimpl
from oldmaid_plugins.rules.phrases import player_at


def _first(flags: Sequence[bool], start: int, step: int = 1) -> int:
    """The first position whose flag is set, going round the table from `start`."""
    while not flags[start % len(flags)]:
        start += step
    return start % len(flags)


_OPENERS = {
    "most_cards": "the most cards left",
    "fewest_cards": "the fewest cards left",
    "fewest_dealt": "the fewest cards before the discards",
}


class _Opened(Rule):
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

    def _who_starts(self) -> str:
        if isinstance(self.opener, int):
            who = player_at(self.opener).capitalize()
        elif self.opener == "next_in_turn":
            who = "The player after the one who got the last card"
        else:
            who = (
                f"The player with {_OPENERS[self.opener]} "
                "(in a tie, the first of them counting from the dealer)"
            )
        return f"{who} starts; if that hand is empty, the next player with cards does."


class OfferOnward(_Opened):
    """Each player offers their fan to the next, who draws and then offers onward."""

    name = "offer_onward"
    tabulable = True

    @hookimpl
    def oldmaid_pickup(self, table: Table) -> Pickup:
        last = table.last
        offerer = _first(table.holding, last.drawer) if last else self._opener(table)
        return Pickup(_first(table.playing, offerer + 1), [offerer])

    def describe(self) -> str:
        return (
            f"{self._who_starts()} In your turn, offer your cards face down to the next player "
            "still in, who takes one and then offers onward. If the drawer has no cards left, "
            "the next player with cards offers."
        )


class _Drawing(_Opened):
    again_on_pair: bool = Field(False, description="whether making a pair earns another draw")

    def _drawer(self, table: Table) -> int:
        if table.last is None:
            return self._opener(table)
        again = self.again_on_pair and table.last.paired
        return _first(table.playing, table.last.drawer + (0 if again else 1))

    def _sentence(self, source: str) -> str:
        again = "If it makes a pair, draw again; otherwise" if self.again_on_pair else "Then"
        return (
            f"{self._who_starts()} In your turn, take one card unseen from {source}. "
            f"{again} the turn passes to the next player still in."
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

    def describe(self) -> str:
        return self._sentence(f"the {self.take_from} player who has cards")


class DrawAnyone(_Drawing):
    """Each player in turn draws from anyone who has cards."""

    name = "draw_anyone"
    tabulable = True

    @hookimpl
    def oldmaid_pickup(self, table: Table) -> Pickup:
        drawer = self._drawer(table)
        others = [position for position in range(table.players) if position != drawer]
        return Pickup(drawer, [position for position in others if table.holding[position]])

    def describe(self) -> str:
        return self._sentence("any player you choose")
