"""The plain data that goes to a worker, and that comes back."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

from oldmaid_core.game.events import Event
from oldmaid_core.game.match import Seeds
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.settings import Limits
from oldmaid_core.loading.variants.dump import VariantSpec
from oldmaid_core.running.faults import Fault
from oldmaid_core.running.tally import TallyKey

BEHAVIOUR = 1
"""Goes up whenever some seed would play differently, so that no results file mixes the two."""


@dataclass(frozen=True)
class LookJob:
    """Run a bot's file, and answer with its `FileReport`."""

    bot: Bot

    @property
    def bots(self) -> tuple[Bot, ...]:
        """As if it were alone at a table."""
        return (self.bot,)


@dataclass(frozen=True)
class MatchJob:
    """Play a match, and answer with its `Score`. The bots are by seat."""

    variant: VariantSpec
    bots: tuple[Bot, ...]
    seeds: Seeds
    rounds: int
    recover: bool = False
    """After a fault, play again with a stand-in."""
    tally: bool = False
    """Count what the HTML report shows."""
    narrate: int = 0
    """Send back the story of this many rounds."""
    timed: bool = False
    """Time each decision."""
    last_round: int | None = None
    """Stop after this round. The bots are not told."""
    keeps_variant: bool = False
    """Keep the variant however many others come after it, since it will be played again."""


@dataclass(frozen=True)
class CallJob:
    """Call a function of ours that runs a plugin's code, and answer with what it returns."""

    function: Callable[[Registry], object]
    bots: tuple[Bot, ...] = ()


Job = LookJob | MatchJob | CallJob


class Timing(NamedTuple):
    """How long one seat took over its decisions, in seconds."""

    decisions: int = 0
    total: float = 0
    slowest: float = 0


@dataclass(frozen=True)
class Score:
    """The figures of a match, by seat."""

    points: tuple[float, ...]
    maids: tuple[int, ...]
    draws: int
    places: tuple[float, ...]
    """From 1. Seats that tie share the mean of their places."""
    rounds: tuple[int, ...]
    """How many each seat played."""
    stake: float
    """The sum of the absolute points that were given."""
    extremes: tuple[float, float] = (-inf, inf)
    """The fewest and the most points that a seat had in one round, if that is known."""
    tally: Counter[TallyKey] | None = None
    timings: tuple[Timing, ...] = ()


@dataclass(frozen=True)
class Printed:
    """Something that a bot printed, in its place among the events of a story."""

    seat: int
    text: str
    method: str = ""
    """The method of the bot that was running."""


@dataclass(frozen=True)
class JobResult:
    """All that came of a job."""

    answer: Any = None
    """None if a fault ended it."""
    faults: tuple[Fault, ...] = ()
    """In order. Under `recover`, each of these seats had a stand-in."""
    story: tuple[Event | Printed, ...] = ()


class Request(NamedTuple):
    """What a supervisor sends to its worker, which gives a `Reply` for each job until trouble."""

    jobs: Sequence[Job]
    limits: Limits
    apart: frozenset[tuple[str, str]]
    """The `identity` of each bot that must have a process of its own."""
    is_retry: bool = False
    """Whether every bot must have a fresh one."""

    def shared_seats(self, job: Job) -> list[int]:
        """The seats whose bots run in the worker itself, and are not built in."""
        if self.is_retry or self.limits.isolate:
            return []
        return [
            seat
            for seat, bot in enumerate(job.bots)
            if not (bot.is_built_in or bot.program or bot.identity in self.apart)
        ]


class Reply(NamedTuple):
    """What came of one attempt at a job."""

    result: JobResult = JobResult()
    error: str = ""
    """A failure that no one bot can be blamed for."""
    meddlers: frozenset[tuple[str, str]] = frozenset()
    """The bots that played apart, and changed the shared state of their own processes."""

    @property
    def is_trouble(self) -> bool:
        """Whether anything went wrong."""
        return bool(self.error or self.result.faults)


Progress = Callable[[str, int, int], None]
"""Is told a label, how much is done, and how much there is in all."""


def no_progress(label: str, done: int, total: int) -> None:
    """For work that nobody is watching."""
