"""The process in which bots run. `worker_process` starts it, sends it jobs and watches it."""

import faulthandler
import mmap
import os
import resource
import signal
import sys
import warnings
from contextlib import suppress
from multiprocessing.connection import Connection

from oldmaid_core.game.errors import OldMaidWarning
from oldmaid_core.running.executor import Executor


def main(channel: int, lifeline: int, shared: int, dump: int, memory: int) -> None:
    """Serve jobs until killed. All but `memory`, in megabytes, are file descriptors."""
    _guard(lifeline, channel)
    for descriptor in (channel, shared, dump):
        os.set_inheritable(descriptor, False)
    warnings.simplefilter("ignore", OldMaidWarning)  # the parent has given them already
    warnings.filterwarnings("ignore", "coroutine .* was never awaited")  # a fault says so
    faulthandler.enable(dump, all_threads=False)
    faulthandler.register(signal.SIGUSR1, dump, all_threads=False)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sys.tracebacklimit = 1000  # a bot may raise the recursion limit, and then use it all

    connection = Connection(channel)
    watch = memoryview(mmap.mmap(shared, 0)).cast("q")
    executor = Executor(watch, connection.send, memory)
    with suppress(EOFError, ConnectionError):
        while True:
            jobs, closely = connection.recv()
            for job in jobs:
                connection.send(executor.run(job, closely))


def _guard(lifeline: int, channel: int) -> None:
    """Fork a process that kills this one, and all that it started, when the parent is gone.

    A thread could not: a bot that loops in C never lets go of the interpreter.
    """
    sys.stderr.flush()
    if os.fork() == 0:
        os.close(channel)
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)
    os.close(lifeline)
