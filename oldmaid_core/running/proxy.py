"""A bot that plays apart: the proxy in its seat and, for a Python bot, the host in its process.

The host is told only what that seat may see. It is sent tasks as pickles, which take a fraction of
the time of JSON. It answers each with a line of JSON, as a program does, since a pickle of its
making could run any code in the worker. Before that line may come objects that say what the bot
`printed` and where the global `generators` are, and in its place one that gives the bot's `fault`.
"""

import gc
import os
import pickle
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import asdict
from functools import partial
from types import SimpleNamespace
from typing import Any, Final, get_args

from mypy_extensions import mypyc_attr
from pydantic_core import from_json, to_json

from oldmaid_core.game.answers import read_call, whole_number
from oldmaid_core.game.cards import Card
from oldmaid_core.game.errors import IllegalAnswer, quoted
from oldmaid_core.game.events import Event, RoundStarted
from oldmaid_core.game.round import Question
from oldmaid_core.game.strategy import PublicRules, Strategy, View
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.bots.finding import FileReport
from oldmaid_core.loading.bots.strategies import look_into
from oldmaid_core.loading.code.global_random import GlobalRandom
from oldmaid_core.loading.code.source import fixed_path
from oldmaid_core.loading.registry import workers_registry
from oldmaid_core.running import system
from oldmaid_core.running.faults import (
    CALL,
    NOBODY,
    ROUND,
    STAMPS,
    Call,
    Fault,
    FaultError,
    read_stamp,
)
from oldmaid_core.running.players import Seat, dismiss, observes
from oldmaid_core.running.process import ProcessDied, WatchedProcess
from oldmaid_core.running.shared_state import SharedState
from oldmaid_core.running.stdio import StandardIO

OnPrint = Callable[[str, Call], None]

_QUESTIONS: Final = frozenset(get_args(Question))
_new_tuple: Final = tuple.__new__
LONGEST_LINE: Final = 1_000_000
_CHUNK: Final = 4096


class Lines:
    """The lines that come through a pipe, read more quickly than by Python's buffered files."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._unread = b""

    def read(self) -> bytes:
        """The next line, cut off some way past `LONGEST_LINE`. Raises EOFError if there is none."""
        line, end, rest = (self._unread or os.read(self._descriptor, _CHUNK)).partition(b"\n")
        while not end and len(line) <= LONGEST_LINE and (more := os.read(self._descriptor, _CHUNK)):
            more, end, rest = more.partition(b"\n")
            line += more
        self._unread = rest
        if not (line or end):
            raise EOFError
        return line

    def has_more(self) -> bool:
        """Whether anything has come after the last line that was read."""
        return bool(self._unread) or system.can_be_read(self._descriptor)


@mypyc_attr(allow_interpreted_subclasses=True)
class Proxy:
    """It lasts as long as its process, and raises FaultError when that fails."""

    def __init__(self, bot: Bot, process: WatchedProcess) -> None:
        self.bot = bot
        self.process = process
        self._lines = Lines(process.output.fileno())
        self._read: Callable[[], bytes] = self._lines.read
        self._seat = 0
        self._on_print: OnPrint | None = None
        self._events: list[Event] = []
        self._rules: PublicRules | None = None
        self._deck: dict[str, Card] = {}

    def start(
        self, bot: Bot, seat: Seat, chance: GlobalRandom | None, on_print: OnPrint | None
    ) -> Strategy:
        """Begin a match, with the global generators of this process if the bot is to share them."""
        self.bot, self._seat, self._on_print = bot, seat.number, on_print
        self._events.clear()
        if seat.rules != self._rules:
            self._take_rules(seat.rules)
        strategy = Strategy()
        vars(strategy).update({each: partial(self.decide, each) for each in _QUESTIONS})
        return strategy

    def decide(self, method: str, view: Any) -> object:
        """The bot's answer."""
        raise NotImplementedError

    def finish(self) -> bool:
        """End the match. Returns whether the bot has changed what bots in one process share."""
        if death := self.process.past_memory():
            raise self._failed(death, "")
        return False

    def explain(self, fault: Fault) -> Fault:
        """The bot's fault, with whatever only its process can tell."""
        return fault

    def _take_rules(self, rules: PublicRules) -> None:
        self._rules, self._deck = rules, {str(card): card for card in rules.deck}

    def _exchange(self, message: bytes, method: str) -> bytes:
        try:
            return self.process.exchange(message, self._read)
        except ProcessDied as death:
            raise self._failed(death, method) from death

    def _failed(self, death: ProcessDied, method: str) -> FaultError:
        self.process.close(kill=True)
        return FaultError(death.fault(self.bot.name, death.call or Call(self._seat, method)))


