"""Putting a bot in its seat, in whichever process it plays."""

import gc
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import NamedTuple, cast

from oldmaid_core.game.chance import Stream, derive_seed
from oldmaid_core.game.events import Event
from oldmaid_core.game.match import Match, Seeds
from oldmaid_core.game.strategy import PublicRules, Strategy
from oldmaid_core.game.variant import Listener, Variant
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.bots.strategies import load_strategy
from oldmaid_core.loading.code.global_random import GlobalRandom
from oldmaid_core.running.loop import Players
from oldmaid_core.running.watch import CALL, NOBODY, STAMPS, Watch, new_watch


class Seat(NamedTuple):
    """All that a bot is given for a match. It says nothing of the cards or the other seats."""

    number: int
    rules: PublicRules
    rng_seed: int
    file_seed: int
    """For the global generators, while the bot's file runs."""
    play_seed: int
    """For them afterwards, since a module that is imported only once may have drawn from them."""

    @classmethod
    def at(cls, number: int, rules: PublicRules, seeds: Seeds) -> "Seat":
        """One seat of the match that has these seeds."""
        own = [derive_seed(seeds.play, use, number) for use in ("bot", "file", "global")]
        return cls(number, rules, *own)

    def rng(self) -> Random:
        """The bot's own generator, as it is when the match begins."""
        return Stream(self.rng_seed)

    def take(self, bot: Bot, chance: GlobalRandom, watch: Watch) -> Strategy:
        """Load the bot in this process, and make its instance."""
        chance.seed(self.file_seed)
        watch[CALL] = STAMPS["loading"][self.number]
        strategy = load_strategy(bot)
        chance.seed(self.play_seed)
        watch[CALL] = STAMPS["__init__"][self.number]
        instance = self.instance_of(strategy)
        watch[CALL] = NOBODY
        return instance

    def instance_of(self, strategy: partial[Strategy]) -> Strategy:
        """An instance that has its `seat`, `rng` and `rules` before its `__init__` runs."""
        kind = cast(type[Strategy], strategy.func)
        bot = kind.__new__(kind, *strategy.args, **strategy.keywords)
        for name, value in (("seat", self.number), ("rng", self.rng()), ("rules", self.rules)):
            object.__setattr__(bot, name, value)  # even on a frozen dataclass
        kind.__init__(bot, *strategy.args, **strategy.keywords)
        return bot


def blind_players(rules: PublicRules, seed: int, listeners: Sequence[Listener] = ()) -> Players:
    """Players who leave every choice to chance.

    The global generators are left unseeded, so a rule that uses one plays differently each time.
    """
    seats = [Seat.at(number, rules, Seeds.at(seed)) for number in range(rules.players)]
    return Players([seat.instance_of(partial(Strategy)) for seat in seats], listeners, new_watch())


def blind_match(
    variant: Variant, players: int, rounds: int, seed: int = 0, *, most_rounds: int | None = None
) -> list[Event]:
    """The events of a match between them. No listener of the variant hears it."""
    events: list[Event] = []
    match = Match(variant, players, rounds, Seeds.at(seed))
    blind_players(variant.public_rules(players, rounds), seed, [events.append]).play(
        match, most_rounds
    )
    return events


def dismiss(strategies: dict[int, Strategy], watch: Watch) -> None:
    """Drop the instances, which are by seat, so that each `__del__` runs in its own bot's time."""
    for seat in list(strategies):
        watch[CALL] = STAMPS["__del__"][seat]
        if hasattr(type(strategies.pop(seat)), "__del__"):
            gc.collect()  # it may be part of a cycle
    watch[CALL] = NOBODY
