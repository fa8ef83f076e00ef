"""A bot's options, and methods that would never be called."""

import pytest

from oldmaid_core import ConfigError, play_match
from oldmaid_core.game.errors import OldMaidWarning
from tests.running.bots import bot

TUNED = """
from __future__ import annotations
from dataclasses import dataclass
from pathlib import Path
from oldmaid_core import Strategy
@dataclass
class Tuned(Strategy):
    depth: int
    greedy: bool = False
    label: str = ""
    weights: Path | None = None
"""


def seated(reference):
    return play_match("classic", [reference, "random"], rounds=1).bots[0]


def test_options_are_read_as_their_annotations_say(write, tmp_path):
    write("tuned.py", TUNED)
    tuned = seated("tuned.py:depth=3,Greedy=yes:label=007:weights=w.json")
    assert (tuned.depth, tuned.greedy, tuned.label) == (3, True, "007")
    assert tuned.weights == tmp_path / "w.json"


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("tuned.py", 'needs the option "depth"'),
        ("tuned.py:depth=deep", "tuned.py: depth: "),
        ("tuned.py:dept=1", 'Did you mean "depth"'),
        ("random:habit=1", "It takes none"),
        ("hider:habit=2", "hider: habit: "),
    ],
)
def test_a_wrong_option_is_refused(write, reference, message):
    write("tuned.py", TUNED)
    with pytest.raises(ConfigError, match=message):
        seated(reference)


@pytest.mark.parametrize(
    ("typed", "meant"), [("Pick", "pick"), ("arange", "arrange"), ("pick_card", "pick")]
)
def test_a_misspelt_method_gets_a_warning(write, typed, meant):
    with pytest.warns(OldMaidWarning, match=f'{typed} is never called. Did you mean "{meant}"'):
        seated(write("mine.py", bot(method=typed)))


def test_a_method_outside_the_class_gets_a_warning(write):
    with pytest.warns(OldMaidWarning, match="arrange is outside the class"):
        seated(write("mine.py", bot(top="def arrange(self, view): pass")))


@pytest.mark.filterwarnings("error")
def test_a_method_that_the_bot_calls_itself_gets_none(write):
    code = bot("self.picks = self.arranged()") + "    def arranged(self): return 7"
    assert seated(write("mine.py", code)).picks == 7
