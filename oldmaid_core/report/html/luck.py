"""The figures behind the report's pictures, which tell seats, habits and learning from luck."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import NormalDist, fmean, pvariance, variance
from typing import Literal, NamedTuple

from oldmaid_core.report.html.layout import Axis
from oldmaid_core.running.tally import LOST, LOST_AT, PLAYED, PUT, REACH, ZONES, stretch_of
from oldmaid_core.tournament.results import VariantResult
from oldmaid_core.tournament.statistics import ALPHA, critical_t

Lean = Literal["below", "above", ""]
"""The side on which a figure differs measurably from its yardstick, if it does."""

_SLIGHTEST = 0.02
"""A long run can prove a leaning that is too small to be called a habit."""
_STRONG = 0.1


def errors_allowed(repetitions: int, comparisons: int = 1) -> float:
    """The standard errors that luck exceeds, in any of the comparisons, one time in twenty."""
    if repetitions < 2:
        return math.inf
    return critical_t(ALPHA / max(comparisons, 1), repetitions - 1)


def lean(difference: float, margin: float) -> Lean:
    """Which way a difference goes, if it is beyond the margin."""
    if abs(difference) > margin:
        return "above" if difference > 0 else "below"
    return ""


def fair_share(variant: VariantResult) -> float:
    """The maid rate of equal bots."""
    assert variant.table_size
    return 1 / variant.table_size


def those_who_played(variant: VariantResult) -> list[str]:
    """The entrants with a complete repetition, best first, and then any fixed opponents in view."""
    opponents = filter(variant.details.tallies.__contains__, variant.against)
    return [*(row.name for row in variant.standings if row.rounds), *opponents]


def copies(variant: VariantResult, bot: str) -> int:
    """How many times a bot plays with the same seeds: a fixed opponent, once for each entrant."""
    return sum(row.rounds > 0 for row in variant.standings) if bot in variant.against else 1


class Bar(NamedTuple):
    """The share of some choices that fell in one zone of the fan."""

    zone: str
    share: float
    chance: float
    lean: Lean

    @property
    def is_strong(self) -> bool:
        """Whether it is far above chance, and not just measurably so."""
        return self.share - self.chance >= _STRONG


class Choices(NamedTuple):
    """One bot's choices of one kind."""

    total: int
    bars: list[Bar]

    @property
    def favourite(self) -> Bar | None:
        """The zone that is furthest above chance, if the choices are measurably unlike chance."""
        if not any(bar.lean for bar in self.bars):
            return None
        return max(self.bars, key=lambda bar: bar.share - bar.chance)


class BotHabits(NamedTuple):
    """One bot's. None where it had no such choice."""

    put: Choices | None
    reach: Choices | None


def habits(variant: VariantResult) -> dict[str, BotHabits]:
    """By bot."""
    bots, tallies = those_who_played(variant), variant.details.tallies
    # Choices made by chance are independent even within a match, so here each one counts.
    comparisons = len(bots) * len(BotHabits._fields) * len(ZONES)
    errors = NormalDist().inv_cdf(1 - ALPHA / 2 / comparisons)
    found = {}
    for bot in bots:
        allowed = errors * math.sqrt(copies(variant, bot))
        found[bot] = BotHabits(*(_choices(tallies[bot], kind, allowed) for kind in (PUT, REACH)))
    return found


def _choices(tally: Mapping[str, Mapping[int, int]], kind: str, errors: float) -> Choices | None:
    counts = {zone: Counter(tally.get(f"{kind}_{zone}", {})) for zone in ZONES}
    by_size = sum(counts.values(), Counter[int]())
    total = by_size.total()
    if not total:
        return None
    bars = []
    for zone in ZONES:
        chances = [(times, _chance(zone, size)) for size, times in by_size.items()]
        expected = math.fsum(times * chance for times, chance in chances)
        spread = math.sqrt(math.fsum(times * chance * (1 - chance) for times, chance in chances))
        margin = max(errors * spread + 0.5, _SLIGHTEST * total)
        seen = counts[zone].total()
        bars.append(Bar(zone, seen / total, expected / total, lean(seen - expected, margin)))
    return Choices(total, bars)


def _chance(zone: str, size: int) -> float:
    return (size - 2 if zone == "middle" else 1) / size


class Positions(NamedTuple):
    """Lists by position, from the dealer."""

    rates: list[float]
    intervals: list[tuple[float, float]]
    """Empty after a single repetition."""
    axis: Axis
    fair: float


def rates_by_position(variant: VariantResult) -> list[float]:
    """Each position's share of the maids."""
    maids: Counter[int] = Counter()
    for tally in variant.details.tallies.values():
        maids.update(tally.get(LOST_AT, {}))
    return [maids[at] / (maids.total() or 1) for at in range(variant.table_size or 0)]


def positions(variant: VariantResult, rounds: int) -> Positions:
    """The matches of a repetition share their shuffles, so the intervals count each deal once."""
    rates = rates_by_position(variant)
    # A match that goes by place is sure of only one round with everyone at the table.
    deals = variant.repetitions * (1 if variant.measure == "place" else rounds)
    errors = errors_allowed(variant.repetitions)
    intervals = [_wilson(rate, deals, errors) for rate in rates if math.isfinite(errors)]
    axis = Axis.around([0, *rates, *(high for _, high in intervals)])
    return Positions(rates, intervals, axis, fair_share(variant))


