"""The process of one Python bot that plays apart. It is told only what that bot's seat may see.

A `PythonProxy` sends it tasks, and it answers each with a line of JSON. Before that line may come
objects that say what the bot `printed` and where the global `generators` are, and in its place one
that gives the bot's `fault`.
"""

import gc
import os
import pickle
from contextlib import ExitStack, suppress
from dataclasses import asdict
from typing import Any, Final, get_args

from pydantic_core import to_json

from oldmaid_core.game.answers import read_call, whole_number
from oldmaid_core.game.cards import Card
from oldmaid_core.game.errors import IllegalAnswer, quoted
from oldmaid_core.game.events import Event, RoundStarted
from oldmaid_core.game.round import Question
from oldmaid_core.game.strategy import Strategy, View
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.bots.strategies import look_into
from oldmaid_core.loading.code.global_random import GlobalRandom
from oldmaid_core.loading.code.source import fixed_path
from oldmaid_core.loading.registry import workers_registry
from oldmaid_core.running.faults import Fault
from oldmaid_core.running.loop import observes
from oldmaid_core.running.seat import Seat, dismiss
from oldmaid_core.running.shared_state import SharedState
from oldmaid_core.running.stdio import StandardIO
from oldmaid_core.running.watch import CALL, NOBODY, ROUND, STAMPS, Call, read_stamp

_QUESTIONS: Final = frozenset(get_args(Question))
_new_tuple: Final = tuple.__new__


def main() -> None:
    """Answer the worker until its tasks end."""
    with suppress(EOFError):
        _Host().serve()
    os._exit(0)  # without waiting for what the bot has left behind


class _Host:
    def __init__(self) -> None:
        self._stdio = StandardIO(self._on_print)
        self._watch = self._stdio.watch
        self._state: SharedState | None = None
        self._chance = GlobalRandom().__enter__()  # for as long as the process lasts
        self._workers: object = None
        """The worker's global generators, if the bot is to play as it would there."""
        self._match = ExitStack()
        self._seat = 0
        self._strategies: dict[int, Strategy] = {}
        self._names: dict[int, str] = {}
        gc.freeze()

    def serve(self) -> None:
        while True:
            load = pickle.Unpickler(self._stdio.incoming).load
            if rules := load():
                self._names = {card.code: str(card) for card in rules.deck}
            while (message := load()) is not None:
                moved, events, task, details = message
                try:
                    answer = to_json(self._answer(moved, events, task, details))
                except BaseException as error:
                    answer = to_json(self._fault(error))
                self._watch[CALL] = NOBODY
                self._stdio.send(answer + b"\n")

    def _answer(self, moved: Any, events: list[Event] | None, task: str, details: Any) -> object:
        if moved is not None:
            self._workers = moved
            self._chance.restore(moved)
        if events is not None:
            self._observe(events)
        answer: object = None
        if task in _QUESTIONS:
            view: Any = _new_tuple(View, details)
            self._watch[ROUND], self._watch[CALL] = view.round, STAMPS[task][self._seat]
            answer = getattr(self._strategies[self._seat], task)(view)
            answer = write_answer(task, answer, self._names)
        elif task == "start":
            answer = self._start(pickle.loads(details[0]), Seat(*details[1]), details[2])
        elif task == "end":
            self._leave()
            return bool(self._state and self._state.has_changed())
        elif task == "look":
            self._watch[CALL] = STAMPS["loading"][0]
            return asdict(look_into(pickle.loads(details)))
        if self._workers is not None and self._workers != (now := self._chance.save()):
            self._workers = now
            self._stdio.send(to_json({"generators": pickle.dumps(now).hex()}) + b"\n")
        return answer

    def _fault(self, error: BaseException) -> dict[str, object]:
        call = read_stamp(self._watch[CALL]) or Call(self._seat, "observe")
        fault = vars(Fault.of(error, "", call, self._watch[ROUND]))
        what = {key: fault[key] for key in ("kind", "round", "problem", "traceback")}
        return {"fault": what, "is_memory": isinstance(error, MemoryError)}

    def _start(self, bot: Bot, seat: Seat, keeps_prints: bool) -> bool:
        """Returns whether the bot needs events."""
        self._leave()  # in case the last match was cut short
        self._stdio.reset(keeps_prints=keeps_prints)
        self._seat = seat.number
        self._watch[ROUND] = 0
        if self._workers and not self._state:
            workers_registry()  # so that a change to a built-in plugin is noticed too
            self._state = SharedState()
        self._match.enter_context(fixed_path())
        strategy = seat.take(bot, self._chance, self._watch)
        self._strategies[seat.number] = strategy
        return observes(strategy)

    def _observe(self, events: list[Event]) -> None:
        strategy, stamp = self._strategies[self._seat], STAMPS["observe"][self._seat]
        for event in events:
            if isinstance(event, RoundStarted):
                self._watch[ROUND] = event.round
            self._watch[CALL] = stamp
            strategy.observe(event)

    def _leave(self) -> None:
        dismiss(self._strategies, self._watch)
        self._match.close()

    def _on_print(self, text: str, call: Call | None) -> None:
        if call:
            self._stdio.send(to_json({"printed": text, "method": call.method}) + b"\n")


def write_answer(method: str, answer: Any, names: dict[int, str]) -> object:
    """What a Python bot answered, as JSON from which the proxy gives the same decision."""
    if method == "arrange":
        if type(answer) is list or hasattr(answer, "__iter__"):
            return [
                (names.get(each.code) or str(each))
                if type(each) is Card
                else {"repr": quoted(each)}
                for each in answer
            ]
    elif method == "call_swap":
        with suppress(IllegalAnswer):
            return read_call(answer)
    elif (number := whole_number(answer)) is not None and abs(number) < 1 << 63:
        return number
    return None if answer is None else {"repr": quoted(answer)}
