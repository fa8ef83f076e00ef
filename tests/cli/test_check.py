import csv
import json
import os
import re
import shlex
import sys
import textwrap
import zipfile
from contextlib import chdir

import pytest
from click.testing import CliRunner

from oldmaid_core.cli.main import main

HEAD = "import os, random, time\nfrom oldmaid_core import *\n"
PICKS = HEAD + "class Mine(Strategy):\n    def pick(self, view):\n        {}\n"
FILES = {
    "both.py": HEAD
    + textwrap.dedent("""
        open(f"imported-by-{os.getpid()}", "w").close()
        class Sound(Strategy):
            def pick(self, view):
                print(time.time())
                return random.randrange(view.fan_size)
        class Typo(Strategy):
            def arange(self, view):
                return view.hand
        class Fine(Rule):
            amount: int
            @hookimpl
            def oldmaid_scoring(self, outcome):
                return [self.amount] * len(outcome.places)
        """),
    "counter.py": "import helpers\n"
    + PICKS.format("helpers.calls += 1; return helpers.calls * 7919 % 101 % view.fan_size"),
    "helpers.py": "calls = 0",
    "last_seat.py": PICKS.format("return 0 * view.hand_sizes[self.seat + 1]"),
    "hangs.py": PICKS.format("time.sleep(60)"),
    "syntax.py": HEAD + "class Mine(Strategy)\n    pass",
    "empty.py": "",
    "patches.py": PICKS.format("return 0") + "Strategy.arrange = lambda self, view: view.hand",
    "awaits.py": HEAD + "class Mine(Strategy):\n    async def observe(self, event): ...",
    "unguarded.py": PICKS.format("return 0") + "play_match('classic', [Mine, Mine])",
    "fined.yaml": "plugins: [both.py]\nscoring: {rule: fine, amount: 2}\nplayers: 2",
    "club.yaml": "bots: [random, hangs.py]",
}
DUO = "players: 2"
PEEKS = """
class Mine(Strategy):
    def pick(self, view):
        if not hasattr(self, "has_looked"):
            self.has_looked = True
            if any(type(each) is Round for each in gc.get_objects()):
                open("seen", "w").close()
        return 0
"""
PROGRAM = "import sys\nfor line in sys.stdin:\n    if 'ask' in line[:6]: print('{}', flush=True)"

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    for name, text in {**FILES, "duo.txt": DUO}.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def found(folder):
    arguments = ["check", ".", "--variant", "./duo.txt", "--timeout", "0.2", "--format", "json"]
    with chdir(folder):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 1
    return {row["name"]: row for row in json.loads(result.stdout)["checks"]}


def test_a_folder_gets_a_row_for_each_thing_in_it(found):
    assert {name: row["status"] for name, row in found.items()} == {
        "both:Sound": "ok",
        "fined": "ok",
        "fine": "skipped",
        "helpers": "skipped",
    } | dict.fromkeys(
        ["both:Typo", "club", "counter", "empty", "hangs", "last_seat", "syntax", "unguarded"],
        "failed",
    ) | {"patches": "ok", "awaits": "failed"}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("both:Typo", 'Typo.arange is never called. Did you mean "arrange"?'),
        ("counter", "differs between two runs of one seed"),
        ("awaits", "`async`"),
        ("empty", "defines no Strategy"),
        ("hangs", "pick took more than 0.2 seconds"),
        ("club", 'bot "hangs", in round 1 of its trial match'),
        ("last_seat", 'last_seat.py", line 5, in pick'),
        ("syntax", 'syntax.py", line 3'),
        ("unguarded", "line 6 calls play_match()"),
    ],
)
def test_each_fault_is_named(found, name, words):
    (problem,) = found[name]["problems"]
    assert words in problem
    assert "oldmaid_core/" not in problem


def test_no_file_is_imported_by_the_command_itself(found, folder):
    assert list(folder.glob("imported-by-*"))
    assert not (folder / f"imported-by-{os.getpid()}").exists()


def test_the_replay_command_shows_the_same_fault(found, folder, oldmaid):
    command = found["last_seat"]["problems"][0].partition("To see it: oldmaid ")[2]
    with chdir(folder):
        result = oldmaid(*shlex.split(command))
    assert result.exit_code == 1
    assert "pick raised IndexError" in result.stderr


