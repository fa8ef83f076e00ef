"""A `go_out` rule. Rules speak in positions, and the dealer is always position 0."""

from oldmaid_core import Rule, hookimpl


class DealerStaysIn(Rule):
    """You are out as soon as your hand is empty, unless you dealt: the dealer stays in to the
    end, and draws in turn even with no cards.
    """

    name = "dealer_stays_in"
    tabulable = True

    @hookimpl
    def oldmaid_go_out(self, position: int) -> bool:
        return position != 0
