"""Every hook that a plugin can implement. An implementation names only the arguments it needs."""

# mypy: disable-error-code="empty-body"

from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

import pluggy

from oldmaid_core.game.cards import Card
from oldmaid_core.game.events import Event
from oldmaid_core.game.values import DealerChoice, Outcome, Pairing, Pickup, Removal, Table

PROJECT = "oldmaid"
hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


class StageHooks:
    """The stages of a round. A `Rule` implements one; a modifier wraps any of them."""

    @hookspec(firstresult=True)
    def oldmaid_deck(self) -> Sequence[Card]:
        """The cards. Asked once, when the variant loads."""

    @hookspec(firstresult=True)
    def oldmaid_removal(self, deck: tuple[Card, ...]) -> Removal:
        """What may be taken out of the deck before each deal. Asked once."""

    @hookspec(firstresult=True)
    def oldmaid_pairing(self, card: Card) -> Pairing:
        """What this card pairs with. Asked once for each card."""

    @hookspec(firstresult=True)
    def oldmaid_dealer(self, players: int, previous: Outcome | None, rng: Random) -> DealerChoice:
        """Who deals, counted from the previous dealer, or from seat 0 in the first round."""

    @hookspec(firstresult=True)
    def oldmaid_deal(self, cards: list[Card], players: int, rng: Random) -> Sequence[list[Card]]:
        """Share out all the shuffled cards: one hand for each position."""

    @hookspec(firstresult=True)
    def oldmaid_pickup(self, table: Table) -> Pickup:
        """Who draws next (someone still in), and from whom (others who have cards)."""

    @hookspec(firstresult=True)
    def oldmaid_go_out(self, table: Table, position: int) -> bool:
        """Whether the player whose hand has just become empty is out."""

    @hookspec(firstresult=True)
    def oldmaid_scoring(self, outcome: Outcome, rng: Random) -> Sequence[float]:
        """Penalty points for each position."""


class PluginHooks:
    """Functions of a plugin's module. A file given by path needs none of them."""

    @hookspec
    def oldmaid_rules(self) -> Iterable[type]:
        """The `Rule` classes that this plugin offers."""

    @hookspec
    def oldmaid_strategies(self) -> Iterable[type]:
        """The `Strategy` classes that this plugin offers."""

    @hookspec
    def oldmaid_variants(self) -> Iterable[Path | str]:
        """The paths of the variant files that this plugin offers."""

    @hookspec
    def oldmaid_event(self, event: Event) -> None:
        """Hear every event with nothing hidden, in the process that plays the match."""


def hook_names(hooks: type) -> tuple[str, ...]:
    """The hooks of one of the two classes above, in order."""
    return tuple(name for name in vars(hooks) if name.startswith(f"{PROJECT}_"))


HOOK_OF_STAGE = {hook.removeprefix(f"{PROJECT}_"): hook for hook in hook_names(StageHooks)}
STAGES = tuple(HOOK_OF_STAGE)
