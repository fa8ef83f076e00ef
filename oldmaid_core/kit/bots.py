"""Checking one bot, by playing it at many tables. `oldmaid replay` can show each match again."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import chain, zip_longest
from typing import NamedTuple

from oldmaid_core.game.errors import OldMaidError, warn
from oldmaid_core.game.events import Event, RoundStarted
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
from oldmaid_core.running.supervisor import Supervisor, result_of
from oldmaid_core.tournament.plan import Plan, PlannedVariant
from oldmaid_core.tournament.runner import REPORTED_FAULTS
from oldmaid_core.tournament.schedule import USUAL_TABLE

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


@dataclass(frozen=True, eq=False)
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
    return _with_visits(check, tables, _BotTrial(bot, play_here).run(tables))


def check_play(
    check: Check,
    bot: Bot,
    tables: Sequence[Fixture],
    workers: Sequence[Supervisor],
    arguments: Sequence[str],
) -> Check:
    """Add what play shows to a bot's check. `arguments` enter the bot in a command.

    The variants are dealt round the workers, so that each has the same tables on any machine.
    """
    trials = [_BotTrial(bot, worker.do, arguments) for worker in workers]
    with ThreadPoolExecutor(len(trials)) as threads:
        try:
            shares = [
                threads.submit(trial.run, tables, share, len(trials))
                for share, trial in enumerate(trials)
            ]
            # Each size's seating takes a search, which is cached. No worker need wait for it.
            for table in {table.players: table for table in tables}.values():
                table.matches(bot)
            visits = [visit for share in shares for visit in result_of(share)]
        except BaseException:
            for worker in workers:
                worker.cancel()
            raise
    return _with_visits(check, tables, visits)


class _Stage(IntEnum):
    """In order: the main tables, their matches again, and the other tables."""

    MAIN, REPEAT, REST = range(3)


class _Visit(NamedTuple):
    """What came of one table."""

    stage: _Stage
    table: Fixture
    timings: Sequence[Timing] = ()
    mistake: object = None
    """The same for problems that have one cause."""
    problem: str | OldMaidError = ""
    is_last: bool = False
    """Whether it would be costly or useless to go on."""
    is_late: bool = False
    """Whether there was no time left to play there."""


def _until_enough(visits: Iterable[_Visit]) -> Iterator[_Visit]:
    mistakes = set()
    for visit in visits:
        yield visit
        mistakes |= {visit.mistake} - {None}
        if visit.is_last or len(mistakes) == REPORTED_FAULTS:
            return


def _with_visits(check: Check, tables: Sequence[Fixture], visits: Iterable[_Visit]) -> Check:
    """The check, with just what would have been found if one worker had made all the visits."""
    visits = sorted(visits, key=lambda visit: (visit.stage, tables.index(visit.table)))
    visits = list(_until_enough(visits))
    problems: dict[object, str] = {}
    for visit in visits:
        if isinstance(visit.problem, OldMaidError):
            check = check.with_error(visit.problem)
        elif visit.problem:
            problems.setdefault(visit.mistake, visit.problem)
    tried = plural(_count(tables), "table")
    if (played := _count(each.table for each in visits if not each.is_late)) < _count(tables):
        tried = f"{played:,} of {tried}"
    warnings = [_CUT_SHORT.format(tried=tried)] * any(visit.is_late for visit in visits)
    return replace(
        check.with_problems(problems.values()),
        warnings=(*check.warnings, *warnings),
        tried=tried,
        seconds=_seconds([timing for visit in visits for timing in visit.timings]),
    )


class _BotTrial:
    """One bot's matches in one process, so that any state which outlives a match shows."""

    def __init__(
        self, bot: Bot, do: Callable[[MatchJob], JobResult], arguments: Sequence[str] = ()
    ) -> None:
        self._bot = bot
        self._play = do
        self._arguments = arguments
        self._to_repeat: list[tuple[Fixture, MatchJob, JobResult, int]] = []

    def run(self, tables: Sequence[Fixture], share: int = 0, shares: int = 1) -> list[_Visit]:
        """Play at the tables of one share of the variants, until enough has been found."""
        ours = [*dict.fromkeys(table.planned.arguments for table in tables)][share::shares]
        tables = [table for table in tables if table.planned.arguments in ours]
        seconds = shares * _SECONDS_FOR_A_TABLE  # the shares may have one core between them
        main = self._in_time(_Stage.MAIN, [each for each in tables if each.is_main], seconds)
        rest = self._in_time(_Stage.REST, [each for each in tables if not each.is_main], seconds)
        return list(_until_enough(chain(main, self._repeat(rest), rest)))

    def _in_time(self, stage: _Stage, tables: list[Fixture], seconds: float) -> Iterator[_Visit]:
        deadline = time.monotonic() + PATIENCE
        for table in tables:
            if time.monotonic() > deadline:
                yield _Visit(stage, table, is_late=True)
                return
            deadline += seconds
            try:
                yield self._visit(stage, table)
            except OldMaidError as error:
                yield _Visit(stage, table, problem=error, is_last=True)

    def _visit(self, stage: _Stage, table: Fixture) -> _Visit:
        timings: list[Timing] = []
        visit = _Visit(stage, table, timings)
        for match in table.matches(self._bot):
            job = replace(match.job, narrate=sys.maxsize * table.is_main, keeps_variant=True)
            done = self._play(replace(job, timed=table.is_main))
            if not isinstance(done.answer, Score):
                return self._with_fault(visit, done.faults[0], match)
            if table.is_main:
                self._to_repeat.append((table, job, done, int(time.time())))
            timings += done.answer.timings[match.seat : match.seat + 1]  # if it was timed
        return visit

    def _with_fault(self, visit: _Visit, fault: Fault, match: _Match) -> _Visit:
        when = f" in round {fault.round}" if fault.round else ""
        whose = "" if fault.seat == match.seat else "an opponent's "
        lines = [f"{whose}{fault.problem}, at {visit.table}{when}", fault.traceback]
        if self._arguments:
            lines.append(f"To see it: {fault.replay_command([*self._arguments, *match.arguments])}")
        # One mistake shows at many tables, with other numbers each time.
        place = re.findall(r'File ".*", line \d+', fault.traceback)[-1:]
        return visit._replace(
            mistake=(fault.kind, fault.problem.split()[0], *place),
            problem="\n".join(filter(None, lines)),
            is_last=fault.kind in ("timeout", "crash"),
        )

    def _repeat(self, meanwhile: Iterator[_Visit]) -> Iterator[_Visit]:
        """Each comes in the clock's next second, so that even `int(time()) % 2` changes."""
        for table, job, done, second in self._to_repeat:
            while int(time.time()) == second and (visit := next(meanwhile, None)):
                yield visit
            time.sleep(min(1, max(0, second + 1 - time.time())))
            try:
                if round_ := _first_difference(done, self._play(job)):
                    problem = _UNREPEATABLE.format(round=round_, table=table)
                    yield _Visit(_Stage.REPEAT, table, mistake=_UNREPEATABLE, problem=problem)
                    return
            except OldMaidError as error:
                yield _Visit(_Stage.REPEAT, table, problem=error, is_last=True)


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
