"""From the matches of a variant to its scoreboard, and from scoreboards to results."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations
from math import fsum, inf
from statistics import fmean
from typing import Generic, NamedTuple

from oldmaid_core.game.errors import encodable
from oldmaid_core.game.events import Drew, Event, WentOut
from oldmaid_core.loading.bots.bot import FILLER, Bot
from oldmaid_core.running.faults import Fault, command_line
from oldmaid_core.running.jobs import Score
from oldmaid_core.running.tally import TallyKey
from oldmaid_core.tournament.header import Header
from oldmaid_core.tournament.results import (
    Against,
    Details,
    Lead,
    Measure,
    OverallStanding,
    Row,
    Standing,
    TournamentResult,
    VariantResult,
)
from oldmaid_core.tournament.statistics import (
    Estimate,
    average,
    balanced_estimates,
    closest_rival,
    plain_estimate,
    rank,
)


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


class _Ranked(NamedTuple, Generic[Row]):
    rows: tuple[Row, ...]
    lead: Lead | None = None
    clearest_gap: tuple[float, float] | None = None


def result_of(header: Header, begun: Sequence[Scoreboard], *, detailed: bool) -> TournamentResult:
    """The result of a run, given a scoreboard for each variant that it has begun."""
    finished = len(begun) == len(header.variants) and all(
        board.matches == header.repetitions * board.lineup.matches_per_repetition for board in begun
    )
    boards = [
        *begun,
        *(Scoreboard(Lineup(measure=each.measure)) for each in header.variants[len(begun) :]),
    ]
    overall = _overall(header, boards)
    return TournamentResult(
        name=header.settings["name"],
        seed=header.settings["seed"],
        rounds=header.settings["rounds"],
        repetitions=header.repetitions,
        finished=finished,
        command=command_line("run", header.arguments),
        settings=header.settings,
        variants=tuple(
            _variant_result(header, number, board, detailed) for number, board in enumerate(boards)
        ),
        overall=overall.rows,
        lead=overall.lead,
        skipped=header.skipped,
        empty_hand_ins=header.empty_hand_ins,
        hand_ins=header.hand_ins,
    )


def _variant_result(
    header: Header, number: int, board: Scoreboard, detailed: bool
) -> VariantResult:
    lineup, variant = board.lineup, header.variants[number]
    names = [bot.name for bot in lineup.bots]
    ranked = _standings(header, board)
    head_to_head: dict[str, dict[str, float]] = defaultdict(dict)
    for (bot, other), met in sorted(board.meetings.items()):
        head_to_head[names[bot]][names[other]] = met.behind / met.matches
    played = [at for at, totals in enumerate(board.totals) if totals.rounds]
    faults = (
        replace(fault, replay=fault.replay_command(header.variants[fault.variant].arguments))
        for fault in board.faults
    )
    return VariantResult(
        variant=variant.name,
        description=variant.description,
        table_size=lineup.table_size or None,
        repetitions=board.repetitions,
        rounds=board.rounds,
        cards_drawn=board.draws,
        measure=lineup.measure,
        standings=ranked.rows,
        lead=ranked.lead,
        limits=(1, lineup.table_size) if lineup.measure == "place" else board.extremes,
        head_to_head=dict(head_to_head),
        matches_played={names[at]: board.totals[at].matches for at in played},
        faults=tuple(faults),
        against=tuple(names[at] for at in played if at not in lineup.entrants),
        maid_is_wanted=variant.maid_is_wanted,
        details=_details(board, names, ranked.clearest_gap) if detailed else None,
    )


def _standings(header: Header, board: Scoreboard) -> _Ranked[Standing]:
    """The entrants, best first and with the faulty at the end."""
    lineup = board.lineup
    entrants = {at: board.totals[at] for at in sorted(lineup.entrants)}
    sound = [at for at, totals in entrants.items() if totals.rounds and not totals.faults]
    estimates = {at: plain_estimate(each.means) for at, each in entrants.items() if each.means[1:]}
    if sound and board.repetitions > 1:
        fitted = _estimates(header, board, {at: entrants[at].means for at in sound})
        estimates |= zip(sound, fitted, strict=True)
    ids = {bot: hand_in.id for hand_in in header.hand_ins for bot in hand_in.bots}
    rows = []
    for at, totals in entrants.items():
        row = _standing(board, lineup.bots[at], totals, estimates.get(at))
        rows.append(replace(row, id=ids.get(row.name), warnings=header.warnings.get(row.name, ())))
    rows.sort(key=lambda row: (row.faults > 0, not row.rounds, getattr(row, lineup.measure)))
    floor = _floor(board, entrants[sound[0]]) if sound else 0
    return _ranked(rows, {lineup.bots[at].name: estimates.get(at) for at in sound}, floor)


def _estimates(
    header: Header, board: Scoreboard, figures: Mapping[int, Sequence[float]]
) -> list[Estimate]:
    """From some bots' figures in each of the first few repetitions."""
    if header.settings["schedule"] != "balanced" or header.settings["against"]:
        return [plain_estimate(own) for own in figures.values()]
    step, repetitions = board.step, max(map(len, figures.values()))
    rings = [ring[::step] for ring in board.rings[:repetitions]]
    return balanced_estimates(figures, rings, board.lineup.table_size)


