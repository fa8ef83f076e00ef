"""What all the bots in one process share, and whether any of it has been changed."""

import builtins
import math
import os
import random
import re
import sys
import threading
import time
from contextlib import suppress
from types import FunctionType
from typing import Any

from oldmaid_core.running import system

_OURS = re.compile(r"oldmaid_core$|oldmaid_core\.game|oldmaid_plugins")
"""The modules that a bot could reach through the public API."""
_LIBRARY = (builtins, math, random, time, random.Random)
"""The parts of Python's library that play depends on most."""


class SharedState:
    """A snapshot of this process."""

    def __init__(self) -> None:
        modules = [each for name, each in sys.modules.items() if _OURS.match(name)]
        classes = [
            value
            for module in modules
            for value in vars(module).values()
            if isinstance(value, type) and value.__module__ == module.__name__
        ]
        self._members = [(owner, dict(vars(owner))) for owner in (*classes, *modules, *_LIBRARY)]
        self._settings = _settings()
        self._recursion_limit = sys.getrecursionlimit()

    def has_changed(self) -> bool:
        """Whether anything differs that could change how another bot plays.

        A higher recursion limit harms no one, so it is only put back.
        """
        was_lowered = sys.getrecursionlimit() < self._recursion_limit
        sys.setrecursionlimit(self._recursion_limit)
        return was_lowered or _settings() != self._settings or _any_replaced(self._members)


def _settings() -> tuple[object, ...]:
    folder = None
    with suppress(OSError):  # it may have been deleted
        folder = os.getcwd()
    hooks = sys.gettrace(), sys.getprofile()
    threads = sum(thread.name != system.OUR_THREAD for thread in threading.enumerate())
    return folder, threads, hooks, system.limits_and_alarms()


def _any_replaced(namespaces: list[tuple[Any, dict[str, object]]]) -> bool:
    return any(
        not name.startswith("__") or isinstance(now.get(name), FunctionType)
        for owner, before in namespaces
        if [*(now := vars(owner)).values()] != [*before.values()]
        for name in before.keys() | now.keys()
        if now.get(name) is not before.get(name)
        # Python and pydantic add submodules to modules, and keep caches under double underscores.
        if name in before or isinstance(owner, type)
    )
