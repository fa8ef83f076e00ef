"""Seating bots and playing a match, which is a pure function of its variant, bots and seeds."""

from collections.abc import Callable, Sequence
from contextlib import closing

from oldmaid_core.game.chance import stream
from oldmaid_core.game.events import Event
from oldmaid_core.game.match import Match, Seeds
from oldmaid_core.game.strategy import Strategy
from oldmaid_core.game.variant import Listener, Variant
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.code.global_random import GlobalRandom
from oldmaid_core.loading.code.source import fixed_path
from oldmaid_core.loading.settings import Settings
from oldmaid_core.running.faults import Fault, FaultError
from oldmaid_core.running.isolation import BotProcesses, Isolation
from oldmaid_core.running.jobs import Score
from oldmaid_core.running.loop import Players
from oldmaid_core.running.seat import Seat
from oldmaid_core.running.watch import CALL, ROUND, Watch, new_watch, read_stamp


def play(
    variant: Variant,
    bots: Sequence[Bot],
    rounds: int,
    seeds: Seeds,
    *,
    listeners: Sequence[Listener] = (),
    onlooker: Callable[[Match, Event], None] | None = None,
    last_round: int | None = None,
    watch: Watch | None = None,
    isolation: Isolation | None = None,
) -> tuple[Match, list[Strategy]]:
    """Play a match in this process, and give it with its instances. Raises FaultError for a bot.

    `listeners` hear every event with nothing hidden, before any bot does. So does an `onlooker`,
    who is also shown the match, as it stands at its next question. A worker gives its `watch`.
    Nobody can press Ctrl-C there, so even a KeyboardInterrupt is then a bot's fault. Without an
    `isolation`, only programs play apart.
    """
    is_watched, watch = watch is not None, watch or new_watch()
    variant.check_players(len(bots))
    rules = variant.public_rules(len(bots), rounds)
    seats = [Seat.at(number, rules, seeds) for number in range(len(bots))]
    with fixed_path(), GlobalRandom() as chance, closing(BotProcesses()) as processes:
        isolation = isolation or Isolation(processes, Settings().limits, range(len(bots)), watch)
        try:
            strategies = [
                isolation.seat(bot, seat, chance)
                if isolation.takes(bot, seat.number)
                else seat.take(bot, chance, watch)
                for bot, seat in zip(bots, seats, strict=True)
            ]
            plugins = [_with_own_chance(listener, seeds) for listener in variant.listeners]
            looking = [lambda event: onlooker(match, event)] if onlooker else []
            players = Players(strategies, [*listeners, *plugins, *looking], watch)
            match: Match = Match(variant, len(bots), rounds, seeds, events=players.want_events)
            with isolation.playing():
                players.play(match, last_round)
                isolation.finish()
        except BaseException as error:
            call = read_stamp(watch[CALL])
            if call is None or (isinstance(error, KeyboardInterrupt) and not is_watched):
                raise
            fault = Fault.of(error, bots[call.seat].name, call, watch[ROUND])
            cause = error.__cause__ if isinstance(error, FaultError) else error
            raise FaultError(isolation.explain(error, fault)) from cause
    return match, strategies


def score(match: Match) -> Score:
    """The figures of a match that is over."""
    return Score(
        points=match.points,
        maids=tuple(match.losses),
        draws=match.draws,
        places=tuple(match.places),
        rounds=tuple(match.rounds_by_seat),
        stake=match.stake,
        extremes=match.extremes,
    )


def _with_own_chance(listener: Listener, seeds: Seeds) -> Listener:
    """A listener that draws from the global generators must not change what a bot draws."""
    rng = stream(seeds.play, "listener")

    def listen(event: Event) -> None:
        with GlobalRandom() as chance:
            chance.seed(rng.getrandbits(32))
            listener(event)

    return listen
