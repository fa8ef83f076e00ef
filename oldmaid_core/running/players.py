"""Putting bots in their seats, in whichever process they play, and the only loop that asks them."""

import gc
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import NamedTuple, cast

from oldmaid_core.game.chance import Stream, derive_seed
from oldmaid_core.game.errors import IllegalAnswer
from oldmaid_core.game.events import Event
from oldmaid_core.game.match import Match, Seeds
from oldmaid_core.game.round import Round
from oldmaid_core.game.strategy import PublicRules, Strategy
from oldmaid_core.game.variant import Listener, Variant
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.bots.strategies import load_strategy
from oldmaid_core.loading.code.global_random import GlobalRandom
from oldmaid_core.running.faults import CALL, NOBODY, ROUND, STAMPS, Watch, new_watch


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


class Players:
    """The strategies of a match, by seat, and its listeners. `watch` notes whose code is running.

    The seat `by_hand` is never asked: play stops at its question, which the caller answers.
    """

    def __init__(
        self,
        strategies: list[Strategy],
        listeners: Sequence[Listener],
        watch: Watch,
        by_hand: int = -1,
    ) -> None:
        self._strategies = strategies
        self._listeners = list(listeners)
        self._observers = [
            (seat, strategy, STAMPS["observe"][seat])
            for seat, strategy in enumerate(strategies)
            if observes(strategy)
        ]
        self._watch = watch
        self._by_hand = by_hand
        self.want_events = bool(self._listeners or self._observers)

    def play(self, match: Match, last_round: int | None = None) -> None:
        """Play on to the end of the match, or of `last_round`."""
        self._watch[ROUND] = 1
        round_ = match.round or match.next_round()
        while round_ is not None and match.rounds_played != last_round:
            self.play_round(round_, match.events)
            round_ = None if round_.question else match.next_round()

    def play_round(self, round_: Round, events: list[Event]) -> None:
        """Play on to the end of one round."""
        watch = self._watch
        watch[ROUND] = round_.number
        while (question := round_.question) and round_.seat != self._by_hand:
            if events:
                self._tell(events)
            watch[CALL] = stamp = STAMPS[question][round_.seat]
            answer = getattr(self._strategies[round_.seat], question)(round_.view)
            if question == "arrange" and type(answer) is not list and hasattr(answer, "__iter__"):
                answer = list(answer)  # a generator runs the bot's code, in the bot's time
            watch[CALL] = NOBODY
            try:
                round_.answer(answer)
            except IllegalAnswer:
                watch[CALL] = stamp
                raise
        self._tell(events)

    def _tell(self, events: list[Event]) -> None:
        """Pass the events on, and empty the list."""
        watch = self._watch
        for event in events:
            for listener in self._listeners:
                listener(event)
            for seat, strategy, stamp in self._observers:
                seen = event.seen_by(seat)
                watch[CALL] = stamp
                strategy.observe(seen)
            watch[CALL] = NOBODY
        events.clear()


def observes(strategy: Strategy) -> bool:
    """Whether it has an `observe` of its own, and so needs events."""
    return getattr(strategy.observe, "__func__", None) is not Strategy.observe


def dismiss(strategies: dict[int, Strategy], watch: Watch) -> None:
    """Drop the instances, which are by seat, so that each `__del__` runs in its own bot's time."""
    for seat in list(strategies):
        watch[CALL] = STAMPS["__del__"][seat]
        if hasattr(type(strategies.pop(seat)), "__del__"):
            gc.collect()  # it may be part of a cycle
    watch[CALL] = NOBODY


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
