"""Bots that play apart: each has a process of its own, and a proxy in its seat."""

import subprocess
from collections.abc import Callable, Collection, Hashable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

from oldmaid_core.game.strategy import Strategy
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.bots.finding import FileReport
from oldmaid_core.loading.code.global_random import GlobalRandom
from oldmaid_core.loading.settings import Limits
from oldmaid_core.running.faults import Fault, FaultError
from oldmaid_core.running.process import Command, WatchedProcess, our_command
from oldmaid_core.running.program import ProgramProxy, why_not_started
from oldmaid_core.running.proxy import OnPrint, Proxy, PythonProxy
from oldmaid_core.running.seat import Seat
from oldmaid_core.running.system import on_this_core
from oldmaid_core.running.watch import APART, CALL, NOBODY, STAMPS, Watch

MOST_PROCESSES = 32
"""For one worker. Past that, one process must end before another starts."""
_USUAL_TABLE = 4

_Key = tuple[Hashable, int | None]


class BotProcesses:
    """The processes of one worker's bots, which are kept from match to match."""

    def __init__(self, start_python: Callable[..., Any] = subprocess.Popen) -> None:
        self._start_python = start_python
        self._by_last_use: dict[_Key, Proxy] = {}

    def get(self, bot: Bot, copy: int | None, limits: Limits, seated: int) -> Proxy:
        """A bot that has several seats at one table has a `copy` for each.

        A file is looked into with no `copy`, and that process then serves its first bot to play.
        The last `seated` processes that were asked for are at the same table.
        """
        known = self._by_last_use
        proxy = known.pop(_key(bot, copy), None) or known.pop(_key(bot, None), None)
        if proxy is None or proxy.process.is_closed:
            if len(known) >= MOST_PROCESSES:
                # Bots take turns, so one that has just played will wait longest for its next.
                self._close([list(known)[-1 - max(seated, _USUAL_TABLE)]])
            if bot.program:
                program = Command(bot.program.arguments(), folder=bot.program.folder)
                proxy = ProgramProxy(bot, WatchedProcess(program, limits))
            else:
                python = our_command("isolated")._replace(start=self._start_python)
                proxy = PythonProxy(bot, WatchedProcess(python, limits))
        known[_key(bot, copy)] = proxy
        return proxy

    def end(self, bots: Collection[Bot]) -> None:
        """End the processes of these bots."""
        theirs = [_key(bot, copy)[0] for bot in bots for copy in (0, None)]
        self._close([key for key in self._by_last_use if key[0] in theirs])

    def close(self) -> None:
        """End them all."""
        self._close(list(self._by_last_use))

    def _close(self, keys: Iterable[_Key]) -> None:
        processes = [self._by_last_use.pop(key).process for key in keys]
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
    shares_a_core: bool = False
    """Whether the Python bots take turns on the core that this process is on."""
    meddlers: frozenset[tuple[str, str]] = frozenset()
    """Once the match is over, the bots that changed their own process's shared state."""
    _proxies: dict[int, Proxy] = field(default_factory=dict)

    def takes(self, bot: Bot, seat: int) -> bool:
        """Whether this bot plays apart."""
        return bool(bot.program) or not (bot.is_built_in or seat in self.sharing)

    def look_into(self, bot: Bot) -> FileReport:
        """What a Python bot's file holds."""
        proxy = self._proxy(bot, 0, None)
        assert isinstance(proxy, PythonProxy)
        return proxy.look(bot)

    def seat(self, bot: Bot, seat: Seat, chance: GlobalRandom) -> Strategy:
        """Begin the match in the bot's process, and return what answers for it here."""
        copy = sum(each.bot == bot for each in self._proxies.values())
        self._proxies[seat.number] = proxy = self._proxy(bot, seat.number, copy)
        self.watch[CALL] = STAMPS["loading"][seat.number]  # or the wait would be put down to a rule
        strategy = proxy.start(bot, seat, None if self.limits.isolate else chance, self.on_print)
        self.watch[CALL] = NOBODY
        return strategy

    def playing(self) -> AbstractContextManager[None]:
        """Enter it once all are seated, or a process that starts would have only one core."""
        python = [each for each in self._proxies.values() if isinstance(each, PythonProxy)]
        pids = [pid for each in python for pid in each.process.pids()]
        return on_this_core(pids if self.shares_a_core else ())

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
        return proxy.explain(fault) if proxy else fault

    def _proxy(self, bot: Bot, seat: int, copy: int | None) -> Proxy:
        self.watch[APART] |= 1 << seat
        try:
            return self.processes.get(bot, copy, self.limits, len(self._proxies))
        except OSError as error:
            if not bot.program:
                raise
            problem = f"could not be started: {why_not_started(bot.program, error)}"
            fault = Fault(bot=bot.name, seat=seat, kind="crash", round=None, problem=problem)
            raise FaultError(fault) from None
