"""A bot that overrides `arrange` and `pick` with uniform chance, as most people would write it."""

from oldmaid_core import Card, Strategy, View


class Usual(Strategy):
    """With the `random` module's own methods."""

    def arrange(self, view: View) -> list[Card]:
        cards = list(view.hand)
        self.rng.shuffle(cards)
        return cards

    def pick(self, view: View) -> int:
        return self.rng.randrange(view.fan_size)
