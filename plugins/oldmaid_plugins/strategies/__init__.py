"""The built-in bots, from the yardstick to the champion."""

from oldmaid_core import Strategy
from oldmaid_plugins.strategies.habits import Bluffer, Hider, Keeper, Sorter, Trusting
from oldmaid_plugins.strategies.learner import Learner
from oldmaid_plugins.strategies.mastermind import Mastermind
from oldmaid_plugins.strategies.tracker import Tracker
from oldmaid_plugins.strategies.uniform import Uniform

STRATEGIES: tuple[type[Strategy], ...] = (
    Uniform,
    Sorter,
    Keeper,
    Hider,
    Bluffer,
    Trusting,
    Tracker,
    Learner,
    Mastermind,
)
