"""Whether an empty hand is out."""

from oldmaid_core import Rule, Table, hookimpl


class EmptyHand(Rule):
    """You are out as soon as your hand is empty."""

    name = "empty_hand"
    tabulable = True

    @hookimpl
    def oldmaid_go_out(self) -> bool:
        return True


class ByPairing(Rule):
    """You are out only when you pair your last card. If it is taken from you, you
    stay in, and draw in your turn.
    """

    name = "by_pairing"
    tabulable = True

    @hookimpl
    def oldmaid_go_out(self, table: Table, position: int) -> bool:
        if table.last is None:
            return table.pairs[position] > 0
        return table.last.paired and table.last.drawer == position
