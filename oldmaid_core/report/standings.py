"""The results of tournaments and duels, with words that claim no more than the figures do."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from textwrap import indent
from typing import NamedTuple, TypeVar

from oldmaid_core.report.text import (
    as_csv,
    as_json,
    as_table,
    for_markdown,
    listed,
    percent,
    plural,
    printable,
)
from oldmaid_core.running.faults import Fault
from oldmaid_core.tournament.duel import DuelResult
from oldmaid_core.tournament.results import (
    OverallStanding,
    Standing,
    TournamentResult,
    VariantResult,
)

SCORE_MEANING = (
    "The score is the share of a bot's table-mates that finished a match ahead of it, with ties "
    "counting half. 0 is best, and 0.5 is average."
)

_CSV_COLUMNS = (
    *("variant", "name", "source", "points_per_round", "low", "high", "maid_rate", "matches_won"),
    *("rank_best", "rank_worst", "rounds", "faults", "first_fault"),
    *("measure", "place", "warnings", "skipped"),
)

Row = TypeVar("Row", bound=Standing | OverallStanding)

_MOST_NAMES = 3
"""A sentence counts a group of bots that is any larger."""

_FIGURES = ("verdict", "difference", "low", "high", "rounds", "measure")


class MeasureWords(NamedTuple):
    """How to speak of the figure that standings go by."""

    header: str
    unit: str
    better: str


MEASURES = {
    "points_per_round": MeasureWords("points/round", "points a round", "Fewer points are better."),
    "place": MeasureWords("mean place", "places", "A lower place is better: 1 is a win."),
}


def format_standings(result: TournamentResult, format_: str) -> str:
    """As `table`, `json`, `csv` or `markdown`."""
    if format_ == "json":
        return as_json(result.to_dict())
    if format_ == "csv":
        rows = (row for variant in result.variants for row in _csv_rows(result, variant))
        return as_csv(_CSV_COLUMNS, ([row.get(key) for key in _CSV_COLUMNS] for row in rows))
    markdown = format_ == "markdown"
    parts = [unfinished_note(result)]
    for number, variant in enumerate(result.variants):
        parts += _section(result, variant, markdown)
        parts += [_fault(fault, fault.variant == number, markdown) for fault in variant.faults]
    parts += [_skipped(result, markdown), *_overall(result, markdown)]
    return "\n\n".join(filter(None, parts))


def caveats(result: TournamentResult) -> list[str]:
    """What a reader of CSV or JSON should hear on the side."""
    faulty = {fault.bot: None for variant in result.variants for fault in variant.faults}
    faults = f"{plural(len(faulty), 'bot')} had faults: {', '.join(faulty)}." if faulty else ""
    return list(filter(None, (unfinished_note(result), faults)))


def figure(value: float | None, form: str) -> str:
    """A figure in that format, or a dash if there is none."""
    return "-" if value is None else format(value, form)


def figure_form(rows: Sequence[Row]) -> str:
    """A format with enough decimal places for two digits of the narrowest interval's half-width."""
    widths = [row.high - row.low for row in rows if row.high is not None and row.low is not None]
    narrowest = min(widths, default=0.1) / 2
    return f"z.{max(1, 1 - math.floor(math.log10(max(narrowest, 1e-5))))}f"


def interval_text(row: Row, form: str) -> str:
    """`0.21 to 0.27`."""
    return "-" if row.low is None else f"{figure(row.low, form)} to {figure(row.high, form)}"


def maid_rate_text(row: Standing) -> str:
    """`38.7%`."""
    return "-" if row.maid_rate is None else percent(row.maid_rate)


def matches_won_text(row: Standing, variant: VariantResult) -> str:
    """`82.3 of 120`. A shared win counts as a part of one."""
    if row.matches_won is None:
        return "-"
    return f"{row.matches_won:.1f} of {variant.matches_played[row.name]}"


def size_text(variant: VariantResult, rounds: int, seed: int | None = None) -> str:
    """How much was played at a variant, and against whom. `rounds` is the length of a match."""
    against = f", against {', '.join(variant.against)}" if variant.against else ""
    # Where matches go by place, the variant's own rule says how long they last.
    length = "" if variant.measure == "place" else f", {rounds:,}-round matches"
    seeded = "" if seed is None else f", seed {seed}"
    return (
        f"{plural(variant.rounds, 'round')} at tables of {variant.table_size}{against} "
        f"({plural(variant.repetitions, 'repetition')}{length}{seeded})."
    )


