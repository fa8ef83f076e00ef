"""The running totals of one variant. Matches are added in order, so the sums never vary."""

from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from itertools import permutations
from math import fsum, inf

from oldmaid_core.game.events import Event
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.running.faults import Fault
from oldmaid_core.running.jobs import Score
from oldmaid_core.running.tally import TallyKey
from oldmaid_core.tournament.results import Measure
from oldmaid_core.tournament.statistics import mean


@dataclass(frozen=True, kw_only=True)
class Lineup:
    """Who plays a variant, once its trials are over."""

    bots: tuple[Bot, ...]
    entrants: frozenset[int]
    """The indexes of the bots that get a row in the standings. The rest are fixed opponents."""
    table_size: int
    matches_per_repetition: int
    measure: Measure
    faults: tuple[Fault, ...] = ()
    """One for each bot that sits out."""

    @classmethod
    def nobody(cls, measure: Measure) -> "Lineup":
        """For a variant that has not begun."""
        return cls(
            bots=(), entrants=frozenset(), table_size=0, matches_per_repetition=0, measure=measure
        )


@dataclass(frozen=True, kw_only=True)
class MatchRecord:
    """One match."""

    number: int
    bots: tuple[int, ...]
    """By seat, an index into the lineup's bots."""
    score: Score
    stand_ins: tuple[int, ...] = ()
    """The seats whose bots had a fault. Their figures count for no one."""
    faults: tuple[Fault, ...] = ()
    """Those that are to be reported."""
    tally: Counter[TallyKey] = field(default_factory=Counter)
    """By bot."""
    entrant: int | None = None
    """Against fixed opponents, the bot whose match this is."""
    sample: tuple[Event, ...] = ()
    """The events of its first round, if it is the first match of the variant or of an entrant."""

    def measured(self, measure: Measure) -> list[float]:
        """By seat, the measure in this match alone."""
        if measure == "place":
            return list(self.score.places)
        pairs = zip(self.score.points, self.score.rounds, strict=True)
        return [points / rounds for points, rounds in pairs]


@dataclass
class Totals:
    """One bot's, over the complete repetitions."""

    points: float = 0
    places: float = 0
    rounds: int = 0
    matches: int = 0
    maids: int = 0
    matches_won: float = 0
    faults: int = 0
    means: "array[float]" = field(default_factory=lambda: array("d"))
    """The measure in each repetition."""
    maid_rates: "array[float]" = field(default_factory=lambda: array("d"))
    """In each repetition."""
    shares_ahead: "array[float]" = field(default_factory=lambda: array("d"))
    """In each repetition, the share of its table-mates that finished ahead of it."""


@dataclass(slots=True)
class Meetings:
    """One bot's figures over the matches that it shared with another."""

    matches: int = 0
    behind: float = 0
    """The matches in which the other finished ahead. A tie counts half."""
    rounds: int = 0
    maids: int = 0


class Scoreboard:
    """Counts a repetition only when it is complete, since only then has everyone had each seat."""

    def __init__(self, lineup: Lineup) -> None:
        self.lineup = lineup
        self.matches = 0
        """Added so far, including those of an incomplete repetition."""
        self.rounds = 0
        self.draws = 0
        self.stake = 0.0
        """The sum of the absolute points that have been given."""
        self.extremes = (inf, -inf)
        """The least and the most of the measure that any seat has had in one match."""
        self.rings: list[array[int]] = []
        """For each repetition, the bot in the first seat of each match."""
        sat_out = Counter(fault.bot for fault in lineup.faults)
        self.totals = [Totals(faults=sat_out[bot.name]) for bot in lineup.bots]
        self.meetings: dict[tuple[int, int], Meetings] = defaultdict(Meetings)
        self.faults = list(lineup.faults)
        self.tally: Counter[TallyKey] = Counter()
        self.first_match: MatchRecord | None = None
        self._incomplete: list[MatchRecord] = []

    @property
    def repetitions(self) -> int:
        """How many are complete."""
        return len(self.rings)

    def add(self, record: MatchRecord) -> None:
        """Add the next match."""
        self.matches += 1
        self.faults += record.faults
        for seat in record.stand_ins:
            self.totals[record.bots[seat]].faults += 1
        self.tally.update(record.tally)
        self.first_match = self.first_match or record
        self._incomplete.append(replace(record, tally=Counter(), sample=()))
        if len(self._incomplete) == self.lineup.matches_per_repetition:
            self._count_repetition()

    def _count_repetition(self) -> None:
        seats_of: dict[int, list[tuple[Score, int]]] = defaultdict(list)
        for record in self._incomplete:
            seats = [seat for seat in range(len(record.bots)) if seat not in record.stand_ins]
            self._count_match(record, seats)
            for seat in seats:
                seats_of[record.bots[seat]].append((record.score, seat))
        for bot, played in seats_of.items():
            self._count_bot(self.totals[bot], played)
        self.rings.append(array("H", [record.bots[0] for record in self._incomplete]))
        self._incomplete.clear()

    def _count_match(self, record: MatchRecord, seats: list[int]) -> None:
        score, measured = record.score, record.measured(self.lineup.measure)
        self.rounds += max(score.rounds)
        self.draws += score.draws
        self.stake += score.stake
        self.extremes = min(self.extremes[0], *measured), max(self.extremes[1], *measured)
        for seat, other in permutations(seats, 2):
            met = self.meetings[record.bots[seat], record.bots[other]]
            own, theirs = score.places[seat], score.places[other]
            met.matches += 1
            met.behind += 0.5 if own == theirs else own > theirs
            met.rounds += score.rounds[seat]
            met.maids += score.maids[seat]

    def _count_bot(self, totals: Totals, played: list[tuple[Score, int]]) -> None:
        points = fsum(score.points[seat] for score, seat in played)
        rounds = sum(score.rounds[seat] for score, seat in played)
        maids = sum(score.maids[seat] for score, seat in played)
        places = [score.places[seat] for score, seat in played]
        totals.points += points
        totals.places += fsum(places)
        totals.rounds += rounds
        totals.matches += len(played)
        totals.maids += maids
        for score, seat in played:
            best = min(score.places)
            totals.matches_won += (score.places[seat] == best) / score.places.count(best)
        totals.means.append(mean(places) if self.lineup.measure == "place" else points / rounds)
        totals.maid_rates.append(maids / rounds)
        totals.shares_ahead.append((mean(places) - 1) / (self.lineup.table_size - 1))
