"""A modifier. It wraps whichever scoring rule a variant has: `yield` gives that rule's answer."""

from collections.abc import Generator, Sequence

from oldmaid_core import Rule, hookimpl


class Multiply(Rule):
    """Multiply everyone's points."""

    name = "multiply"
    by: float = 2

    @hookimpl(wrapper=True)
    def oldmaid_scoring(self) -> Generator[None, Sequence[float], list[float]]:
        points = yield
        return [each * self.by for each in points]

    def describe(self) -> str:
        return f"Multiply everyone's points by {self.by:g}."
