"""What a tournament or a duel found."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from math import inf
from typing import Any, Literal, NamedTuple, TypeVar

from oldmaid_core.game.events import Event
from oldmaid_core.loading.bots.folders import Skipped
from oldmaid_core.loading.bots.hand_ins import HandIn
from oldmaid_core.running.faults import Fault
from oldmaid_core.running.jobs import BEHAVIOUR

Measure = Literal["points_per_round", "place"]
"""The figure by which a variant's bots are ranked."""
Verdict = Literal["first", "second", "even", "undecided"]

SEAT_COLUMNS = (
    *("variant", "repetition", "match", "seat", "bot"),
    *("points", "place", "rounds", "maids", "draws", "stood_in"),
)
"""Of the row for one seat in one match."""


class Shown:
    """A result that `print` and IPython give as the command does, and a notebook as the report."""

    def _summary(self) -> str:
        raise NotImplementedError

    def __repr__(self) -> str:
        # IPython would prefer a subclass's own `__repr__` to `_repr_pretty_`.
        return f"<{type(self).__name__} {self._summary()}>"

    def __str__(self) -> str:
        from oldmaid_core.report.standings import as_text

        return as_text(self)

    def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        from oldmaid_core.report.html.pages import for_notebook

        return for_notebook(self)


@dataclass(frozen=True, kw_only=True)
class Against:
    """An entrant's measure less the mean of the others at its own tables."""

    difference: float
    low: float | None = None
    high: float | None = None
    """With `low`, the 95% interval. It takes two repetitions."""


class Lead(NamedTuple):
    """What stands between the bot with the best figure and a sure first place."""

    rival: str
    """The bot that is least surely behind it."""
    repetitions: int | None
    """How many should settle it. None if the two are too close for that."""


@dataclass(frozen=True, kw_only=True)
class Standing:
    """One row of the standings. A bot that played nothing has None for its figures."""

    name: str
    source: str
    points_per_round: float | None = None
    low: float | None = None
    high: float | None = None
    """With `low`, the 95% interval of the variant's measure. It takes two repetitions."""
    maid_rate: float | None = None
    matches_won: float | None = None
    rank_best: int | None = None
    rank_worst: int | None = None
    """With `rank_best`, the ranks that the figures allow. A bot with a fault has none."""
    rounds: int
    faults: int
    place: float | None = None
    """Its mean place in a match, from 1."""
    warnings: tuple[str, ...] = ()
    id: str | None = None
    """The course system's number for its author."""
    against: Against | None = None
    """None without fixed opponents."""

    def to_dict(self) -> dict[str, Any]:
        """As in the JSON of `oldmaid run`."""
        return _as_json(self)


@dataclass(frozen=True, kw_only=True)
class OverallStanding:
    """One bot over all the variants. A bot that sat one out has None for its figures."""

    name: str
    score: float | None
    """The share of its table-mates that finished ahead of it. 0 is best, and 0.5 is average."""
    low: float | None = None
    high: float | None = None
    rank_best: int | None = None
    rank_worst: int | None = None


Row = TypeVar("Row", bound=Standing | OverallStanding)


@dataclass(frozen=True, kw_only=True)
class Details:
    """What the HTML report shows beyond the standings. Bots are by name, opponents included."""

    tallies: Mapping[str, Mapping[str, Mapping[int, int]]]
    """By bot, topic and key: see `running.tally`. Kept only for a results file or a report."""
    meetings: Mapping[str, Mapping[str, tuple[int, int, int]]] = field(default_factory=dict)
    """By bot and table-mate: the bot's maids, rounds and matches at the tables that they shared."""
    repetition_maid_rates: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    """By bot, its maid rate in each repetition that it played."""
    clearest_gap: tuple[float, float] | None = None
    """The surest gap between two ranked bots, and the most of it that luck could explain."""
    sample_seats: tuple[str, ...] = ()
    sample: tuple[Event, ...] = ()
    """The first round of the first match, with nothing hidden."""


