"""Bots' files, written in a line or two."""

from textwrap import dedent, indent

ASKS_EVERYTHING = {"fan": "bluffing", "pickup": "draw_anyone"}
"""The settings under which a table of three or more is asked every method."""
METHODS = ("__init__", "choose_target", "arrange", "raise_card", "pick", "observe")

_IMPORTS = "import ctypes, itertools, os, random, sys, time\nfrom oldmaid_core import *\n"


def bot(body="pass", method="pick", *, top=""):
    """A bot that runs `body` in one method, and then plays as `random` does."""
    argument = {"__init__": "", "observe": "event"}.get(method, "view")
    return (
        f"{_IMPORTS}{dedent(top)}\n"
        "class Bot(Strategy):\n"
        f"    def {method}(self, {argument}):\n"
        f"{indent(dedent(body).strip(), ' ' * 8)}\n"
        f"        return super().{method}({argument})\n"
    )


def rows(result, variant=0):
    """The standings by name."""
    return {row.name: row for row in result.variants[variant].standings}


def first_faults(result, variant=0):
    """Each faulty bot's first fault, by name."""
    return {fault.bot: fault for fault in reversed(result.variants[variant].faults)}
