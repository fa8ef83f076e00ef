"""A limit on plugin code that runs in this process, where no supervisor could stop it."""

import _thread
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NoReturn

from oldmaid_core.game.errors import PluginError, own_traceback

LOADING_SECONDS = 30


@contextmanager
def time_limit(what: str) -> Iterator[None]:
    """Interrupt the block, as Ctrl-C would, if it hangs. The error shows where it was.

    Within it, `os._exit` raises SystemExit, so that a plugin cannot end the command in silence.
    """
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is None:  # the signal is not ours to handle
        yield
        return
    start, timer = time.monotonic(), threading.Timer(LOADING_SECONDS, _interrupt)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    leave = os._exit
    os._exit = partial(_exit, leave, os.getpid())
    try:
        timer.start()  # Ctrl-C may come while this waits for the thread
        yield
    except KeyboardInterrupt as error:
        if time.monotonic() - start < LOADING_SECONDS * 0.99:
            raise
        where = own_traceback(error).removesuffix("KeyboardInterrupt").rstrip()
        raise PluginError(
            f"{what} was still loading after the limit of {LOADING_SECONDS} seconds.\n{where}"
        ) from None
    finally:
        os._exit = leave
        timer.cancel()
        if timer.is_alive():
            timer.join()
        signal.signal(signal.SIGINT, before)


def _exit(leave: Callable[[int], NoReturn], process: int, status: int) -> NoReturn:
    if os.getpid() != process:  # a child that the plugin has forked
        leave(status)
    raise SystemExit(f"os._exit would have ended the process with status {status}")


def _interrupt() -> None:
    if sys.platform == "win32":
        _thread.interrupt_main()
    else:  # only a real signal ends a wait
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
