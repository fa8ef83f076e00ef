"""What a results file refuses, and that a refusal leaves its bytes alone."""

import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from oldmaid_core import ConfigError, read_results, run_tournament
from oldmaid_core.tournament.store import claim
from tests.running.bots import bot

OUT = Path("results.db")
RUN = {
    "bots": ["mine.py:weights=weights.txt", "hider"],
    "variants": "ours.yaml",
    "rounds": 2,
    "repetitions": 2,
    "out": OUT,
}
MINE = """
import neighbour
from oldmaid_core import Strategy
class Mine(Strategy):
    def __init__(self, weights):
        SECRET_RECIPE = 1
"""
RULE = """
from oldmaid_core import Rule, hookimpl
class Free(Rule):
    name = "free"
    @hookimpl
    def oldmaid_scoring(self, outcome):
        return [0] * len(outcome.places)
"""


@pytest.fixture
def stored(write, pool):
    write("mine.py", MINE)
    write("neighbour.py", "")
    write("weights.txt", "1")
    write("rules.py", RULE)
    write("ours.yaml", "plugins: [rules.py]\nscoring: free\n")
    return run_tournament(**RUN)


def refusal(**changes):
    before = OUT.read_bytes(), sorted(os.listdir())
    with pytest.raises(ConfigError) as caught:
        run_tournament(**RUN | changes)
    assert (OUT.read_bytes(), sorted(os.listdir())) == before
    return str(caught.value)


def sql(script):
    with closing(sqlite3.connect(OUT)) as db:
        db.executescript(script)


def test_other_settings_are_refused_by_name(stored):
    for changes, reason in [
        ({"seed": 1}, "seed was 0; it is now 1"),
        ({"rounds": 3}, "rounds was 2; it is now 3"),
        ({"repetitions": 1}, "repetitions was 2, and cannot go down to 1"),
        ({"table_size": 3}, "table_size was not set; it is now 3"),
        ({"timeout": 5}, "timeout was 2"),
        ({"schedule": "ring"}, 'schedule was "balanced"; it is now "ring"'),
        ({"isolate": True}, "isolate was false; it is now true"),
        ({"memory": 500}, "memory was 1024"),
        ({"variants": "family"}, "variants was ours; it is now family"),
        ({"settings": {"deal.first": 0}}, "ours.deal.first was 1; it is now 0"),
        ({"bots": "hider"}, "it is now hider"),
        ({"against": "hider"}, "against was empty"),
    ]:
        assert reason in refusal(**changes)


def test_changed_code_is_refused_by_name_until_it_is_put_back(stored):
    for file in map(Path, ("mine.py", "neighbour.py", "weights.txt", "rules.py")):
        original = file.read_text()
        file.write_text(original + "\n# changed")
        assert f"the code of {file} has changed" in refusal()
        file.write_text(original)
    assert run_tournament(**RUN) == stored


@pytest.mark.slow
def test_a_change_to_another_packages_bot_is_refused(write, monkeypatch, oldmaid_process):
    write("site/their_bots-1.dist-info/METADATA", "Name: their-bots\nVersion: 1\n")
    write("site/their_bots-1.dist-info/entry_points.txt", "[oldmaid]\ntheirs = their_bots\n")
    offer = "@hookimpl\ndef oldmaid_strategies(): return [Bot]\n"
    module = write("site/their_bots.py", f"{bot()}    name = 'theirs'\n{offer}")
    line = ("run", "--bot=theirs", "--rounds=1", "--repetitions=1", "--out", OUT)
    monkeypatch.setenv("PYTHONPATH", os.path.abspath("site"), prepend=os.pathsep)
    assert oldmaid_process(*line).returncode == 0
    write(module, module.read_text() + "# changed")
    assert "the code of their_bots in their-bots has changed" in oldmaid_process(*line).stderr


def test_a_second_writer_another_release_and_a_newer_format_are_refused(stored):
    with claim(OUT):
        assert "another run is writing it" in refusal()
        assert read_results(OUT) == stored
    sql("UPDATE run SET behaviour = 0")
    assert "the engine plays differently in this release" in refusal()
    assert read_results(OUT) == stored
    sql("PRAGMA user_version = 99")
    assert "format 99, which is newer" in refusal()
    with pytest.raises(ConfigError, match="newer"):
        read_results(OUT)


