"""The result of a duel."""

import math

from oldmaid_core.report.figures import MEASURES
from oldmaid_core.report.text import as_csv, as_json, as_table, for_markdown, plural, printable
from oldmaid_core.tournament.duel import DuelResult

_FIGURES = ("verdict", "difference", "low", "high", "rounds", "measure")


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
