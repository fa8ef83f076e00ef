"""One match played again and kept event by event, from a run's arguments or its results file."""

import os
import re
import sys
from collections.abc import Collection, Sequence
from contextlib import chdir
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from oldmaid_core.game.errors import ConfigError, suggestion, warn
from oldmaid_core.game.events import Event, RoundEnded, RoundRecord, RoundStarted, split_rounds
from oldmaid_core.game.match import Seeds
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.bots.bot import FILLER, PROGRAM_PREFIX, Bot
from oldmaid_core.loading.bots.hand_ins import MOODLE
from oldmaid_core.loading.code.source import read_source
from oldmaid_core.loading.lookup import stem_of
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.settings import A_CLASS, STORED, lists_in
from oldmaid_core.reading.values import Count, read_options
from oldmaid_core.reading.words import find_word
from oldmaid_core.running.faults import Fault
from oldmaid_core.running.jobs import BEHAVIOUR, MatchJob, Printed, Score
from oldmaid_core.running.supervisor import Pool
from oldmaid_core.running.system import shell_command
from oldmaid_core.tournament.arguments import read_settings
from oldmaid_core.tournament.header import (
    differences,
    header_of,
    numbered,
    warn_of_programs,
)
from oldmaid_core.tournament.plan import Plan, code_digest, make_plan, read_plan
from oldmaid_core.tournament.results_file import ResultsFile, is_results_file

_PYTHON_FILE = re.compile(f"(?!(?i:{PROGRAM_PREFIX})).*[.]py")


class Selection(BaseModel):
    """The options of `oldmaid replay` that choose a match, and how much of it to tell."""

    match: Count | None = None
    trial: str = ""
    round: Count | None = None
    viewer: str = ""
    without: tuple[str, ...] = ()
    stand_ins: tuple[str, ...] = ()
    seats: tuple[str, ...] = ()
    deal: str = ""
    code: str = ""


@dataclass(frozen=True, kw_only=True)
class Replay:
    """The story of a match, or of one round of it."""

    variant: Variant
    """At this size of table."""
    match: int | None
    """None for a trial."""
    seats: tuple[str, ...]
    viewer: int | None
    """The seat whose view this is, or None if nothing is hidden."""
    story: tuple[Event | Printed, ...]
    fault: Fault | None
    job: MatchJob
    places: tuple[float, ...] | None = None
    """By seat. None if the story stops before the end of the match."""
    points: tuple[float, ...] | None = None
    """With `places`, each seat's total."""
    earlier_losers: tuple[int, ...] = ()
    """The seat that lost each round before the story begins."""

    @property
    def rounds(self) -> tuple[RoundRecord, ...]:
        """The events of the story, round by round."""
        return split_rounds(item for item in self.story if isinstance(item, Event))


def replay_of(**arguments: Any) -> tuple[Replay, Path]:
    """The match that the arguments of the command choose, and the folder in which it is played."""
    chosen = read_options(Selection, **{key: arguments.pop(key) for key in Selection.model_fields})
    if not any(is_results_file(Path(target)) for target in arguments["targets"]):
        return _replay(read_plan(**arguments), chosen), Path()
    (path, *others), variants = arguments["targets"], arguments["variants"]
    given = {key for key, value in arguments.items() if value not in (None, ())}
    if others or variants[1:] or given - {"targets", "variants", "workers"}:
        raise ConfigError(
            "a results file holds the settings of its run. With it, give only one --variant "
            "and the options that choose a match."
        )
    stored = StoredRun(Path(path), *variants)
    with chdir(stored.folder):
        return _replay(stored.plan(), chosen, stored), stored.folder


