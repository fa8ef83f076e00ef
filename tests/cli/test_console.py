"""What holds for every command: its streams, its errors, and the files that it writes."""

import errno
import os
import stat
from importlib.metadata import version
from pathlib import Path
from types import BuiltinFunctionType

import click
import pytest

from oldmaid_core import OldMaidError, shuffle
from oldmaid_core.report.saving import save_text

TALKATIVE = """
    from oldmaid_core import Pairing, Rule, hookimpl

    print("chatter")

    class Talks(Rule):
        @hookimpl
        def oldmaid_pairing(self, card):
            print("chatter")
            return Pairing(card.rank)
"""
ONE_ROUND = "--bot random --rounds 1 --repetitions 1"
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.mark.parametrize(
    "command",
    [
        "show ours.yaml",
        "show ours.yaml --format yaml",
        "odds ours.yaml --players 2",
        "play ours.yaml",
        pytest.param(f"run ours.yaml {ONE_ROUND} --format json", marks=pytest.mark.slow),
        pytest.param(f"replay ours.yaml {ONE_ROUND}", marks=pytest.mark.slow),
    ],
)
def test_what_a_rule_prints_goes_to_standard_error(write, oldmaid, command):
    write("talks.py", TALKATIVE)
    write("ours.yaml", "plugins: [talks.py]\npairing: talks")
    result = oldmaid(*command.split())
    assert result.exit_code == 0
    assert result.stdout
    assert "chatter" not in result.stdout
    assert result.stderr.count("chatter") > 1


def test_help_goes_to_standard_output(oldmaid):
    assert oldmaid("show", "--help").stdout.startswith("Usage: oldmaid show")


def test_the_version_says_whether_the_engine_is_compiled(oldmaid):
    is_compiled = isinstance(shuffle, BuiltinFunctionType)
    engine = "compiled" if is_compiled else "plain Python"
    assert oldmaid("--version").stdout == f"oldmaid {version('oldmaid')} ({engine})\n"


def test_an_error_of_the_system_is_one_line(write, oldmaid):
    write("bots", "a file, and no folder")
    result = oldmaid("new", "bot", "bots/mine")
    assert result.exit_code == 1
    assert result.stderr.startswith("bots: ")
    assert result.stderr.count("\n") == 1


def test_click_leaves_globs_to_us_on_windows(oldmaid, monkeypatch):
    given = {}
    monkeypatch.setattr(click.Group, "main", lambda *_, **options: given.update(options))
    oldmaid("list")
    assert given["windows_expand_args"] is False


@pytest.mark.slow
def test_a_pipe_gets_utf8_whatever_the_local_encoding_is(write, oldmaid_process):
    legacy = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}
    done = oldmaid_process("show", write("ours.yaml", "name: 七並べ"), env=legacy, text=False)
    assert done.stdout.decode().startswith("Old Maid: 七並べ")


def test_a_full_disk_leaves_the_old_file_and_nothing_else(write, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    page = write("page.html", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OldMaidError, match=r"page\.html could not be written: No space left"):
        save_text(page, "new")
    assert (page.read_text(), os.listdir()) == ("old", ["page.html"])


@posix
def test_a_file_that_is_written_again_keeps_its_link_and_its_permissions(write):
    page = write("site/page.html", "old")
    page.chmod(0o640)
    Path("link.html").symlink_to(page)
    save_text(Path("link.html"), "new")
    assert (page.read_text(), stat.S_IMODE(page.stat().st_mode)) == ("new", 0o640)


@posix
def test_a_pipe_is_written_to_and_not_replaced(write):
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        save_text(Path("pipe"), "page")
        assert reader.read() == "page"
