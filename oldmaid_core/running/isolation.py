"""Bots that play apart: each has a process of its own, and a proxy in its seat.

A program gets lines of JSON, which docs/running.md describes. A Python bot gets the same facts
as pickles, which take a fraction of the time. Both answer in lines of JSON.
"""

import json
import pickle
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from io import BytesIO
from typing import Any, get_args

from pydantic_core import from_json

from oldmaid_core.game.cards import Card
from oldmaid_core.game.errors import IllegalAnswer, quoted
from oldmaid_core.game.events import Event, event_to_dict
from oldmaid_core.game.round import Question
from oldmaid_core.game.strategy import Strategy, View
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.bots.finding import FileReport
from oldmaid_core.loading.code.global_random import GlobalRandom, State
from oldmaid_core.loading.settings import Limits
from oldmaid_core.running.faults import STANDARD_ERROR, Fault, FaultError
from oldmaid_core.running.process import (
    LONGEST_LINE,
    Command,
    ProcessDied,
    WatchedProcess,
    our_command,
    read_line,
    tail,
)
from oldmaid_core.running.seat import Seat
from oldmaid_core.running.watch import APART, CALL, NOBODY, ROUND, STAMPS, Call, Watch

MOST_PROCESSES = 32
"""For one worker. Past that, one process must end before another starts."""
_USUAL_TABLE = 4

_Key = tuple[Hashable, int | None]

OnPrint = Callable[[str, Call], None]


class BotProcesses:
    """The processes of one worker's bots, which are kept from match to match."""

    def __init__(self) -> None:
        self._by_last_use: dict[_Key, WatchedProcess] = {}

    def get(self, bot: Bot, copy: int | None, limits: Limits, seated: int) -> WatchedProcess:
        """A bot that has several seats at one table has a `copy` for each.

        A file is looked into with no `copy`, and that process then serves its first bot to play.
        The last `seated` processes that were asked for are at the same table.
        """
        known = self._by_last_use
        process = known.pop(_key(bot, copy), None) or known.pop(_key(bot, None), None)
        if process is None or process.is_closed:
            if len(known) >= MOST_PROCESSES:
                # Bots take turns, so one that has just played will wait longest for its next.
                self._close([list(known)[-1 - max(seated, _USUAL_TABLE)]])
            program = bot.program and Command(bot.program.arguments(), folder=bot.program.folder)
            process = WatchedProcess(program or our_command("isolated"), limits)
        known[_key(bot, copy)] = process
        return process

    def end(self, bots: Collection[Bot]) -> None:
        """End the processes of these bots."""
        theirs = [_key(bot, copy)[0] for bot in bots for copy in (0, None)]
        self._close([key for key in self._by_last_use if key[0] in theirs])

    def close(self) -> None:
        """End them all."""
        self._close(list(self._by_last_use))

    def _close(self, keys: Iterable[_Key]) -> None:
        processes = [self._by_last_use.pop(key) for key in keys]
        for process in processes:
            process.end_input()
        for process in processes:
            process.close()


def _key(bot: Bot, copy: int | None) -> _Key:
    return (bot.origin, bot.source, bot.pickled, bot.installed) if copy is None else bot, copy


