"""What is said to a bot in another process, and what it says back.

A program gets lines of JSON, which docs/running.md describes. A Python bot gets the same facts
as pickles, which take a fraction of the time. Both answer in lines of JSON.
"""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from oldmaid_core.game.answers import read_call, whole_number
from oldmaid_core.game.cards import Card
from oldmaid_core.game.errors import IllegalAnswer, quoted
from oldmaid_core.game.events import Event, event_to_dict
from oldmaid_core.game.strategy import View
from oldmaid_core.running.seat import Seat

Deck = Mapping[str, Card]
"""Cards by their text."""


def start_line(seat: Seat, options: Mapping[str, object]) -> bytes:
    """What begins a match for a program."""
    rules = seat.rules
    public = {
        "players": rules.players,
        "deck": rules.deck,
        "maids": list(dict.fromkeys(filter(rules.could_be_maid, rules.deck))),
        "fan": rules.fan,
        "maid_is_wanted": rules.maid_is_wanted,
        "rounds": rules.rounds,
        "settings": rules.settings,
    }
    seed = seat.play_seed % 2**31
    start = {"seat": seat.number, "seed": seed, "options": dict(options), "rules": public}
    return _line({"start": start})


def ask_line(method: str, view: View, events: Sequence[Event]) -> bytes:
    """What asks a program for a decision."""
    return _line({"ask": method, "view": view._asdict(), "events": [*map(event_to_dict, events)]})


def _line(message: object) -> bytes:
    return json.dumps(message, default=str).encode() + b"\n"


def write_answer(method: str, answer: Any) -> object:
    """What a Python bot answered, as JSON from which `read_answer` gives the same decision."""
    if method == "arrange":
        if hasattr(answer, "__iter__"):
            return [repr(each) if type(each) is Card else {"repr": quoted(each)} for each in answer]
    elif method == "call_swap":
        with suppress(IllegalAnswer):
            return read_call(answer)
    elif (number := whole_number(answer)) is not None and abs(number) < 2**63:
        return number
    return None if answer is None else {"repr": quoted(answer)}


def read_answer(answer: Any, deck: Deck) -> Any:
    """An answer as the engine takes it. The engine judges whether it is legal."""
    if type(answer) is list:
        return [
            (deck.get(each) or Card(each)) if type(each) is str else _read_other(each)
            for each in answer
        ]
    return _read_other(answer)


def _read_other(value: Any) -> Any:
    return _Illegal(value["repr"]) if type(value) is dict and "repr" in value else value


class _Illegal:
    """Stands for an answer that JSON cannot hold, so that the engine's message can quote it."""

    def __init__(self, text: object) -> None:
        self._text = str(text)

    def __repr__(self) -> str:
        return self._text
