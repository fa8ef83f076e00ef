"""What `play_match` costs in a loop when it is given names, beside loaded things."""

import tempfile
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from benchmarks.measure import Target, medians, print_targets
from oldmaid_core import Strategy, load_variant, play_match
from oldmaid_core.game.variant import Variant
from oldmaid_core.running.in_process import AnyBot
from oldmaid_plugins.strategies.habits import Hider, Keeper

MATCHES = 300

_FILE = """
from oldmaid_core import Strategy

class Reaching(Strategy):
    def __init__(self, at: int = 0):
        self.at = at

    def pick(self, view):
        return self.at
"""


def main() -> bool:
    """Print the ratios, and return whether they hold."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "reaching.py")
        file.write_text(_FILE)
        reaching: type[Strategy] = type(play_match("classic", [file, file]).bots[0])
        return print_targets(
            [
                _compare("two built-in bots", ["hider", "keeper"], [Hider, Keeper]),
                _compare(
                    "four, with options", ["hider:habit=1"] * 4, [partial(Hider, habit=1)] * 4
                ),
                _compare("a file", [file, "keeper"], [reaching, Keeper]),
                _compare("a file with an option", [f"{file}:at=0", "keeper"], [reaching, Keeper]),
            ]
        )


def _compare(what: str, names: Sequence[AnyBot], classes: Sequence[AnyBot]) -> Target:
    named, loaded = medians(
        7, partial(_seconds, "classic", names), partial(_seconds, load_variant("classic"), classes)
    )
    figures = f"{named * 1e6:.0f} and {loaded * 1e6:.0f} microseconds for a match of one round"
    return Target(what, named / loaded, most=2, figures=figures)


def _seconds(variant: str | Variant, bots: Sequence[AnyBot]) -> float:
    start = time.process_time()
    for seed in range(MATCHES):
        play_match(variant, bots, rounds=1, seed=seed)
    return (time.process_time() - start) / MATCHES
