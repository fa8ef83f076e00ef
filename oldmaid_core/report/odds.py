"""The odds as tables and sentences, and the file that `--fairest` prints."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil, floor, isclose, log10

from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.variants.file import dump_variant
from oldmaid_core.odds.results import OddsResult, TableOdds, as_typed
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

_BAR = 20
_CSV_COLUMNS = (
    *("variant", "settings", "players", "method", "rounds", "position", "maid", "first_out"),
    *("margin", "mean_draws", "spread", "spread_margin", "points", "wins", "points_margin"),
    *("wins_margin", "points_spread", "points_spread_margin"),
)


def format_odds(result: OddsResult, format_: str) -> str:
    """As `table`, `markdown`, `json` or `csv`. The table of a search is the variant found."""
    if format_ == "json":
        return as_json(result.to_dict())
    if format_ == "csv":
        rows = (row for table in result.odds for row in table.rows())
        cells = (row | {"settings": as_typed(row["settings"])} for row in rows)
        return as_csv(_CSV_COLUMNS, [[row[column] for column in _CSV_COLUMNS] for row in cells])
    if format_ == "table" and result.fairest:
        return _fairest_file(result.fairest, result.odds)
    return _in_words(result.odds, markdown=format_ == "markdown")


def _in_words(tables: Sequence[TableOdds], *, markdown: bool) -> str:
    clean, gap = (for_markdown, "\n\n") if markdown else (printable, "\n")
    blocks = []
    for players in sorted({table.players for table in tables}):
        rivals = [table for table in tables if table.players == players]
        for table in rivals:
            heading = clean(f"{table.label}, {players} players: {_basis(table)}")
            notes = map(clean, _notes(table))
            blocks.append(gap.join([heading, _positions(table, markdown), *notes]))
        if len(rivals) > 1:
            blocks.append(clean(f"With {players} players, {_verdict(rivals)}."))
    return "\n\n".join(blocks)


def seat_figures(tables: Sequence[TableOdds]) -> dict[str, list[tuple[list[str], str]]]:
    """By figure, and then for each table: the cells by position, and `exact` or their margin."""
    wanted = ("maid", "points", "wins") if any(map(_points_say_more, tables)) else ("maid",)
    return {figure: [_column(table, figure) for table in tables] for figure in wanted}


def _column(table: TableOdds, figure: str) -> tuple[list[str], str]:
    if figure == "points":
        margin = table.points_margin
        cells = [_points(mean, margin, table) for mean in table.points]
        return cells, f"±{_rounded_up(margin)}" if margin else "exact"
    margin = table.wins_margin if figure == "wins" else table.margin
    cells = [_percent(chance, margin) for chance in getattr(table, figure)]
    return cells, f"±{_margin(margin)}" if margin else "exact"


def _basis(table: TableOdds) -> str:
    if table.rounds is None:
        return table.method
    return f"{table.method}, {plural(table.rounds, 'round')}, margin ±{_margin(table.margin)}"


def _points_say_more(table: TableOdds) -> bool:
    """They do unless they are the chances of the maid over again, as at `marks`."""
    return not all(map(isclose, (*table.points, table.points_at_stake), (*table.maid, 1)))


def _positions(table: TableOdds, markdown: bool) -> str:
    # A fair share fills half the bar, unless some position would then overflow it.
    full = max(2 / table.players, *table.maid)
    columns = {
        "position": list(map(position_name, range(table.players))),
        "maid": _column(table, "maid")[0],
        "": ["█" * round(_BAR * maid / full) for maid in table.maid],
        "first out": _column(table, "first_out")[0],
    }
    if _points_say_more(table):
        columns |= {figure: _column(table, figure)[0] for figure in ("points", "wins")}
    rows = zip(*columns.values(), strict=True)
    return as_table(list(columns), rows, markdown=markdown, left=(0, 2))


def _notes(table: TableOdds) -> Iterator[str]:
    # A round's length varies by less than half its mean, as a chance does by half of one.
    decimals = min(1, _decimals(table.mean_draws * table.margin))
    yield (
        f"Spread from best to worst seat: {_spread(table, _points_say_more(table))}. "
        f"A round takes {table.mean_draws:,.{decimals}f} draws on average."
    )
    if _points_say_more(table):
        yield "Points are the mean penalty in a round, and the fewest points win the round."
    if _points_say_more(table) and table.scored_rounds:
        yield (
            f"From {plural(table.scored_rounds, 'round')}, points are good to "
            f"±{_rounded_up(table.points_margin)} and wins to ±{_margin(table.wins_margin)}."
        )
    if table.reason:
        yield f"The method is {table.method} because {table.reason}."


def _verdict(rivals: Sequence[TableOdds]) -> str:
    leaders = [one for one in rivals if not any(other.is_fairer_than(one) for other in rivals)]
    if len(leaders) == 1:
        spread = _spread(leaders[0], any(map(_points_say_more, rivals)))
        return f"the fairest is {leaders[0].label}, with a spread of {spread}"
    labels = listed(leader.label for leader in leaders)
    rest = "; the rest are less fair" if len(leaders) < len(rivals) else ""
    return f"{labels} cannot be told apart for fairness{rest}"


def _fairest_file(variant: Variant, odds: Sequence[TableOdds]) -> str:
    sizes = [table.players for table in odds[::2]]
    is_range = len(sizes) > 1 and sizes[-1] - sizes[0] == len(sizes) - 1
    players = f"{sizes[0]}-{sizes[-1]}" if is_range else ", ".join(map(str, sizes))
    findings = [line for pair in zip(odds[::2], odds[1::2], strict=True) for line in _found(*pair)]
    named = replace(variant, name=f"{variant.name}, fairest for {players}")
    return "".join(f"# {printable(line)}\n" for line in findings) + dump_variant(named).rstrip("\n")


def _found(before: TableOdds, after: TableOdds) -> Iterator[str]:
    changes = {key: new for key, new in after.settings.items() if before.settings.get(key) != new}
    in_points = _points_say_more(before) or _points_say_more(after)
    spread = f"The spread from best to worst seat is {_spread(before, in_points)}"
    if changes:
        yield f"With {before.players} players: {as_typed(changes)}."
        yield f"  {spread} before, and {_spread(after, in_points)} after."
    else:
        yield f"With {before.players} players, no change is worth making."
        yield f"  {spread}."


def position_name(position: int) -> str:
    """`dealer`, `1st after`, and so on."""
    return f"{ordinal(position)} after" if position else "dealer"


def _spread(table: TableOdds, in_points: bool) -> str:
    spread, margin = table.points_spread, table.points_spread_margin
    if in_points:
        doubt = f" ±{_rounded_up(margin)}" if margin else ""
        return f"{_points(spread, margin, table)}{doubt} points"
    return _percent(spread, margin) + (f" ±{_margin(margin)}" if margin else "")


def _points(points: float, margin: float, table: TableOdds) -> str:
    """An exact figure is given to a thousandth of what is at stake, as an exact chance is."""
    return f"{points:z,.{_decimals(margin or table.points_at_stake / 500)}f}"


def _rounded_up(margin: float) -> str:
    """So that a margin never claims too much."""
    decimals = _decimals(margin)
    return f"{ceil(margin * 10**decimals) / 10**decimals:,.{decimals}f}"


def _percent(chance: float, margin: float) -> str:
    return f"{chance:.{_decimals(100 * margin)}%}"


def _margin(margin: float) -> str:
    return f"{_rounded_up(100 * margin)}%"


def _decimals(margin: float) -> int:
    """The place of a margin's first digit once it is rounded up. An exact figure gets one."""
    return max(0, -floor(log10(margin / 0.9))) if margin else 1
