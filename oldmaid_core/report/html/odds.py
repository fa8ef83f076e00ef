"""The odds as a picture: a bar for each seat beside a fair share, and the answer in words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from oldmaid_core.odds.results import OddsResult, TableOdds
from oldmaid_core.report import odds as words
from oldmaid_core.report.html.layout import Axis
from oldmaid_core.report.html.pages import render
from oldmaid_core.report.text import listed, ordinal

_WORTH_NOTICE = 0.05
"""A seat that is nearer than this share of a fair figure to it is not singled out."""


class Figure(NamedTuple):
    """Something that each seat has its own of."""

    key: str
    title: str
    unit: str
    """What follows its number in a sentence."""
    better: int
    """1 if more is better, -1 if less is, and 0 if the scoring decides."""
    compares: bool = True
    """Whether one version may be called fairer than another by it."""


_MATCH = Figure("match", "Who wins the match", "chance of winning it", 1)
_POINTS = Figure("points", "Penalty points in one round", "points on average", -1)
_WINS = Figure("wins", "Who wins one round", "chance of winning it", 1, compares=False)
_MAID = Figure("maid", "Who gets the maid in one round", "chance of the maid", -1)


class Chart(words.Column):
    """One figure at one table."""

    def __init__(self, table: TableOdds, figure: Figure) -> None:
        super().__init__(table, figure.key)
        self.figure = figure
        self.fair = fmean(self.values)
        """What every seat would have, if all were alike."""
        self.scale = (table.points_at_stake if figure.key == "points" else 1) / table.players
        """The size of a fair share, even where points do not start from 0."""

    @property
    def is_nearly_even(self) -> bool:
        """Whether the gap from best to worst seat is surely small."""
        return self.spread + self.spread_margin < 5 * _WORTH_NOTICE * self.scale

    @property
    def tones(self) -> list[str]:
        """By seat: `good` or `bad` if it is surely, and noticeably, off a fair share."""
        least = max(self.margin, _WORTH_NOTICE * self.scale)
        leans = [self.figure.better * (value - self.fair) for value in self.values]
        is_sure = self.spread > self.spread_margin
        return [("good" if each > 0 else "bad") * (is_sure and abs(each) > least) for each in leans]

    @property
    def bars(self) -> Iterator[tuple[str, float, str, str]]:
        """By seat: its name, its value as a number and as text, and its tone."""
        return zip(self.seats, self.values, self.cells, self.tones, strict=True)

    @property
    def caption(self) -> str:
        """What the bars come to."""
        if not self.is_known:
            return "The sample is too small to go by."
        if not self.figure.better:
            return ""
        if any(self.tones):
            return f"The game {self.singled_out()[0]}."
        if self.is_nearly_even:
            return "The seats are nearly even."
        return "No seat stands out beyond the margins."

    def singled_out(self) -> tuple[str, list[int]]:
        """The favoured seats, or else the worst: as in `favours the dealer`, and as numbers."""
        tone, verb = ("good", "favours") if "good" in self.tones else ("bad", "handicaps")
        seats = [seat for seat, each in enumerate(self.tones) if each == tone]
        who, others = [f"the {self.seats[0]}"] * (0 in seats), [ordinal(at) for at in seats if at]
        anchor = "them" if who else f"the {self.seats[0]}"
        if len(others) > 3 and seats[-1] - seats[-len(others)] == len(others) - 1:
            who.append(f"the {others[0]} to {others[-1]} players after {anchor}")
        elif others:
            who.append(f"the {listed(others)} player{'s' * (len(others) > 1)} after {anchor}")
        return f"{'slightly ' * self.is_nearly_even}{verb} {listed(who)}", seats


class Panel(NamedTuple):
    """The charts of one figure at one size of table."""

    players: int
    charts: list[Chart]

    @property
    def leaders(self) -> list[Chart]:
        """Those that no other is surely more even than."""
        return words.fairest(self.charts) if self.charts[0].figure.compares else self.charts

    @property
    def fairest(self) -> Chart | None:
        """The one of several that is surely the most even, if one is."""
        leader, *others = self.leaders
        return leader if len(self.charts) > 1 and not others else None

    def axis(self, chart: Chart) -> Axis:
        """From 0. A fair share lies half way, unless some bar would then overflow."""
        charts = self.charts if chart.figure.compares else [chart]
        ends = [0, *(end for each in charts for end in (*each.values, 2 * each.fair))]
        return Axis((min(ends), max(ends) if any(ends) else 1), 0)


def odds_page(result: OddsResult, *, whole: bool = True) -> str:
    """A self-contained page, or else the part of it that a notebook shows."""
    tables = [each for at, each in enumerate(result.odds) if each not in result.odds[:at]]
    labels = list(dict.fromkeys(table.label for table in tables))
    sections = {figure: _panels(figure, tables) for figure in _figures(result)}
    return render(
        "odds.html" if whole else "odds_notebook.html",
        names=listed(dict.fromkeys(table.variant for table in tables)),
        answer=_answer(result, next(iter(sections.values()))),
        is_search=result.fairest is not None,
        has_rivals=len(labels) > 1,
        sections=sections,
        tables=sorted(tables, key=lambda table: labels.index(table.label)),
        words=words,
    )


def _figures(result: OddsResult) -> list[Figure]:
    """Those worth drawing. The answer goes by the first."""
    figures = [_MAID]
    if any(map(words.points_say_more, result.odds)):
        figures = [_POINTS, _WINS, _MAID._replace(better=0, compares=False)]
        if not result.scores_alike:
            figures = [_MAID._replace(better=0), _POINTS._replace(compares=False), _WINS]
    if any(table.match for table in result.odds):
        leads = all(table.match for table in result.odds) and not result.fairest
        figures.insert(0 if leads else len(figures), _MATCH)
    return figures


def _panels(figure: Figure, tables: Sequence[TableOdds]) -> list[Panel]:
    by_size = defaultdict(list)
    for table in tables:
        if table.match or figure != _MATCH:
            by_size[table.players].append(Chart(table, figure))
    return [Panel(*each) for each in sorted(by_size.items())]


def _answer(result: OddsResult, panels: list[Panel]) -> str:
    charts = [chart for panel in panels for chart in panel.charts]
    if not all(chart.is_known for chart in charts):
        return "The sample is too small to say which seat is favoured."
    scopes = {chart.scope for chart in charts}
    scope = f"In {scopes.pop() if len(scopes) == 1 else 'a match'}"
    if len(charts) > len(panels):
        basis = "" if charts[0].figure.better else "going by who gets the maid, "
        return f"{scope}, {basis}{_comparison(panels, is_search=result.fairest is not None)}"
    uneven = [chart for chart in charts if any(chart.tones)]
    if not uneven:
        sizes = _players([panel.players for panel in panels])
        return f"{scope} with {sizes}, no seat shows a clear advantage."
    worst = max(uneven, key=lambda chart: chart.spread / chart.scale)
    phrase, seats = worst.singled_out()
    figures = listed(worst.cells[seat] for seat in seats)
    answer = (
        f"{scope} with {worst.table.players} players, the game {phrase}: {figures} "
        f"{worst.figure.unit}, where {worst.written(worst.fair)} would be fair."
    )
    if worst.figure == _POINTS:
        wins = Chart(worst.table, _WINS)
        if ("bad", "good") in zip(worst.tones, wins.tones, strict=True):
            answer += f" But by rounds won, it {wins.singled_out()[0]}."
    others = [chart.table.players for chart in uneven if chart is not worst]
    return answer + (f" The seats are also uneven with {_players(others)}." if others else "")


def _comparison(panels: list[Panel], *, is_search: bool) -> str:
    sizes: dict[str, list[int]] = defaultdict(list)
    for panel in panels:
        leaders = panel.leaders
        beaten = [chart.table.label for chart in panel.charts if chart not in leaders]
        if panel.fairest:
            sizes[f"{panel.fairest.table.label} is the fairest"].append(panel.players)
        elif beaten:
            verb = "are" if beaten[1:] else "is"
            sizes[f"{listed(beaten)} {verb} less fair than the rest"].append(panel.players)
        elif panel.charts[1:]:
            sizes["no version is clearly the fairest"].append(panel.players)
        elif is_search:
            sizes["no change is worth making"].append(panel.players)
    answer = "; ".join(f"{finding} with {_players(each)}" for finding, each in sizes.items()) + "."
    if decided := [panel for panel in panels if len(panel.leaders) < len(panel.charts)]:
        panel = max(decided, key=lambda each: max(chart.spread for chart in each.charts))
        best, *_, worst = sorted(panel.charts, key=lambda chart: chart.spread)
        answer += f" With {panel.players} players, the" if panels[1:] else " The"
        answer += (
            f" best and worst seats are {best.spread_text} apart in the fairest, "
            f"and {worst.spread_text} in {worst.table.label}."
        )
    return answer


def _players(sizes: list[int]) -> str:
    return f"{listed(map(str, sizes), 'or')} players"
