"""What a run keeps. The scoreboard adds these up, and the results file stores them as they are."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from oldmaid_core.game.events import Event
from oldmaid_core.running.jobs import Count
from oldmaid_core.tournament.faults import Fault


@dataclass(frozen=True, kw_only=True)
class Header:
    """What was asked for."""

    name: str
    seed: int
    rounds: int
    repetitions: int
    arguments: tuple[str, ...]
    """Of `oldmaid run`."""
    variants: tuple["VariantHeader", ...]
    settings: dict[str, Any]
    """All that must be the same for a run to be resumed."""


class VariantHeader(NamedTuple):
    """One variant of a run."""

    name: str
    arguments: tuple[str, ...]
    """Those that ask for this variant alone."""
    maid_is_wanted: bool


class Member(NamedTuple):
    """A bot at one variant."""

    name: str
    source: str
    role: Literal["entrant", "opponent"]


@dataclass(frozen=True, kw_only=True)
class Lineup:
    """How a variant starts, once its trials are over."""

    members: tuple[Member, ...]
    table_size: int
    matches_per_repetition: int
    faults: tuple[Fault, ...]
    """One for each bot that sits out."""


@dataclass(frozen=True, kw_only=True)
class MatchRecord:
    """One match. The tuples are by seat."""

    number: int
    bots: tuple[int, ...]
    """Indexes into the lineup's members."""
    points: tuple[float, ...]
    maids: tuple[int, ...]
    draws: int
    stand_ins: tuple[int, ...] = ()
    """The seats whose bots faulted. Their figures count for no one."""
    faults: tuple[Fault, ...] = ()
    """Those that are to be reported."""
    tally: Counter[Count] = field(default_factory=Counter)
    """By member."""
    sample: tuple[Event, ...] = ()
    """In match 1, the events of its first round."""