def _section(result: TournamentResult, variant: VariantResult, markdown: bool) -> list[str]:
    clean = for_markdown if markdown else printable
    title = (
        variant.variant if result.name == variant.variant else f"{result.name}: {variant.variant}"
    )
    if variant.table_size is None:
        return [clean(f"{title} has not begun.")]
    words = MEASURES[variant.measure]
    headers = ["rank", "bot", words.header, "95% interval", "maid rate", "matches won", "faults"]
    columns = len(headers) - (not any(row.faults for row in variant.standings))
    form = figure_form(variant.standings)
    rows = [_row(row, variant, form)[:columns] for row in variant.standings]
    return [
        _heading(
            title, f"{size_text(variant, result.rounds, result.seed)} {words.better}", markdown
        ),
        as_table(headers[:columns], rows, markdown=markdown, left=(0, 1)),
        "\n".join(clean(line) for line in (verdict(variant), advice(variant)) if line),
    ]


def _heading(title: str, facts: str, markdown: bool) -> str:
    if markdown:
        return f"## {for_markdown(title)}\n\n{for_markdown(facts)}"
    return f"{printable(title)}\n{printable(facts)}"


def _row(row: Standing, variant: VariantResult, form: str) -> list[str]:
    return [
        rank_text(row),
        row.name,
        figure(getattr(row, variant.measure), form),
        interval_text(row, form),
        maid_rate_text(row),
        matches_won_text(row, variant),
        str(row.faults or ""),
    ]


def _fault(fault: Fault, happened_here: bool, markdown: bool) -> str:
    clean = for_markdown if markdown else printable
    if not happened_here:
        return clean(f'Bot "{fault.bot}" sits out, after its {fault.kind} at an earlier variant.')
    details = [*fault.traceback.split("\n"), fault.replay and f"To see it: {fault.replay}"]
    block = indent("\n".join(printable(line) for line in details if line), "    ")
    return clean(f"Fault ({fault.kind}): {fault.headline}") + ("\n\n" if markdown else "\n") + block


def _skipped(result: TournamentResult, markdown: bool) -> str:
    lines = (f"Skipped {each.source}: {each.reason}" for each in result.skipped)
    return "\n".join(f"- {for_markdown(line)}" if markdown else printable(line) for line in lines)


def _overall(result: TournamentResult, markdown: bool) -> list[str]:
    if not result.overall:
        return []
    form = figure_form(result.overall)
    rows = [
        [rank_text(row), row.name, figure(row.score, form), interval_text(row, form)]
        for row in result.overall
    ]
    return [
        _heading(f"{result.name}: overall", SCORE_MEANING, markdown),
        as_table(["rank", "bot", "score", "95% interval"], rows, markdown=markdown, left=(0, 1)),
        (for_markdown if markdown else printable)(headline(result)),
    ]


def _csv_rows(result: TournamentResult, variant: VariantResult) -> Iterator[dict[str, object]]:
    """A row for each bot, and then one for each hand-in that gave none."""
    shared = {"variant": variant.variant, "measure": variant.measure}
    first = {fault.bot: f"{fault.kind}: {fault.problem}" for fault in reversed(variant.faults)}
    for row in variant.standings:
        notes = {"first_fault": first.get(row.name), "warnings": " ".join(row.warnings)}
        yield shared | asdict(row) | notes
    for each in result.empty_hand_ins:
        hand_in = {"name": each.hand_in, "source": each.source, "skipped": each.reason}
        yield {**shared, **hand_in, "rounds": 0, "faults": 0}


def verdict(variant: VariantResult) -> str:
    """One sentence on the standings at one variant."""
    if variant.standings and all(row.faults for row in variant.standings):
        return "Every bot had a fault, so there is nothing to compare."
    return _compare(variant.standings, variant.repetitions, bool(variant.against))


def headline(result: TournamentResult) -> str:
    """Who is best, in one sentence, however many variants there are."""
    played = [variant for variant in result.variants if variant.repetitions]
    if len(result.variants) == 1 or not played:
        return verdict(result.variants[0])
    if not ranked_rows(result.overall):
        return "No bot has an overall rank, since none has played every variant without a fault."
    repetitions = min(variant.repetitions for variant in played)
    opponents = any(variant.against for variant in played)
    return _compare(result.overall, repetitions, opponents, lead="Overall, ")


def _compare(rows: Sequence[Row], repetitions: int, has_opponents: bool, lead: str = "") -> str:
    ranked = ranked_rows(rows)
    if not ranked:
        return "No repetition is complete yet, so there is nothing to compare."
    if len(ranked) == 1:
        return f"{ranked[0].name} is the only ranked bot, so there is nothing to compare it with."
    if repetitions == 1:
        return "One repetition cannot show whether any bot is better than another."
    if all(row.rank_best == 1 for row in ranked):
        return f"{lead}{'no' if lead else 'No'} bot is measurably better than another."
    return lead + _who_leads(ranked, some_are_unranked=has_opponents or len(ranked) < len(rows))


