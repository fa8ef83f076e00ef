"""The built-in bots, from the yardstick to the champion."""

from oldmaid_core import Strategy
from oldmaid_plugins.strategies.habits import Hider, Keeper, Sorter
from oldmaid_plugins.strategies.uniform import Uniform

STRATEGIES: tuple[type[Strategy], ...] = (Uniform, Sorter, Keeper, Hider)
