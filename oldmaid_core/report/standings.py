"""The results of a tournament as a table, Markdown, CSV or JSON."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from itertools import chain, islice, pairwise
from textwrap import indent
from typing import TYPE_CHECKING

from oldmaid_core.report import figures, verdicts
from oldmaid_core.report.entries import (
    DistinctFault,
    distinct_faults,
    head_count,
    stray_files,
    why_skipped,
)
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
from oldmaid_core.tournament.results import SEAT_COLUMNS, TournamentResult, VariantResult

if TYPE_CHECKING:
    from oldmaid_core.tournament.results_file import ResultsFile

_CSV_COLUMNS = (
    *("variant", "name", "source", "points_per_round", "low", "high", "maid_rate", "matches_won"),
    *("rank_best", "rank_worst", "rounds", "faults", "first_fault"),
    *("measure", "place", "warnings", "skipped"),
    *("id", "against_difference", "against_low", "against_high"),
)


def format_standings(result: TournamentResult, format_: str) -> str:
    """As `table`, `json`, `csv` or `markdown`."""
    if format_ == "json":
        return as_json(result.to_dict())
    if format_ == "csv":
        rows = (row for variant in result.variants for row in _csv_rows(result, variant))
        return as_csv(_CSV_COLUMNS, ([row.get(key) for key in _CSV_COLUMNS] for row in rows))
    markdown = format_ == "markdown"
    parts = [verdicts.unfinished_note(result)]
    for variant in result.variants:
        parts += _section(result, variant, markdown)
    parts += [_fault(result, fault, markdown) for fault in distinct_faults(result)]
    parts += [*_hand_ins(result, markdown), *_overall(result, markdown)]
    return "\n\n".join(filter(None, parts))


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


def _section(result: TournamentResult, variant: VariantResult, markdown: bool) -> list[str]:
    title = (
        variant.variant if result.name == variant.variant else f"{result.name}: {variant.variant}"
    )
    if variant.table_size is None:
        return [_lines(markdown, f"{title} has not begun.")]
    words, rows = figures.MEASURES[variant.measure], variant.standings
    form = figures.figure_form(rows)
    columns = {
        "rank": [figures.rank_text(row) for row in rows],
        "bot": [row.name for row in rows],
        words.header: [figures.figure(getattr(row, variant.measure), form) for row in rows],
        "95% interval": [figures.interval_text(row, form, variant.limits) for row in rows],
        "maid rate": [figures.maid_rate_text(row) for row in rows],
        "matches won": [figures.matches_won_text(row, variant) for row in rows],
    }
    if any(outcomes := [verdicts.outcome(row) for row in rows]):
        columns[f"against {verdicts.opponents(variant)}"] = [each or "-" for each in outcomes]
    if any(row.faults for row in rows):
        columns["faults"] = [str(row.faults or "") for row in rows]
    facts = f"{figures.size_text(variant, result.rounds, result.seed)} {words.better}"
    why = "" if result.overall else verdicts.why_ranks_are_stricter(rows)
    return [
        _heading(title, facts, markdown),
        as_table(
            list(columns), zip(*columns.values(), strict=True), markdown=markdown, left=(0, 1)
        ),
        _lines(markdown, *verdicts.verdict(variant), why),
    ]


def _heading(title: str, facts: str, markdown: bool) -> str:
    if markdown:
        return f"## {for_markdown(title)}\n\n{for_markdown(facts)}"
    return f"{printable(title)}\n{printable(facts)}"


def _lines(markdown: bool, *lines: str) -> str:
    return "\n".join(map(for_markdown if markdown else printable, filter(None, lines)))


def _fault(result: TournamentResult, distinct: DistinctFault, markdown: bool) -> str:
    fault, variant, elsewhere = distinct
    where = f" at {variant}" if result.variants[1:] else ""
    details = [*fault.traceback.split("\n"), fault.replay and f"To see it: {fault.replay}"]
    block = indent(_lines(False, *details, elsewhere), "    ")
    headline = _lines(markdown, f"Fault ({fault.kind}){where}: {fault.headline}")
    return headline + ("\n\n" if markdown else "\n") + block


def _hand_ins(result: TournamentResult, markdown: bool) -> Iterator[str]:
    strays = [f"Skipped {each.source}: {each.reason}" for each in stray_files(result)]
    empty = [f"No bot from {each.hand_in}: {why_skipped(each)}" for each in result.empty_hand_ins]
    for lines in (strays, empty):
        yield "\n".join("- " * markdown + _lines(markdown, line) for line in lines)
    if result.hand_ins:
        yield f"{head_count(result)}."


def _overall(result: TournamentResult, markdown: bool) -> list[str]:
    if not result.overall:
        return []
    form = figures.figure_form(result.overall)
    rows = [
        [
            figures.rank_text(row),
            row.name,
            figures.figure(row.score, form),
            figures.interval_text(row, form, figures.SCORE_LIMITS),
        ]
        for row in result.overall
    ]
    why = verdicts.why_ranks_are_stricter(result.overall)
    return [
        _heading(f"{result.name}: overall", figures.SCORE_MEANING, markdown),
        as_table(["rank", "bot", "score", "95% interval"], rows, markdown=markdown, left=(0, 1)),
        _lines(markdown, *verdicts.headline(result), why),
    ]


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
