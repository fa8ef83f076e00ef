"""The plain data that goes to a worker, and the results and faults that come back."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, NamedTuple

from oldmaid_core.game.errors import IllegalAnswer, PluginError, own_traceback, summarise
from oldmaid_core.game.events import Event
from oldmaid_core.game.match import Seeds
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.variants.dump import VariantSpec
from oldmaid_core.running.system import shell_command
from oldmaid_core.running.tally import TallyKey
from oldmaid_core.running.watch import Call

FaultKind = Literal["error", "illegal", "timeout", "crash"]

STANDARD_ERROR = "Its standard error:"
"""How the `traceback` of a program's fault begins."""

BEHAVIOUR = 1
"""Goes up whenever some seed would play differently, so that no results file mixes the two."""

DEFAULT_MEMORY = 1024


@dataclass(frozen=True, kw_only=True)
class Fault:
    """One fault of one bot. A job fills in what happened, and a tournament adds where."""

    bot: str
    kind: FaultKind
    round: int | None
    """None before play began."""
    problem: str
    """One line."""
    traceback: str = ""
    seat: int = field(default=0, compare=False)

    match: int | None = None
    """None for a trial."""
    variant: int = 0
    """The index of the variant where it happened. The bot may also sit out later ones."""
    replay_options: tuple[str, ...] = ()
    """The options that pick out this match, to follow the arguments of the run."""
    replay: str = ""
    """The command that shows it."""

    @classmethod
    def of(cls, error: BaseException, bot: str, call: Call, round_: int) -> "Fault":
        """The fault of a bot that raised this in that call, or whose answer was illegal."""
        fault = partial(cls, bot=bot, seat=call.seat, round=round_ or None)
        if isinstance(error, IllegalAnswer):
            return fault(kind="illegal", problem=f"{call.method} {error}")
        problem = f"{call.method} raised {summarise(error)}"
        return fault(kind="error", problem=problem, traceback=own_traceback(error))

    @property
    def message(self) -> str:
        """The problem and its traceback, unless that only shows where a bot was stopped."""
        is_repeatable = self.kind == "error" or self.traceback.startswith(STANDARD_ERROR)
        return f"{self.problem}\n{self.traceback}".rstrip() if is_repeatable else self.problem

    @property
    def headline(self) -> str:
        """Who, when and what, in one line."""
        match = "its trial match" if self.match is None else f"match {self.match}"
        when = f"round {self.round} of {match}" if self.round else match
        return f'bot "{self.bot}", in {when}: {self.problem}'

    def replay_command(self, arguments: Sequence[str]) -> str:
        """The command that shows it, given the arguments that ask for its variant."""
        return shell_command(["oldmaid", "replay", *arguments, *self.replay_options])

    def as_error(self, arguments: Sequence[str] | None = None) -> PluginError:
        """For a command that stops at a fault. Given its arguments, this says how to replay it."""
        replay = "" if arguments is None else f"To see it: {self.replay_command(arguments)}"
        return PluginError("\n".join(filter(None, (self.headline, self.traceback, replay))))

    def to_dict(self) -> dict[str, Any]:
        """As in the JSON of `oldmaid run`."""
        return {
            key: getattr(self, key)
            for key in ("bot", "kind", "match", "round", "message", "replay")
        }


class FaultError(PluginError):
    """A fault, on its way out of a match. What the bot raised is the `__cause__`."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault

    def __str__(self) -> str:
        fault = self.fault
        when = f" in round {fault.round}" if fault.round else ""
        return f'bot "{fault.bot}"{when}: {fault.problem}\n{fault.traceback}'.rstrip()


@dataclass(frozen=True)
class Limits:
    """What a bot may use."""

    timeout: float = 2
    """Seconds for one decision."""
    memory: int = DEFAULT_MEMORY
    """Megabytes of resident memory for the process that it is in."""
    isolate: bool = False
    """Whether each bot that is not built in has a process of its own."""

    @property
    def out_of_memory(self) -> str:
        """What a bot did, if it passed the limit on memory."""
        return f"ran out of memory (the limit is {self.memory:,} MB: see --memory)"


@dataclass(frozen=True)
class LookJob:
    """Run a bot's file, and answer with its `Contents`."""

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
    measure: bool = False
    """Time each decision."""
    last_round: int | None = None
    """Stop after this round. The bots are not told."""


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
class Done:
    """All that came of a job."""

    answer: Any = None
    """None if a fault ended it."""
    faults: tuple[Fault, ...] = ()
    """In order. Under `recover`, each of these seats had a stand-in."""
    story: tuple[Event | Printed, ...] = ()


class Request(NamedTuple):
    """What a supervisor sends to its worker, which gives a `Reply` for each job."""

    jobs: Sequence[Job]
    limits: Limits
    meddlers: frozenset[str]
    """Any match with a bot of these names is played as if under `isolate`."""
    is_retry: bool = False
    """Whether bots that play apart must have fresh processes."""

    def shares_worker(self, job: Job) -> list[int]:
        """The seats whose bots run in the worker itself, and are not built in."""
        if self.limits.isolate or any(bot.name in self.meddlers for bot in job.bots):
            return []
        return [seat for seat, bot in enumerate(job.bots) if not (bot.is_built_in or bot.program)]


class Reply(NamedTuple):
    """What came of one attempt at a job."""

    done: Done = Done()
    error: str = ""
    """A failure that is no bot's, and so stops the run."""
    changed: bool = False
    """The worker's shared state was changed, so nothing else in this reply can be trusted."""
    exhausted: bool = False
    """What failed ran out of something that bots share, such as time, memory or open files."""
    died: bool = False
    """The worker hung or crashed."""
    waited: bool = False
    """It hung for the long time that start-up is allowed, which is not worth waiting twice."""
    meddlers: frozenset[str] = frozenset()
    """The bots that played apart, and changed the shared state of their own processes."""

    @property
    def is_last(self) -> bool:
        """Whether the worker must be replaced."""
        return self.changed or self.died or bool(self.error)