def test_a_file_that_is_damaged_or_not_ours_is_refused(stored):
    whole = OUT.read_bytes()
    OUT.write_bytes(whole[: len(whole) // 2])
    assert "damaged" in refusal()
    OUT.write_bytes(whole)
    sql("DELETE FROM matches WHERE match = 2")
    assert "match 2 is missing" in refusal()
    OUT.write_text("my essay")
    assert "not an oldmaid results file" in refusal()
    OUT.unlink()
    sql("PRAGMA journal_mode = WAL; CREATE TABLE marks (name)")
    assert "not an oldmaid results file" in refusal()


def test_the_file_holds_no_code_and_needs_none(stored):
    assert b"SECRET_RECIPE" not in OUT.read_bytes()
    for file in set(Path().iterdir()) - {OUT}:
        file.unlink()
    assert read_results(OUT) == stored


def test_the_manual_names_every_table_and_column(stored):
    page = (Path(__file__).parents[2] / "docs/results-file.md").read_text(encoding="utf-8")
    sections = dict(re.findall(r"^### `(\w+)`\n(.*?)(?=^#|\Z)", page, re.MULTILINE | re.DOTALL))
    with closing(sqlite3.connect(OUT)) as db:
        columns = db.execute(
            "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
        ).fetchall()
    assert columns
    assert not [each for each in columns if f"`{each[1]}`" not in sections[each[0]]]


@pytest.mark.parametrize(
    ("out", "message"),
    [(".", "is a folder"), ("pipe", "not an ordinary file"), ("no/x.db", "no folder no")],
)
def test_a_place_that_cannot_hold_results_is_refused(write, out, message):
    if not hasattr(os, "mkfifo"):
        pytest.skip("this system has no named pipes among its files")
    os.mkfifo("pipe")
    with pytest.raises(ConfigError, match=message):
        run_tournament(out=out)
    assert os.listdir() == ["pipe"]


def test_a_file_name_that_is_no_text_can_be_stored(write):
    try:
        write(os.fsdecode(b"class/zo\xeb.py"), bot("1 / 0"))
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    assert run_tournament(bots="class", rounds=1, repetitions=1, out=OUT) == read_results(OUT)


def test_rule_files_of_one_name_are_told_apart_when_either_changes(write, pool):
    files = write("a/rules.py", RULE), write("b/rules.py", RULE.replace("free", "spare"))
    write("ours.yaml", "plugins: [a/rules.py, b/rules.py]\nscoring: free\n")
    run_tournament(**RUN | {"bots": "hider"})
    for file, label in zip(files, ("rules.py", "rules.py (2)"), strict=True):
        original = file.read_text()
        file.write_text(original + "\n# changed")
        assert f"the code of {label} has changed" in refusal(bots="hider")
        file.write_text(original)


def test_a_name_that_promises_text_gets_a_warning(write):
    with pytest.warns(UserWarning, match="marks.csv an SQLite file"), claim(Path("marks.csv")):
        pass


def test_a_users_own_lock_file_is_left_as_it_was(write, pool):
    write("notes.lock", "mine")
    run_tournament(bots="hider", rounds=1, repetitions=1, out="notes")
    assert Path("notes.lock").read_text() == "mine"


@pytest.mark.parametrize("name", ["a b#1%41.db", "résumé;mode=ro.db"])
def test_a_name_is_a_path_and_never_a_uri(write, pool, name):
    result = run_tournament(bots="hider", rounds=1, repetitions=1, out=name)
    assert read_results(Path(name)) == result


def test_a_source_another_name_and_a_description_are_never_compared(stored, write):
    labels = "source: my aunt\nalso_called: [auntie]\ndescription: Ours.\n"
    write("ours.yaml", Path("ours.yaml").read_text() + labels)
    assert run_tournament(**RUN).to_dict() == stored.to_dict()


def test_settings_for_some_sizes_of_table_are_compared(stored, write):
    write("ours.yaml", Path("ours.yaml").read_text() + "by_players: {2: {fan: shuffled}}")
    assert "variants.ours." in refusal()
