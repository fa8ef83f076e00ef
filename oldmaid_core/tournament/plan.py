"""A tournament with its variants loaded and its bots found, and the jobs that play it."""

import hashlib
import json
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import tee
from typing import Any, NamedTuple

from oldmaid_core.game.errors import ConfigError
from oldmaid_core.game.hookspecs import PROJECT
from oldmaid_core.game.match import Seeds
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.bots.bot import FILLER, Bot
from oldmaid_core.loading.bots.finding import (
    FileReport,
    admit,
    check_bot_count,
    find_bots,
    renamed,
    with_unique_names,
)
from oldmaid_core.loading.bots.folders import Skipped
from oldmaid_core.loading.bots.hand_ins import HandIn, unique_names
from oldmaid_core.loading.plugins import Plugin
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.settings import Reference, Settings
from oldmaid_core.loading.variants.dump import VariantSpec
from oldmaid_core.loading.variants.file import read_variant
from oldmaid_core.running.faults import Fault
from oldmaid_core.running.jobs import JobResult, LookJob, MatchJob
from oldmaid_core.running.supervisor import LocalPool, Pool
from oldmaid_core.running.system import all_cores
from oldmaid_core.tournament.arguments import read_settings
from oldmaid_core.tournament.results import Measure
from oldmaid_core.tournament.schedule import Schedule, Seating, make_schedule

_ROUNDS_FOR_A_WORKER = 200
TRIAL_REPETITION = -1

StoredResults = dict[tuple[tuple[str, ...], int], JobResult]
"""By `job_key`, what came of those jobs of a variant that need not be played again."""


class PlannedVariant(NamedTuple):
    """One variant of a tournament."""

    variant: Variant
    spec: VariantSpec
    arguments: tuple[str, ...]
    """The arguments that ask for the tournament at this variant alone."""


