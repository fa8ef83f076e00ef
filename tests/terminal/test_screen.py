"""The game through a real pseudo-terminal."""

import os
import select
import subprocess
import sys
import time

import psutil
import pytest

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="needs a pty")]

CTRL_C, CTRL_D = b"\x03", b"\x04"
# Opening its own terminal makes that the controlling one, so that Ctrl-C reaches the process.
LAUNCH = """
import os, runpy, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
os.close(os.open(os.ttyname(0), os.O_RDWR))
runpy.run_module("oldmaid_core", run_name="__main__")
"""


def play(keys, **environment):
    """Type each of `keys` at a prompt, and then Enter at the rest. Gives the status and screen."""
    ours, theirs = os.openpty()
    usual = {"LC_ALL": "C.UTF-8", "TERM": "xterm", "NO_COLOR": "", "PYTHONIOENCODING": ""}
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", LAUNCH, "play", "--seed=3", "--rounds=1"],
        env=os.environ | usual | environment,
        start_new_session=True,
        **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
    )
    os.close(theirs)
    screen, keys = b"", iter(keys)
    try:
        while shown := read(ours):
            screen += shown
            if screen.endswith(b" > "):
                # Python holds back a Ctrl-C that comes in the instant before it starts to read.
                while psutil.Process(process.pid).status() == psutil.STATUS_RUNNING:
                    time.sleep(0.001)
                os.write(ours, next(keys, b"\n"))
        return process.wait(60), screen.decode()
    finally:
        process.kill()
        os.close(ours)


def read(terminal):
    assert select.select([terminal], [], [], 60)[0], "the game shows no prompt"
    try:
        return os.read(terminal, 65536)
    except OSError:  # the process has ended
        return b""


def test_a_match_is_played_in_suit_symbols_and_colour():
    status, screen = play([b"x\n", b"1\n"])
    assert status == 0
    for part in ("\x1b[31m", "♥", "▒▒", "Type a number from 1 to 8", "You take the 1st", "Score"):
        assert part in screen


def test_no_color_is_respected_and_q_leaves():
    status, screen = play([b"q\n"], NO_COLOR="1")
    assert (status, "\x1b" in screen, "♥" in screen) == (0, False, True)


@pytest.mark.parametrize("environment", [{"PYTHONIOENCODING": "ascii"}, {"LC_ALL": "C"}])
def test_it_works_in_ascii_and_the_end_of_input_leaves(environment):
    status, screen = play([CTRL_D], TERM="dumb", **environment)
    assert (status, screen.isascii(), "\\" in screen) == (0, True, False)
    assert "[##] [##]" in screen
    assert screen.endswith("> \r\nYou leave the table.\r\n")


def test_ctrl_c_is_an_interruption_and_no_bots_fault():
    status, screen = play([CTRL_C])
    assert (status, "Traceback" in screen) == (130, False)
    assert screen.endswith("\r\nInterrupted.\r\n")
