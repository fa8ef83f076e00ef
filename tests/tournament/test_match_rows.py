"""`read_matches`, `read_results` and `oldmaid report --matches`."""

import csv
import io
import json
import os
import shutil
import sqlite3
import tracemalloc
from contextlib import closing
from pathlib import Path

import pandas
import pytest

from oldmaid_core import ConfigError, play_match, read_matches, read_results, run_tournament
from tests.running.bots import bot

STORED = Path(__file__).parents[1] / "data" / "results"
COLUMNS = "variant,repetition,match,seat,bot,points,place,rounds,maids,draws,stood_in"
SMALL = {"rounds": 3, "repetitions": 2, "out": "r.db"}
LISTENER = """
from oldmaid_core import hookimpl
@hookimpl
def oldmaid_event(event): pass
"""

pytestmark = pytest.mark.filterwarnings("ignore:knockout ignores")


def sql(script, path="r.db"):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def assert_adds_up(rows, variants):
    """To the standings in the JSON of a run."""
    frame = pandas.DataFrame(rows)
    assert ",".join(frame.columns) == COLUMNS
    for variant in variants:
        here = frame[frame.variant == variant["variant"]]
        assert here.repetition.max() == variant["repetitions"]
        assert here[here.seat == 0].draws.sum() == variant["cards_drawn"]
        for row in variant["standings"]:
            own = here[(here.bot == row["name"]) & ~here.stood_in]
            assert own.rounds.sum() == row["rounds"]
            if row["rounds"]:
                assert own.points.sum() / row["rounds"] == pytest.approx(row["points_per_round"])
                assert own.maids.sum() / row["rounds"] == pytest.approx(row["maid_rate"])
                assert here[here.bot == row["name"]].stood_in.sum() == row["faults"]
            if row.get("place"):  # which format 1's release did not print
                assert own.place.mean() == pytest.approx(row["place"])


@pytest.mark.parametrize("printed", sorted(STORED.glob("*.json")), ids=lambda path: path.stem)
def test_the_rows_of_each_format_add_up_to_what_its_run_printed(printed, tmp_path):
    path = Path(shutil.copy(printed.with_suffix(".db"), tmp_path))
    before = path.read_bytes(), path.stat().st_mtime_ns
    assert_adds_up(read_matches(path), json.loads(printed.read_bytes())["variants"])
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before
    assert os.listdir(tmp_path) == [path.name]


@pytest.mark.parametrize("against", [(), ("keeper", "keeper")])
def test_each_row_is_of_the_match_that_replay_tells(write, oldmaid, against):
    write("picky.py", bot("assert self.seat != 1"))
    write("a/v1.2.yaml", "extends: scabby-queen\nname: v1.2")
    variants, bots = ["a/v1.2.yaml", "knockout"], ["picky.py", "hider"]
    result = run_tournament(variants=variants, bots=bots, against=against, table_size=3, **SMALL)
    assert read_results("r.db") == result
    assert_adds_up(read_matches("r.db"), result.to_dict()["variants"])
    frame = pandas.DataFrame(read_matches("r.db"))
    assert frame.stood_in.any()
    assert frame.groupby(["variant", "match"]).rounds.nunique().max() > 1
    for (variant, match), seats in frame.groupby(["variant", "match"]):
        absent = [f"--stand-in={name}" for name in seats.bot[seats.stood_in]]
        line = ("replay", "r.db", "--variant", variant, "--match", match, "--format=json")
        replay = json.loads(oldmaid(*line, *absent).stdout)
        assert sum(len(each["draws"]) for each in replay["rounds"]) == seats.draws.iloc[0]
        for row in seats.itertuples():
            name = f"random (for {row.bot})" if row.stood_in else row.bot
            assert replay["seats"][row.seat] == name
            assert sum(each["points"][row.seat] for each in replay["rounds"]) == row.points
            assert sum(each["loser"] == row.seat for each in replay["rounds"]) == row.maids
    for number, variant in enumerate(result.variants):
        for fault in variant.faults:
            deal = fault.replay_options[fault.replay_options.index("--deal") + 1]
            here = frame[frame.variant == frame.variant.unique()[number]]
            (row,) = here[(here.match == fault.match) & here.stood_in].itertuples()
            assert (row.bot, row.seat, row.repetition) == ("picky", 1, int(deal.split(".")[0]))


@pytest.mark.parametrize("variant", ["scabby-queen", "knockout"])
def test_the_first_match_is_what_play_match_gives(write, variant):
    run_tournament(variants=variant, bots=["hider", "learner", "keeper"], seed=5, **SMALL)
    rows = [row for row in read_matches("r.db") if row["match"] == 1]
    match = play_match(variant, [row["bot"] for row in rows], rounds=3, seed=5)
    for row in rows:
        seat = row["seat"]
        assert (row["points"], row["place"]) == (match.points[seat], match.places[seat])
        assert row["rounds"] == sum(seat in each.playing for each in match.rounds)


def test_variants_of_one_name_are_told_apart_here_and_by_replay(write, oldmaid):
    files = write("a/ours.yaml", "fan: shuffled"), write("b/ours.yaml", "extends: scabby-queen")
    run_tournament(variants=files, bots="hider", **SMALL)
    first = pandas.DataFrame(read_matches("r.db")).query("match == 1")
    assert list(first.variant.unique()) == ["ours", "ours-2"]
    replay = json.loads(oldmaid("replay", "r.db", "--variant=ours-2", "--format=json").stdout)
    points = sum(sum(each["points"]) for each in replay["rounds"])
    assert points == first.query("variant == 'ours-2'").points.sum() > 3


