"""One bot's changes to `sys.path` never decide what another imports."""

import site
import sys

import pytest

from oldmaid_core import Strategy, play_match, run_tournament
from tests.running.bots import bot, first_faults

INSERT = "sys.path.insert(0, os.path.dirname(__file__))"


@pytest.mark.slow
def test_no_student_is_marked_on_anothers_code_or_blamed_for_it(write):
    write("ann/bot.py", bot(INSERT, top=f"{INSERT}; import helpers"))
    write("ann/helpers.py", "")
    write("ann/colorsys.py", "")
    write("bob/bot.py", bot("import colorsys; colorsys.rgb_to_hsv"))
    write("cas/bot.py", bot(top="sys.path.append('cas/lib'); import helpers"))
    write("cas/lib/helpers.py", "")
    write("zed/bot.py", bot("import helpers"))
    faults = first_faults(run_tournament(bots="*/bot.py", rounds=2, repetitions=1, workers=1))
    assert set(faults) == {"cas/bot", "zed/bot"}
    assert "`from lib import helpers`" in faults["cas/bot"].message
    assert "No module named 'helpers'" in faults["zed/bot"].message


def test_a_match_leaves_the_callers_imports_as_they_were(write):
    before = list(sys.path), list(sys.meta_path)
    play_match("classic", [write("ann/bot.py", bot(INSERT, top=INSERT)), "random"], rounds=1)
    assert (sys.path, sys.meta_path) == before


def test_an_installed_package_may_still_add_its_own_folder(write, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(site, "getsitepackages", lambda: [tmp_path / "installed"])
    files = write("installed/vendor/its_part.py", "N = 1"), write("class/stray_part.py", "")

    class Importing(Strategy):
        def __init__(self):
            sys.path += [str(file.parent.absolute()) for file in files]
            self.imported = __import__("its_part").N
            with pytest.raises(ModuleNotFoundError):
                __import__("stray_part")

    assert play_match("classic", [Importing, Strategy], rounds=1).bots[0].imported == 1
