"""The running totals of one variant, as its matches come in."""

from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from itertools import permutations
from math import fsum, inf
from statistics import fmean

from oldmaid_core.game.events import Drew, Event, WentOut
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.running.faults import Fault
from oldmaid_core.running.jobs import Score
from oldmaid_core.running.tally import TallyKey
from oldmaid_core.tournament.results import Measure

NO_ENTRANT = -1
"""For counts that are not kept apart by entrant."""


@dataclass(frozen=True, kw_only=True)
class Lineup:
    """Who plays a variant, once its trials are over. Until then it is nobody."""

    bots: tuple[Bot, ...] = ()
    entrants: frozenset[int] = frozenset()
    """The indexes of the bots that get a row in the standings. The rest are fixed opponents."""
    table_size: int = 0
    matches_per_repetition: int = 0
    measure: Measure
    faults: tuple[Fault, ...] = ()
    """One for each bot that sits out."""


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
    entrant: int = NO_ENTRANT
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
    differences: "array[float]" = field(default_factory=lambda: array("d"))
    """In each repetition against fixed opponents, its measure less theirs."""


@dataclass(slots=True)
class Meetings:
    """One bot's figures over the matches that it shared with another."""

    matches: int = 0
    behind: float = 0
    """The matches in which the other finished ahead. A tie counts half."""
    rounds: int = 0
    maids: int = 0


class Scoreboard:
    """The running totals of one variant. Matches are added in order, so the sums never vary.

    A repetition counts only when it is complete, since only then has everyone had each seat.
    """

    def __init__(self, lineup: Lineup) -> None:
        self.lineup = lineup
        self.matches = 0
        """Added so far, including those of an incomplete repetition."""
        self.rounds = 0
        self.draws = 0
        self.stake = 0.0
        """The sum of the absolute points that have been given."""
        self.extremes = (inf, -inf)
        """The fewest and the most points that any seat has had in one round."""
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

    @property
    def limits(self) -> tuple[float, float]:
        """The least and the most that the measure can be, as far as these matches show."""
        return (1, self.lineup.table_size) if self.lineup.measure == "place" else self.extremes

    @property
    def step(self) -> int:
        """The way round the table from a bot to the one that draws from it: 1 or -1.

        It goes by the first round, and is 1 unless every draw there went the other way.
        """
        still_in, went_back = list(range(self.lineup.table_size)), []
        for event in self.first_match.sample if self.first_match else ():
            if isinstance(event, WentOut):
                still_in.remove(event.seat)
            elif isinstance(event, Drew):
                went_back.append(still_in[still_in.index(event.offerer) - 1] == event.drawer)
        return -1 if went_back and all(went_back) else 1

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
        if len(self.lineup.entrants) < len(self.lineup.bots):
            self._count_differences()
        self.rings.append(array("H", [record.bots[0] for record in self._incomplete]))
        self._incomplete.clear()

    def _count_match(self, record: MatchRecord, seats: list[int]) -> None:
        score = record.score
        self.rounds += max(score.rounds)
        self.draws += score.draws
        self.stake += score.stake
        ends = (*self.extremes, *score.extremes)
        self.extremes = min(ends[::2]), max(ends[1::2])
        for seat, other in permutations(seats, 2):
            met = self.meetings[record.bots[seat], record.bots[other]]
            own, theirs = score.places[seat], score.places[other]
            met.matches += 1
            met.behind += 0.5 if own == theirs else own > theirs
            met.rounds += score.rounds[seat]
            met.maids += score.maids[seat]

    def _count_differences(self) -> None:
        differences: dict[int, list[float]] = defaultdict(list)
        for record in self._incomplete:
            figures = dict(zip(record.bots, record.measured(self.lineup.measure), strict=True))
            for seat in record.stand_ins:
                del figures[record.bots[seat]]
            for entrant in figures.keys() & self.lineup.entrants:
                own = figures.pop(entrant)
                if figures:
                    differences[entrant].append(own - fmean(figures.values()))
        for entrant, each in differences.items():
            self.totals[entrant].differences.append(fmean(each))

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
        totals.means.append(fmean(places) if self.lineup.measure == "place" else points / rounds)
        totals.maid_rates.append(maids / rounds)
        totals.shares_ahead.append((fmean(places) - 1) / (self.lineup.table_size - 1))
