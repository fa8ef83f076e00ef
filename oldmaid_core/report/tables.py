"""Rows as a terminal table, Markdown or CSV, and results as JSON."""

import csv
import io
import json
from collections.abc import Collection, Iterable, Sequence

from oldmaid_core.report.text import for_markdown, for_spreadsheet, printable


def as_table(
    headers: Sequence[str],
    rows: Iterable[Sequence[str]],
    *,
    markdown: bool = False,
    left: Collection[int] = (0,),
) -> str:
    """A table of cells that are already text. Columns not in `left` are aligned right."""
    from tabulate import tabulate  # slow to import, and JSON does not need it

    clean = for_markdown if markdown else printable
    cells = [[clean(cell) for cell in row] for row in rows]
    sides = ["left" if column in left else "right" for column in range(len(headers))]
    return tabulate(
        cells,
        [clean(header) for header in headers],
        tablefmt="pipe" if markdown else "simple",
        colalign=sides if cells else None,
        disable_numparse=True,
    )


def as_csv(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """CSV, with numbers in full and None as an empty cell."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [for_spreadsheet(cell) if isinstance(cell, str) else cell for cell in row]
        for row in (headers, *rows)
    )
    body = text.getvalue().removesuffix("\n")
    # Excel reads accents as UTF-8 only after a byte-order mark.
    return body if body.isascii() else f"\ufeff{body}"


def as_json(data: object) -> str:
    """Strict JSON in ASCII."""
    return json.dumps(data, indent=2, allow_nan=False)
