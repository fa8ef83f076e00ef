"""Playing a tournament: for each variant its trials, then its matches in order."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING

from oldmaid_core.game.errors import ConfigError
from oldmaid_core.game.events import Event
from oldmaid_core.running.faults import Fault
from oldmaid_core.running.jobs import JobResult, MatchJob, Progress, Score, no_progress
from oldmaid_core.running.supervisor import Pool
from oldmaid_core.tournament.header import header_of
from oldmaid_core.tournament.plan import Plan, StoredResults, answers, code_digest
from oldmaid_core.tournament.results import TournamentResult
from oldmaid_core.tournament.schedule import Schedule, Seating
from oldmaid_core.tournament.scoreboard import NO_ENTRANT, Lineup, MatchRecord, Scoreboard
from oldmaid_core.tournament.standings import result_of

if TYPE_CHECKING:
    from oldmaid_core.tournament.store import Store

REPORTED_FAULTS = 3
"""For each bot at each variant. Any more are only counted."""


def run_plan(
    plan: Plan,
    *,
    out: Path | None = None,
    update: bool = False,
    strict: bool = False,
    detailed: bool = False,
    progress: Progress = no_progress,
) -> TournamentResult:
    """Play a plan. With `out`, or if `detailed`, the result has what the HTML report needs."""
    if update and not (out and plan.opponents):
        raise ConfigError(
            "--update needs --out and --against: only against fixed opponents do an entrant's "
            "results not depend on who else has entered."
        )
    with plan.open_pool() as pool:
        if out is None:
            plan = plan.admit(pool)
            return result_of(header_of(plan), Runner(plan, pool, strict, detailed).run(progress))
        from oldmaid_core.tournament.store import claim, earlier_play, storing  # slow to import

        with claim(out) as stored:
            if stored and "schedule" not in plan.settings.given:
                schedule = stored.header.settings["schedule"]
                if schedule != plan.settings.schedule:
                    plan = plan.with_options(schedule=schedule)
            plan = plan.admit(pool, stored.header.hand_ins if stored else ())
            header = header_of(plan)
            so_far, known = earlier_play(stored, header, update=update) if stored else ([], None)
            runner = Runner(plan, pool, strict, detailed=True, known=known or {})
            with storing(out, stored, header, afresh=known is not None) as store:
                return result_of(header, runner.run(progress, so_far, store))


@dataclass(frozen=True)
class Runner:
    """Plays what a plan asks for. Under `strict`, the first fault raises PluginError."""

    plan: Plan
    pool: Pool
    strict: bool = False
    detailed: bool = False
    known: Mapping[int, StoredResults] = field(default_factory=dict)

    def run(
        self, progress: Progress, so_far: Sequence[Scoreboard] = (), store: "Store | None" = None
    ) -> list[Scoreboard]:
        """Play all that has not been played so far, and return a scoreboard for each variant."""
        boards, count = list(so_far), len(self.plan.variants)
        for variant, planned in enumerate(self.plan.variants):
            if variant == len(boards):
                boards.append(self.begin(variant, boards))
                if store:
                    store.begin(variant, boards[variant].lineup)
            board = boards[variant]
            for fault in board.faults:
                self._stop_if_strict(fault)
            total = self.plan.settings.repetitions * board.lineup.matches_per_repetition
            label = planned.variant.name + (f" ({variant + 1} of {count})" if count > 1 else "")
            for record in self.play(variant, board):
                if store:
                    store.add(variant, record)
                progress(label, record.number, total)
        return boards

    def begin(self, variant: int, earlier: Sequence[Scoreboard] = ()) -> Scoreboard:
        """Hold the trials of a variant, and return its empty scoreboard."""
        barred = {
            fault.bot: fault
            for board in earlier
            for fault in board.lineup.faults
            if fault.kind in ("timeout", "crash")  # too costly to risk again
        }
        faults = list(barred.values())
        known = self.known.get(variant, {})
        for fault in self.plan.failed_trials(variant, self.pool, barred, known):
            self._stop_if_strict(fault)
            faults.append(fault)
        schedule = self.plan.schedule(variant, {fault.bot for fault in faults})
        lineup = Lineup(
            bots=schedule.bots,
            entrants=frozenset([*range(len(self.plan.entrants)), *schedule.entrants]),
            table_size=schedule.table_size,
            matches_per_repetition=schedule.matches_per_repetition,
            measure=self.plan.measure(variant, schedule.table_size),
            faults=tuple(faults),
        )
        return Scoreboard(lineup)

    def play(self, variant: int, board: Scoreboard) -> Iterator[MatchRecord]:
        """Play the matches that a scoreboard lacks. Each is added to it, then yielded."""
        schedule = self.plan.schedule(variant, {fault.bot for fault in board.lineup.faults})
        last = self.plan.settings.repetitions * schedule.matches_per_repetition
        seatings, ahead = tee(schedule.seatings(board.matches + 1, last))
        jobs = (self._job(variant, schedule, seating) for seating in ahead)
        results = answers(jobs, self.pool, self.known.get(variant, {}))
        for seating, done in zip(seatings, results, strict=True):
            faults = self._faults(variant, board, schedule, seating, done) if done.faults else []
            record = _record(schedule, seating, done, faults)
            board.add(record)
            yield record

    def _job(self, variant: int, schedule: Schedule, seating: Seating) -> MatchJob:
        # The first round shows who draws from whom. After an update, it may be any entrant's.
        is_first = seating.deal == (0, 0)
        return replace(
            self.plan.match_job(variant, schedule, seating),
            recover=not self.strict,
            tally=self.detailed,
            narrate=int(is_first),
        )

    def _faults(
        self, variant: int, board: Scoreboard, schedule: Schedule, seating: Seating, done: JobResult
    ) -> list[Fault]:
        """The faults of one match that are to be reported."""
        job = self.plan.match_job(variant, schedule, seating)
        seats = [self.plan.name_in_commands(bot.name) for bot in job.bots]
        # The match is spelt out, since its number alone would mean another after a late entry.
        options: tuple[str, ...] = (
            *("--match", str(seating.number)),
            *("--deal", ".".join(str(index + 1) for index in seating.deal)),
            *(word for name in seats for word in ("--seat", name)),
            *("--code", code_digest(job)),
        )
        faults = []
        for found in done.faults:
            bot = seating.bots[found.seat]
            name = board.lineup.bots[bot].name
            fault = replace(
                found, bot=name, variant=variant, match=seating.number, replay_options=options
            )
            self._stop_if_strict(fault)
            if board.totals[bot].faults < REPORTED_FAULTS:
                faults.append(fault)
            options += ("--stand-in", seats[found.seat])
        return faults

    def _stop_if_strict(self, fault: Fault) -> None:
        if self.strict:
            raise fault.as_error(self.plan.variants[fault.variant].arguments)


def _record(
    schedule: Schedule, seating: Seating, done: JobResult, faults: Sequence[Fault]
) -> MatchRecord:
    score = done.answer
    assert isinstance(score, Score)
    stand_ins = tuple(fault.seat for fault in done.faults)
    tally = {
        (seating.bots[seat], topic, key): count
        for (seat, topic, key), count in (score.tally or {}).items()
        if seat not in stand_ins
    }
    return MatchRecord(
        number=seating.number,
        bots=seating.bots,
        score=replace(score, tally=None),
        stand_ins=stand_ins,
        faults=tuple(faults),
        tally=Counter(tally),
        entrant=seating.bots[seating.deal[1]] if schedule.opponents else NO_ENTRANT,
        sample=tuple(event for event in done.story if isinstance(event, Event)),
    )
