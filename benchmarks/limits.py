"""Time and memory to refuse a file that is past a limit: python -m benchmarks.limits

Each file is loaded by a new process, so the figures include starting Python.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

MOST_SECONDS = 2
MOST_MEGABYTES = 200
_FULL = 999_000
"""Just under the limit on a file's size, so that it has to be read."""

# The peak is Linux's VmHWM, since a child's ru_maxrss starts from its parent's.
_LOAD = """
import sys, time, warnings
from oldmaid_core import ConfigError, load_variant
from oldmaid_core.loading.settings import Reference
from oldmaid_core.loading.registry import Registry
from oldmaid_core.tournament.arguments import file_kind, read_tournament

warnings.simplefilter("ignore")
file = Reference(sys.argv[1])
try:
    is_tournament = file_kind(file, Registry()) == "tournament"
    read_tournament(file, Registry()) if is_tournament else load_variant(file.text)
    message = "accepted"
except ConfigError as error:
    message = str(error)
peak = open("/proc/self/status").read().partition("VmHWM:")[2].split()[0]
print(time.process_time(), int(peak) * 1024 / 1e6, message)
"""


class Case(NamedTuple):
    """A file, and some words that its refusal must have."""

    name: str
    text: str
    words: str


def _filled(start: str, unit: str, end: str = "") -> str:
    return start + unit * (_FULL // len(unit.encode())) + end


def _bomb(first: str, form: str) -> str:
    levels = (f"a{n}: &a{n} " + form % ", ".join([f"*a{n - 1}"] * 9) for n in range(1, 12))
    return "\n".join([f"a0: &a0 {first}", *levels])


def cases() -> Iterator[Case]:
    """Files that are past each limit, and the slowest that we know to refuse for other reasons."""
    values = "100,000 values"
    yield Case("10 MB", "# padding\n" * 1_000_000, "1 MB")
    yield Case("nested brackets", _filled("deck: ", "["), "nesting")
    yield Case("nested dashes", _filled("deck:\n", "- "), "nesting")
    yield Case("alias bomb", _bomb("[lol]", "[%s]"), values)
    yield Case("merge-key bomb", _bomb("{a: b}", "{<<: [%s]}"), values)
    yield Case("long text, many aliases", f"a: &a {'x' * 500_000}\nb: [{'*a,' * 90_000}]", "1 MB")
    yield Case("1 MB list", _filled("deck: [", "1,", "]"), values)
    yield Case("1 MB list in curly quotes", _filled("deck: [", "“a”,", "]"), values)
    yield Case("1 MB of dashes", _filled("deck:\n", "-\n"), values)
    yield Case("1 MB of tabbed lines", _filled("deck:\n", "\t- a\n"), values)
    yield Case("1 MB list without brackets", _filled("deck:\n  without: ", "2C,"), "limit")
    yield Case("1 MB list without commas", _filled("deck:\n  without: ", "2C "), "1,000 cards")
    yield Case("a billion packs", "deck: {packs: 1e9}", "1,000 cards")
    pictures = ",".join(f"p{number}" for number in range(99_000))
    yield Case("99,000 pictures", f"deck: {{rule: pictures, pairs: [{pictures}]}}", "1,000 cards")
    yield Case("17 players", "players: 2-17", "16 players")
    yield Case("99,000 bots", f"bots: [{'random,' * 99_000}]", "500 bots")
    yield Case("1 MB of bots without commas", _filled("bots: ", "random "), "500 bots")
    yield Case("49,000 unknown keys", "".join(f"k{n}: 1\n" for n in range(49_000)), "no key")
    yield Case("1 MB rule name", _filled("pickup: ", "x"), "no rule")
    yield Case("1 MB number", _filled("deal:\n  first: ", "9"), "whole number")
    yield Case("1 MB of empty lines", _filled("", "\n"), "empty")
    yield Case("1 MB of words", _filled("", "a\n"), "key: value")


def measure(case: Case) -> tuple[float, float, bool]:
    """CPU seconds, peak megabytes, and whether the refusal names the cause."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "case.yaml")
        path.write_text(case.text, encoding="utf-8")
        command = [sys.executable, "-X", "utf8", "-c", _LOAD, str(path)]
        output = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    seconds, megabytes, message = output.split(" ", 2)
    return float(seconds), float(megabytes), case.words in message


def main() -> bool:
    """Print a row for each file, and return whether all were refused within the targets."""
    rows = []
    for case in cases():
        seconds, megabytes, is_named = measure(case)
        holds = is_named and seconds < MOST_SECONDS and megabytes < MOST_MEGABYTES
        rows.append((case.name, seconds, round(megabytes), is_named, holds))
    target = f"under {MOST_SECONDS} s and {MOST_MEGABYTES} MB"
    print(tabulate(rows, ("file", "CPU s", "peak MB", "cause named", target), floatfmt=".2f"))
    return all(row[-1] for row in rows)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