class PythonProxy(Proxy):
    """For a Python bot, whose process runs `host_a_bot`.

    Unless the run isolates its bots, the global generators go there and back whenever they have
    moved. So the match plays exactly as it would in one process.
    """

    def __init__(self, bot: Bot, process: WatchedProcess) -> None:
        super().__init__(bot, process)
        self._chance: GlobalRandom | None = None
        self._theirs: object = None
        self._unsent: list[bytes] = []
        self._dump: Callable[[object], None] = self._new_series(None)

    def look(self, bot: Bot) -> FileReport:
        """What the bot's file holds."""
        self.bot = bot
        found = self._request("loading", "look", pickle.dumps(bot))
        super().finish()
        found.update({key: tuple(each) for key, each in found.items() if type(each) is list})
        return FileReport(**found)

    def start(
        self, bot: Bot, seat: Seat, chance: GlobalRandom | None, on_print: OnPrint | None
    ) -> Strategy:
        strategy = super().start(bot, seat, chance, on_print)
        self._chance, self._theirs = chance, None
        seat = seat._replace(rules=self._rules or seat.rules)  # which it has been sent already
        if self._request("loading", "start", (pickle.dumps(bot), seat[:], on_print is not None)):
            in_order = on_print or chance
            vars(strategy)["observe"] = self._observe_now if in_order else self._events.append
        return strategy

    def decide(self, method: str, view: Any) -> object:
        return read_answer(self._request(method, method, view[:]), self._deck)

    def finish(self) -> bool:
        has_changed = self._request("observe", "end", None)
        return super().finish() or bool(has_changed)

    def _observe_now(self, event: Event) -> None:
        """For when it matters just when the bot prints, or draws from the global generators."""
        self._events.append(event)
        self._request("observe", "observe", None)

    def _take_rules(self, rules: PublicRules) -> None:
        super()._take_rules(rules)
        self._dump(None)  # ends the last series
        self._dump = self._new_series(rules)

    def _new_series(self, rules: PublicRules | None) -> Callable[[object], None]:
        """Start a series of pickles, in which later ones only refer to the rules and the cards."""
        pickler = pickle.Pickler(SimpleNamespace(write=self._unsent.append))
        pickler.dump(rules)
        pickler.fast = True  # or it would remember every view as well
        return pickler.dump

    def _request(self, method: str, task: str, details: object) -> Any:
        """The answer to a task. A death outside the bot's own code is put down to `method`."""
        moved = None
        if self._chance is not None and (now := self._chance.save()) != self._theirs:
            self._theirs = moved = now
        self._dump((moved, self._events or None, task, details))
        self._events.clear()
        message = b"".join(self._unsent)
        self._unsent.clear()
        while type(answer := from_json(self._exchange(message, method))) is dict:
            message = b""
            if "fault" in answer:
                fault = Fault(bot=self.bot.name, seat=self._seat, **answer["fault"])
                raise FaultError(fault) from (MemoryError() if answer["is_memory"] else None)
            if "printed" not in answer and "generators" not in answer:
                break
            if self._on_print and "printed" in answer:
                self._on_print(answer["printed"], Call(self._seat, answer["method"]))
            elif self._chance:
                self._theirs = state = pickle.loads(bytes.fromhex(answer["generators"]))
                self._chance.restore(state)
        return answer


def host_a_bot() -> None:
    """In a Python bot's own process: answer the worker until its tasks end."""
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


def read_answer(answer: object, deck: dict[str, Card]) -> object:
    """An answer as the engine takes it. The engine judges whether it is legal."""
    if isinstance(answer, list):
        return [
            (deck.get(each) or Card(each)) if isinstance(each, str) else _read_other(each)
            for each in answer
        ]
    return _read_other(answer)


def _read_other(value: object) -> object:
    return _Illegal(value["repr"]) if isinstance(value, dict) and "repr" in value else value


class _Illegal:
    """Stands for an answer that JSON cannot hold, so that the engine's message can quote it."""

    def __init__(self, text: object) -> None:
        self._text = str(text)

    def __repr__(self) -> str:
        return self._text
