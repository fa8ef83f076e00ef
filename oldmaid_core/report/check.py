"""What `oldmaid check` found, and its four formats."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from textwrap import indent
from typing import Literal

from oldmaid_core.game.errors import ConfigError, OldMaidError, PluginError
from oldmaid_core.report.text import as_csv, as_json, as_table, for_markdown, printable

Status = Literal["ok", "skipped", "failed", "refused"]

_EXIT_STATUS = {"failed": PluginError.exit_status, "refused": ConfigError.exit_status}
_COLUMNS = ("source", "name", "kind", "status")


@dataclass(frozen=True, kw_only=True)
class Check:
    """What was found of one thing. A faulty plugin has `failed`; bad input is `refused`."""

    source: str
    """Its file or its package."""
    name: str
    kind: str
    status: Status = "ok"
    problems: tuple[str, ...] = ()
    """The first line of each says what is wrong."""
    warnings: tuple[str, ...] = ()
    tried: str = ""
    """How much was played, or why nothing was."""
    seconds: tuple[float, float] | None = None
    """A bot's mean decision, and its slowest."""

    def with_problems(self, problems: Iterable[str], status: Status = "failed") -> "Check":
        """This check with any further problems."""
        if not (found := tuple(problems)):
            return self
        return replace(self, status=status, problems=self.problems + found)

    def with_error(self, error: OldMaidError) -> "Check":
        """This check, ended by an error."""
        status: Status = "refused" if isinstance(error, ConfigError) else "failed"
        return self.with_problems([str(error)], status)


def exit_status(checks: Iterable[Check]) -> int:
    """That of the worst."""
    return max((_EXIT_STATUS.get(check.status, 0) for check in checks), default=0)


def format_checks(checks: Sequence[Check], format_: str) -> str:
    """As `table`, `json`, `csv` or `markdown`."""
    if format_ == "json":
        rows = [{k: v for k, v in asdict(check).items() if k != "seconds"} for check in checks]
        return as_json({"checks": rows})
    if format_ == "csv":
        headers = (*_COLUMNS, "first_problem", "first_warning", "mean_seconds", "slowest_seconds")
        return as_csv(headers, map(_csv_row, checks))
    markdown = format_ == "markdown"
    cells = [(*_cells(check), _notes(check)) for check in checks]
    parts = [as_table((*_COLUMNS, "tried"), cells, markdown=markdown, left=range(5))]
    parts += [_details(check, markdown) for check in checks if check.problems or check.warnings]
    counts = Counter(check.status for check in checks)
    parts.append(", ".join(f"{count:,} {status}" for status, count in counts.items()) + ".")
    return "\n\n".join(parts)


def _cells(check: Check) -> list[str]:
    return [getattr(check, column) for column in _COLUMNS]


def _csv_row(check: Check) -> list[object]:
    firsts = [
        texts[0].split("\n")[0] if texts else None for texts in (check.problems, check.warnings)
    ]
    return [*_cells(check), *firsts, *(check.seconds or (None, None))]


def _notes(check: Check) -> str:
    if check.seconds is None:
        return check.tried
    mean, slowest = (f"{1000 * each:,.{3 if each < 1e-3 else 1}f} ms" for each in check.seconds)
    return f"{check.tried}; {mean} per decision, slowest {slowest}"


def _details(check: Check, markdown: bool) -> str:
    title = f"{check.source} ({check.kind} {check.name}):"
    texts = [*check.problems, *(f"warning: {warning}" for warning in check.warnings)]
    body = indent(printable("\n\n".join(texts), keep="\n"), "    ")
    return f"{for_markdown(title)}\n\n{body}" if markdown else f"{printable(title)}\n{body}"
