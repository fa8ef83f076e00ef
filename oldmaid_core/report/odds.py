"""The odds as tables and sentences, and the file that `--fairest` prints."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from math import ceil, floor, inf, isclose, log10
from typing import TypeVar

from oldmaid_core.game.errors import warn
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.variants.file import dump_variant
from oldmaid_core.odds.results import (
    Lengths,
    MatchOdds,
    OddsResult,
    TableOdds,
    as_typed,
    is_surely_less,
    margin_of_spread,
)
from oldmaid_core.report.text import (
    as_csv,
    as_json,
    as_table,
    for_markdown,
    listed,
    ordinal,
    plural,
    printable,
)

_FEWEST_TO_GO_BY = 100
"""In a smaller sample, a margin would reach past what is possible."""
_FEWEST_FOR_LENGTHS = 1_000
GOES_BY_THE_ROUND = "The search goes by the points of one round, and not by who wins a match."

_BAR = 20
_LENGTHS = [field.name for field in fields(Lengths)]
_CSV_COLUMNS = (
    *("variant", "settings", "players", "method", "rounds", "position", "maid", "first_out"),
    *("margin", "mean_draws", "spread", "spread_margin", "points", "wins", "points_margin"),
    *("wins_margin", "points_spread", "points_spread_margin"),
    *(f"draws_{key}" for key in _LENGTHS),
    *(f"match_{key}" for key in ("wins", "place", "margin", "matches", "agreed")),
    *(f"match_{length}_{key}" for length in ("rounds", "draws") for key in _LENGTHS),
)


class Column:
    """One figure of a table, by seat, in numbers and in words.

    `key` names a figure that each position has, or else is `match`, for the share of matches won.
    """

    def __init__(self, table: TableOdds, key: str) -> None:
        self.table, self.key = table, key
        sample: int | None
        if key == "match" and (match := table.match):
            values, margin, sample = match.wins, match.margin, match.matches
            dealer, self.scope = "first dealer", _a_match(match)
        else:
            values, margin = getattr(table, key), getattr(table, f"{key}_margin", table.margin)
            sample = table.scored_rounds if key in ("points", "wins") else table.rounds
            dealer, self.scope = "dealer", "one round"
        self.seats = [dealer, *(f"{ordinal(seat)} after" for seat in range(1, table.players))]
        self.values, self.margin, self.sample = values, margin, sample
        self.cells = [self.written(value) for value in values]
        self.worth = _plus_or_minus(margin, key) or "exact"
        self.is_known = not sample or sample >= _FEWEST_TO_GO_BY
        self.spread = max(values) - min(values)
        """How far the best and worst seats are apart."""

    @property
    def spread_margin(self) -> float:
        """The 95% half-width of `spread`."""
        if not self.is_known:
            return inf
        if self.key == "points":
            return self.table.points_spread_margin
        return margin_of_spread(self.values, self.sample)

    @property
    def spread_text(self) -> str:
        """`4.2% ±0.3%`, `0.11 points`."""
        if not self.is_known:
            return "unknown"
        margin, unit = self.spread_margin, "points" * (self.key == "points")
        parts = self._number(self.spread, margin), _plus_or_minus(margin, self.key), unit
        return " ".join(filter(None, parts))

    def written(self, value: float) -> str:
        """With the digits that the margin allows."""
        return self._number(value, self.margin)

    def _number(self, value: float, margin: float) -> str:
        """An exact figure is given to a thousandth of what is at stake."""
        if self.key == "points":
            return f"{value:z,.{_decimals(margin or self.table.points_at_stake / 500)}f}"
        return f"{value:.{_decimals(100 * margin)}%}"


C = TypeVar("C", bound=Column)


def fairest(rivals: Sequence[C]) -> list[C]:
    """Those whose spread no other's is surely smaller than."""
    most = min(rival.spread + rival.spread_margin for rival in rivals)
    stake = max(1, *(rival.table.points_at_stake for rival in rivals))
    return [
        rival
        for rival in rivals
        if not is_surely_less(most, rival.spread, rival.spread_margin, stake)
    ]


