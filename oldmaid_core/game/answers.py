"""Reading what a bot or a rule has answered, which may be anything."""

import operator
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from oldmaid_core.game.cards import Card
from oldmaid_core.game.errors import IllegalAnswer, quoted


def read_index(answer: object, fan_size: int) -> int:
    """A place in the fan."""
    index = answer if type(answer) is int else whole_number(answer)
    if index is None or not 0 <= index < fan_size:
        shown = quoted(answer if index is None else index)
        raise IllegalAnswer(f"answered {shown}, not an index from 0 to {fan_size - 1}")
    return index


def read_target(answer: object, targets: tuple[int, ...]) -> int:
    """One of the seats that may be drawn from."""
    seat = whole_number(answer)
    if seat is None or seat not in targets:
        shown = quoted(answer if seat is None else seat)
        raise IllegalAnswer(f"answered {shown}, not a seat in {list(targets)}")
    return seat


def read_call(answer: object) -> bool:
    """True or False, or what equals one of them, as NumPy's do."""
    with suppress(Exception):  # `==` may be the bot's own code
        # After `in`, compiled code would take the answer for Python's own bool, and insist on it.
        if operator.contains((False, True), answer):
            return bool(answer)
    raise IllegalAnswer(f"answered {quoted(answer)}, not True or False")


def plain(answer: Any) -> Any:
    """A NumPy scalar or array as Python's own values. Anything else is left as it is."""
    with suppress(Exception):  # `tolist` may be the plugin's own code
        return answer.tolist()
    return answer


def whole_number(answer: Any) -> int | None:
    """The value of any integer type but bool, such as NumPy's."""
    try:
        return None if type(answer) is bool else operator.index(answer)
    except Exception:  # `__index__` may be the bot's own code
        return None


def describe_difference(given: Sequence[Card], returned: Sequence[object]) -> str:
    """How the cards that came back differ from those that were handed over."""
    cards = [card for card in returned if isinstance(card, Card)]
    if len(cards) < len(returned):
        stranger = next(card for card in returned if not isinstance(card, Card))
        return f"gave {quoted(stranger)}, which is not a card"
    lost = list((Counter(given) - Counter(cards)).elements())
    invented = list((Counter(cards) - Counter(given)).elements())
    changes = (("lost", lost), ("invented", invented))
    return " and ".join(f"{verb} {quoted(which)[1:-1]}" for verb, which in changes if which)
