"""A match: the only loop that asks strategies. It is a pure function of variant, bots and seeds."""

from collections.abc import Callable, Sequence
from functools import partial
from math import isclose
from operator import add
from typing import Any, Literal, NamedTuple

from oldmaid_core.game.chance import derive_seed, stream
from oldmaid_core.game.errors import PluginError, own_traceback, summarise
from oldmaid_core.game.events import Event, RoundEnded, RoundStarted
from oldmaid_core.game.round import IllegalAnswer, Round
from oldmaid_core.game.strategy import Strategy, seated
from oldmaid_core.game.values import Outcome
from oldmaid_core.game.variant import Listener, Variant
from oldmaid_core.game.view import View
from oldmaid_core.game.watch import (
    CALL,
    CALL_STEP,
    METHOD_CODE,
    NOBODY,
    ROUND,
    SEAT_STEP,
    Call,
    Watch,
    read_stamp,
)

_new_tuple = tuple.__new__


class Seeds(NamedTuple):
    """Matches with the same `cards` have the same shuffles, however they are played."""

    cards: int
    play: int

    @classmethod
    def at(cls, seed: int, repetition: int = 0, table: int = 0) -> "Seeds":
        """The seeds of one table in one repetition of a run."""
        return cls(derive_seed(seed, repetition), derive_seed(seed, repetition, table))


class Player(NamedTuple):
    """A name for messages, and a function that fetches the strategy, which may run its file."""

    name: str
    load: Callable[[], type[Strategy] | partial[Any]]


class RoundResult(NamedTuple):
    """The figures of one round, in seats."""

    dealer: int
    loser: int
    points: tuple[float, ...]
    draws: int
    outcome: Outcome
    """In positions."""


class BotError(PluginError):
    """A bot raised or answered illegally. What it raised is the `__cause__`."""

    def __init__(self, name: str, call: Call, round_: int, cause: BaseException) -> None:
        self.call = call
        self.round = round_ or None
        self.kind: Literal["error", "illegal"]
        if isinstance(cause, IllegalAnswer):
            self.kind, self.problem, self.traceback = "illegal", f"{call.method} {cause}", ""
        else:
            self.kind, self.problem = "error", f"{call.method} raised {summarise(cause)}"
            self.traceback = own_traceback(cause)
        when = f" in round {round_}" if round_ else ""
        super().__init__(f'bot "{name}"{when}: {self.problem}\n{self.traceback}'.rstrip())


