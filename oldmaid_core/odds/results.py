"""The figures that `seat_odds` returns, and the totals from which they and their margins come."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from math import comb, fsum, inf, sqrt
from statistics import NormalDist
from typing import Any, Literal

import numpy as np

from oldmaid_core.game.match import winners
from oldmaid_core.game.variant import Variant
from oldmaid_core.notebook import html_table

Method = Literal["exact", "fast", "engine"]
ByPosition = tuple[float, ...]
Weights = Mapping[ByPosition, float]
"""For each set of places, or of points: how many rounds ended with it, or else its chance."""

_DOUBT = 0.05

BY_POSITION = ("maid", "first_out", "points", "wins")
"""The figures of which each position has its own."""

_JSON_KEYS = (
    *("variant", "settings", "players", "method", "rounds", "maid", "first_out", "margin"),
    *("mean_draws", "spread", "spread_margin", "reason", "points", "wins", "points_margin"),
    *("wins_margin", "points_spread", "points_spread_margin"),
)


@dataclass(frozen=True)
class Lengths:
    """How long something lasts. Half last at most `median`, and 9 in 10 at most `p90`."""

    mean: float
    median: int
    p90: int
    p99: int

    @classmethod
    def of(cls, counts: Counter[int]) -> "Lengths":
        """From how often each length came up."""
        lengths, total = sorted(counts), counts.total()
        reached = np.cumsum([100 * counts[length] for length in lengths])
        marks = reached.searchsorted([percent * total for percent in (50, 90, 99)])
        mean = sum(length * count for length, count in counts.items()) / total
        return cls(mean, *(lengths[at] for at in marks))


@dataclass(frozen=True, kw_only=True)
class MatchOdds:
    """How whole matches end under blind play. Seats count from the first dealer."""

    wins: ByPosition
    """Those who tie for first place share the match."""
    place: ByPosition
    matches: int
    agreed: int | None
    """None if the match rule takes no notice of the agreed rounds."""
    rounds: Lengths
    draws: Lengths

    @property
    def margin(self) -> float:
        """The widest 95% half-width among `wins`."""
        return _margin_of_chances(self.wins, self.matches)

    def to_dict(self) -> dict[str, Any]:
        """As in the command's JSON."""
        return asdict(self) | {"wins": [*self.wins], "place": [*self.place], "margin": self.margin}


@dataclass(frozen=True, kw_only=True)
class PointFigures:
    """What a round costs each position under blind play. A margin is 0 if its figure is exact."""

    scored_rounds: int | None
    """None if the points are exact."""
    points: ByPosition
    points_margin: float
    points_spread_margin: float
    wins: ByPosition
    """The share of rounds with the fewest points. Those who tie share the round."""
    points_at_stake: float
    """The mean gap between the most and the fewest points of a round. It is 1 at `marks`."""

    @property
    def wins_margin(self) -> float:
        """The widest 95% half-width among `wins`."""
        return _margin_of_chances(self.wins, self.scored_rounds)

    @property
    def points_spread(self) -> float:
        """The mean points in the worst position, less those in the best."""
        return max(self.points) - min(self.points)

    def is_fairer_than(self, other: "PointFigures") -> bool:
        """Whether the spread of points is the smaller, beyond both margins and any rounding."""
        doubt = self.points_spread_margin + other.points_spread_margin
        return is_surely_less(self.points_spread, other.points_spread, doubt, self.points_at_stake)