def test_no_bots_or_plugins_code_is_run(write, oldmaid):
    marks = [Path(name).absolute() for name in ("bot-ran", "plugin-ran")]
    write("mine.py", bot(top=f"open({str(marks[0])!r}, 'w').close()"))
    write("rules.py", f"open({str(marks[1])!r}, 'w').close(){LISTENER}")
    run_tournament(bots="mine.py", plugins="rules.py", **SMALL)
    for mark in marks:
        mark.unlink()
    assert len(list(read_matches("r.db"))) == 8
    assert read_results("r.db")._repr_html_()
    assert oldmaid("report", "r.db", "--matches").exit_code == 0
    assert not any(mark.exists() for mark in marks)


@pytest.mark.parametrize("read", [read_matches, read_results])
def test_a_bad_path_fails_at_the_call(write, read):
    for path, message in [
        ("none.db", "there is no file none.db"),
        (".", "is a folder"),
        (write("empty.db", ""), "is empty"),
        (write("essay.db", "my essay"), "not an oldmaid results file"),
        (write("half.db", (STORED / "format-3.db").read_bytes()[:9000]), "is damaged"),
        (None, "None is not the path of a results file"),
    ]:
        with pytest.raises(ConfigError, match=message):
            read(path)
    assert not Path("none.db").exists()


def test_an_unfinished_run_gives_every_match_so_far_and_says_so(write, oldmaid):
    run_tournament(variants=["classic", "bluff"], bots="hider", **SMALL)
    whole = list(read_matches("r.db"))
    sql("DELETE FROM matches WHERE variant OR match > 3; DELETE FROM variants WHERE variant")
    with pytest.warns(UserWarning, match="r.db is unfinished"):
        assert list(read_matches("r.db")) == whole[:6]
    sql("DELETE FROM matches; DELETE FROM variants")
    as_csv, as_json = (oldmaid("report", "r.db", "--matches", *x) for x in ([], ["--format=json"]))
    assert (as_csv.stdout, json.loads(as_json.stdout)) == (f"{COLUMNS}\n", [])
    assert "is unfinished" in as_csv.stderr


def test_a_reader_that_pauses_does_not_hold_up_the_run(write):
    run_tournament(bots="hider", **SMALL)
    rows = read_matches("r.db")
    next(rows)
    with closing(sqlite3.connect("r.db", timeout=0)) as db:
        db.execute("BEGIN EXCLUSIVE")
    run_tournament(bots="hider", **SMALL | {"repetitions": 3})
    assert (len(list(rows)), len(list(read_matches("r.db")))) == (7, 12)


def test_the_command_gives_the_same_rows_and_names_stay_text(write, oldmaid):
    names = ["=1+1", 'zoë, "Z"']
    write("club.yaml", json.dumps({"bots": [{"strategy": "random", "name": n} for n in names]}))
    run_tournament("club.yaml", **SMALL | {"rounds": 1, "repetitions": 260})
    rows = list(read_matches("r.db"))
    assert json.loads(oldmaid("report", "r.db", "--matches", "--format=json").stdout) == rows
    printed = oldmaid("report", "r.db", "--matches").stdout_bytes
    assert oldmaid("report", "r.db", "--matches", "--csv=m.csv").stdout == ""
    assert Path("m.csv").read_bytes() == printed
    assert printed.startswith(f"\ufeff{COLUMNS}\n".encode())
    cells = list(csv.DictReader(io.StringIO(printed.decode("utf-8-sig"))))
    assert {row["bot"] for row in cells} == {"'=1+1", names[1]}
    assert pandas.read_csv("m.csv").replace("'=1+1", "=1+1").equals(pandas.DataFrame(rows))


def test_damage_that_shows_half_way_leaves_no_csv(write, oldmaid):
    run_tournament(bots="hider", **SMALL)
    sql("UPDATE matches SET bots = '[0,9]' WHERE match = 3")
    done = oldmaid("report", "r.db", "--matches", "--csv=m.csv")
    assert (done.exit_code, "r.db is damaged" in done.stderr) == (2, True)
    assert not Path("m.csv").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--html=x.html", "--matches makes no page"),
        ("--bot=hider", "--matches makes no page"),
        ("--public", "--matches makes no page"),
        ("--format=table", "gives csv or json"),
        ("--format=markdown", "gives csv or json"),
        ("--format=json --csv=x.csv", "with --csv writes CSV"),
        ("--csv=r.db", "would overwrite r.db"),
    ],
)
def test_options_that_make_no_sense_beside_it_are_refused(write, oldmaid, options, message):
    write("r.db", (STORED / "format-3.db").read_bytes())
    done = oldmaid("report", "r.db", "--matches", *options.split())
    assert (done.exit_code, done.stdout, os.listdir()) == (2, "", ["r.db"])
    assert message in done.stderr


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*is unfinished")
@pytest.mark.parametrize("format_", [1, 2, 3])
def test_memory_does_not_grow_with_the_run(write, oldmaid, format_):
    def peak(matches):
        write("r.db", (STORED / f"format-{format_}.db").read_bytes())
        sql(f"""
            CREATE TEMP TABLE more AS WITH RECURSIVE n(at) AS
                (SELECT 3 UNION SELECT at + 1 FROM n LIMIT {matches})
                SELECT * FROM n, matches WHERE variant = 0 AND match = 2;
            UPDATE more SET match = at; ALTER TABLE more DROP at;
            REPLACE INTO matches SELECT * FROM more""")
        tracemalloc.start()
        try:
            assert oldmaid("report", "r.db", "--matches", "--csv=m.csv").exit_code == 0
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(1000) + 200_000 > peak(5000)
    assert len(pandas.read_csv("m.csv")) > 15_000