class Match:
    """Some bots at a table. Each call of `play_round` plays one more round.

    `listeners` hear every event with nothing hidden, before any bot does. An exception of
    the kinds in `blamed` becomes a BotError if a bot raised it; Ctrl-C is not among them
    unless the caller knows that nobody can press it.
    """

    def __init__(
        self,
        variant: Variant,
        players: Sequence[Player],
        seeds: Seeds,
        *,
        listeners: Sequence[Listener] = (),
        watch: Watch | None = None,
        blamed: tuple[type[BaseException], ...] = (Exception, SystemExit),
    ) -> None:
        self._variant = variant
        self._referee = variant.referee(len(players))
        self._names = [player.name for player in players]
        self._listeners = (*listeners, *variant.listeners)
        self._watch = [NOBODY, 0] if watch is None else watch
        self._blamed = blamed
        self._calls = 0
        # Separate streams, so that how a round is played cannot change the next one's cards.
        self._deal_rng = stream(seeds.cards, "deal")
        self._dealer_rng = stream(seeds.cards, "dealer")
        self._scoring_rng = stream(seeds.cards, "scoring")
        self._table_rng = stream(seeds.play, "table")
        self._previous: RoundResult | None = None

        self.rounds_played = self._watch[ROUND] = 0
        self.points: tuple[float, ...] = (0,) * len(players)
        self.bots = tuple(self._seat(seat, player, seeds) for seat, player in enumerate(players))
        self._observers = [
            (seat, bot, Call(seat, "observe").stamp)
            for seat, bot in enumerate(self.bots)
            if type(bot).observe is not Strategy.observe or "observe" in vars(bot)
        ]

    def play_round(self) -> RoundResult:
        """Choose a dealer, deal, play the round out and score it."""
        variant, referee, previous = self._variant, self._referee, self._previous
        number = self._watch[ROUND] = self.rounds_played + 1
        events: list[Event] | None = [] if self._listeners or self._observers else None

        choice = referee.dealer(previous.outcome if previous else None, self._dealer_rng)
        seat_at = variant.seats_from(previous.dealer if previous else 0, len(self.bots))
        dealer = seat_at[choice.position]
        if events is not None:
            turned = tuple((seat_at[position], card) for position, card in choice.turned)
            events.append(RoundStarted(round=number, dealer=dealer, turned=turned))
        cards, removed = variant.pack.shuffled(self._deal_rng)
        hands = referee.deal(cards, self._deal_rng)
        round_ = Round(variant, dealer, hands, self._table_rng, events)
        try:
            self._play_out(round_, number, dealer, events)
            outcome = round_.outcome()
            by_seat = sorted(zip(round_.seat_at, referee.scoring(outcome, self._scoring_rng)))  # noqa: B905
            points = tuple([value for _, value in by_seat])
            loser = round_.seat_at[outcome.loser]
            if events is not None:
                ended = RoundEnded(loser=loser, maid=outcome.maid, removed=removed, points=points)
                self._announce([*events, ended])
        except self._blamed as error:
            self._blame(error, round_)
            raise
        self.rounds_played = number
        self.points = tuple(map(add, self.points, points))
        self._previous = RoundResult(dealer, loser, points, round_.draws, outcome)
        return self._previous

    def _play_out(
        self, round_: Round, number: int, dealer: int, events: list[Event] | None
    ) -> None:
        bots, watch, scores = self.bots, self._watch, self.points
        hands, sizes, discards = round_.hands, round_.hand_sizes, round_.discards
        while question := round_.waiting:
            if events:
                self._announce(events)
            seat = round_.asked
            if question == "choose_target":
                opponent, fan_size = None, 0
            else:
                opponent = round_.offerer if seat == round_.drawer else round_.drawer
                fan_size = sizes[round_.offerer]
            # The fields of View, in order. Its own constructor would take twice as long.
            view = _new_tuple(View, (
                seat, tuple(hands[seat].values()), tuple(sizes), scores, dealer, number,
                opponent, fan_size, round_.raised, round_.targets, discards[seat],
            ))  # fmt: skip
            self._calls += CALL_STEP
            watch[CALL] = self._calls + seat * SEAT_STEP + METHOD_CODE[question]
            answer = getattr(bots[seat], question)(view)
            if question == "arrange" and type(answer) is not list and hasattr(answer, "__iter__"):
                answer = list(answer)  # a generator is the bot's code, and runs in its time
            watch[CALL] = NOBODY
            getattr(round_, question)(answer)

    def _announce(self, events: list[Event]) -> None:
        watch = self._watch
        for event in events:
            for listener in self._listeners:
                listener(event)
            for seat, bot, stamp in self._observers:
                seen = event.seen_by(seat)
                self._calls += CALL_STEP
                watch[CALL] = self._calls + stamp
                bot.observe(seen)
                watch[CALL] = NOBODY
        events.clear()

    def _seat(self, seat: int, player: Player, seeds: Seeds) -> Strategy:
        rng, rules = stream(seeds.play, "bot", seat), self._variant.public_rules(len(self._names))
        try:
            self._watch[CALL] = Call(seat, "loading").stamp
            strategy = player.load()
            self._watch[CALL] = Call(seat, "__init__").stamp
            bot = seated(strategy, seat, rng, rules)
            self._watch[CALL] = NOBODY
        except self._blamed as error:
            self._blame(error)
            raise
        return bot

    def _blame(self, error: BaseException, round_: Round | None = None) -> None:
        """Raise a BotError if `error` is a bot's doing."""
        call = read_stamp(self._watch[CALL])
        self._watch[CALL] = NOBODY
        if call is None and isinstance(error, IllegalAnswer) and round_ and round_.waiting:
            call = Call(round_.asked, round_.waiting)
        if call is not None:
            raise BotError(self._names[call.seat], call, self._watch[ROUND], error) from error


def winners(points: Sequence[float]) -> tuple[int, ...]:
    """The seats with the fewest points, however floating point has rounded their sums."""
    fewest = min(points)
    return tuple(
        seat
        for seat, total in enumerate(points)
        if isclose(total, fewest, rel_tol=1e-12, abs_tol=1e-12)
    )