@dataclass(frozen=True, kw_only=True, repr=False)
class TableOdds(PointFigures):
    """The figures of one variant, with one choice of settings, at one size of table."""

    variant: str
    settings: Mapping[str, Any] = field(default_factory=dict, hash=False)
    method: Method
    rounds: int | None
    """None if the chances are exact."""
    maid: ByPosition
    first_out: ByPosition
    """Those who tie for the best place share it."""
    mean_draws: float
    draws: Lengths | None = None
    """None only in a pickle that was made before there was such a figure."""
    reason: str | None = None
    """Why `auto` passed over a method that it would usually take at this size of table."""
    match: MatchOdds | None = None
    scoring: str = ""
    """Points can be compared between tables that have the same."""

    @property
    def players(self) -> int:
        """The size of the table."""
        return len(self.maid)

    @property
    def margin(self) -> float:
        """The widest 95% half-width among `maid` and `first_out`."""
        return _margin_of_chances(self.maid + self.first_out, self.rounds)

    @property
    def spread(self) -> float:
        """The chance of the maid in the worst position, less that in the best."""
        return max(self.maid) - min(self.maid)

    @property
    def spread_margin(self) -> float:
        """The 95% half-width of `spread`, which holds whichever two positions make it."""
        return margin_of_spread(self.maid, self.rounds)

    @property
    def label(self) -> str:
        """`classic`, or `classic (deal.first=0)`."""
        return f"{self.variant} ({as_typed(self.settings)})" if self.settings else self.variant

    def to_dict(self) -> dict[str, Any]:
        """One item of the command's JSON."""
        data = {key: getattr(self, key) for key in _JSON_KEYS}
        lists = {key: list(data[key]) for key in BY_POSITION}
        data["settings"] = json.loads(json.dumps(self.settings))
        data["draws"] = self.draws and asdict(self.draws)
        data["match"] = self.match and self.match.to_dict()
        return data | lists

    def rows(self) -> list[dict[str, Any]]:
        """The JSON item once for each position, with only that position's figures.

        Nested keys are joined, as in `match_wins`.
        """
        data = self.to_dict()
        data |= _joined({key: data.pop(key) for key in ("draws", "match")})
        lists = [key for key, value in data.items() if isinstance(value, list)]
        return [
            data | {"position": position} | {key: data[key][position] for key in lists}
            for position in range(self.players)
        ]

    def __repr__(self) -> str:
        return f"<TableOdds: {self._heading()}, points_spread {self.points_spread:.3g}>"

    def _repr_html_(self) -> str:
        return OddsResult((self,))._repr_html_()

    def _figures_html(self) -> str:
        columns = ["position", *BY_POSITION]
        if self.scored_rounds:
            columns += ["margin", "points_margin", "wins_margin"]
        if self.match:
            columns += ["match_wins", "match_place", "match_margin"]
        rows = [{column: row[column] for column in columns} for row in self.rows()]
        return html_table(self._heading(), rows)

    def _heading(self) -> str:
        return f"{self.label}, {self.players} players, {self.method}"


@dataclass(frozen=True, repr=False)
class OddsResult:
    """Every table that was asked about."""

    odds: tuple[TableOdds, ...]
    fairest: Variant | None = None
    """What a search found, if there was one. `odds` then has a before and after for each size."""

    @property
    def scores_alike(self) -> bool:
        """Whether, at each size of table, the points of one row mean what another's do."""
        sizes = {table.players for table in self.odds}
        scorings = {(table.players, table.scoring) for table in self.odds}
        return self.fairest is not None or len(scorings) == len(sizes)

    def to_dict(self) -> dict[str, Any]:
        """The command's JSON."""
        return {"odds": [table.to_dict() for table in self.odds]}

    def __repr__(self) -> str:
        variants = ", ".join(dict.fromkeys(table.variant for table in self.odds))
        sizes = ", ".join(map(str, sorted({table.players for table in self.odds})))
        return f"<OddsResult: {variants} for {sizes} players>"

    def _repr_html_(self) -> str:
        from oldmaid_core.report.html.odds import odds_page

        figures = "".join(table._figures_html() for table in self.odds)
        details = f"<details><summary>All the figures</summary>{figures}</details>"
        return odds_page(self, whole=False) + details