class StoredRun:
    """A results file, at the variant of some name, or else at the first."""

    def __init__(self, path: Path, variant: str = "") -> None:
        file = ResultsFile(path)
        self.path, self.header, names = path, file.header, file.header.variant_names
        name = find_word(variant or names[0], names) or find_word(stem_of(Path(variant)), names)
        if name is None:
            raise ConfigError(f'{path} has no variant "{variant}". {suggestion(variant, names)}')
        self.variant = names.index(name)
        if self.variant >= len(file.lineups):
            raise ConfigError(f"the run in {path} has not reached {name} yet.")
        if self.header.behaviour != BEHAVIOUR:
            raise ConfigError(f"{path} was played by a release of oldmaid whose play differs.")
        if A_CLASS in self.header.arguments:
            raise ConfigError(
                f"{path} was played from Python with classes, which it does not hold."
            )
        self.lineup = file.lineups[self.variant]
        folder = path.resolve().parent / self.header.folder
        self.folder = folder if folder.is_dir() else Path()
        """Where the run's command was given. If that has gone, the current folder."""

    def plan(self) -> Plan:
        """The run's own, at this variant. An entrant may be gone or broken until it is needed."""
        registry = Registry()
        settings = read_settings(registry, **lists_in(self.header.variants[self.variant].arguments))
        stored = {**self.header.settings, "repetitions": self.header.repetitions}
        sources = {bot.origin for bot in self.lineup.bots if _PYTHON_FILE.fullmatch(bot.origin)}
        bots = tuple(
            replace(bot, from_glob=True)
            for bot in settings.bots
            if os.path.exists(bot.path) or os.path.normpath(bot.path) not in sources
        )
        options = {key: stored[key] for key in STORED}
        return make_plan(replace(settings, bots=bots or settings.bots, **options), registry)

    def with_stored_entrants(self, plan: Plan) -> Plan:
        """The plan with the run's own bots, in its order. One that has gone is only a name."""
        today = {bot.name: bot for bot in plan.bots}

        def bots(key: str) -> tuple[Bot, ...]:
            stored = self.header.settings[key]
            return tuple(today.get(bot["name"]) or self._by_its_path(bot) for bot in stored)

        return replace(plan, entrants=bots("bots"), opponents=bots("against"))

    def _by_its_path(self, stored: dict[str, Any]) -> Bot:
        """A bot that the run's arguments would now call something else."""
        name, options = stored["name"], stored["options"]
        origin = next(bot.origin for bot in self.lineup.bots if bot.name == name)
        try:
            source = read_source(Path(origin)) if _PYTHON_FILE.fullmatch(origin) else None
        except ConfigError:
            source = None
        others = stored["code"].keys() - map(str, options.values())
        return Bot(
            name=name,
            origin=origin if source else "",
            source=source,
            class_name=stored["strategy"],
            options=options,
            was_searched_for=not all(file.lower().endswith(".py") for file in others),
            behaviour_version=stored["behaviour_version"],
        )

    def check_unchanged(self, plan: Plan, job: MatchJob) -> None:
        """Refuse if the variant, or a bot of this match, is not what it was in the run."""
        then = self.header.settings
        seated = [bot for bot in plan.bots if any(bot is each for each in job.bots)]
        reasons = [f"{bot.name} is no longer among the bots" for bot in seated if not bot.origin]
        present = tuple(bot for bot in seated if bot.origin)
        now = header_of(replace(plan, entrants=present))
        stored = {bot["name"]: bot for bot in (*then["bots"], *then["against"])}
        needed = {
            "variants": [then["variants"][self.variant]],
            "bots": [stored[bot.name] for bot in present],
        }
        reasons += differences(needed, {key: now.settings[key] for key in needed}, now.defaults)
        if reasons:
            listed = "".join(f"\n  {reason}" for reason in reasons)
            raise ConfigError(f"this match cannot be played as it was in {self.path}:{listed}")
        warn_of_programs([bot.name for bot in present if bot.program], "this match may differ")


def _replay(plan: Plan, chosen: Selection, stored: StoredRun | None = None) -> Replay:
    """Play one match of the first variant as the run did. By default, a failed trial or match 1."""
    variant = plan.variants[0].variant
    if chosen.trial and (chosen.match or chosen.seats):
        raise ConfigError("Give --match or --trial, not both.")
    if (chosen.round or 0) > plan.settings.rounds and not variant.ignores_rounds:
        raise ConfigError(f"--round: a match ends with round {plan.settings.rounds}.")
    with plan.open_pool() as pool:
        plan = plan.admit(pool, stored.header.hand_ins if stored else ())
        plan = stored.with_stored_entrants(plan) if stored else plan
        number, job = _find_match(plan, pool, chosen, stored)
        if stored:
            stored.check_unchanged(plan, job)
        if chosen.code not in ("", code_digest(job)):
            names = [bot.name for bot in job.bots if not bot.is_built_in]
            changed = " or ".join([*names, "the variant"])
            warn(f"{changed} has changed since this fault was reported, so it may not happen now.")
        seats = numbered(bot.name for bot in job.bots)
        absent = [_index("--stand-in", name, job.bots) for name in chosen.stand_ins]
        seat = _seat_of(chosen.viewer, job, plan, number) if chosen.viewer else None
        bots = tuple(FILLER if at in absent else bot for at, bot in enumerate(job.bots))
        job = replace(job, bots=bots, last_round=chosen.round, narrate=sys.maxsize)
        (done,) = pool.run([job])
    score = done.answer if isinstance(done.answer, Score) else None
    if score and max(score.rounds) < (chosen.round or 0):
        raise ConfigError(f"--round: this match ends with round {max(score.rounds)}.")
    starts = [at for at, item in enumerate(done.story) if isinstance(item, RoundStarted)]
    start = starts[-1] if chosen.round and len(starts) > 1 else 0
    whole = None if chosen.round else score
    faults = [replace(each, bot=seats[each.seat], match=number) for each in done.faults]
    return Replay(
        variant=variant.at(len(seats)),
        match=number,
        seats=tuple(
            f"{FILLER.name} (for {name})" if at in absent else name for at, name in enumerate(seats)
        ),
        viewer=seat,
        story=_seen_by(seat, done.story[start:]),
        fault=next(iter(faults), None),
        job=job,
        places=whole.places if whole else None,
        points=whole.points if whole else None,
        earlier_losers=tuple(
            item.loser for item in done.story[:start] if isinstance(item, RoundEnded)
        ),
    )