def format_odds(result: OddsResult, format_: str) -> str:
    """As `table`, `markdown`, `json` or `csv`. The table of a search is the variant found."""
    if format_ == "json":
        return as_json(result.to_dict())
    if format_ == "csv":
        rows = (row for table in result.odds for row in table.rows())
        cells = (row | {"settings": as_typed(row["settings"])} for row in rows)
        return as_csv(_CSV_COLUMNS, [[*map(row.get, _CSV_COLUMNS)] for row in cells])
    if format_ == "table" and result.fairest:
        return _fairest_file(result.fairest, result.odds)
    return _in_words(result, markdown=format_ == "markdown")


def warn_of_small_sample(rounds: int) -> None:
    """Whoever asks for so few rounds most likely means the length of a match."""
    if rounds < _FEWEST_TO_GO_BY:
        warn(
            f"--rounds is the size of the sample, and {rounds} is too few to go by. For a match "
            f"of {plural(rounds, 'round')}, use --match --match-rounds {rounds} in its place."
        )


def _in_words(result: OddsResult, *, markdown: bool) -> str:
    clean, gap = (for_markdown, "\n\n") if markdown else (printable, "\n")
    blocks = []

    def add(heading: str, columns: dict[str, list[str]], notes: Iterable[str]) -> None:
        rows = zip(*columns.values(), strict=True)
        cells = as_table(list(columns), rows, markdown=markdown, left=(0, 2))
        blocks.append(gap.join([clean(heading), cells, *map(clean, notes)]))

    for players in sorted({table.players for table in result.odds}):
        rivals = [table for table in result.odds if table.players == players]
        for table in rivals:
            name, maid = f"{table.label}, {players} players", Column(table, "maid")
            basis = f", {_sample(maid, 'round')}" if table.rounds else ""
            add(f"{name}, one round: {table.method}{basis}", _positions(maid), _notes(table))
            if match := table.match:
                wins = Column(table, "match")
                heading = f"{name}, {wins.scope}: {_sample(wins, 'match', 'matches')}"
                add(heading, _seats(wins, match), _match_notes(match))
        scopes = {"one round": _fairness_figure(rivals)}
        scopes |= {"a match": "match"} if all(table.match for table in rivals) else {}
        for scope, figure in scopes.items() if len(rivals) > 1 else ():
            blocks.append(clean(f"With {players} players, in {scope}, {_verdict(rivals, figure)}."))
    if not result.scores_alike:
        blocks.append("These versions score differently, so their spreads are in different units.")
    return "\n\n".join([*blocks, *([GOES_BY_THE_ROUND] if result.fairest else [])])


def _fairness_figure(tables: Sequence[TableOdds]) -> str:
    """The figure that says how fair a round is."""
    return "points" if any(map(points_say_more, tables)) else "maid"


def _sample(column: Column, *nouns: str) -> str:
    worth = f"margin {column.worth}" if column.is_known else "too few to go by"
    return f"{plural(column.sample or 0, *nouns)}, {worth}"


def _a_match(match: MatchOdds) -> str:
    """`a match of 5 rounds`, or `a whole match` if their number is not fixed."""
    is_fixed = match.agreed == match.rounds.mean == match.rounds.p99
    return f"a match of {plural(match.rounds.p99, 'round')}" if is_fixed else "a whole match"


def points_say_more(table: TableOdds) -> bool:
    """They do unless they are the chances of the maid over again, as at `marks`."""
    return not all(map(isclose, (*table.points, table.points_at_stake), (*table.maid, 1)))


def _bars(chances: Sequence[float]) -> list[str]:
    # A fair share fills half the bar, unless some position would then overflow it.
    full = max(2 / len(chances), *chances)
    return ["█" * round(_BAR * chance / full) for chance in chances]


def _positions(maid: Column) -> dict[str, list[str]]:
    others = ["first_out", *["points", "wins"] * points_say_more(maid.table)]
    cells = {key.replace("_", " "): Column(maid.table, key).cells for key in others}
    return {"position": maid.seats, "maid": maid.cells, "": _bars(maid.values), **cells}


def _seats(wins: Column, match: MatchOdds) -> dict[str, list[str]]:
    decimals = _decimals(match.margin * (len(match.place) - 1))
    places = [f"{place:.{decimals}f}" for place in match.place]
    return {"seat": wins.seats, "wins": wins.cells, "": _bars(wins.values), "mean place": places}


