"""Checking one bot, by playing it at many tables. `oldmaid replay` can show each match again."""

import math
import re
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import NamedTuple

from oldmaid_core.game.errors import OldMaidError, warn
from oldmaid_core.game.events import Drew, Event, RoundStarted
from oldmaid_core.game.hookspecs import PROJECT
from oldmaid_core.game.strategy import Strategy
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.bots.strategies import misspelt_methods
from oldmaid_core.loading.plugins import STRATEGY, VARIANT
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.settings import Settings
from oldmaid_core.loading.variants.dump import VariantSpec
from oldmaid_core.loading.variants.file import BASE, read_variant
from oldmaid_core.report.check import Check
from oldmaid_core.report.text import plural
from oldmaid_core.running.faults import Fault, FaultError
from oldmaid_core.running.jobs import JobResult, MatchJob, Score, Timing
from oldmaid_core.running.play import play, score
from oldmaid_core.tournament.plan import Plan, PlannedVariant
from oldmaid_core.tournament.runner import REPORTED_FAULTS
from oldmaid_core.tournament.schedule import USUAL_TABLE

Play = Callable[[MatchJob], JobResult]
"""It must play every match in the same process, so that state which outlives a match shows."""

PATIENCE = 15
"""Seconds for each half of the check, after which a slow bot is sent to no further table."""
_SECONDS_FOR_A_TABLE = 0.4
"""Added for each table. It is ten times what a quick bot needs, to allow for a busy machine."""

_SHORT_MATCH = 2
_CUT_SHORT = (
    "its matches took so long that the check was cut short, after {tried}. "
    "To choose the tables, give --variant."
)
_UNREPEATABLE = (
    "its play differs between two runs of one seed, first in round {round} of {table}.\n"
    "Take chance only from self.rng, never from a clock, os.urandom or an unseeded generator.\n"
    "Keep what it learns on self, never in another module or a file."
)


class _Match(NamedTuple):
    job: MatchJob
    seat: int
    """That of the bot which is being checked."""
    arguments: tuple[str, ...]
    """What `oldmaid replay` needs besides the bot."""


@dataclass(frozen=True)
class Fixture:
    """A variant, a number of players, and the length of a match there."""

    planned: PlannedVariant
    opponents: tuple[Bot, ...]
    players: int
    rounds: int
    is_main: bool = False
    """Each variant has one main table, whose matches are timed, and played again to compare."""

    def __str__(self) -> str:
        return f"{self.planned.variant.name} with {self.players} players"

    def matches(self, bot: Bot) -> tuple[_Match, _Match]:
        """A run's trial, where the bot has the first seat, and its match in the last seat."""
        settings = Settings(name="check", table_size=self.players, rounds=self.rounds)
        plan = Plan(settings, (self.planned,), (bot,), self.opponents)
        schedule = plan.schedule(0)
        last = next(each for each in schedule.seatings(1, self.players) if each.bots[-1] == 0)
        job = plan.match_job(0, schedule, last)
        arguments = (*self.planned.arguments, "--table-size", str(self.players))
        if not self.planned.variant.at(self.players).ignores_rounds:
            arguments += ("--rounds", str(self.rounds))
        return (
            _Match(plan.trial_job(0, bot), 0, arguments),
            _Match(job, self.players - 1, (*arguments, "--match", str(last.number))),
        )


def tables_for(names: Sequence[str], registry: Registry) -> list[Fixture]:
    """Every size of table at these variants, or at all; then full matches at the first variant."""
    short: list[Fixture] = []
    full: list[Fixture] = []
    for typed, variant in _variants(names, registry):
        opponents = _raisers(registry)[:1] if variant.fan == "bluffing" else ()
        against = [word for bot in opponents for word in ("--against", bot.name)]
        planned = PlannedVariant(variant, VariantSpec.of(variant), ("--variant", typed, *against))
        sizes = variant.table_sizes
        main = variant.nearest_table(USUAL_TABLE)
        short += [Fixture(planned, opponents, size, _SHORT_MATCH, size == main) for size in sizes]
        full = full or [
            Fixture(planned, opponents, size, Settings.rounds) for size in {sizes[0], main}
        ]
    return short + full


def _variants(names: Sequence[str], registry: Registry) -> Iterator[tuple[str, Variant]]:
    installed = dict.fromkeys([BASE, *(offer.name for offer in registry.offers(VARIANT))])
    for name in names or installed:
        try:
            yield name, read_variant(name, registry)
        except OldMaidError as error:
            if names or name == BASE:
                raise
            warn(f"no bot is checked at {name}, which cannot be loaded: {error}")


def _raisers(registry: Registry) -> tuple[Bot, ...]:
    """The built-in bots that raise cards, which `random` never does."""
    return tuple(
        Bot(name=offer.name, origin=PROJECT, installed=offer.name, offered=offer.item)
        for offer in registry.offers(STRATEGY)
        if offer.origin == PROJECT and offer.item.raise_card is not Strategy.raise_card
    )


