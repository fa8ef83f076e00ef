"""`oldmaid check` of a one-line bot, beside the release. Run it on two cores that are idle."""

import re
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.measure import Target, install, oldmaid, print_targets
from benchmarks.speed import RELEASED, ROOT

PAIRS = 5
MOST_BESIDE_RELEASE = 0.6

_BOT = """
from oldmaid_core import Strategy

class First(Strategy):
    def pick(self, view):
        return 0
"""


def main() -> bool:
    """Print the rows for clock time and CPU time, and return whether the target holds."""
    with TemporaryDirectory() as folder:
        released = install(Path(folder, "released"), f"git+{ROOT.as_uri()}@{RELEASED}", pure=False)
        bot = Path(folder, "first.py")
        bot.write_text(_BOT)
        pairs = [
            [oldmaid("check", bot, interpreter=each) for each in (sys.executable, released)]
            for _ in range(PAIRS)
        ]
    tried = {re.findall(r"ok +(.* tables);", cost.stdout)[0] for pair in pairs for cost in pair}
    if len(tried) > 1:
        raise SystemExit(f"The checks did not try the same tables: {sorted(tried)}.")

    def beside(what: str, field: str, **limits: float) -> Target:
        ours, theirs = (
            median(getattr(cost, field) for cost in side) for side in zip(*pairs, strict=True)
        )
        figures = f"{ours:.1f} s beside {theirs:.1f} s, for {min(tried)}"
        return Target(what, ours / theirs, figures=figures, **limits)

    clock = beside(f"time of check / {RELEASED}", "clock", most=MOST_BESIDE_RELEASE)
    return print_targets([clock, beside("the same in CPU time", "cpu")])
