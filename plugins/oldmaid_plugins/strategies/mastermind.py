"""The champion."""

from oldmaid_core import Event
from oldmaid_plugins.strategies.learner import Learner
from oldmaid_plugins.strategies.tracker import Tracker


class Mastermind(Learner, Tracker):
    """Learns each opponent's habits, and follows the maid round the table."""

    name = "mastermind"

    def __init__(self) -> None:
        Learner.__init__(self)
        Tracker.__init__(self)

    def observe(self, event: Event) -> None:
        Learner.observe(self, event)
        Tracker.observe(self, event)