@dataclass(frozen=True, kw_only=True, repr=False)
class VariantResult(Shown):
    """The standings at one variant, from its complete repetitions."""

    variant: str
    table_size: int | None
    """None if an unfinished run has not reached this variant."""
    repetitions: int
    rounds: int
    cards_drawn: int
    standings: tuple[Standing, ...]
    faults: tuple[Fault, ...]
    against: tuple[str, ...]
    maid_is_wanted: bool
    details: Details = field(hash=False)
    description: str = ""
    measure: Measure = "points_per_round"
    head_to_head: Mapping[str, Mapping[str, float]] = field(default_factory=dict, hash=False)
    """By bot and other: the share of their matches in which the other finished ahead of the bot."""
    matches_played: Mapping[str, int] = field(default_factory=dict, hash=False)
    limits: tuple[float, float] = field(default=(-inf, inf), compare=False)
    """The least and the most that the measure can be, as far as the run shows."""
    lead: Lead | None = None
    """None if first place is sure, or if there are no intervals."""

    def _summary(self) -> str:
        faults = ", with faults" * bool(self.faults)
        return f"{self.variant}: {len(self.standings)} bots, {self.rounds} rounds{faults}"

    def to_dict(self) -> dict[str, Any]:
        """As in the JSON of `oldmaid run`."""
        sizes = ("table_size", "repetitions", "rounds", "cards_drawn")
        return {
            "variant": self.variant,
            **{key: getattr(self, key) for key in sizes},
            "standings": [standing.to_dict() for standing in self.standings],
            "faults": [fault.to_dict() for fault in self.faults],
            "measure": self.measure,
            "head_to_head": {bot: dict(shares) for bot, shares in self.head_to_head.items()},
        }


@dataclass(frozen=True, kw_only=True, repr=False)
class TournamentResult(Shown):
    """The standings at every variant."""

    name: str
    seed: int
    rounds: int
    """In a match."""
    repetitions: int
    """As asked for."""
    finished: bool
    command: str
    """The command that plays it. It is empty if a bot or a rule was given as a class."""
    settings: Mapping[str, Any]
    """The variants in full, the bots' options and the hashes of their code."""
    variants: tuple[VariantResult, ...]
    overall: tuple[OverallStanding, ...] = ()
    """Best first. It is empty if there is only one variant."""
    skipped: tuple[Skipped, ...] = ()
    """The files and folders that gave no bot."""
    empty_hand_ins: tuple[Skipped, ...] = ()
    """One for each hand-in that gave no bot at all."""
    hand_ins: tuple[HandIn, ...] = ()
    lead: Lead | None = None
    """In the overall standings."""
    behaviour: int = field(default=BEHAVIOUR, compare=False)
    """The version of the engine's play that gave it."""

    def _summary(self) -> str:
        first, *others = (each.variant for each in self.variants)
        where = f"{len(self.variants)} variants" if others else first
        faults = ", with faults" * any(each.faults for each in self.variants)
        return f"{self.name}: {len(self.settings['bots'])} bots at {where}{faults}"

    def to_dict(self) -> dict[str, Any]:
        """The JSON of `oldmaid run`."""
        overall = {"overall": [asdict(row) for row in self.overall]} if self.variants[1:] else {}
        return {
            "name": self.name,
            "seed": self.seed,
            "finished": self.finished,
            "variants": [variant.to_dict() for variant in self.variants],
            **overall,
            "skipped": [{"source": each.source, "reason": each.reason} for each in self.skipped],
            "hand_ins": [_as_json(each) for each in self.hand_ins],
        }


@dataclass(frozen=True, kw_only=True, repr=False)
class DuelResult(Shown):
    """How a duel ended."""

    bots: tuple[str, ...]
    verdict: Verdict
    difference: float
    """The first bot's measure less the second's."""
    low: float | None
    high: float | None
    """None after too few repetitions."""
    rounds: int
    """In all, at every table."""
    variant: str
    table_size: int
    against: tuple[str, ...]
    margin: float
    seed: int
    points_per_round: tuple[float, ...]
    measure: Measure = "points_per_round"
    means: tuple[float, ...] = ()
    """Each bot's measure."""
    limits: tuple[float, float] = field(default=(-inf, inf), compare=False)
    """As in a `VariantResult`."""

    def _summary(self) -> str:
        first, second = self.bots[::-1] if self.verdict == "second" else self.bots
        link = {"even": "is even with", "undecided": "is undecided against"}.get(self.verdict)
        return f"{first} {link or 'beat'} {second} after {self.rounds} rounds"

    def to_dict(self) -> dict[str, Any]:
        """The JSON of `oldmaid duel`."""
        return {key: each for key, each in _as_json(self).items() if key != "limits"}


def _as_json(value: Standing | HandIn | DuelResult) -> dict[str, Any]:
    items = asdict(value).items()
    return {key: list(each) if isinstance(each, tuple) else each for key, each in items}