def check_class(bot: Bot, tables: Sequence[Fixture]) -> Check:
    """Check a bot that was given as a class. It plays in this process, with no limits."""
    assert bot.strategy
    variants = {table.planned.spec: table.planned.variant for table in tables}

    def play_here(job: MatchJob) -> JobResult:
        story: list[Event] = []
        variant, listeners = variants[job.variant], [story.append] if job.narrate else []
        try:
            match, _ = play(variant, job.bots, job.rounds, job.seeds, listeners=listeners)
        except FaultError as error:
            return JobResult(None, faults=(error.fault,))
        return JobResult(score(match), story=tuple(story))

    check = Check(source=bot.origin, name=bot.name, kind="bot")
    check = check.with_problems(misspelt_methods(bot.strategy.func))  # type: ignore[arg-type]
    return check_play(check, bot, tables, play_here)


def check_play(
    check: Check, bot: Bot, tables: Sequence[Fixture], do: Play, arguments: Sequence[str] = ()
) -> Check:
    """Add what play shows to a bot's check. `arguments` enter the bot in a command, if any can."""
    trial = _BotTrial(bot, do, arguments)
    try:
        trial.run(tables)
    except OldMaidError as error:
        check = check.with_error(error)
    tried = plural(_count(tables), "table")
    if _count(trial.visited) < _count(tables):
        tried = f"{_count(trial.visited):,} of {tried}"
    warnings = [_CUT_SHORT.format(tried=tried)] * trial.is_cut_short
    return replace(
        check.with_problems(trial.problems.values()),
        warnings=(*check.warnings, *warnings),
        tried=tried,
        seconds=_seconds(trial.timings),
    )


class _BotTrial:
    """The matches that one bot has played so far, and what they have shown."""

    def __init__(self, bot: Bot, do: Play, arguments: Sequence[str]) -> None:
        self._bot = bot
        self._play = do
        self._arguments = arguments
        self._has_stopped = False
        self._to_repeat: list[tuple[Fixture, MatchJob, JobResult]] = []
        self.is_cut_short = False
        self.visited: list[Fixture] = []
        self.problems: dict[object, str] = {}
        self.timings: list[Timing] = []

    def run(self, tables: Sequence[Fixture]) -> None:
        for table in self._in_time(table for table in tables if table.is_main):
            self._visit(table)
        # The repeat comes in the clock's next second, so that even `int(time()) % 2` changes.
        next_second = math.floor(time.time()) + 1
        others = deque(table for table in tables if not table.is_main)
        while others and time.time() < next_second and not self._has_stopped:
            self._visit(others.popleft())
        if not self._has_stopped:
            time.sleep(min(1, max(0, next_second - time.time())))
            self._repeat()
        for table in self._in_time(others):
            self._visit(table)

    def _in_time(self, tables: Iterable[Fixture]) -> Iterator[Fixture]:
        deadline = time.monotonic() + PATIENCE
        for table in tables:
            if self._has_stopped:
                return
            if time.monotonic() > deadline:
                self.is_cut_short = True
                return
            deadline += _SECONDS_FOR_A_TABLE
            yield table

    def _visit(self, table: Fixture) -> None:
        self.visited.append(table)
        for match in table.matches(self._bot):
            job = replace(match.job, narrate=sys.maxsize) if table.is_main else match.job
            done = self._play(replace(job, timed=table.is_main))
            if not isinstance(done.answer, Score):
                self._note(done.faults[0], table, match)
                return
            if table.is_main:
                self._to_repeat.append((table, job, done))
            if done.answer.timings:
                # Calls of `observe` cost time, but would lower the mean if they were counted.
                timing = done.answer.timings[match.seat]
                self.timings.append(timing._replace(decisions=_draws_of(match.seat, done)))

    def _note(self, fault: Fault, table: Fixture, match: _Match) -> None:
        when = f" in round {fault.round}" if fault.round else ""
        whose = "" if fault.seat == match.seat else "an opponent's "
        lines = [f"{whose}{fault.problem}, at {table}{when}", fault.traceback]
        if self._arguments:
            lines.append(f"To see it: {fault.replay_command([*self._arguments, *match.arguments])}")
        # One mistake shows at many tables, with other numbers each time.
        place = re.findall(r'File ".*", line \d+', fault.traceback)[-1:]
        mistake = fault.kind, fault.problem.split()[0], *place
        self.problems.setdefault(mistake, "\n".join(filter(None, lines)))
        is_costly = fault.kind in ("timeout", "crash")
        self._has_stopped = is_costly or len(self.problems) == REPORTED_FAULTS

    def _repeat(self) -> None:
        for table, job, done in self._to_repeat:
            if round_ := _first_difference(done, self._play(job)):
                self.problems[_UNREPEATABLE] = _UNREPEATABLE.format(round=round_, table=table)
                return


def _draws_of(seat: int, done: JobResult) -> int:
    draws = [item for item in done.story if isinstance(item, Drew) and not item.forced]
    return sum(seat in (draw.drawer, draw.offerer) for draw in draws)


def _first_difference(first: JobResult, second: JobResult) -> int | None:
    """The first round in which two matches differ. What a bot prints is free to differ."""
    events = ([item for item in done.story if isinstance(item, Event)] for done in (first, second))
    round_ = 1
    for one, other in zip_longest(*events):
        if one != other:
            return round_
        round_ = one.round if isinstance(one, RoundStarted) else round_
    return None


def _count(tables: Iterable[Fixture]) -> int:
    """A table counts once, whatever the length of its matches."""
    return len({(table.planned.arguments, table.players) for table in tables})


def _seconds(timings: list[Timing]) -> tuple[float, float] | None:
    if not (decisions := sum(timing.decisions for timing in timings)):
        return None
    return sum(each.total for each in timings) / decisions, max(each.slowest for each in timings)