@dataclass(frozen=True)
class Plan:
    """Everything that decides a result. Its methods take a variant by its index."""

    settings: Settings
    variants: tuple[PlannedVariant, ...]
    entrants: tuple[Bot, ...]
    opponents: tuple[Bot, ...] = ()
    unloadable: Mapping[str, Fault] = field(default_factory=dict)
    """By name, the files from a glob or a folder that could not be imported."""
    skipped: tuple[Skipped, ...] = ()
    hand_ins: Mapping[str, HandIn] = field(default_factory=dict)
    """Each as its export names it, by its name in this run."""
    fresh_names: Mapping[str, str] = field(default_factory=dict)
    """By name, what each bot would be called if no results file had named its hand-in."""
    packages: tuple[Plugin, ...] = ()
    """The installed plugins of other projects."""
    last_round: int | None = None
    """Where to stop each match, if that is before its end. The bots are not told."""

    @property
    def bots(self) -> tuple[Bot, ...]:
        """Entrants, then opponents."""
        return self.entrants + self.opponents

    def with_options(self, **options: Any) -> "Plan":
        """This plan as if those options had been given."""
        typed = {**self.settings.typed, **{key: [value] for key, value in options.items()}}
        settings = replace(self.settings, typed=typed, **options)
        variants = tuple(
            planned._replace(arguments=_arguments_for(reference, settings))
            for planned, reference in zip(self.variants, settings.variants, strict=True)
        )
        return replace(self, settings=settings, variants=variants)

    def open_pool(self) -> closing[Pool]:
        """Where to play. By default that is on all cores, or fewer for a very short run."""
        settings = self.settings
        rounds = len(self.variants) * len(self.entrants) * settings.repetitions * settings.rounds
        workers = settings.workers or min(all_cores(), 1 + rounds // _ROUNDS_FOR_A_WORKER)
        if settings.cluster is None:
            return closing(LocalPool(workers, settings.limits))
        from oldmaid_core.running.cluster import ClusterPool

        return closing(ClusterPool(settings.cluster, workers, settings.limits))

    def admit(self, pool: Pool, kept: Collection[HandIn] = ()) -> "Plan":
        """Run each file in a worker, and return the plan with a named bot for each strategy.

        `kept` are the hand-ins of a results file, whose names stay.
        """
        skipped = list(self.skipped)
        entrants = _look_into(self.entrants, pool, skipped)
        opponents = _look_into(self.opponents, pool, skipped)
        found = entrants + opponents
        check_bot_count(len(found))
        by_key = unique_names(self.hand_ins.values(), kept) if kept else {}
        names = {name: by_key.get(each.key, name) for name, each in self.hand_ins.items()}
        fresh = with_unique_names([bot for bot, _ in found])
        bots = tuple(with_unique_names([renamed(bot, names) for bot, _ in found]))
        faults = {bot.name: fault for bot, (_, fault) in zip(bots, found, strict=True) if fault}
        count = len(entrants)
        return replace(
            self,
            entrants=bots[:count],
            opponents=bots[count:],
            unloadable=faults,
            skipped=tuple(renamed(each, names) for each in skipped),
            hand_ins={names[name]: each for name, each in self.hand_ins.items()},
            fresh_names={bot.name: other.name for bot, other in zip(bots, fresh, strict=True)},
        )

    def name_in_commands(self, name: str) -> str:
        """What to call a bot in a command that repeats the run's arguments without its file."""
        return self.fresh_names.get(name, name)

    def schedule(self, variant: int, absent: Collection[str] = ()) -> Schedule:
        """The schedule of one variant, given the names of the bots that sit it out."""
        rules = self.variants[variant].variant
        return make_schedule(self.entrants, self.opponents, absent, rules, self.settings)

    def measure(self, variant: int, table_size: int) -> Measure:
        """What a variant's bots are ranked by."""
        is_by_place = self.variants[variant].variant.at(table_size).ranks_by_place
        return "place" if is_by_place else "points_per_round"

    def job(self, variant: int, bots: Iterable[Bot], seeds: Seeds) -> MatchJob:
        """A match between these bots, by seat."""
        spec, rounds = self.variants[variant].spec, self.settings.rounds
        return MatchJob(spec, tuple(bots), seeds, rounds, last_round=self.last_round)

    def match_job(self, variant: int, schedule: Schedule, seating: Seating) -> MatchJob:
        """One match of a schedule."""
        return self.job(variant, (schedule.bots[bot] for bot in seating.bots), seating.seeds)

    def trial_job(self, variant: int, bot: Bot) -> MatchJob:
        """A bot's match against `random`, at the size of table that the whole field would have."""
        fillers = [FILLER] * (self.schedule(variant).table_size - 1)
        return self.job(variant, (bot, *fillers), Seeds.at(self.settings.seed, TRIAL_REPETITION))

    def failed_trials(
        self, variant: int, pool: Pool, barred: Collection[str], known: StoredResults
    ) -> Iterator[Fault]:
        """Hold the trial of each bot that is not `barred`, and yield the faults."""
        jobs = {
            bot.name: self.trial_job(variant, bot) for bot in self.bots if bot.name not in barred
        }
        to_play = (job for name, job in jobs.items() if name not in self.unloadable)
        results = answers(to_play, pool, known)
        for name, job in jobs.items():
            unloadable = self.unloadable.get(name)
            for fault in [unloadable] if unloadable else next(results).faults:
                # In a ring, a later entry could change the size of the table.
                size = () if self.opponents else ("--table-size", str(len(job.bots)))
                trial = ("--trial", self.name_in_commands(name))
                options = (*size, "--code", code_digest(job), *trial)
                yield replace(fault, bot=name, variant=variant, replay_options=options)


def read_plan(**arguments: Any) -> Plan:
    """The plan for the arguments of a command, by setting."""
    registry = Registry()
    return make_plan(read_settings(registry, **arguments), registry)


def make_plan(settings: Settings, registry: Registry) -> Plan:
    """Load the variants, and find the bots' files. No bot's code runs until `Plan.admit`."""
    registry = registry.with_plugins(settings.plugins)
    variants = tuple(_planned(each, settings, registry) for each in settings.variants)
    skipped: list[Skipped] = []
    hand_ins: dict[str, HandIn] = {}
    entrants = find_bots(settings.bots, registry, skipped, hand_ins)
    opponents = find_bots(settings.against, registry, skipped, hand_ins)
    if not entrants:
        file = settings.typed["tournament"][0]
        raise ConfigError(f"{file} has no bots. List them under `bots`, or give --bot.")
    registry.warn_of_unused_files()
    return Plan(
        settings,
        variants,
        tuple(entrants),
        tuple(opponents),
        skipped=tuple(skipped),
        hand_ins=hand_ins,
        packages=tuple(p for p in registry.plugins if p.origin != PROJECT and not p.source),
    )


def job_key(bots: Iterable[Bot], seeds: Seeds) -> tuple[tuple[str, ...], int]:
    """What tells one match of a variant from the others, whoever else has entered."""
    return tuple(bot.name for bot in bots), seeds.cards


def answers(jobs: Iterable[MatchJob], pool: Pool, known: StoredResults) -> Iterator[JobResult]:
    """What came of each job, in order. Only those that are not known go to the pool."""
    jobs, ahead = tee(jobs)
    played = pool.run(job for job in ahead if job_key(job.bots, job.seeds) not in known)
    return (known.get(job_key(job.bots, job.seeds)) or next(played) for job in jobs)


def code_digest(job: MatchJob) -> str:
    """A few characters that change when the variant or a bot of this match does."""
    parts = [(bot.hashes(), bot.options, bot.behaviour_version) for bot in job.bots]
    # The commands in earlier results files must still match, and their rules lacked this option.
    settings = job.variant.settings.replace(', "ends_round": false', "")
    rules = (settings, [plugin.hashes() for plugin in job.variant.plugins])
    return hashlib.sha256(json.dumps([parts, rules], default=str).encode()).hexdigest()[:6]


def _planned(reference: Reference, settings: Settings, registry: Registry) -> PlannedVariant:
    given = settings.loaded.get(reference.text, reference)
    variant = read_variant(given, registry, settings.settings)
    if "rounds" in settings.given:
        variant.warn_of_rounds()
    return PlannedVariant(variant, VariantSpec.of(variant), _arguments_for(reference, settings))


def _arguments_for(variant: Reference, settings: Settings) -> tuple[str, ...]:
    path = os.path.normpath(variant.path) if os.path.isfile(variant.path) else variant.text
    return settings.arguments(variants=[path]) if settings.variants[1:] else settings.arguments()


def _look_into(
    files: tuple[Bot, ...], pool: Pool, skipped: list[Skipped]
) -> list[tuple[Bot, Fault | None]]:
    """The bots in some files. A file that was named and cannot be imported is bad input."""
    found: list[tuple[Bot, Fault | None]] = []
    for file, done in zip(files, pool.run(map(LookJob, files)), strict=True):
        if isinstance(done.answer, FileReport):
            found += [(bot, None) for bot in admit(file, done.answer, skipped)]
        elif file.from_glob:
            found.append((file, done.faults[0]))
        else:
            fault = done.faults[0]
            problem = f"{file.origin} cannot be imported: {fault.problem}\n{fault.traceback}"
            raise file.reference.error(problem.rstrip())
    if files and not found:
        reference = files[0].reference
        raise reference.error(f'no file of "{reference.text}" defines a Strategy.')
    return found