@dataclass
class Isolation:
    """The bots of one match that play apart: all but the built-in ones and the `sharing` seats.

    What they print goes to `on_print`, if there is one.
    """

    processes: BotProcesses
    limits: Limits
    sharing: Collection[int]
    watch: Watch
    on_print: OnPrint | None = None
    meddlers: frozenset[tuple[str, str]] = frozenset()
    """Once the match is over, the bots that changed their own process's shared state."""
    _proxies: dict[int, "Proxy"] = field(default_factory=dict)

    def takes(self, bot: Bot, seat: int) -> bool:
        """Whether this bot plays apart."""
        return bool(bot.program) or not (bot.is_built_in or seat in self.sharing)

    def look_into(self, bot: Bot) -> FileReport:
        """What a Python bot's file holds."""
        return PythonProxy(bot, 0, self._process(bot, 0, None), None).look()

    def seat(self, bot: Bot, seat: Seat, chance: GlobalRandom) -> Strategy:
        """Begin the match in the bot's process, and return what answers for it here."""
        kind = ProgramProxy if bot.program else PythonProxy
        copy = sum(each.bot == bot for each in self._proxies.values())
        process = self._process(bot, seat.number, copy)
        proxy = kind(bot, seat.number, process, self.on_print)
        self._proxies[seat.number] = proxy
        self.watch[CALL] = STAMPS["loading"][seat.number]  # or the wait would be put down to a rule
        proxy.start(seat, None if self.limits.isolate else chance)
        self.watch[CALL] = NOBODY
        return proxy

    def finish(self) -> None:
        """Tell the bots that the match is over. That may still bring a fault to light."""
        for seat, proxy in self._proxies.items():
            self.watch[CALL] = STAMPS["__del__"][seat]
            self.meddlers |= {proxy.bot.identity} if proxy.finish() else set()
        self.watch[CALL] = NOBODY

    def explain(self, error: BaseException, fault: Fault) -> Fault:
        """The fault that an error amounts to, if it came from a bot that plays apart."""
        proxy = self._proxies.get(fault.seat)
        fault = error.fault if proxy and isinstance(error, FaultError) else fault
        return proxy.explain(fault) if isinstance(proxy, ProgramProxy) else fault

    def _process(self, bot: Bot, seat: int, copy: int | None) -> WatchedProcess:
        self.watch[APART] |= 1 << seat
        try:
            return self.processes.get(bot, copy, self.limits, len(self._proxies))
        except OSError as error:
            if not bot.program:
                raise
            problem = f"could not be started: {error.strerror}"
            fault = Fault(bot=bot.name, seat=seat, kind="crash", round=None, problem=problem)
            raise FaultError(fault) from None


class Proxy(Strategy, ABC):
    """Raises FaultError when the process fails."""

    def __init__(
        self, bot: Bot, seat: int, process: WatchedProcess, on_print: OnPrint | None
    ) -> None:
        self.bot = bot
        self.seat = seat
        self._process = process
        self._on_print = on_print
        self._events: list[Event] = []
        vars(self).update({method: partial(self._decide, method) for method in get_args(Question)})

    def start(self, seat: Seat, chance: GlobalRandom | None) -> None:
        """Begin a match, with the global generators of this process if the bot is to share them."""
        self.rng, self.rules = seat.rng, seat.rules
        self._deck = {str(card): card for card in seat.rules.deck}

    def finish(self) -> bool:
        """End the match. Returns whether the bot has changed what bots in one process share."""
        if death := self._process.past_memory():
            raise self._failed(death, "")
        return False

    @abstractmethod
    def _decide(self, method: str, view: View) -> Any: ...

    def _exchange(self, message: bytes, method: str) -> bytes:
        try:
            return self._process.exchange(message, read_line)
        except ProcessDied as death:
            raise self._failed(death, method) from death

    def _failed(self, death: ProcessDied, method: str) -> FaultError:
        self._process.close(kill=True)
        return FaultError(death.fault(self.bot.name, death.call or Call(self.seat, method)))


