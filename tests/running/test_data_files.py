"""A bot that looks in the wrong folder for a file that lies beside it is told how to open it."""

import shutil
from pathlib import Path

import pytest

from oldmaid_core import PluginError, play_match, run_tournament
from tests.running.bots import bot, first_faults

SMALL = {"against": "keeper", "rounds": 1, "repetitions": 2, "workers": 1}
ADVISED = 'Path(__file__).parent / "weights.txt"'


@pytest.mark.parametrize("isolate", [False, True])
@pytest.mark.parametrize("export", ["class", "class.zip"])
def test_the_fault_says_how_and_that_advice_works(write, export, isolate):
    for name, path in {"ann": '"weights.txt"', "bob": ADVISED}.items():
        write(f"class/{name}/bot.py", bot(top=f"from pathlib import Path; open({path}).read()"))
        write(f"class/{name}/weights.txt", "0")
    shutil.make_archive("class", "zip", "class")
    faults = first_faults(run_tournament(bots=export, isolate=isolate, **SMALL))
    assert faults.keys() == {"ann"}
    assert "lies beside the bot" in faults["ann"].problem
    assert faults["ann"].problem.endswith(
        f"In bot.py, import Path from pathlib, and open it as {ADVISED}"
    )
    assert Path.cwd().name not in faults["ann"].problem


@pytest.mark.parametrize(
    ("opening", "name"),
    [
        ("__import__('numpy').loadtxt('weights.txt')", "weights.txt"),
        ("open('data/book.txt')", "data/book.txt"),
        (r"open(r'C:\Users\ann\data\book.txt')", "data/book.txt"),
        ("open('lost.txt')", None),
    ],
)
def test_it_is_said_however_the_file_was_named_but_only_if_it_is_there(write, opening, name):
    write("ann/weights.txt", "0")
    write("ann/data/book.txt", "")
    with pytest.raises(PluginError, match="pick raised FileNotFoundError") as raised:
        play_match("classic", [write("ann/bot.py", bot(opening)), "random"])
    advice = raised.value.fault.problem.partition("open it as Path(__file__).parent / ")[2]
    assert advice == (f'"{name}"' if name else "")
