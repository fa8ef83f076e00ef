"""The process in which matches are played. A `Supervisor` starts it, and sends it jobs."""

import gc
import os
import pickle
import traceback
from collections import defaultdict
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache, lru_cache, partial
from time import perf_counter

from oldmaid_core.game.errors import OldMaidError
from oldmaid_core.game.events import Event
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.bots.finding import FileReport
from oldmaid_core.loading.bots.strategies import look_into
from oldmaid_core.loading.registry import workers_registry
from oldmaid_core.loading.settings import Limits
from oldmaid_core.loading.variants.dump import VariantSpec
from oldmaid_core.running import system
from oldmaid_core.running.faults import (
    APART,
    CALL,
    IN_PLAY,
    NOBODY,
    ROUND,
    STAMPS,
    Call,
    Fault,
    FaultError,
    Watch,
    read_stamp,
)
from oldmaid_core.running.isolation import BotProcesses, ForkServer, Isolation
from oldmaid_core.running.jobs import (
    CallJob,
    Job,
    JobResult,
    LookJob,
    MatchJob,
    Printed,
    Reply,
    Request,
    Score,
    Timing,
)
from oldmaid_core.running.play import play, score
from oldmaid_core.running.players import dismiss
from oldmaid_core.running.shared_state import SharedState
from oldmaid_core.running.stdio import StandardIO
from oldmaid_core.running.tally import Tally


def main() -> None:
    """Serve requests until the supervisor has no more."""
    with closing(BotProcesses(ForkServer().start)) as processes, suppress(EOFError):
        _Worker(processes).serve()
    os._exit(0)  # without waiting for what bots have left behind


class _Worker:
    def __init__(self, processes: BotProcesses) -> None:
        self._processes = processes
        self._stdio = StandardIO(self._on_print)
        self._watch = self._stdio.watch
        self._registry = workers_registry()
        self._recent, self._kept = lru_cache(maxsize=2)(self._build), cache(self._build)
        self._state: SharedState | None = None
        gc.freeze()

    def serve(self) -> None:
        while True:
            request: Request = pickle.load(self._stdio.incoming)
            for job in request.jobs:
                reply = self._attempt(job, request)
                self._send(reply)
                if reply.is_trouble:
                    break

    def _attempt(self, job: Job, request: Request) -> Reply:
        self._watch[CALL], self._watch[ROUND], self._watch[APART] = NOBODY, 0, 0
        is_told = isinstance(job, MatchJob) and job.narrate > 0
        self._stdio.reset(keeps_prints=is_told)
        sharing = request.shared_seats(job)
        on_print = self._on_print if is_told else None
        isolation = Isolation(self._processes, request.limits, sharing, self._watch, on_print)
        # A bot that needs several cores to keep to its time has them in the retry, which counts.
        isolation.shares_a_core = request.limits.isolate and not request.is_retry
        if request.is_retry:
            self._processes.end(job.bots)
        try:
            variant = None
            if isinstance(job, MatchJob):
                variant = (self._kept if job.keeps_variant else self._recent)(job.variant)
            if sharing and not self._state:
                self._state = SharedState()
            reply = Reply(
                JobResult(self._answer(job, variant, isolation)), meddlers=isolation.meddlers
            )
        except Exception as error:
            reply = _failure(error, request.limits)
        self._watch[CALL] = NOBODY
        if sharing and self._state and self._state.has_changed():
            return Reply(error="A bot changed what all the bots in its process share.")
        if system.peak_memory(os.getpid()) > request.limits.memory << 20:
            return Reply(error=f"The match {request.limits.out_of_memory}.")
        return reply

    def _build(self, spec: VariantSpec) -> Variant:
        self._state = None  # what a plugin file does to the process is no bot's doing
        return spec.build(self._registry)

    def _answer(self, job: Job, variant: Variant | None, isolation: Isolation) -> object:
        if isinstance(job, CallJob):
            self._state = None
            return job.function(self._registry)
        if isinstance(job, LookJob):
            return self._look(job, isolation)
        assert variant
        return self._play(job, variant, isolation)

    def _look(self, job: LookJob, isolation: Isolation) -> FileReport:
        self._watch[CALL] = STAMPS["loading"][0]
        if isolation.takes(job.bot, 0) and not job.bot.program:
            return isolation.look_into(job.bot)
        try:
            return look_into(job.bot)
        except BaseException as error:
            raise FaultError(Fault.of(error, job.bot.name, Call(0, "loading"), 0)) from error

    def _play(self, job: MatchJob, variant: Variant, isolation: Isolation) -> Score:
        tally = Tally(variant, len(job.bots), job.rounds) if job.tally else None
        timer = _TimingWatch(self._watch) if job.timed else None
        narrator = partial(self._narrate, job.narrate) if job.narrate else None
        match, strategies = play(
            variant,
            job.bots,
            job.rounds,
            job.seeds,
            listeners=[each for each in (tally, narrator) if each],
            last_round=job.last_round,
            watch=timer or self._watch,
            isolation=isolation,
        )
        by_seat = dict(enumerate(strategies))
        strategies.clear()
        dismiss(by_seat, self._watch)
        timings = tuple(timer.timings[seat] for seat in range(len(job.bots))) if timer else ()
        return replace(score(match), tally=tally.counts() if tally else None, timings=timings)

    def _narrate(self, rounds: int, event: Event) -> None:
        if self._watch[ROUND] <= rounds:
            self._send(event)

    def _on_print(self, text: str, call: Call | None) -> None:
        self._send(Printed(call.seat, text, call.method) if call else text)

    def _send(self, message: Reply | Event | Printed | str) -> None:
        self._stdio.send(pickle.dumps(message))


def _failure(error: Exception, limits: Limits) -> Reply:
    if not isinstance(error, FaultError):
        is_ours = isinstance(error, OldMaidError)
        return Reply(error=str(error) if is_ours else traceback.format_exc().rstrip())
    fault = error.fault
    if isinstance(error.__cause__, MemoryError):
        fault = replace(fault, kind="crash", problem=limits.out_of_memory)
    return Reply(JobResult(faults=(fault,)))


class _TimingWatch:
    """A watch that also times each call in play. It is too slow for ordinary matches."""

    def __init__(self, watch: Watch) -> None:
        self._watch = watch
        self._began = 0.0
        self.timings: dict[int, Timing] = defaultdict(Timing)
        """By seat."""

    def __getitem__(self, slot: int) -> int:
        return self._watch[slot]

    def __setitem__(self, slot: int, value: int) -> None:
        if slot == CALL:
            seconds, ended = perf_counter() - self._began, read_stamp(self._watch[CALL])
            if ended and ended.method in IN_PLAY:
                count, total, slowest = self.timings[ended.seat]
                count += ended.method != "observe"  # which takes time, but decides nothing
                self.timings[ended.seat] = Timing(count, total + seconds, max(slowest, seconds))
            self._began = perf_counter()
        self._watch[slot] = value
