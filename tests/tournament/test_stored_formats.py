"""A results file of each format that has ever been released opens whole.

Beside a file in data/results is the JSON that its run printed, and any export that it read.
"""

import json
import re
import shlex
import shutil
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace
from math import inf
from pathlib import Path

import pytest

from oldmaid_core import ConfigError, RoundEnded, load_variant, read_results, run_tournament
from oldmaid_core.running.jobs import MatchJob
from oldmaid_core.tournament.header import variant_played
from oldmaid_core.tournament.results_file import FORMAT, ResultsFile
from tests.running.bots import bot

STORED = Path(__file__).parents[1] / "data" / "results"


@pytest.fixture(params=range(1, FORMAT + 1))
def stored(request, tmp_path):
    return Path(shutil.copy(STORED / f"format-{request.param}.db", tmp_path))


def assert_includes(now, then):
    """Keys may have been added since."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_includes(now[key], value)
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_includes(*pair)
    else:
        assert now == (pytest.approx(then, rel=1e-9) if isinstance(then, float) else then)


def test_it_gives_the_standings_and_faults_that_its_run_printed(stored, oldmaid):
    then = json.loads((STORED / f"{stored.stem}.json").read_text(encoding="utf-8"))
    before = stored.read_bytes()
    now = oldmaid("report", stored, "--format", "json").stdout
    if stored.stem == "format-1":
        assert now.count(" --schedule ring") == now.count("oldmaid replay") > 0
    assert_includes(json.loads(now.replace(" --schedule ring", "")), then)
    assert json.loads(now)["overall"][0]["rank_best"] == 1
    assert stored.read_bytes() == before


def test_it_has_all_that_the_page_shows(stored, oldmaid):
    for variant in read_results(stored).variants:
        assert isinstance(variant.details.sample[-1], RoundEnded)
        for row in variant.standings:
            tallies = variant.details.tallies.get(row.name, {})
            counted = row.rounds if variant.measure == "points_per_round" else 0
            assert sum(tallies.get("played", {}).values()) == counted
    page = stored.with_suffix(".html")
    assert oldmaid("report", stored, "--html", page).exit_code == 0
    assert "zoë" in page.read_text(encoding="utf-8")


def test_the_rules_of_classic_are_known_from_it(stored):
    assert variant_played(read_results(stored), 0).rules == load_variant("classic").rules


def test_a_rate_is_known_to_lie_between_0_and_1(stored):
    classic = read_results(stored).variants[0]
    assert (classic.variant, classic.limits) == ("classic", (0, 1))


def test_it_is_sound_once_it_is_migrated(stored):
    file = ResultsFile(stored)
    assert file.copy.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert bool(file.header.hand_ins) == (stored.stem == "format-3")


@pytest.fixture
def released(write):
    """A copy of a file of format 1, made by `oldmaid run` with the options in its test."""
    return lambda name: write("old.db", (STORED / f"format-1-{name}.db").read_bytes())


def test_format_1_is_extended_in_a_ring_by_itself(released, pool):
    options = {
        "variants": ["classic", "donkey", "scabby-queen"],
        "bots": ["sorter", "keeper", "hider", "tracker", "learner"],
        "rounds": 2,
        "repetitions": 3,
    }
    out = released("steady")
    extended = run_tournament(**options, out=out)
    fresh = run_tournament(**options, schedule="ring", out="fresh.db")
    assert extended == read_results(out)
    # Format 1 did not keep the extremes that the limits come from.
    unlimited = tuple(replace(each, limits=(-inf, inf)) for each in fresh.variants)
    assert extended == replace(fresh, variants=unlimited)


def test_format_1_is_refused_untouched_where_play_has_changed(released):
    out = released("changed")
    before = out.read_bytes()
    with pytest.raises(ConfigError) as refusal:
        run_tournament(
            variants=["mico", "papaz-kacti"], bots=["mastermind", "hider"], rounds=2, out=out
        )
    for reason in ("mico.scoring.loser_counts", "deal.first was 1", "mastermind plays differently"):
        assert reason in str(refusal.value)
    assert "hider" not in str(refusal.value)
    assert out.read_bytes() == before


def test_the_lines_that_such_a_refusal_gives_restore_the_corrected_rules(released, write):
    def refusal(*variants):
        with pytest.raises(ConfigError) as refused:
            run_tournament(variants=variants, bots=["mastermind", "hider"], rounds=2, out=out)
        return str(refused.value)

    out = released("changed")
    advice = r"(\S+) was corrected .* file (\S+) with the lines `(.*)` and `(.*)`"
    files = re.findall(advice, refusal("mico", "papaz-kacti"))
    assert [name for name, *_ in files] == ["mico", "papaz-kacti"]
    left = refusal(*(write(file, "\n".join(lines)) for _, file, *lines in files))
    assert left.splitlines()[1:-1] == ["  bots.mastermind plays differently in this release"]


def test_a_run_with_an_earlier_mastermind_opens_and_refuses_to_resume(write, oldmaid):
    before = (STORED / "format-2-mastermind.db").read_bytes()
    out = write("old.db", before)
    then = json.loads((STORED / "format-2-mastermind.json").read_text(encoding="utf-8"))
    assert_includes(json.loads(oldmaid("report", out, "--format", "json").stdout), then)
    with pytest.raises(ConfigError) as refusal:
        run_tournament(variants="jijinuki", bots=["mastermind", "hider"], rounds=2, out=out)
    assert str(refusal.value).splitlines()[1:] == [
        "  bots.mastermind plays differently in this release",
        "`oldmaid report` still reads it. To play again, give another --out.",
    ]
    assert out.read_bytes() == before


def test_format_1_takes_an_update(released, pool):
    options = {"bots": ["hider", "sorter"], "against": "keeper", "rounds": 2, "repetitions": 2}
    with pytest.warns(UserWarning, match="--update"):
        updated = run_tournament(**options, out=released("against"), update=True)
    assert updated == run_tournament(**options, schedule="ring", out="fresh.db")


def resumed_with_the_same_dealer(write, name, match, more=""):
    out = write("old.db", (STORED / f"format-2-same-{match}.db").read_bytes())
    variant = write(name, f"dealer: {{then: same}}\nmatch: {match}\n{more}")
    options = {"variants": variant, "bots": ["random", "hider", "keeper"], "repetitions": 3}
    return run_tournament(**options, out=out), run_tournament(**options, out="fresh.db")


def test_a_run_in_which_the_same_dealer_was_not_kept_refuses_to_resume(write):
    with pytest.raises(ConfigError, match=r"variants\.a plays differently in this release"):
        resumed_with_the_same_dealer(write, "a.yaml", "knockout")


def test_a_run_that_nobody_could_leave_resumes_though_its_rules_have_gained_an_option(write, pool):
    by_players = "by_players: {3-4: {go_out: by_pairing}}"
    extended, fresh = resumed_with_the_same_dealer(write, "b.yaml", "until", by_players)
    assert extended == fresh


MARKING = {"bots": "moodle.zip", "against": "keeper", "rounds": 2, "repetitions": 2}
AL_7, AL_12 = "Al_7_assignsubmission_file", "Al_12_assignsubmission_file"
CLASS = {
    AL_12: ("12", (AL_12,)),
    AL_7: ("7", (AL_7,)),
    "Bo": ("3", ("Bo",)),
    "Cy": ("4", ()),
    "Di_5_assignsubmission_onlinetext": ("5", ()),
    "Ed": ("6", ("Ed/one", "Ed/bot")),
}


@pytest.fixture
def marked(write):
    """A run of format 2, beside the export that it read."""

    def marked(system):
        write(f"{system}.zip", (STORED / f"{system}.zip").read_bytes())
        return write("old.db", (STORED / f"format-2-{system}.db").read_bytes())

    return marked


def hand_ins(path):
    return {each.name: (each.id, each.bots) for each in read_results(path).hand_ins}


def test_a_class_in_format_2_opens_whole_with_one_hand_in_for_each_student(marked, oldmaid):
    out = marked("moodle")
    then = json.loads((STORED / "format-2-moodle.json").read_text(encoding="utf-8"))
    assert_includes(json.loads(oldmaid("report", out, "--format", "json").stdout), then)
    assert hand_ins(out) == CLASS
    assert [(e.hand_in, e.file, e.reason) for e in read_results(out).empty_hand_ins] == [
        ("Cy", "bot.py", "it defines no Strategy"),
        ("Di_5_assignsubmission_onlinetext", "onlinetext.html", "a bot is a .py file"),
    ]


@pytest.mark.filterwarnings("ignore:skipped")
@pytest.mark.parametrize("update", [False, True])
def test_a_class_in_format_2_resumes_under_its_names_and_nobody_plays_again(marked, pool, update):
    out = marked("moodle")
    before = read_results(out)
    for _ in range(2):
        resumed = run_tournament(**MARKING, out=out, update=update)
        assert resumed.variants[0].standings == before.variants[0].standings
    assert not [job for job in pool.asked if isinstance(job, MatchJob)]
    assert hand_ins(out) == CLASS
    with closing(sqlite3.connect(out)) as db:
        assert db.execute("PRAGMA user_version").fetchall() == [(FORMAT,)]
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.filterwarnings("ignore:skipped", "ignore:--update")
def test_a_class_in_format_2_takes_a_late_namesake_who_alone_plays(marked, pool):
    out = marked("moodle")
    with zipfile.ZipFile("moodle.zip", "a") as export:
        export.writestr("Bo_1_assignsubmission_file/bot.py", bot())
    assert run_tournament(**MARKING, out=out, update=True) == read_results(out)
    played = {each.name for job in pool.asked if isinstance(job, MatchJob) for each in job.bots}
    assert played == {"Bo-2", "keeper", "random"}
    assert hand_ins(out) == CLASS | {"Bo-2": ("1", ("Bo-2",))}


@pytest.mark.parametrize(("system", "faulty"), [("moodle", AL_7), ("canvas", "bo_2_20_bot")])
def test_a_class_in_format_2_is_replayed_under_its_names(marked, oldmaid, system, faulty):
    out = marked(system)
    assert oldmaid("replay", out, "--match", 1).exit_code == 0
    assert f'bot "{faulty}", in round 1 of its trial' in oldmaid("replay", out).stderr


def test_the_command_that_format_2_printed_for_a_namesake_shows_the_fault(marked, oldmaid):
    (fault,) = read_results(marked("moodle")).variants[0].faults
    said = oldmaid(*shlex.split(fault.replay)[1:]).stderr
    assert ("pick answered 99" in said, "has changed" in said) == (True, False)
