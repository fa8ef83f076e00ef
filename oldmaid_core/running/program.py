"""The proxy of a program in any language. Its lines of JSON are described in docs/running.md."""

import errno
import json
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic_core import from_json

from oldmaid_core.game.errors import ConfigError, IllegalAnswer, quoted
from oldmaid_core.game.events import event_to_dict
from oldmaid_core.game.strategy import Strategy
from oldmaid_core.loading.bots.bot import Bot, Program
from oldmaid_core.loading.code.global_random import GlobalRandom
from oldmaid_core.running import system
from oldmaid_core.running.faults import CALL, ROUND, STAMPS, STANDARD_ERROR, Call, Fault
from oldmaid_core.running.players import Seat
from oldmaid_core.running.process import WatchedProcess, tail
from oldmaid_core.running.proxy import LONGEST_LINE, OnPrint, Proxy, read_answer

_ELSEWHERE = "Print anything else to standard error"
_TWO_LINES = f"wrote two lines for one question. {_ELSEWHERE}"
_SECONDS_TO_REST = 1
_SECONDS_FOR_A_LATE_LINE = 0.2


class ProgramProxy(Proxy):
    """Nothing in a line says which question it answers, so a stray one shows only as one too many.

    To be sure of that takes a wait, until the program has come to rest. It is done after every
    answer of a process's first match, which a retry always is, and at the end of the others.
    """

    def __init__(self, bot: Bot, process: WatchedProcess) -> None:
        super().__init__(bot, process)
        self._matches = 0
        self._has_answered = False
        """Whether there has been a line, and the last one was JSON."""
        self._ever_rests = True

    def start(
        self, bot: Bot, seat: Seat, chance: GlobalRandom | None, on_print: OnPrint | None
    ) -> Strategy:
        strategy = super().start(bot, seat, chance, on_print)
        vars(strategy).update(seat=seat.number, rng=seat.rng(), rules=seat.rules)
        vars(strategy)["observe"] = self._events.append
        self._strategy = strategy
        rules, options = seat.rules, dict(bot.options)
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
        self._matches += 1
        return strategy

    def decide(self, method: str, view: Any) -> object:
        self._refuse_more(waits=False)
        watch = self.process.watch
        watch[ROUND], watch[CALL] = view.round, STAMPS[method][self._seat]
        ask = {"ask": method, "view": view._asdict(), "events": [*map(event_to_dict, self._events)]}
        message, self._unsent = self._unsent + _line(ask), b""
        self._events.clear()
        text = self._exchange(message, method)
        if self._on_print and (printed := self.process.take_errors()):
            self._printed = tail(self._printed + printed) + "\n"
            self._on_print(printed, Call(self._seat, method))
        self._has_answered = False
        answer = _parsed(text)
        self._has_answered = True
        self._refuse_more(waits=self._matches == 1)
        if answer == "default":
            return getattr(Strategy, method)(self._strategy, view)
        return read_answer(answer, self._deck)

    def finish(self) -> bool:
        self._refuse_more(waits=True)
        return super().finish()

    def explain(self, fault: Fault) -> Fault:
        """It gains its likely cause and the standard error. This ends the process."""
        problem, errors = self._problem(fault), fault.traceback
        if not self.process.is_closed:
            self.process.kill()
            errors = self.process.take_errors()
            self.process.close()
        errors = tail(self._printed + errors)
        return replace(fault, problem=problem, traceback=errors and f"{STANDARD_ERROR}\n{errors}")

    def _problem(self, fault: Fault) -> str:
        assert self.bot.program
        if fault.kind == "illegal" and self._has_answered:
            if not self._lines.has_more():  # the true answer may still be on its way
                time.sleep(_SECONDS_FOR_A_LATE_LINE)
            return _TWO_LINES if self._lines.has_more() else fault.problem
        if fault.kind == "timeout":
            return f"{fault.problem}. If it had answered, did it end the line and flush its output?"
        if fault.kind == "crash" and not self._has_answered:
            return ": ".join(filter(None, (fault.problem, _windows_ending(self.bot.program))))
        return fault.problem

    def _refuse_more(self, *, waits: bool) -> None:
        if self._has_answered:
            if waits and self._ever_rests:
                self._ever_rests = self._comes_to_rest()
            if self._lines.has_more():
                raise IllegalAnswer(_TWO_LINES)

    def _comes_to_rest(self) -> bool:
        """Where the system cannot tell, it is given a moment."""
        deadline = time.monotonic() + _SECONDS_TO_REST
        while not (is_asleep := system.is_asleep(self.process.pids())):
            time.sleep(0.001 if is_asleep is None else 0.0001)
            if is_asleep is None or time.monotonic() > deadline:
                break
        return is_asleep is not False


def why_not_started(program: Program, error: OSError) -> str:
    """The system blames a script that exists, when it is the script's first line that is wrong."""
    name, line = program.command[0], _first_line(program)
    if error.errno == errno.ENOEXEC:
        return (
            f"the first line of {name}, {line[:40]!r}, does not start with #! and what runs it. "
            "Mend that, or put what runs it first in the command, as in `node bot.js`"
        )
    if line.startswith("#!") and error.filename == program.arguments()[0]:
        missing = f"the first line of {name}, {line!r}, names nothing that can be run"
        return _windows_ending(program) or missing
    return str(error.strerror)


def _windows_ending(program: Program) -> str:
    line = _first_line(program)
    if not (line.startswith("#!") and line.endswith("\r")):
        return ""
    return (
        f"the first line of {program.command[0]}, {line!r}, ends as lines do on Windows. "
        "Save the file with LF line endings"
    )


def _first_line(program: Program) -> str:
    with suppress(OSError, ConfigError), open(program.arguments()[0], "rb") as file:
        return file.readline(200).decode(errors="replace").removesuffix("\n")
    return ""


def _parsed(line: bytes) -> object:
    if len(line) > LONGEST_LINE:
        raise IllegalAnswer(f"wrote a line of more than {LONGEST_LINE:,} bytes")
    try:
        return from_json(line)
    except ValueError:
        shown = quoted(line.decode(errors="replace").strip())
        raise IllegalAnswer(f"wrote {shown}, which is not JSON. {_ELSEWHERE}") from None


def _line(message: object) -> bytes:
    return json.dumps(message, default=str).encode() + b"\n"
