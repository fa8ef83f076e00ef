"""A bot that plays from the arrays that the environments show."""

from functools import cached_property
from typing import Any, SupportsIndex

from oldmaid_core.game.cards import Card
from oldmaid_core.game.events import Event
from oldmaid_core.game.strategy import Strategy, View
from oldmaid_core.rl.encoding import Encoder, Layout, Mask, Observation


class Policy(Strategy):
    """A Strategy with one method to write, `act`.

    If you also write `observe`, call `super().observe(event)`, which keeps the history.
    """

    def act(self, observation: Observation, mask: Mask) -> SupportsIndex:
        """One of the actions for which `mask` is 1, as an integer or an array of one."""
        raise NotImplementedError(f"{type(self).__name__} needs a method act(observation, mask).")

    @cached_property
    def layout(self) -> Layout:
        """Where each part of an observation is."""
        return Layout(self.rules.deck)

    def choose_target(self, view: View) -> int:
        return int(self._answer("choose_target", view))

    def arrange(self, view: View) -> list[Card]:
        return list(self._answer("arrange", view))

    def raise_card(self, view: View) -> int | None:
        index: int | None = self._answer("raise_card", view)
        return index

    def pick(self, view: View) -> int:
        return int(self._answer("pick", view))

    def call_swap(self, view: View) -> bool:
        return bool(self._answer("call_swap", view))

    def observe(self, event: Event) -> None:
        self._encoder.observe(event)

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self.layout, self.rules, self.seat)

    def _answer(self, question: str, view: View) -> Any:
        action = self.act(*self._encoder.encode(question, view))
        return self._encoder.decode(question, view, action, self.rng)
