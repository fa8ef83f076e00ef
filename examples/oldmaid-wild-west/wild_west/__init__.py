"""An installable plugin. The entry point in pyproject.toml names this module."""

from pathlib import Path

from oldmaid_core import Outcome, Rule, Strategy, View, hookimpl


class Bounty(Rule):
    """The loser pays a bounty, and each pair takes one point off its maker's score."""

    name = "bounty"
    price: int = 10

    @hookimpl
    def oldmaid_scoring(self, outcome: Outcome) -> list[int]:
        points = [-pairs for pairs in outcome.pairs]
        points[outcome.loser] += self.price
        return points

    def describe(self) -> str:
        return (
            f"The loser gets {self.price} points. Everyone takes off one for each of their pairs."
        )


class Gunslinger(Strategy):
    """Draws from the biggest hand."""

    name = "gunslinger"

    def choose_target(self, view: View) -> int:
        return max(view.targets, key=lambda seat: view.hand_sizes[seat])


@hookimpl
def oldmaid_rules() -> list[type[Rule]]:
    return [Bounty]


@hookimpl
def oldmaid_strategies() -> list[type[Strategy]]:
    return [Gunslinger]


@hookimpl
def oldmaid_variants() -> list[Path]:
    return [Path(__file__).with_name("saloon.yaml")]
