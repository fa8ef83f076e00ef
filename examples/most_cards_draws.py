"""A `pickup` rule. It reads the sizes of the hands, so it makes no `tabulable` promise."""

from oldmaid_core import Pickup, Rule, Table, hookimpl


class MostCardsDraws(Rule):
    """The player with the most cards always draws, from the next player who has cards. In a tie,
    the first of them counting from the dealer draws.
    """

    name = "most_cards_draws"

    @hookimpl
    def oldmaid_pickup(self, table: Table) -> Pickup:
        drawer = table.hand_sizes.index(max(table.hand_sizes))
        onward = [(drawer + step) % table.players for step in range(1, table.players)]
        offerer = next(position for position in onward if table.holding[position])
        return Pickup(drawer, [offerer])
