"""A bot's failure, as a tournament reports it."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from oldmaid_core.game.errors import PluginError
from oldmaid_core.running.jobs import Failure, FaultKind

REPORTED_FAULTS = 3
"""For each bot at each variant. Any more are only counted."""


@dataclass(frozen=True, kw_only=True)
class Fault:
    """One fault of one bot."""

    bot: str
    kind: FaultKind
    match: int | None
    """None for a trial."""
    round: int | None
    problem: str
    """One line."""
    traceback: str
    variant: int
    """Where it happened, as an index: a bot that hangs in one trial sits out later variants."""
    replay_options: tuple[str, ...]
    """What picks out this match, after the arguments of the run."""
    replay: str = ""
    """The command that shows it."""

    @classmethod
    def of(
        cls, failure: Failure, bot: str, variant: int, match: int | None, options: Iterable[str]
    ) -> "Fault":
        """The fault that a failure amounts to."""
        return cls(
            bot=bot,
            kind=failure.kind,
            match=match,
            round=failure.round,
            problem=failure.problem,
            traceback=failure.traceback,
            variant=variant,
            replay_options=tuple(options),
        )

    @property
    def message(self) -> str:
        """The problem, and the traceback of an exception. Where a bot was stopped can vary."""
        return f"{self.problem}\n{self.traceback}" if self.kind == "error" else self.problem

    @property
    def headline(self) -> str:
        """Who, when and what, in one line."""
        match = "its trial match" if self.match is None else f"match {self.match}"
        when = f"round {self.round} of {match}" if self.round else match
        return f'bot "{self.bot}", in {when}: {self.problem}'

    def replay_command(self, arguments: Sequence[str]) -> str:
        """The command that shows it, given the arguments that ask for its variant."""
        return shlex.join(["oldmaid", "replay", *arguments, *self.replay_options])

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
