"""A bot that overrides `arrange` and `pick` with uniform chance, at the least possible cost."""

from oldmaid_core import Card, Strategy, View, shuffle


class Leanest(Strategy):
    """It leaves the engine's own cost most exposed."""

    def arrange(self, view: View) -> list[Card]:
        return shuffle(view.hand, self.rng)

    def pick(self, view: View) -> int:
        return int(self.rng.random() * view.fan_size)
