"""The base class of bots."""

from collections.abc import Callable, Iterable
from functools import partial
from random import Random
from typing import ClassVar, SupportsIndex, TypeVar

from oldmaid_core.game.cards import Card
from oldmaid_core.game.chance import below, shuffle
from oldmaid_core.game.events import Event
from oldmaid_core.game.view import PublicRules, View


class Strategy:
    """A way to play. Every method is optional, and the default is uniform chance.

    One instance lives for one match. Its options are the keyword arguments of `__init__`,
    where `seat`, `rng` and `rules` are already set.
    """

    name: ClassVar[str]
    """The name that a plugin installs it under."""
    seat: int
    rng: Random
    rules: PublicRules

    def choose_target(self, view: View) -> SupportsIndex:
        """The seat to draw from, out of `view.targets`."""
        return view.targets[below(len(view.targets), self.rng)]

    def arrange(self, view: View) -> Iterable[Card]:
        """The cards of `view.hand` in fan order. The hand keeps that order."""
        return shuffle(view.hand, self.rng)

    def raise_card(self, view: View) -> SupportsIndex | None:
        """The index of a card to push up, or None. Asked only if the fan is `bluffing`."""
        return None

    def pick(self, view: View) -> SupportsIndex:
        """The index of the card to take, below `view.fan_size`."""
        return below(view.fan_size, self.rng)

    def observe(self, event: Event) -> None:
        """Hear of everything that this seat could see."""


S = TypeVar("S", bound=Strategy)


def seated(strategy: Callable[..., S], seat: int, rng: Random, rules: PublicRules) -> S:
    """An instance of a class or a `partial` of one, whose three attributes precede `__init__`."""
    call = partial(strategy)
    kind: type[S] = call.func  # type: ignore[assignment]
    bot = object.__new__(kind)
    for name, value in (("seat", seat), ("rng", rng), ("rules", rules)):
        object.__setattr__(bot, name, value)  # even on a frozen dataclass
    kind.__init__(bot, *call.args, **call.keywords)
    return bot
