"""Prints the CPU seconds of `mastermind` itself, at every table that `showcase` can seat it at.

It is run as a script, so that an earlier release can run it too. The calls are recorded and then
made again, since a clock around each would take as long as some of them do.
"""

import time
from collections.abc import Iterable
from itertools import combinations
from typing import SupportsIndex

from oldmaid_core import Card, Event, View, load_variant, play_match
from oldmaid_core.testing import make_bot
from oldmaid_plugins.strategies.mastermind import Mastermind

OTHERS = "random", "sorter", "keeper", "hider", "bluffer", "trusting", "learner"
ROUNDS = 50

calls: list[tuple[str, object]] = []


class Recorded(Mastermind):
    """Notes each call that `classic` makes."""

    def arrange(self, view: View) -> Iterable[Card]:
        calls.append(("arrange", view))
        return super().arrange(view)

    def pick(self, view: View) -> SupportsIndex:
        calls.append(("pick", view))
        return super().pick(view)

    def observe(self, event: Event) -> None:
        calls.append(("observe", event))
        super().observe(event)


def main() -> float:
    """Play at each table three times, and time the calls."""
    classic, seconds = load_variant("classic"), 0.0
    for seed, others in enumerate([*combinations(OTHERS, 3)] * 3):
        calls.clear()
        play_match(classic, [Recorded, *others], rounds=ROUNDS, seed=seed)
        bot = make_bot(Mastermind, variant=classic, players=4, rounds=ROUNDS)
        began = time.process_time()
        for method, argument in calls:
            getattr(bot, method)(argument)
        seconds += time.process_time() - began
    return seconds


if __name__ == "__main__":
    print(main())
