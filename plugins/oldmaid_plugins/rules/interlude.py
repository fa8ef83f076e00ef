"""What happens between two draws."""

from collections.abc import Sequence
from random import Random

from pydantic import Field

from oldmaid_core import PublicRules, Rule, Swap, Table, hookimpl
from oldmaid_plugins.rules.phrases import Worded, counted, listed, way


class NoInterlude(Rule):
    """Nothing happens between draws."""

    name = "none"
    never_swaps = True

    @hookimpl
    def oldmaid_interlude(self) -> None:
        return None


class SwapHands(Worded):
    """Whole hands move round the table, at fixed times or when someone calls."""

    name = "swap_hands"
    steps: tuple[int, ...] = Field(
        (1,), min_length=1, description="how far onward hands may move; one is taken at random"
    )
    every: int | None = Field(None, ge=1, description="swap after this many draws, not on a call")
    min_players: int = Field(3, ge=2, description="how many must hold cards")

    @hookimpl
    def oldmaid_interlude(self, table: Table, rng: Random) -> Swap | None:
        swaps = self.possible_swaps(table.holding, table.draws)
        return swaps[int(rng.random() * len(swaps))] if swaps else None

    def possible_swaps(self, holding: Sequence[bool], draws: int) -> list[Swap]:
        holders = [position for position, holds in enumerate(holding) if holds]
        is_due = self.every is None or (draws > 0 and draws % self.every == 0)
        if not is_due or len(holders) < self.min_players:
            return []
        swaps = []
        for step in self.steps:
            to = list(range(len(holding)))
            for at, holder in enumerate(holders):
                to[holder] = holders[(at + step) % len(holders)]
            swaps.append(Swap(to, on_call=self.every is None))
        return swaps

    def _describe_for(self, game: PublicRules | None) -> str:
        if self.every is None:
            is_known = game and sum(map(game.could_be_maid, game.deck)) == 1
            maid = "the maid" if is_known else "a card that could be the maid"
            when = (
                f"Before any draw, a player who holds {maid} may call for a swap. "
                "Each player may call once in a round."
            )
        else:
            draws = "draw" if self.every == 1 else counted(self.every, "draw")
            when = f"After every {draws}, there is a swap."
        moves = listed((_move(step, game) for step in self.steps), "or")
        by_lot = ": draw lots to see which" if len(self.steps) > 1 else ""
        return (
            f"{when} In a swap, every hand moves {moves}{by_lot}. Skip anyone who has no cards. "
            "The turn stays where it was. There are no swaps once fewer than "
            f"{counted(self.min_players, 'player')} have cards."
        )


def _move(step: int, game: PublicRules | None) -> str:
    return f"{counted(abs(step), 'place')} {way(step, game)}" if step else "nowhere"