def _wilson(rate: float, trials: int, errors: float) -> tuple[float, float]:
    pull = errors**2 / trials
    centre = (rate + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return centre - margin, centre + margin


class Cell(NamedTuple):
    """One bot's figures at the tables that it shared with another."""

    rate: float
    rounds: int
    lean: Lean
    """From a fair share."""


class Grid(NamedTuple):
    """Cells by bot and table-mate. Two bots that never met have none."""

    cells: dict[str, dict[str, Cell]]
    fair: float

    @property
    def has_findings(self) -> bool:
        """Whether any cell is measurably far from a fair share."""
        return any(cell.lean for row in self.cells.values() for cell in row.values())


def meetings(variant: VariantResult, bots: Sequence[str], rounds: int) -> Grid:
    """Among some of the bots of a ring. `rounds` is the length of a match."""
    met = variant.details.meetings
    shown = {bot: [other for other in bots if other in met[bot]] for bot in bots}
    comparisons, fair = sum(map(len, shown.values())), fair_share(variant)
    # A repetition cancels the luck of position and a part of one does not.
    by_position = pvariance(rates_by_position(variant))
    cells: dict[str, dict[str, Cell]] = {}
    for bot, others in shown.items():
        rates = variant.details.repetition_maid_rates[bot]
        errors = errors_allowed(len(rates), comparisons)
        spread = _match_variance(rates, fair, rounds) + by_position
        cells[bot] = {}
        for other in others:
            maids, shared, matches = met[bot][other]
            margin = errors * math.sqrt(spread / matches) + 0.5 / shared
            cells[bot][other] = Cell(maids / shared, shared, lean(maids / shared - fair, margin))
    return Grid(cells=cells, fair=fair)


def _match_variance(rates: Sequence[float], fair: float, rounds: int) -> float:
    """What one match adds to the variance of a bot's maid rate, erring on the high side.

    Neighbours matter more than cards do, so this comes from how whole repetitions vary.
    """
    measured = variance(rates) / fair if rates[1:] else 0  # a repetition has 1 / fair matches
    return max(measured, fair * (1 - fair) / rounds)


_POINTS = 10
_EARLY_PARTS = 10
"""The early rounds are the first of this many parts of a match."""

BotTally = Mapping[str, Mapping[int, int]]


class Point(NamedTuple):
    """Some neighbouring rounds of the match, taken together."""

    along: float
    """From 0 to 100."""
    rate: float
    low: float
    high: float
    """With `low`, where 95% of points would fall if the bot's rate never changed."""


class Curve(NamedTuple):
    """One bot's."""

    points: list[Point]
    early: float
    late: float
    lean: Lean
    """Of the late rate from the early one, if the trend of the whole curve bears it out."""


class Learning(NamedTuple):
    """Curves by bot, on one scale."""

    curves: dict[str, Curve]
    early_rounds: int
    axis: Axis
    fair: float


def learning(variant: VariantResult, rounds: int) -> Learning | None:
    """None if a match has only one round."""
    stretches = stretch_of(rounds, rounds) + 1
    if stretches < 2:
        return None
    bots, fair = those_who_played(variant), fair_share(variant)
    # Most learning is over in a few rounds, so the pools start small and grow.
    edges = sorted({math.ceil(stretches * number**2 / _POINTS**2) for number in range(_POINTS + 1)})
    early = math.ceil(stretches / _EARLY_PARTS)
    errors = errors_allowed(variant.repetitions, len(bots))
    tallies = variant.details.tallies
    curves = {bot: _curve(tallies[bot], edges, early, errors, copies(variant, bot)) for bot in bots}
    heights = [max(point.rate, point.high) for each in curves.values() for point in each.points]
    return Learning(
        curves=curves,
        early_rounds=math.ceil(early * rounds / stretches),
        axis=Axis.around([0, fair, *heights]),
        fair=fair,
    )


def _curve(tally: BotTally, edges: Sequence[int], early: int, errors: float, copies: int) -> Curve:
    # Every point comes from the same matches, so the luck of the seating moves them all alike.
    # What is left to tell them apart is the luck of single rounds.
    stretches = edges[-1]
    overall, _ = _rate(tally, 0, stretches)
    one_round = copies * overall * (1 - overall)
    points = []
    for start, stop in pairwise(edges):
        rate, played = _rate(tally, start, stop)
        margin = 1.96 * math.sqrt(one_round / played)
        along = round(100 * (start + stop - 1) / 2 / (stretches - 1), 1)
        points.append(Point(along, rate, max(overall - margin, 0), min(overall + margin, 1)))
    (before, _), (after, _) = _rate(tally, 0, early), _rate(tally, early, stretches)
    slope, weight = _trend(tally, stretches)
    trend = lean(slope, errors * math.sqrt(one_round / weight))
    return Curve(points, before, after, trend if trend == lean(after - before, 0) else "")


def _trend(tally: BotTally, stretches: int) -> tuple[float, float]:
    """The slope against the logarithm of the round, and its precision in rounds played."""
    terms = [(math.log(at + 1), *_rate(tally, at, at + 1)) for at in range(stretches)]
    centre = fmean([log for log, _, _ in terms], [played for _, _, played in terms])
    weight = math.fsum(played * (log - centre) ** 2 for log, _, played in terms)
    slope = math.fsum(played * (log - centre) * rate for log, rate, played in terms) / weight
    return slope, weight


def _rate(tally: BotTally, start: int, stop: int) -> tuple[float, int]:
    """The maid rate over some stretches, and the rounds that it comes from."""
    lost, played = (
        sum(tally.get(topic, {}).get(stretch, 0) for stretch in range(start, stop))
        for topic in (LOST, PLAYED)
    )
    return lost / played, played
