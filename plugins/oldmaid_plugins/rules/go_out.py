"""Whether an empty hand is out."""

from pydantic import Field

from oldmaid_core import END_ROUND, EndRound, Rule, Table, hookimpl


class _Leaving(Rule):
    ends_round: bool = Field(False, description="whether the first player out ends the round")

    @property
    def may_end_round(self) -> bool:  # type: ignore[override]  # it depends on an option
        return self.ends_round

    def _answer(self, is_out: bool) -> bool | EndRound:
        return END_ROUND if is_out and self.ends_round else is_out


class EmptyHand(_Leaving):
    """When you have no cards left, you are out."""

    name = "empty_hand"
    tabulable = True

    @hookimpl
    def oldmaid_go_out(self) -> bool | EndRound:
        return self._answer(True)


class ByPairing(_Leaving):
    """You are out only when you pair your last card. If it is taken from you, you stay in and
    still take cards, until you make a pair or the round ends.
    """

    name = "by_pairing"
    tabulable = True

    @hookimpl
    def oldmaid_go_out(self, table: Table, position: int) -> bool | EndRound:
        if table.last is None:
            return self._answer(table.pairs[position] > 0)
        return self._answer(table.last.paired and table.last.drawer == position)