class ProgramProxy(Proxy):
    """For a program in any language."""

    def start(self, seat: Seat, chance: GlobalRandom | None) -> None:
        super().start(seat, chance)
        rules, options = seat.rules, dict(self.bot.options)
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
        start = {"seat": seat.number, "seed": seed, "options": options, "rules": public}
        # It goes with the first question, so that a program that never reads is being timed.
        self._unsent = _line({"start": start})
        self._printed = ""

    def observe(self, event: Event) -> None:
        self._events.append(event)

    def explain(self, fault: Fault) -> Fault:
        """A fault with its standard error. This ends the process, which may be out of step."""
        errors = fault.traceback
        if not self._process.is_closed:
            self._process.kill()
            errors = self._process.take_errors()
            self._process.close()
        errors = tail(self._printed + errors)
        return replace(fault, traceback=f"{STANDARD_ERROR}\n{errors}" if errors else "")

    def _decide(self, method: str, view: View) -> Any:
        watch = self._process.watch
        watch[ROUND], watch[CALL] = view.round, STAMPS[method][self.seat]
        ask = {"ask": method, "view": view._asdict(), "events": [*map(event_to_dict, self._events)]}
        message, self._unsent = self._unsent + _line(ask), b""
        self._events.clear()
        text = self._exchange(message, method)
        if self._on_print and (printed := self._process.take_errors()):
            self._printed = tail(self._printed + printed) + "\n"
            self._on_print(printed, Call(self.seat, method))
        if len(text) > LONGEST_LINE:
            raise IllegalAnswer(f"wrote a line of more than {LONGEST_LINE:,} bytes")
        try:
            answer = from_json(text)
        except ValueError:
            shown = quoted(text.decode(errors="replace").strip())
            raise IllegalAnswer(f"wrote {shown}, which is not JSON") from None
        if answer == "default":
            return getattr(Strategy, method)(self, view)
        return read_answer(answer, self._deck)


class PythonProxy(Proxy):
    """For a Python bot, whose process runs `isolated.py`.

    Unless the run isolates its bots, the global generators go there and back whenever they have
    moved. So the match plays exactly as it would in one process.
    """

    _chance: GlobalRandom | None = None
    _theirs: State | None = None

    def look(self) -> FileReport:
        """What the bot's file holds."""
        found = self._begin("look", self.bot)
        super().finish()
        found.update({key: tuple(each) for key, each in found.items() if type(each) is list})
        return FileReport(**found)

    def start(self, seat: Seat, chance: GlobalRandom | None) -> None:
        super().start(seat, chance)
        self._chance = chance
        if self._begin("start", (self.bot, seat, self._on_print is not None)):
            in_order = self._on_print or chance
            vars(self)["observe"] = self._observe_now if in_order else self._events.append

    def finish(self) -> bool:
        has_changed = self._request("observe", "end", None)
        return super().finish() or bool(has_changed)

    def _observe_now(self, event: Event) -> None:
        """For when it matters just when the bot prints, or draws from the global generators."""
        self._events.append(event)
        self._request("observe", "observe", None)

    def _decide(self, method: str, view: View) -> Any:
        return read_answer(self._request(method, method, tuple(view)), self._deck)

    def _begin(self, task: str, details: object) -> Any:
        """Start a new series of pickles, in which later ones can refer to the first one's cards."""
        self._unsent = BytesIO()
        self._unsent.write(pickle.dumps(None))
        self._pickler = pickle.Pickler(self._unsent)
        answer = self._request("loading", task, details)
        self._pickler.fast = True  # or it would remember every view of the match as well
        return answer

    def _request(self, method: str, task: str, details: object) -> Any:
        """The answer to a task. A death outside the bot's own code is put down to `method`."""
        before, self._theirs = self._theirs, self._chance.save() if self._chance else None
        moved = None if self._theirs == before else self._theirs
        self._pickler.dump((moved, tuple(self._events), task, details))
        self._events.clear()
        message = self._unsent.getvalue()
        self._unsent.seek(0)
        self._unsent.truncate()
        answer = from_json(self._exchange(message, method))
        while type(answer) is dict and ("printed" in answer or "generators" in answer):
            if self._on_print and "printed" in answer:
                self._on_print(answer["printed"], Call(self.seat, answer["method"]))
            elif self._chance:
                self._theirs = state = pickle.loads(bytes.fromhex(answer["generators"]))
                self._chance.restore(state)
            answer = from_json(self._exchange(b"", method))
        if type(answer) is dict and "fault" in answer:
            fault = Fault(bot=self.bot.name, seat=self.seat, **answer["fault"])
            raise FaultError(fault) from (MemoryError() if answer["is_memory"] else None)
        return answer


def _line(message: object) -> bytes:
    return json.dumps(message, default=str).encode() + b"\n"


def read_answer(answer: Any, deck: Mapping[str, Card]) -> Any:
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