def _who_leads(ranked: list[Row], some_are_unranked: bool) -> str:
    leaders = [row for row in ranked if row.rank_best == 1]
    clear_of_the_rest = all((row.rank_worst or 0) <= len(leaders) for row in leaders)
    if len(leaders) == 1:
        everyone = "every other ranked bot" if some_are_unranked else "every other bot"
        others = everyone if clear_of_the_rest else "some of the others, but not all"
        return f"{leaders[0].name} is measurably better than {others}."
    # A steady bot can be shown to be behind while an erratic one below it cannot. To name
    # either would mislead, so leaders have names only if they are the top of the table.
    has_names = len(leaders) <= _MOST_NAMES and leaders == ranked[: len(leaders)]
    best = (
        listed(row.name for row in leaders)
        if has_names
        else f"{len(leaders)} of the {len(ranked)} bots"
    )
    if clear_of_the_rest:
        return f"{best} are measurably better than the rest, but cannot be told apart."
    behind = ranked[len(leaders) :]
    rest = (
        listed(row.name for row in behind)
        if has_names and len(behind) <= _MOST_NAMES
        else f"the other {len(behind) if len(behind) > 1 else 'one'}"
    )
    return (
        f"{best} could each be the best; {rest} {'is' if len(behind) == 1 else 'are'} "
        "measurably worse than at least one other bot."
    )


def advice(variant: VariantResult) -> str:
    """What to change for a sharper answer; empty if every rank is settled."""
    if variant.repetitions == 1 and ranked_rows(variant.standings):
        return "For intervals and ranks, use --repetitions 30."
    if all(row.rank_best == row.rank_worst for row in variant.standings):
        return ""
    return (
        f"For a sharper answer, --repetitions {4 * variant.repetitions} would make the "
        "intervals about half as wide."
    )


def unfinished_note(result: TournamentResult) -> str:
    """How far an unfinished run has got; empty for a finished one."""
    if result.finished:
        return ""
    done = sum(variant.repetitions for variant in result.variants)
    asked = plural(result.repetitions * len(result.variants), "repetition")
    return f"This run is unfinished: {done:,} of {asked} are complete, and only those are counted."


def rank_text(row: Standing | OverallStanding) -> str:
    """`1`, `1–4`, or a dash for a bot that has no rank."""
    if row.rank_best is None:
        return "-"
    if row.rank_best == row.rank_worst:
        return str(row.rank_best)
    return f"{row.rank_best}–{row.rank_worst}"


def ranked_rows(rows: Sequence[Row]) -> list[Row]:
    """The bots that played without a fault."""
    return [row for row in rows if row.rank_best is not None]


def format_duel(result: DuelResult, format_: str) -> str:
    """As `table`, `json`, `csv` or `markdown`."""
    if format_ == "json":
        return as_json(result.to_dict())
    if format_ == "csv":
        row = [*result.bots, *(getattr(result, key) for key in _FIGURES)]
        return as_csv(["first", "second", *_FIGURES], [row])
    clean = for_markdown if format_ == "markdown" else printable
    form = f"z.{_decimals(result)}f"
    rows = [(name, f"{mean:{form}}") for name, mean in zip(result.bots, result.means, strict=True)]
    table = as_table(["bot", MEASURES[result.measure].header], rows, markdown=format_ == "markdown")
    ending = clean(_difference(result, form)) + "\n" + clean(_verdict(result))
    return "\n\n".join([clean(_facts(result)), table, ending])


def _decimals(result: DuelResult) -> int:
    """Enough that neither end of the interval is rounded to zero, or to the other end."""
    if result.low is None or result.high is None:
        return 3
    sizes = (abs(result.low), abs(result.high), (result.high - result.low) / 10)
    return max(3, -math.floor(math.log10(min(filter(None, sizes), default=1))))


def _facts(result: DuelResult) -> str:
    against = f", against {', '.join(result.against)}" if result.against else ""
    return (
        f"{result.variant}: {plural(result.rounds, 'round')} at tables of {result.table_size}"
        f"{against} (seed {result.seed}). {MEASURES[result.measure].better}"
    )


def _difference(result: DuelResult, form: str) -> str:
    if result.low is None:
        interval = "too few repetitions for an interval"
    else:
        interval = f"95% interval {result.low:{form}} to {result.high:{form}}"
    return f"Difference: {result.difference:{form}} {MEASURES[result.measure].unit} ({interval})."


def _verdict(result: DuelResult) -> str:
    first, second = result.bots
    return {
        "first": f"{first} is better than {second}.",
        "second": f"{second} is better than {first}.",
        "even": f"{first} and {second} are even: they differ by less than {result.margin:g} "
        f"{MEASURES[result.measure].unit}.",
        "undecided": "The duel is undecided. For an answer, raise --max-rounds or --margin.",
    }[result.verdict]