def _ranked(
    rows: Sequence[Row], estimates: Mapping[str, Estimate | None], floor: float
) -> _Ranked[Row]:
    """Give ranks to the rows that are in `estimates`, which come first and in order."""
    names = [row.name for row in rows if row.name in estimates]
    known = [estimate for name in names if (estimate := estimates[name])]
    ranks, clearest_gap = rank(known, floor) if known else ([(1, len(names))] * len(names), None)
    lead = None
    if known and ranks[0] != (1, 1):
        rival, repetitions = closest_rival(known, floor)
        lead = Lead(names[rival], repetitions)
    top = [
        replace(row, rank_best=best, rank_worst=worst)
        for row, (best, worst) in zip(rows, ranks, strict=False)
    ]
    return _Ranked((*top, *rows[len(top) :]), lead, clearest_gap)


def _floor(board: Scoreboard, totals: Totals) -> float:
    """The least standard error: what one place, or one round's points, would do to the mean."""
    if board.lineup.measure == "place":
        return 1 / totals.matches
    return (board.stake / board.rounds or 1) / totals.rounds


def _standing(board: Scoreboard, bot: Bot, totals: Totals, estimate: Estimate | None) -> Standing:
    played = totals.rounds
    row = Standing(
        name=bot.name,
        source=encodable(bot.origin),
        points_per_round=totals.points / played if played else None,
        low=None,
        high=None,
        maid_rate=totals.maids / played if played else None,
        matches_won=totals.matches_won if played else None,
        rank_best=None,
        rank_worst=None,
        rounds=played,
        faults=totals.faults,
        place=totals.places / totals.matches if played else None,
        against=_against(board, totals) if totals.differences else None,
    )
    if estimate is None:
        return row
    centre, margin = getattr(row, board.lineup.measure), estimate.half_width(_floor(board, totals))
    return replace(row, low=centre - margin, high=centre + margin)


def _against(board: Scoreboard, totals: Totals) -> Against:
    estimate, seats = plain_estimate(totals.differences), board.lineup.table_size
    if not estimate.freedom:
        return Against(difference=estimate.mean)
    # What the entrant loses, the others gain between them.
    margin = estimate.half_width(_floor(board, totals) * seats / (seats - 1))
    return Against(
        difference=estimate.mean, low=estimate.mean - margin, high=estimate.mean + margin
    )


def _overall(header: Header, boards: Sequence[Scoreboard]) -> _Ranked[OverallStanding]:
    """The bots that entered every variant, over the repetitions that all variants have finished."""
    repetitions = min(board.repetitions for board in boards)
    if len(boards) == 1 or not any(board.repetitions for board in boards):
        return _Ranked(())
    entered: dict[str, list[tuple[Scoreboard, int]]] = defaultdict(list)
    for board in boards:
        for at in sorted(board.lineup.entrants):
            entered[board.lineup.bots[at].name].append((board, at))
    field = {name: own for name, own in entered.items() if len(own) == len(boards)}
    shares = {
        name: [board.totals[at].shares_ahead[:repetitions] for board, at in own]
        for name, own in field.items()
        if repetitions
        and all(len(board.totals[at].means) == board.repetitions for board, at in own)
    }
    sound = [
        name for name in shares if not any(board.totals[at].faults for board, at in field[name])
    ]
    estimates = {}
    if repetitions > 1:
        estimates = {name: average([*map(plain_estimate, own)]) for name, own in shares.items()}
    if repetitions > 1 and sound:
        fits = [
            _estimates(header, board, {field[name][n][1]: shares[name][n] for name in sound})
            for n, board in enumerate(boards)
        ]
        estimates |= zip(sound, map(average, zip(*fits, strict=True)), strict=True)
    # One place in one match, since each bot plays each seat of each variant in a repetition.
    floor = 1 / ((repetitions or 1) * sum(board.lineup.table_size for board in boards))
    rows = []
    for name in field:
        score = fmean(map(fmean, zip(*shares[name], strict=True))) if name in shares else None
        row = OverallStanding(name=name, score=score)
        if score is not None and name in estimates:
            margin = estimates[name].half_width(floor)
            row = replace(row, low=score - margin, high=score + margin)
        rows.append(row)
    rows.sort(key=lambda row: (row.name not in sound, row.score is None, row.score))
    return _ranked(rows, {name: estimates.get(name) for name in sound}, floor)


def _details(
    board: Scoreboard, names: Sequence[str], clearest_gap: tuple[float, float] | None
) -> Details:
    tallies: dict[str, dict[str, dict[int, int]]] = defaultdict(dict)
    for (bot, topic, key), count in sorted(board.tally.items()):
        tallies[names[bot]].setdefault(topic, {})[key] = count
    meetings: dict[str, dict[str, tuple[int, int, int]]] = {name: {} for name in names}
    for (bot, other), met in sorted(board.meetings.items()):
        meetings[names[bot]][names[other]] = (met.maids, met.rounds, met.matches)
    first = board.first_match
    return Details(
        tallies=dict(tallies),
        meetings=meetings,
        repetition_maid_rates={
            name: tuple(totals.maid_rates) for name, totals in zip(names, board.totals, strict=True)
        },
        clearest_gap=clearest_gap,
        sample_seats=tuple(
            f"{FILLER.name} (standing in)" if seat in first.stand_ins else names[bot]
            for seat, bot in enumerate(first.bots)
        )
        if first
        else (),
        sample=first.sample if first else (),
    )
