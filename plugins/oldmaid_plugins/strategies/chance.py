"""Choices that a seed repeats on every version of Python, which `Random.choice` does not."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from random import Random
from typing import TypeVar

from oldmaid_core import Card, shuffle

T = TypeVar("T")


def one_of(choices: Sequence[T], rng: Random) -> T:
    """Any one, with equal chances."""
    return choices[int(rng.random() * len(choices))]


def best_index(values: Sequence[float], rng: Random, *, highest: bool) -> int:
    """The index of the highest value, or of the lowest. Chance breaks a tie."""
    best = max(values) if highest else min(values)
    return one_of([index for index, value in enumerate(values) if value == best], rng)


def weighted_index(weights: Sequence[float], rng: Random) -> int:
    """An index, with chances in proportion to the weights."""
    totals = list(accumulate(weights))
    return bisect(totals, rng.random() * totals[-1], hi=len(totals) - 1)


def mixed_around(hand: Sequence[Card], card: Card, index: int, rng: Random) -> list[Card]:
    """A fan with `card` at `index`, and the rest of the hand mixed."""
    fan = list(hand)
    fan.remove(card)
    shuffle(fan, rng).insert(index, card)
    return fan
