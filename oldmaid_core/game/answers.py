"""Reading a bot's answers, and saying what is wrong with an illegal one."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any

from oldmaid_core.game.cards import Card
from oldmaid_core.game.errors import quoted
from oldmaid_core.game.referee import describe_difference


class IllegalAnswer(Exception):
    """The answer to a round's latest question breaks the rules."""


def read_target(answer: object, targets: Sequence[int]) -> int:
    """The seat that the drawer chose."""
    seat = _whole_number(answer)
    if seat is None or seat not in targets:
        raise IllegalAnswer(f"answered {quoted(answer)}, not a seat in {list(targets)}")
    return seat


def read_index(answer: object, fan_size: int) -> int:
    """A place in the fan, from any integer type but bool."""
    index = _whole_number(answer)
    if index is None or not 0 <= index < fan_size:
        raise IllegalAnswer(f"answered {quoted(answer)}, not an index from 0 to {fan_size - 1}")
    return index


def wrong_fan(answer: object, hand: Iterable[Card]) -> IllegalAnswer:
    """The error for a fan that is not the hand in some order."""
    if isinstance(answer, list):
        return IllegalAnswer(describe_difference(list(hand), answer))
    return IllegalAnswer(f"answered {quoted(answer)}, not the cards of view.hand")


def _whole_number(answer: Any) -> int | None:
    try:
        return None if isinstance(answer, bool) else operator.index(answer)
    except Exception:  # `__index__` may be the bot's own code
        return None
