"""From the matches of a variant to its scoreboard, and from scoreboards to results."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations
from math import fsum, inf
from statistics import fmean

from oldmaid_core.game.errors import encodable
from oldmaid_core.game.events import Event
from oldmaid_core.loading.bots.bot import FILLER, Bot
from oldmaid_core.running.faults import Fault, command_line
from oldmaid_core.running.jobs import Score
from oldmaid_core.running.tally import TallyKey
from oldmaid_core.tournament.header import Header
from oldmaid_core.tournament.results import (
    Details,
    Measure,
    OverallStanding,
    Standing,
    TournamentResult,
    VariantResult,
)
from oldmaid_core.tournament.statistics import (
    Estimate,
    Ranking,
    balanced_estimates,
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
        totals.means.append(fmean(places) if self.lineup.measure == "place" else points / rounds)
        totals.maid_rates.append(maids / rounds)
        totals.shares_ahead.append((fmean(places) - 1) / (self.lineup.table_size - 1))


def result_of(header: Header, begun: Sequence[Scoreboard], *, detailed: bool) -> TournamentResult:
    """The result of a run, given a scoreboard for each variant that it has begun."""
    finished = len(begun) == len(header.variants) and all(
        board.matches == header.repetitions * board.lineup.matches_per_repetition for board in begun
    )
    boards = [
        *begun,
        *(Scoreboard(Lineup(measure=each.measure)) for each in header.variants[len(begun) :]),
    ]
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
        overall=_overall(boards) if len(boards) > 1 else (),
        skipped=header.skipped,
        empty_hand_ins=header.empty_hand_ins,
    )


def _variant_result(
    header: Header, number: int, board: Scoreboard, detailed: bool
) -> VariantResult:
    lineup, variant = board.lineup, header.variants[number]
    names = [bot.name for bot in lineup.bots]
    is_balanced = header.settings["schedule"] == "balanced" and not header.settings["against"]
    standings, gap_error = _standings(board, is_balanced, header.warnings)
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
        standings=standings,
        head_to_head=dict(head_to_head),
        matches_played={names[at]: board.totals[at].matches for at in played},
        faults=tuple(faults),
        against=tuple(names[at] for at in played if at not in lineup.entrants),
        maid_is_wanted=variant.maid_is_wanted,
        details=_details(board, names, gap_error) if detailed else None,
    )


def _standings(
    board: Scoreboard, is_balanced: bool, warnings: Mapping[str, Sequence[str]]
) -> tuple[tuple[Standing, ...], float | None]:
    """The entrants, best first and with the faulty at the end; and the error of their gaps."""
    lineup = board.lineup
    entrants = {at: board.totals[at] for at in sorted(lineup.entrants)}
    ranked = [at for at, totals in entrants.items() if totals.rounds and not totals.faults]
    estimates = {at: plain_estimate(each.means) for at, each in entrants.items() if each.means[1:]}
    ranking = _all_tied(len(ranked))
    if ranked and board.repetitions > 1:
        if is_balanced:
            means = {at: entrants[at].means for at in ranked}
            fitted = balanced_estimates(means, board.rings, lineup.table_size)
            estimates |= zip(ranked, fitted, strict=True)
        ranking = rank([estimates[at] for at in ranked], _floor(board, entrants[ranked[0]]))
    ranks = dict(zip(ranked, ranking.ranks, strict=True))
    rows = [
        _standing(board, lineup.bots[at], totals, estimates.get(at), ranks.get(at), warnings)
        for at, totals in entrants.items()
    ]
    rows.sort(key=lambda row: (row.faults > 0, not row.rounds, getattr(row, lineup.measure)))
    return tuple(rows), ranking.gap_error


def _all_tied(count: int) -> Ranking:
    return Ranking([(1, count)] * count, None)


def _floor(board: Scoreboard, totals: Totals) -> float:
    """The least standard error: what one place, or one round's points, would do to the mean."""
    if board.lineup.measure == "place":
        return 1 / totals.matches
    return (board.stake / board.rounds or 1) / totals.rounds


def _standing(
    board: Scoreboard,
    bot: Bot,
    totals: Totals,
    estimate: Estimate | None,
    ranks: tuple[int, int] | None,
    warnings: Mapping[str, Sequence[str]],
) -> Standing:
    played = totals.rounds
    row = Standing(
        name=bot.name,
        source=encodable(bot.origin),
        points_per_round=totals.points / played if played else None,
        low=None,
        high=None,
        maid_rate=totals.maids / played if played else None,
        matches_won=totals.matches_won if played else None,
        rank_best=ranks[0] if ranks else None,
        rank_worst=ranks[1] if ranks else None,
        rounds=played,
        faults=totals.faults,
        place=totals.places / totals.matches if played else None,
        warnings=tuple(warnings.get(bot.name, ())),
    )
    if estimate is None:
        return row
    centre, margin = getattr(row, board.lineup.measure), estimate.half_width(_floor(board, totals))
    return replace(row, low=centre - margin, high=centre + margin)


def _overall(boards: Sequence[Scoreboard]) -> tuple[OverallStanding, ...]:
    """The bots that entered every variant, over the repetitions that all variants have finished."""
    repetitions = min(board.repetitions for board in boards)
    if not any(board.repetitions for board in boards):
        return ()
    entered: dict[str, list[Totals]] = defaultdict(list)
    for board in boards:
        for at in sorted(board.lineup.entrants):
            entered[board.lineup.bots[at].name].append(board.totals[at])
    field = {name: own for name, own in entered.items() if len(own) == len(boards)}
    shares = {
        name: [fmean([each.shares_ahead[at] for each in own]) for at in range(repetitions)]
        for name, own in field.items()
        if repetitions
        and all(len(a.means) == b.repetitions for a, b in zip(own, boards, strict=True))
    }
    ranked = [name for name in shares if not any(each.faults for each in field[name])]
    estimates = {name: plain_estimate(own) for name, own in shares.items() if own[1:]}
    # One place in one match, since each bot plays each seat of each variant in a repetition.
    floor = 1 / ((repetitions or 1) * sum(board.lineup.table_size for board in boards))
    ranking = (
        rank([estimates[name] for name in ranked], floor) if estimates else _all_tied(len(ranked))
    )
    ranks = dict(zip(ranked, ranking.ranks, strict=True))
    rows = []
    for name in field:
        row = OverallStanding(name=name, score=fmean(shares[name]) if name in shares else None)
        if estimate := estimates.get(name):
            margin = estimate.half_width(floor)
            row = replace(row, low=estimate.mean - margin, high=estimate.mean + margin)
        if name in ranks:
            row = replace(row, rank_best=ranks[name][0], rank_worst=ranks[name][1])
        rows.append(row)
    return tuple(sorted(rows, key=lambda row: (not row.rank_best, row.score is None, row.score)))


def _details(board: Scoreboard, names: Sequence[str], gap_error: float | None) -> Details:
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
        gap_error=gap_error,
        extremes=board.extremes if board.repetitions else (0, 0),
        sample_seats=tuple(
            f"{FILLER.name} (standing in)" if seat in first.stand_ins else names[bot]
            for seat, bot in enumerate(first.bots)
        )
        if first
        else (),
        sample=first.sample if first else (),
    )
