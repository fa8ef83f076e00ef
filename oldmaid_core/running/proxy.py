"""What sits in the seat of a bot that plays apart, and asks its process.

A Python bot is sent pickles, which take a fraction of the time of JSON. It answers in lines of
JSON, as a program does, since a pickle of its making could run any code here.
"""

import pickle
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any, get_args

from mypy_extensions import mypyc_attr
from pydantic_core import from_json

from oldmaid_core.game.cards import Card
from oldmaid_core.game.events import Event
from oldmaid_core.game.round import Question
from oldmaid_core.game.strategy import PublicRules, Strategy
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.bots.finding import FileReport
from oldmaid_core.loading.code.global_random import GlobalRandom
from oldmaid_core.running.faults import Fault, FaultError
from oldmaid_core.running.pipes import Lines
from oldmaid_core.running.process import ProcessDied, WatchedProcess
from oldmaid_core.running.seat import Seat
from oldmaid_core.running.watch import Call

OnPrint = Callable[[str, Call], None]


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
        vars(strategy).update({each: partial(self.decide, each) for each in get_args(Question)})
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
    """For a Python bot, whose process runs `isolated.py`.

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
