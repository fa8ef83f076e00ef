"""The yardstick."""

from oldmaid_core import Strategy


class Uniform(Strategy):
    """Mixes its fan and makes every choice at random."""

    name = "random"
