"""The results of a tournament or a duel as a table, Markdown, CSV or JSON."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import chain, islice, pairwise
from textwrap import indent
from typing import TYPE_CHECKING

from oldmaid_core.report import figures, verdicts
from oldmaid_core.report.text import (
    as_csv,
    as_json,
    as_table,
    byte_order_mark,
    csv_lines,
    for_markdown,
    plural,
    printable,
)
from oldmaid_core.tournament.results import (
    SEAT_COLUMNS,
    DuelResult,
    OverallStanding,
    Shown,
    Standing,
    TournamentResult,
    VariantResult,
)

if TYPE_CHECKING:
    from oldmaid_core.tournament.results_file import ResultsFile

_CSV_COLUMNS = (
    *("variant", "name", "source", "points_per_round", "low", "high", "maid_rate", "matches_won"),
    *("rank_best", "rank_worst", "rounds", "faults", "first_fault"),
    *("measure", "place", "warnings", "skipped"),
    *("id", "against_difference", "against_low", "against_high"),
)
_DUEL_COLUMNS = ("verdict", "difference", "low", "high", "rounds", "measure")


def format_standings(result: TournamentResult, format_: str) -> str:
    """As `table`, `json`, `csv` or `markdown`."""
    if format_ == "json":
        return as_json(result.to_dict())
    if format_ == "csv":
        rows = (row for variant in result.variants for row in _csv_rows(result, variant))
        return as_csv(_CSV_COLUMNS, ([row.get(key) for key in _CSV_COLUMNS] for row in rows))
    markdown, several = format_ == "markdown", bool(result.variants[1:])
    parts = [verdicts.unfinished_note(result)]
    for variant in result.variants:
        parts += _section(variant, markdown, result)
    parts += (_fault(each, markdown, several) for each in verdicts.distinct_faults(result.variants))
    parts += [*_hand_ins(result, markdown), *_overall(result, markdown)]
    return "\n\n".join(filter(None, parts))


def format_duel(duel: DuelResult, format_: str) -> str:
    """As `table`, `json`, `csv` or `markdown`."""
    if format_ == "json":
        return as_json(duel.to_dict())
    if format_ == "csv":
        row = [*duel.bots, *(getattr(duel, key) for key in _DUEL_COLUMNS)]
        return as_csv(["first", "second", *_DUEL_COLUMNS], [row])
    markdown, form = format_ == "markdown", figures.duel_form(duel)
    rows = zip(duel.bots, (format(mean, form) for mean in duel.means), strict=True)
    table = as_table(["bot", figures.MEASURES[duel.measure].header], rows, markdown=markdown)
    answer, difference, _ = verdicts.duel_verdict(duel)
    facts = _lines(markdown, figures.duel_size_text(duel))
    return "\n\n".join([facts, table, _lines(markdown, difference, answer)])


def as_text(result: Shown) -> str:
    """What the command prints of it."""
    if isinstance(result, TournamentResult):
        return format_standings(result, "table")
    if isinstance(result, DuelResult):
        return format_duel(result, "table")
    assert isinstance(result, VariantResult)
    faults = (_fault(each, False, False) for each in verdicts.distinct_faults([result]))
    return "\n\n".join([*_section(result, False), *faults])


def format_matches(file: "ResultsFile", format_: str) -> Iterator[str]:
    """Each seat in each match as `csv` or `json`, a few lines at a time."""
    rows = file.seats()
    batches = iter(lambda: list(islice(rows, 1000)), [])
    if format_ == "csv":
        bots = (bot.name for lineup in file.lineups for bot in lineup.bots)
        names = "".join([*file.header.variant_names, *bots])
        yield byte_order_mark(names) + csv_lines([SEAT_COLUMNS])
        yield from (csv_lines(row.values() for row in batch) for batch in batches)
    else:
        yield "["
        for batch, following in pairwise(chain(batches, [[]])):
            yield ",\n".join(map(json.dumps, batch)) + "," * bool(following)
        yield "]"


def caveats(result: TournamentResult) -> list[str]:
    """What a reader of CSV or JSON should hear on the side."""
    faulty = {fault.bot: None for variant in result.variants for fault in variant.faults}
    faults = f"{plural(len(faulty), 'bot')} had faults: {', '.join(faulty)}." if faulty else ""
    return list(filter(None, (verdicts.unfinished_note(result), faults)))


def _section(
    variant: VariantResult, markdown: bool, run: TournamentResult | None = None
) -> list[str]:
    name, words, rows = variant.variant, figures.MEASURES[variant.measure], variant.standings
    title = f"{run.name}: {name}" if run and run.name != name else name
    if variant.table_size is None:
        return [_lines(markdown, f"{title} has not begun.")]
    more = {
        "maid rate": [figures.maid_rate_text(row) for row in rows],
        "matches won": [figures.matches_won_text(row, variant) for row in rows],
    }
    if any(outcomes := [verdicts.outcome(row) for row in rows]):
        more[f"against {verdicts.opponents(variant)}"] = [each or "-" for each in outcomes]
    if any(row.faults for row in rows):
        more["faults"] = [str(row.faults or "") for row in rows]
    size = figures.size_text(variant, run.rounds, run.seed) if run else figures.size_text(variant)
    why = "" if run and run.overall else verdicts.why_ranks_are_stricter(rows)
    return [
        _heading(title, f"{size} {words.better}", markdown),
        _ranking(rows, variant.measure, variant.limits, more, markdown),
        _lines(markdown, *verdicts.verdict(variant), why),
    ]


def _overall(result: TournamentResult, markdown: bool) -> list[str]:
    if not result.overall:
        return []
    why = verdicts.why_ranks_are_stricter(result.overall)
    return [
        _heading(f"{result.name}: overall", figures.SCORE_MEANING, markdown),
        _ranking(result.overall, "score", figures.SCORE_LIMITS, {}, markdown),
        _lines(markdown, *verdicts.headline(result), why),
    ]


def _ranking(
    rows: Sequence[Standing | OverallStanding],
    measure: str,
    limits: figures.Limits,
    more: dict[str, list[str]],
    markdown: bool,
) -> str:
    form = figures.figure_form(rows)
    header = figures.MEASURES[measure].header if measure in figures.MEASURES else measure
    columns = {
        "rank": [figures.rank_text(row) for row in rows],
        "bot": [row.name for row in rows],
        header: [figures.figure(getattr(row, measure), form) for row in rows],
        "95% interval": [figures.interval_text(row, form, limits) for row in rows],
        **more,
    }
    cells = zip(*columns.values(), strict=True)
    return as_table(list(columns), cells, markdown=markdown, left=(0, 1))


def _heading(title: str, facts: str, markdown: bool) -> str:
    if markdown:
        return f"## {for_markdown(title)}\n\n{for_markdown(facts)}"
    return f"{printable(title)}\n{printable(facts)}"


def _lines(markdown: bool, *lines: str) -> str:
    return "\n".join(map(for_markdown if markdown else printable, filter(None, lines)))


def _fault(distinct: verdicts.DistinctFault, markdown: bool, says_where: bool) -> str:
    fault, variant, elsewhere = distinct
    where = f" at {variant}" if says_where else ""
    details = [*fault.traceback.split("\n"), fault.replay and f"To see it: {fault.replay}"]
    block = indent(_lines(False, *details, elsewhere), "    ")
    headline = _lines(markdown, f"Fault ({fault.kind}){where}: {fault.headline}")
    return headline + ("\n\n" if markdown else "\n") + block


def _hand_ins(result: TournamentResult, markdown: bool) -> Iterator[str]:
    why, empty_ones = verdicts.why_skipped, result.empty_hand_ins
    strays = [f"Skipped {each.source}: {each.reason}" for each in verdicts.stray_files(result)]
    empty = [f"No bot from {each.hand_in}: {why(each)}" for each in empty_ones]
    for lines in (strays, empty):
        yield "\n".join("- " * markdown + _lines(markdown, line) for line in lines)
    if result.hand_ins:
        yield f"{verdicts.head_count(result)}."


def _csv_rows(result: TournamentResult, variant: VariantResult) -> Iterator[dict[str, object]]:
    """A row for each bot, and then one for each hand-in that gave none."""
    shared = {"variant": variant.variant, "measure": variant.measure}
    first = {fault.bot: f"{fault.kind}: {fault.problem}" for fault in reversed(variant.faults)}
    for row in variant.standings:
        cells = asdict(row)
        against = {f"against_{key}": value for key, value in (cells["against"] or {}).items()}
        notes = {"first_fault": first.get(row.name), "warnings": " ".join(row.warnings)}
        yield shared | cells | against | notes
    ids = {each.name: each.id for each in result.hand_ins}
    for each in result.empty_hand_ins:
        hand_in = {"name": each.hand_in, "source": each.source, "skipped": each.reason}
        yield {**shared, **hand_in, "id": ids.get(each.hand_in or ""), "rounds": 0, "faults": 0}
