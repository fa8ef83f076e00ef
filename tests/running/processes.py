"""Runs in processes of their own, for tests that signal them."""

import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import partial

import psutil
import pytest

ON_WINDOWS = sys.platform == "win32"
posix_only = pytest.mark.skipif(ON_WINDOWS, reason="Windows has no such signal or limit")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can do this")


@contextmanager
def started(*arguments, module="oldmaid_core", **options):
    """A running command, which is killed at the end of the block if need be."""
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    if not ON_WINDOWS:
        # A suite that was started in the background passes on an order to ignore Ctrl-C.
        options["preexec_fn"] = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with psutil.Popen(command, **options) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def wait_until(condition, seconds=300):
    """Return as soon as it holds. The limit is only there to end a test that has failed."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def is_alive(process):
    """A zombie is not: it waits only for the system to clear it away."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
