"""A bot's options, and classes and methods that would never be used."""

import sys

import pytest

from oldmaid_core import ConfigError, PluginError, play_match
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
    with pytest.warns(UserWarning, match=f'{typed} is never called. Did you mean "{meant}"'):
        seated(write("mine.py", bot(method=typed)))


def test_a_method_outside_the_class_gets_a_warning(write):
    with pytest.warns(UserWarning, match="arrange is outside the class"):
        seated(write("mine.py", bot(top="def arrange(self, view): pass")))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("decorator", ["functools.cache", "functools.cached_property"])
def test_a_method_that_only_a_cached_one_calls_gets_none(write, decorator):
    helpers = f"    @{decorator}\n    def plan(self): self.picks()\n    def picks(self): ..."
    assert seated(write("mine.py", bot(method="observe", top="import functools") + helpers)).picks


@pytest.mark.filterwarnings("error")
def test_a_method_that_the_bot_calls_itself_gets_none(write):
    code = bot("self.picks = self.arranged()") + "    def arranged(self): return 7"
    assert seated(write("mine.py", code)).picks == 7


OPTIONS = """
{future}
from typing import TYPE_CHECKING
from oldmaid_core import Strategy
if TYPE_CHECKING:
    from collections.abc import Sequence
    from pathlib import Path
    from torch import Tensor

class _Reader(Strategy):
    def __init__(self, notes: Path, books: Sequence[Path] = (), start: Tensor | None = None):
        self.given = notes, list(books), start

class Heir(_Reader):
    def __init__(self, label: str = "", **others):
        super().__init__(**others)
"""


@pytest.mark.parametrize(
    "future", ["from __future__ import annotations", *[""] * (sys.version_info >= (3, 14))]
)
def test_types_may_be_imported_for_type_checkers_or_be_given_in_a_parent(write, tmp_path, future):
    write("heir.py", OPTIONS.format(future=future))
    notes, books, start = seated("heir.py:notes=a.txt:books=[b.txt, c.txt]:start=3").given
    assert (notes, books, start) == (
        tmp_path / "a.txt",
        [tmp_path / "b.txt", tmp_path / "c.txt"],
        3,
    )


def test_a_path_in_a_list_starts_from_the_tournament_file(write, oldmaid):
    write("cup/book.txt", "")
    write(
        "cup/books.py",
        """
        from pathlib import Path
        from oldmaid_core import Strategy
        class Books(Strategy):
            def __init__(self, books: list[Path]):
                books[0].read_text()
        """,
    )
    cup = write("cup/cup.yaml", "bots: [{strategy: books.py, options: {books: [book.txt]}}]")
    done = oldmaid("run", cup, "--rounds=1", "--repetitions=1", "--workers=1", "--strict")
    assert (done.exit_code, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("async def observe(self, event): pass", "observe is `async`"),
        ("async def pick(self, view): yield 0", "pick is `async`"),
        ("def observe(self, event): yield", "observe has a `yield`"),
    ],
)
def test_a_method_that_would_never_run_is_a_fault(write, method, message):
    write("mine.py", f"from oldmaid_core import Strategy\nclass Mine(Strategy):\n    {method}")
    with pytest.raises(PluginError, match=message):
        seated("mine.py")


def test_a_class_that_is_still_abstract_gets_a_warning_and_its_parent_none(write):
    code = """
        from abc import ABC, abstractmethod
        from oldmaid_core import Strategy
        class Base(Strategy, ABC):
            @abstractmethod
            def favourite(self): ...
        class Front(Base):
            def favourite(self): ...
        class Back(Base):
            def favorite(self): ...
    """
    with pytest.warns(UserWarning, match="Back is left out.*favourite") as caught:
        assert type(seated(write("mine.py", code))).__name__ == "Front"
    assert len(caught) == 1


def test_a_class_that_a_decorator_has_replaced_plays_under_its_own_name(write):
    write("noise.py", "def noisy(kind):\n    class Noisy(kind): pass\n    return Noisy")
    code = """
        from noise import noisy
        from oldmaid_core import Strategy
        @noisy
        class Bold(Strategy): pass
        @noisy
        class Shy(Strategy): pass
    """
    assert play_match("classic", [write("two.py", code)]).names == ("two:Bold", "two:Shy")