def _notes(table: TableOdds) -> Iterator[str]:
    column, in_points = Column(table, _fairness_figure([table])), points_say_more(table)
    yield f"Spread from best to worst seat: {column.spread_text}."
    length = mean_length(table.mean_draws, table.margin)
    yield f"A round takes {length} draws on average{_longer(table.draws, table.rounds)}."
    if in_points:
        yield "Points are the mean penalty in a round, and the fewest points win the round."
    if in_points and table.scored_rounds:
        points, wins = (Column(table, key).worth for key in ("points", "wins"))
        worth = f"good to {points} and wins to {wins}" if column.is_known else "nothing to go by"
        yield f"From {plural(table.scored_rounds, 'round')}, points are {worth}."
    if table.reason:
        yield f"The method is {table.method} because {table.reason}."


def _match_notes(match: MatchOdds) -> Iterator[str]:
    rounds = match.rounds
    if rounds.mean == rounds.p99:
        yield f"A match lasts {plural(rounds.p99, 'round')}."
    else:
        length = mean_length(rounds.mean, match.margin)
        yield f"A match lasts {length} rounds on average{_longer(rounds, match.matches)}."
    length = mean_length(match.draws.mean, match.margin)
    yield f"It takes {length} draws on average{_longer(match.draws, match.matches)}."


def mean_length(mean: float, margin: float) -> str:
    """A length varies by less than half its mean, as a chance does by half of one."""
    return f"{mean:,.{min(1, _decimals(mean * margin))}f}"


def shows_lengths(sample: int | None) -> bool:
    """Whether a sample is large enough to say how long the longest take."""
    return sample is None or sample >= _FEWEST_FOR_LENGTHS


def _longer(lengths: Lengths | None, sample: int | None) -> str:
    if lengths is None or not shows_lengths(sample):
        return ""
    return f"; 9 in 10 need at most {lengths.p90:,}, and 99 in 100 at most {lengths.p99:,}"


def _verdict(rivals: Sequence[TableOdds], figure: str) -> str:
    leader, *others = leaders = fairest([Column(table, figure) for table in rivals])
    if not others:
        return f"the fairest is {leader.table.label}, with a spread of {leader.spread_text}"
    labels = listed(each.table.label for each in leaders)
    rest = "; the rest are less fair" if len(leaders) < len(rivals) else ""
    return f"{labels} cannot be told apart for fairness{rest}"


def _fairest_file(variant: Variant, odds: Sequence[TableOdds]) -> str:
    sizes = [table.players for table in odds[::2]]
    is_range = len(sizes) > 1 and sizes[-1] - sizes[0] == len(sizes) - 1
    players = f"{sizes[0]}-{sizes[-1]}" if is_range else ", ".join(map(str, sizes))
    findings = [line for pair in zip(odds[::2], odds[1::2], strict=True) for line in _found(*pair)]
    findings.append(GOES_BY_THE_ROUND)
    named = replace(variant, name=f"{variant.name}, fairest for {players}")
    return "".join(f"# {printable(line)}\n" for line in findings) + dump_variant(named).rstrip("\n")


def _found(before: TableOdds, after: TableOdds) -> Iterator[str]:
    changes = {key: new for key, new in after.settings.items() if before.settings.get(key) != new}
    figure = _fairness_figure([before, after])
    old, new = Column(before, figure).spread_text, Column(after, figure).spread_text
    if changes:
        yield f"With {before.players} players: {as_typed(changes)}."
        yield f"  The spread from best to worst seat is {old} before, and {new} after."
    else:
        yield f"With {before.players} players, no change is worth making."
        yield f"  The spread from best to worst seat is {old}."
    if after.match:
        wins = Column(after, "match")
        yield (
            f"  In {wins.scope}, the seats from the first dealer on then win "
            f"{listed(wins.cells)} of the time ({wins.worth})."
        )


def _plus_or_minus(margin: float, figure: str = "") -> str:
    if not margin:
        return ""
    return f"±{_rounded_up(margin)}" if figure == "points" else f"±{_rounded_up(100 * margin)}%"


def _rounded_up(margin: float) -> str:
    """So that a margin never claims too much."""
    decimals = _decimals(margin)
    return f"{ceil(margin * 10**decimals) / 10**decimals:,.{decimals}f}"


def _decimals(margin: float) -> int:
    """The place of a margin's first digit once it is rounded up. An exact figure gets one."""
    return max(0, -floor(log10(margin / 0.9))) if margin else 1
