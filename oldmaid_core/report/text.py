"""Users' text made harmless wherever it is shown, and the tables and wording that reports share."""

import csv
import io
import json
import re
import textwrap
from collections.abc import Collection, Iterable, Sequence

# Control characters, lone surrogates, and the marks that reverse the direction of writing.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_MARKDOWN = re.compile(
    r"""
    [\\`*\[\]|~$]
    | (?<![^\W_])_ | _(?![^\W_])    # emphasis, which an underscore inside a word is not
    | ^\# | (?<=[ ])\#(?=\#*[ ]*$)  # the two ends of a heading
    | ^[-+](?=[ ])                  # a bullet
    | :(?=//) | (?<=www)\.          # a bare link
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^\d+(?=[.)][ ])")


def printable(text: str, *, keep: str = "") -> str:
    """Text with every control character but those in `keep` written out, as in `\\x1b`."""
    return _UNPRINTABLE.sub(
        lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text
    )


def for_markdown(text: str) -> str:
    """Text that Markdown shows as it is, even in a table or at the start of a line."""
    escaped = _LIST_NUMBER.sub(r"\g<0>\\", _MARKDOWN.sub(r"\\\g<0>", printable(text)))
    escaped = escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub("^ ", "&#32;", escaped)  # an indent would start a block of code


def for_spreadsheet(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def percent(share: float) -> str:
    """`38.7%`, with the same digits as the share has to three decimal places."""
    return f"{round(share, 3):.1%}"


def plural(count: int, noun: str, several: str = "") -> str:
    """`1 round`, `1,000 rounds`."""
    return f"{count:,} {noun if count == 1 else several or noun + 's'}"


def listed(items: Iterable[str], last_link: str = "and") -> str:
    """`a, b and c`."""
    *others, last = items
    return f"{', '.join(others)} {last_link} {last}" if others else last


def filled(paragraph: str, width: int | None, indent: str = "") -> str:
    """A paragraph broken between words to fit, or on one line if there is no `width`."""
    text = " ".join(paragraph.split())
    if width is None:
        return indent + text
    return textwrap.fill(
        text,
        width,
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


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


def as_csv(headers: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """CSV, with numbers in full and None as an empty cell."""
    body = csv_lines([headers, *rows])
    return byte_order_mark(body) + body


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    """Part of a CSV file, without its last newline."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [for_spreadsheet(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue().removesuffix("\n")


def byte_order_mark(text: str) -> str:
    """What must start a CSV file that holds this text, for Excel to read accents as UTF-8."""
    return "" if text.isascii() else "\ufeff"


def as_json(data: object) -> str:
    """Strict JSON in ASCII."""
    return json.dumps(data, indent=2, allow_nan=False)


def ordinal(number: int) -> str:
    """`1st`, `12th`, `23rd`."""
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"
