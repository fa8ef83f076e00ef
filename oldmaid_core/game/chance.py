"""Randomness that is the same on every version of Python.

Only `Random.random()` is promised to be stable, so everything here is built on it.
"""

import hashlib
from collections.abc import Iterable
from copy import copy
from math import floor
from random import Random
from typing import TypeVar

from mypy_extensions import mypyc_attr

T = TypeVar("T")


def shuffle(cards: Iterable[T], rng: Random) -> list[T]:
    """Mix the cards and return them. A list is mixed in place; anything else is copied first."""
    mixed = cards if type(cards) is list else [*cards]
    left = len(mixed)
    while left > 1:
        chosen = floor(rng.random() * left)
        left -= 1
        mixed[left], mixed[chosen] = mixed[chosen], mixed[left]
    return mixed


def below(limit: int, rng: Random) -> int:
    """A uniform whole number from 0 to `limit - 1`."""
    return floor(rng.random() * limit)


def derive_seed(*place: int | str) -> int:
    """A seed for one place in a run, which says nothing about the seed of any other."""
    return int.from_bytes(hashlib.blake2b(repr(place).encode(), digest_size=8).digest())


def stream(*place: int | str) -> Random:
    """The random numbers of one place in a run."""
    return Stream(derive_seed(*place))


@mypyc_attr(native_class=False)
class Stream(Random):
    """A generator that is quick to copy."""

    def __deepcopy__(self, memo: object) -> Random:
        return copy(self)  # otherwise each of its 625 numbers is copied in Python


_Stream = Stream  # its name in a bot that an earlier release pickled
