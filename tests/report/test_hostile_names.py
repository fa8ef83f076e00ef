"""Users' text stays text, through the real commands and in every format."""

import csv
import io
import json
import os
import re
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest

from oldmaid_core import run_tournament
from tests.report.hostile import FAULTY, NAMES, write_tournament
from tests.report.samples import Page

CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")
WRITTEN_OUT = {NAMES[-1]: r"\x1b[2J\u202e{{7*7}}"}
VARIANT = "a b's.yaml"
MATCH = ["replay", "night.yaml", "--match", "1", "--workers", "1"]
TABLES = [["report", "night.db"], ["odds", VARIANT, "--players", "2"]]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    with chdir(folder):
        run_tournament(write_tournament(folder).name, out="night.db", workers=1)
    return folder


@pytest.fixture
def output(folder, oldmaid, monkeypatch):
    """Run a command, and check that nothing it prints can move a terminal."""
    monkeypatch.chdir(folder)

    def output(*arguments, status=0):
        done = oldmaid(*arguments, color=True)
        assert done.exit_code == status, done.stderr
        assert not CONTROL.search((done.stdout_bytes + done.stderr_bytes).decode())
        return done.stdout

    return output


@pytest.mark.parametrize("command", [["report", "night.db"], MATCH, ["show", VARIANT]])
def test_the_terminal_shows_a_name_with_its_escapes_written_out(output, command):
    assert WRITTEN_OUT[NAMES[-1]] in output(*command)


@pytest.mark.slow
def test_a_fault_cannot_move_the_terminal(output):
    printed = output("replay", "night.yaml", "--trial", FAULTY, "--as", FAULTY, status=1)
    assert r"\x1b]0;title\x07" in printed
    output("run", "night.yaml", "--strict", "--workers", "1", status=1)


@pytest.mark.parametrize("command", TABLES)
def test_no_cell_of_csv_is_a_formula(output, command):
    header, *rows = csv.reader(io.StringIO(output(*command, "--format", "csv")))
    assert {len(row) for row in rows} == {len(header)}
    assert rows[0][0].startswith("'=<img")
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "@"))]


@pytest.mark.parametrize("command", TABLES)
def test_markdown_has_no_tags_and_no_extra_columns(output, command):
    text = output(*command, "--format", "markdown")
    prose = [line for line in text.splitlines() if not line.startswith("    ")]
    assert not [line for line in prose if re.search("<|```|^# ", line)]
    for block in "\n".join(prose).split("\n\n"):
        assert len({re.sub(r"\\.", "", line).count("|") for line in block.splitlines()}) <= 1


def test_json_keeps_every_name_exactly(output):
    standings = json.loads(output("report", "night.db", "--format", "json"))["variants"][0]
    assert {row["name"] for row in standings["standings"]} == {*NAMES, FAULTY}


@pytest.mark.parametrize(
    ("arguments", "status", "names"),
    [
        (["report", "night.db"], 0, [*NAMES, FAULTY]),
        (MATCH, 0, NAMES),
        (["replay", "night.yaml", "--workers", "1"], 1, [FAULTY, "</pre><script>"]),
    ],
)
def test_html_shows_each_name_and_gains_no_markup(output, arguments, status, names):
    output(*arguments, "--html", "page.html", status=status)
    html = Path("page.html").read_bytes().decode()
    page = Page(html)
    assert [name for name in names if WRITTEN_OUT.get(name, name) not in page.text] == []
    assert not CONTROL.search(html)
    assert "img" not in page.tags
    *data, _ = page.scripts
    assert all(json.loads(each)["pieces"] and "<" not in each for each in data)


@pytest.mark.parametrize("name", [*NAMES, FAULTY])
def test_an_authors_page_gains_no_markup(output, name):
    output("report", "night.db", f"--bot={name}", "--html", "page.html")
    html = Path("page.html").read_bytes().decode()
    page = Page(html)
    assert WRITTEN_OUT.get(name, name) in page.text
    assert (CONTROL.search(html), {"img", "script"} & set(page.tags)) == (None, set())


@pytest.mark.slow
def test_a_replay_command_survives_the_shell(output):
    (command,) = re.findall("To see it: (.*)", output("report", "night.db"))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command, shell=True, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert f'bot "{FAULTY}", in round 1 of its trial match' in done.stderr
    assert not Path("gotcha").exists()
