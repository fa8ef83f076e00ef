"""The only loop that asks bots."""

from collections.abc import Sequence

from oldmaid_core.game.errors import IllegalAnswer
from oldmaid_core.game.events import Event
from oldmaid_core.game.match import Match
from oldmaid_core.game.round import Round
from oldmaid_core.game.strategy import Strategy
from oldmaid_core.game.variant import Listener
from oldmaid_core.running.watch import CALL, NOBODY, ROUND, STAMPS, Watch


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