def test_a_sound_bot_passes_with_its_time_per_decision(write, oldmaid):
    result = oldmaid("check", "keeper", "--variant", write("duo.yaml", DUO), "--format", "csv")
    (row,) = csv.DictReader(result.stdout.splitlines())
    assert (result.exit_code, row["status"]) == (0, "ok")
    assert 0 < float(row["mean_seconds"]) <= float(row["slowest_seconds"])


def test_a_bad_variant_is_bad_input(write, oldmaid):
    result = oldmaid("check", write("ours.yaml", "pickup: ofer_onward"))
    assert result.exit_code == 2
    assert 'ours.yaml:1:9: pickup: there is no rule "ofer_onward"' in result.stdout


def test_a_rule_that_ends_the_process_fails_alone(write, oldmaid):
    rule = "class Quits(Rule):\n    @hookimpl\n    def oldmaid_deck(self):\n        os._exit(3)"
    write("quits.py", HEAD + rule)
    result = oldmaid("check", write("ours.yaml", "plugins: [quits.py]\ndeck: quits"), "family")
    assert result.exit_code == 1
    assert "ended the process with status 3" in result.stdout
    assert result.stdout.endswith("1 failed, 1 ok.\n")


def test_a_file_that_hangs_on_import_is_told_of_the_guard(write, oldmaid, seconds_to_load):
    seconds_to_load(3)
    result = oldmaid("check", write("stuck.py", HEAD + "time.sleep(60)"), "--variant", "family")
    assert result.exit_code == 1
    assert 'stuck.py", line 3' in result.stdout
    assert "__main__" in result.stdout


def test_with_isolate_a_bot_has_a_process_of_its_own_and_so_does_its_replay(write, oldmaid):
    write("peeks.py", HEAD + "import gc\nfrom oldmaid_core.game.round import Round\n" + PEEKS)
    write("wrong.py", PICKS.format("return -1"))
    arguments = "--variant", write("duo.yaml", DUO)
    oldmaid("check", "peeks.py", *arguments)
    os.remove("seen")
    apart = oldmaid("check", "peeks.py", "wrong.py", "--isolate", *arguments).stdout
    assert apart.endswith("1 ok, 1 failed.\n")
    assert not os.path.exists("seen")
    assert "--isolate" in apart.partition("To see it")[2]


def test_a_program_is_checked_as_any_bot_is(write, oldmaid):
    write("sound.py", PROGRAM.format('"default"'))
    write("wrong.py", PROGRAM.format("banana"))
    programs = [f'program:"{sys.executable}" {name}.py' for name in ("sound", "wrong")]
    result = oldmaid("check", *programs, "--variant", write("duo.yaml", DUO))
    assert result.stdout.endswith("1 ok, 1 failed.\n")
    assert "'banana', which is not JSON" in result.stdout


def test_every_hand_in_of_a_zip_gets_a_row(write, oldmaid):
    with zipfile.ZipFile("export.zip", "w") as export:
        export.writestr("Ann_1_assignsubmission_file_/bot.py", PICKS.format("return -1"))
        export.writestr("Bo_2_assignsubmission_file_/bot.ipynb", "{}")
    result = oldmaid("check", "export.zip", "--variant", write("duo.yaml", DUO), "--format=json")
    ann, bo = json.loads(result.stdout)["checks"]
    assert (ann["name"], bo["name"], bo["status"]) == ("Ann", "Bo", "failed")
    replay = oldmaid(*shlex.split(ann["problems"][0].partition("To see it: oldmaid ")[2]))
    assert "pick answered -1" in replay.stderr


def test_findings_come_in_the_order_of_the_tables_whichever_worker_made_them(write, oldmaid):
    """The first worker plays `a` and `c`, and the second `b`. Main tables come first."""
    mistakes = {("a", 2): "1 / 0", ("b", 2): "[][0]", ("b", 3): "{}[0]", ("c", 3): "int('')"}
    lines = [f"if place == {place}: {code}" for place, code in mistakes.items()]
    body = ["place = self.rules.settings['name'], self.rules.players", *lines, "return 0"]
    write("brittle.py", PICKS.format("\n        ".join(body)))
    files = [write(f"{name}.yaml", "players: {min: 2, max: 3}") for name in "abc"]
    result = oldmaid(
        "check", "brittle.py", *(f"--variant={file}" for file in files), "--format=json"
    )
    (row,) = json.loads(result.stdout)["checks"]
    places = [re.search(r"at (.) with (.) players", each).groups() for each in row["problems"]]
    assert places == [("b", "3"), ("c", "3"), ("a", "2")]
    assert row["tried"] == "4 of 6 tables"
