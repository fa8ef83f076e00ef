"""Playing a match, which is a pure function of its variant, bots and seeds, or debugging one."""

import io
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import closing, redirect_stderr, redirect_stdout, suppress
from pathlib import Path

from oldmaid_core.game.chance import stream
from oldmaid_core.game.events import Event
from oldmaid_core.game.match import Match, Seeds
from oldmaid_core.game.strategy import Strategy
from oldmaid_core.game.variant import Listener, Variant
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.code.global_random import GlobalRandom
from oldmaid_core.loading.code.source import fixed_path
from oldmaid_core.loading.settings import Settings
from oldmaid_core.running.faults import CALL, ROUND, Fault, FaultError, Watch, new_watch, read_stamp
from oldmaid_core.running.isolation import BotProcesses, Isolation
from oldmaid_core.running.jobs import MatchJob, Score
from oldmaid_core.running.players import Players, Seat
from oldmaid_core.running.process import our_command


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


def debug(job: MatchJob) -> None:
    """Open the debugger at a bot's exception. It takes a new process to pin the hash seed."""
    python = our_command("play", "play_to_exception")
    with tempfile.TemporaryDirectory() as folder:
        parcel = Path(folder, "job.pickle")
        parcel.write_bytes(pickle.dumps(job))
        with subprocess.Popen([*python.words, parcel], env=python.environment) as child:
            while child.returncode is None:
                with suppress(KeyboardInterrupt):  # Ctrl-C is for the debugger
                    child.wait()


def play_to_exception() -> None:
    """In the debugger's process: play the job that is in the file of the last argument."""
    import pdb  # slow to import

    job: MatchJob = pickle.loads(Path(sys.argv[-1]).read_bytes())
    terminal, sys.stdin = sys.stdin, io.StringIO()
    try:
        with (
            open(os.devnull, "w", encoding="utf-8") as nowhere,
            redirect_stdout(nowhere),
            redirect_stderr(nowhere),
        ):
            play(job.variant.build(), job.bots, job.rounds, job.seeds, watch=new_watch())
    except FaultError as error:
        sys.stdin = terminal
        pdb.post_mortem((error.__cause__ or error).__traceback__)
    else:
        print("The bot did not raise this time, so its play is not repeatable.", file=sys.stderr)