def _find_match(
    plan: Plan, pool: Pool, chosen: Selection, stored: StoredRun | None
) -> tuple[int | None, MatchJob]:
    if chosen.seats or chosen.deal:
        return chosen.match or 1, _spelt_out_job(plan, chosen)
    trial = chosen.trial
    if not trial:
        skipped = [plan.bots[_index("--without", name, plan.bots)].name for name in chosen.without]
        # A built-in bot can fail its trial only by a timeout, which --without can then repeat.
        untried = [*skipped, *(bot.name for bot in plan.bots if bot.is_built_in)]
        faults = stored.lineup.faults if stored else plan.failed_trials(0, pool, untried, {})
        failed = [fault.bot for fault in faults]
        if chosen.match or not failed:
            return chosen.match or 1, _match_job(plan, chosen.match or 1, [*skipped, *failed])
        trial = failed[0]
    return None, plan.trial_job(0, plan.bots[_index("--trial", trial, plan.bots)])


def _spelt_out_job(plan: Plan, chosen: Selection) -> MatchJob:
    deal = re.fullmatch(r"([1-9][0-9]{0,14})\.([1-9][0-9]{0,2})", chosen.deal)
    if not (deal and chosen.seats):
        raise ConfigError("Give --seat for each seat, with --deal REPETITION.TABLE, such as 3.1.")
    plan.variants[0].variant.check_players(len(chosen.seats))
    bots = {name: plan.bots[at] for name, at in _by_name(plan.bots).items()}
    for name in chosen.seats:
        if re.fullmatch(rf"{FILLER.name}(-[0-9]+)?", name):
            bots.setdefault(name, replace(FILLER, name=name))
        elif name not in bots:
            hint = suggestion(name, (bot.name for bot in plan.bots))
            raise ConfigError(
                f'--seat: these arguments do not enter "{name}". It may have been removed, or '
                f"renamed by a later entry with the same name. {hint}"
            )
    seeds = Seeds.at(plan.settings.seed, int(deal[1]) - 1, int(deal[2]) - 1)
    return plan.job(0, [bots[name] for name in chosen.seats], seeds)


def _match_job(plan: Plan, number: int, absent: Collection[str]) -> MatchJob:
    schedule = plan.schedule(0, absent)
    matches = plan.settings.repetitions * schedule.matches_per_repetition
    if number > matches:
        raise ConfigError(
            f"--match: this run has {matches} matches, so there is no match {number}."
        )
    (seating,) = schedule.seatings(number, number)
    return plan.match_job(0, schedule, seating)


def _seat_of(viewer: str, job: MatchJob, plan: Plan, number: int | None) -> int:
    seats = numbered(bot.name for bot in job.bots)
    bots = [*job.bots, *(bot for bot in plan.bots if bot.name not in seats)]
    seat = _index("--as", viewer, bots)
    if seat >= len(seats):
        name, match = bots[seat].name, "this trial" if number is None else f"match {number}"
        raise ConfigError(
            f'--as: "{name}" does not play in {match}, which seats {", ".join(seats)}. '
            f"Choose another --match, or give {shell_command(['--trial', name])}"
        )
    return seat


def _index(option: str, name: str, bots: Sequence[Bot]) -> int:
    known = _by_name(bots)
    if (at := known.get(name, known.get(Path(name).stem))) is None:
        hint = suggestion(name, numbered(bot.name for bot in bots))
        raise ConfigError(f'{option}: no bot here is called "{name}". {hint}')
    return at


def _by_name(bots: Sequence[Bot]) -> dict[str, int]:
    """Their indexes. Commands from earlier releases call a namesake by its Moodle folder."""
    parts = ((part, at) for at, bot in enumerate(bots) for part in Path(bot.origin).parts)
    names = {name: at for at, name in enumerate(numbered(bot.name for bot in bots))}
    return {part: at for part, at in parts if MOODLE.match(part)} | names


def _seen_by(seat: int | None, story: Sequence[Event | Printed]) -> tuple[Event | Printed, ...]:
    """What a bot printed is told only from its own seat."""
    return tuple(
        item.seen_by(seat) if isinstance(item, Event) and seat is not None else item
        for item in story
        if isinstance(item, Event) or item.seat == seat
    )