def _joined(data: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in data.items():
        if isinstance(value, dict):
            yield from _joined(value, f"{prefix}{key}_")
        else:
            yield prefix + key, value


def as_typed(settings: Mapping[str, Any]) -> str:
    """Settings as they are written after `--set`."""
    typed = (f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in settings.items())
    return ", ".join(typed).replace('"', "")


class PlaceTotals:
    """Adds up how rounds ended. Its size does not grow with their number."""

    def __init__(self, players: int) -> None:
        self.losers = [0.0] * players
        self._leaders: dict[tuple[int, ...], float] = defaultdict(float)
        self._draws: Counter[int] = Counter()

    def add(self, endings: Weights, draws: Counter[int]) -> None:
        """Count rounds by their places, of which only the best and last matter, and by length."""
        self._draws += draws
        for places, weight in endings.items():
            best = min(places)
            self.losers[places.index(len(places))] += weight
            self._leaders[tuple([at for at, place in enumerate(places) if place == best])] += weight

    def odds(
        self, variant: str, method: Method, rounds: int | None, points: PointFigures
    ) -> TableOdds:
        """`rounds` is None if the weights were chances."""
        whole, draws = rounds or 1, Lengths.of(self._draws)
        return TableOdds(
            variant=variant,
            method=method,
            rounds=rounds,
            maid=tuple(weight / whole for weight in self.losers),
            first_out=tuple(share / whole for share in _shares(self._leaders, len(self.losers))),
            mean_draws=draws.mean,
            draws=draws,
            **vars(points),
        )


class PointTotals:
    """Adds up the points of rounds. Its size does not grow with their number."""

    def __init__(self, players: int, batches: Iterable[Weights] = ()) -> None:
        self._sums = [0.0] * players
        self._winners: dict[tuple[int, ...], float] = defaultdict(float)
        self._stakes = 0.0
        self._least, self._most = inf, -inf
        # Squares are measured from the first round's points, since large ones would lose digits.
        self._origin: ByPosition = ()
        self._squares = np.zeros(players)
        self._squared_gaps = np.zeros((players, players))
        for scored in batches:
            self.add(scored)

    def add(self, scored: Weights) -> None:
        """Count some rounds by their points."""
        for points, weight in scored.items():
            self._winners[winners(points)] += weight
        rows, weights = np.array([*scored], float), np.array([*scored.values()], float)
        self._origin = self._origin or next(iter(scored))
        self._stakes += float(weights @ np.ptp(rows, axis=1))
        self._least = min(self._least, float(rows.min()))
        self._most = max(self._most, float(rows.max()))
        self._squares += weights @ (rows - self._origin) ** 2
        for position, column in enumerate(rows.T):
            self._sums[position] += fsum(weights * column)
            self._squared_gaps[position] += weights @ (rows - column[:, None]) ** 2

    def points(self, rounds: int | None) -> PointFigures:
        """`rounds` is None if the weights were chances."""
        whole = rounds or 1
        means = tuple(total / whole for total in self._sums)
        margin, spread_margin = self._margins(means, rounds) if rounds else (0.0, 0.0)
        return PointFigures(
            scored_rounds=rounds,
            points=means,
            points_margin=margin,
            points_spread_margin=spread_margin,
            wins=tuple(share / whole for share in _shares(self._winners, len(means))),
            points_at_stake=self._stakes / whole,
        )

    def _margins(self, means: ByPosition, rounds: int) -> tuple[float, float]:
        low, span = self._least, self._most - self._least or 1.0
        variances = self._squares / rounds - np.subtract(means, self._origin) ** 2
        margin = max(
            span * _half_width((mean - low) / span, max(0.0, variance) / span**2, rounds)
            for mean, variance in zip(means, variances.tolist(), strict=True)
        )
        # If no round has parted two positions, allow for one that does.
        squared_gap = max(float(self._squared_gaps.max()), span**2) / rounds
        return margin, min(span, _gap_margin(squared_gap, len(means), rounds))


def is_surely_less(spread: float, other: float, doubt: float, stake: float) -> bool:
    """Beyond the doubt, and beyond the rounding of sums as large as `stake`."""
    return spread + doubt + 1e-9 * stake < other


def _shares(groups: Mapping[tuple[int, ...], float], players: int) -> ByPosition:
    """By position: the weight of each group, split evenly among its members."""
    return tuple(
        fsum(weight / len(group) for group, weight in groups.items() if position in group)
        for position in range(players)
    )


def _margin_of_chances(chances: ByPosition, rounds: int | None) -> float:
    if rounds is None:
        return 0.0
    return max(_half_width(chance, chance * (1 - chance), rounds) for chance in chances)


def margin_of_spread(chances: ByPosition, rounds: int | None) -> float:
    """The 95% half-width of the gap between the highest of these chances and the lowest."""
    if rounds is None:
        return 0.0
    return min(1.0, _gap_margin(fsum(sorted(chances)[-2:]), len(chances), rounds))


def _half_width(mean: float, variance: float, rounds: int) -> float:
    """For a mean of values from 0 to 1. For a chance, it is the longer side of Wilson's interval.

    The usual formula would give 0 for something that has not happened yet.
    """
    pull = _z_score(_DOUBT) ** 2 / rounds
    radius = sqrt(pull * (variance + pull / 4))
    return (abs(0.5 - mean) * pull + radius) / (1 + pull)


def _gap_margin(mean_square: float, players: int, rounds: int) -> float:
    """For the gap between two positions, allowing for every pair that could be the widest."""
    return _z_score(_DOUBT / comb(players, 2)) * sqrt(mean_square / rounds)


def _z_score(doubt: float) -> float:
    return NormalDist().inv_cdf(1 - doubt / 2)
