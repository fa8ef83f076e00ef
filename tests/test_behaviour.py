"""A seed always plays the same way, unless the behaviour version says that it does not.

The digest covers the schedule, every built-in variant and bot, and the seeds of a user's bot.
It must also be the same on every version of Python.
"""

import hashlib
import json

from oldmaid_core import run_tournament
from oldmaid_core.running.jobs import BEHAVIOUR
from tests.running.bots import bot

DIGESTS = {1: "06f42a3b64c307ce"}
"""By behaviour version. Add to it, and never change an entry."""


def test_play_changes_only_with_the_behaviour_version(write):
    write("own.py", bot("return int((random.random() + self.rng.random()) / 2 * view.fan_size)"))
    results = [
        run_tournament("world-tour", rounds=4, repetitions=1, workers=1),
        run_tournament(bots=["own.py", "mastermind"], against="hider", repetitions=2, seed=1),
    ]
    play = [
        [variant.cards_drawn, row.name, row.points_per_round, row.maid_rate, row.faults]
        for result in results
        for variant in result.variants
        for row in variant.standings
    ]
    assert hashlib.sha256(json.dumps(play).encode()).hexdigest()[:16] == DIGESTS[BEHAVIOUR]
