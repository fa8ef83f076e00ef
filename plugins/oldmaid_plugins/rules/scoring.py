"""What a round costs each player. Points are penalties."""

from random import Random

from pydantic import Field

from oldmaid_core import Outcome, Rule, hookimpl


class Marks(Rule):
    """The loser gets one point."""

    name = "marks"

    @hookimpl
    def oldmaid_scoring(self, outcome: Outcome) -> list[int]:
        return [int(position == outcome.loser) for position in range(len(outcome.places))]


class FirstOut(Rule):
    """The first player out wins the round, and everyone else gets one point."""

    name = "first_out"

    @hookimpl
    def oldmaid_scoring(self, outcome: Outcome) -> list[int]:
        return [int(place != min(outcome.places)) for place in outcome.places]

    def describe_aim(self) -> str:
        return "Make pairs, and be the first to get rid of all your cards."


class FinishingOrder(Rule):
    """The first player out gets no points, the second gets one, and so on down to the loser.
    Players who tie share the points of their places equally.
    """

    name = "finishing_order"

    @hookimpl
    def oldmaid_scoring(self, outcome: Outcome) -> list[float]:
        return [place - 1 for place in outcome.places]


class MostPairs(Rule):
    """Each pair that you are behind the leader costs one point."""

    name = "most_pairs"
    loser_counts: bool = Field(True, description="whether the loser's pairs count")

    @hookimpl
    def oldmaid_scoring(self, outcome: Outcome) -> list[int]:
        counted = list(outcome.pairs)
        if not self.loser_counts:
            counted[outcome.loser] = 0
        return [max(counted) - pairs for pairs in counted]

    def describe(self) -> str:
        loser = "" if self.loser_counts else " Whoever has the maid counts no pairs."
        return (
            "Count your pairs. You get one point for each pair that you are behind the leader."
            f"{loser}"
        )

    def describe_aim(self) -> str:
        maid = "" if self.loser_counts else " Do not be left with the maid."
        return f"Make more pairs than anyone else.{maid}"


class Forfeit(Rule):
    """The loser cuts a full pack of 52 ordinary cards, and gets that card's points: 2 to 10 at
    face value, a jack or a king 10, an ace 11 and a queen 21.
    """

    name = "forfeit"

    @hookimpl
    def oldmaid_scoring(self, outcome: Outcome, rng: Random) -> list[int]:
        values = (*range(2, 11), 10, 21, 10, 11)
        cut = values[int(rng.random() * len(values))]
        return [cut * (position == outcome.loser) for position in range(len(outcome.places))]


class MaidWins(Rule):
    """Whoever is left with the maid wins the round, and everyone else gets one point."""

    name = "maid_wins"
    maid_is_wanted = True

    @hookimpl
    def oldmaid_scoring(self, outcome: Outcome) -> list[int]:
        return [int(position != outcome.loser) for position in range(len(outcome.places))]
