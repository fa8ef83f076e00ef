"""Who plays the next round, and when the match ends."""

from pydantic import Field

from oldmaid_core import PublicRules, Rule, Scores, hookimpl
from oldmaid_plugins.rules.phrases import Worded, counted


def _playing(scores: Scores) -> list[int]:
    return [seat for seat, is_playing in enumerate(scores.playing) if is_playing]


class Rounds(Rule):
    """Agree on a number of rounds. After those, the fewest points win. A tie shares the win."""

    name = "rounds"
    plays_agreed_rounds = True

    @hookimpl
    def oldmaid_match(self, scores: Scores) -> list[int]:
        return _playing(scores) if scores.rounds < scores.agreed else []


class Until(Rule):
    """The match ends when someone's total reaches a number of points."""

    name = "until"
    ignores_rounds = True
    points: float = Field(3, gt=0, allow_inf_nan=False, description="the total that ends the match")

    @hookimpl
    def oldmaid_match(self, scores: Scores) -> list[int]:
        # Ten tenths add up to a little under 1.
        return [] if max(scores.points) >= self.points * (1 - 1e-12) else _playing(scores)

    def describe(self) -> str:
        return (
            f"Play until the round in which someone's points reach {self.points:,.12g}. "
            "Then the fewest points win. A tie shares the win."
        )


class Knockout(Worded):
    """Losers drop out until one player is left."""

    name = "knockout"
    ignores_rounds = True
    ignores_points = True
    drops_losers = True
    lives: int = Field(1, ge=1, description="how many lost rounds put a player out")

    @hookimpl
    def oldmaid_match(self, scores: Scores) -> list[int]:
        return [seat for seat in _playing(scores) if scores.losses[seat] < self.lives]

    def starting_lives(self) -> int:
        return self.lives

    def _describe_for(self, game: PublicRules | None) -> str:
        who_deals = "The others choose a dealer afresh"
        if game and game.settings["dealer"].get("then") == "same":
            who_deals = "If that is the dealer, the others choose a new one"
        often = {1: "", 2: " twice"}.get(self.lives, f" {counted(self.lives, 'time')}")
        return (
            f"Whoever is left with the maid{often} drops out of the match. {who_deals}. "
            "Play more rounds until one player is left. That player wins."
        )
