"""`--update`: only the entrants that need it play, and the result is that of a fresh run."""

import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from oldmaid_core import ConfigError, read_results, run_tournament
from oldmaid_core.running.jobs import MatchJob
from tests.running.bots import bot

OUT = Path("class.db")
RUN = {
    "bots": "class",
    "against": "keeper",
    "variants": ["classic", "bluff"],
    "table_size": 3,
    "rounds": 2,
    "repetitions": 3,
}

pytestmark = pytest.mark.filterwarnings("ignore:--update")


@pytest.fixture
def marked(write, pool):
    write("class/bea.py", bot("return 0"))
    write("class/cal.py", bot("assert self.seat != 1"))
    write("class/dan.py", bot("return -1"))
    write("class/eve.py", bot("return view.fan_size - 1"))
    return run_tournament(**RUN, out=OUT)


def who_plays_in_an_update(pool, **changes):
    pool.asked.clear()
    updated = run_tournament(**RUN | changes, out=OUT, update=True)
    played = {each.name for job in pool.asked if isinstance(job, MatchJob) for each in job.bots}
    assert updated == read_results(OUT) == run_tournament(**RUN | changes, out="fresh.db")
    os.remove("fresh.db")
    return played - {"keeper", "random"}


def test_a_late_a_corrected_and_a_withdrawn_hand_in(marked, write, pool):
    write("class/abe.py", bot())
    assert who_plays_in_an_update(pool) == {"abe"}
    write("class/dan.py", bot("return view.fan_size // 2"))
    assert who_plays_in_an_update(pool) == {"dan"}
    os.remove("class/abe.py")
    os.remove("class/bea.py")
    with pytest.warns(UserWarning, match="gone, and dropped: abe, bea"):
        assert who_plays_in_an_update(pool) == set()
    assert who_plays_in_an_update(pool) == set()


@pytest.mark.filterwarnings("ignore:.*not a notebook")
def test_a_hand_in_in_a_zip_whose_data_alone_is_corrected_plays_again(write, pool):
    reads = "return int(open(os.path.dirname(__file__) + '/data/index.txt').read()) % view.fan_size"
    for name in ("Ann_1", "Bob_2"):
        write(f"work/{name}_assignsubmission_file_/bot.py", bot(reads))
        data = write(f"work/{name}_assignsubmission_file_/data/index.txt", "0")
    write("work/Cy_3_assignsubmission_file_/bot.ipynb", "{}")
    first = run_tournament(**RUN | {"bots": shutil.make_archive("one", "zip", "work")}, out=OUT)
    data.write_text("-1")
    played = who_plays_in_an_update(pool, bots=shutil.make_archive("two", "zip", "work"))
    assert played == {"Bob"}
    assert [each.hand_in for each in first.empty_hand_ins] == ["Cy"]


def test_a_namesake_with_a_lower_id_takes_nobodys_row(write, pool, oldmaid):
    def ids():
        return {row.name: row.id for row in read_results(OUT).variants[0].standings}

    write("class/al_5_50_bot.py", bot("return 0"))
    write("class/bo_6_60_bot.py", bot("return 0"))
    run_tournament(**RUN, out=OUT)
    write("class/al_LATE_3_70_bot.py", bot("return 99"))
    pool.asked.clear()
    updated = run_tournament(**RUN, out=OUT, update=True)
    played = {each.name for job in pool.asked if isinstance(job, MatchJob) for each in job.bots}
    assert (played, ids()) == ({"al-2", "random"}, {"al": "5", "al-2": "3", "bo": "6"})
    assert run_tournament(**RUN, out=OUT) == updated
    assert oldmaid("replay", OUT, "--trial", "al").exit_code == 0
    assert "pick answered 99" in oldmaid("replay", OUT, "--trial", "al-2").stderr
    printed = shlex.split(updated.variants[0].faults[0].replay)
    assert "pick answered 99" in oldmaid(*printed[1:]).stderr

    os.rename("class/bo_6_60_bot.py", "class/bo_2_80_bot.py")
    run_tournament(**RUN, out=OUT, update=True)
    assert ids() == {"al": "5", "al-2": "3", "bo-2": "2"}


def test_the_command_for_a_late_namesakes_fault_in_a_match_seats_that_student(write, pool, oldmaid):
    write("class/al_5_50_bot.py", bot("return 0"))
    run_tournament(**RUN, out=OUT)
    write("class/al_3_70_bot.py", bot("assert view.seat != 1"))
    fault = run_tournament(**RUN, out=OUT, update=True).variants[0].faults[0]
    assert (fault.bot, fault.match is None) == ("al-2", False)
    assert "AssertionError" in oldmaid(*shlex.split(fault.replay)[1:]).stderr


PROGRAM = f'program:"{Path(sys.executable).as_posix()}" -S -B main.py'
MAIN = """
import json, sys, brain
for message in map(json.loads, sys.stdin):
    if ask := message.get("ask"):
        answer = brain.choose(message["view"]) if ask == "pick" else "default"
        print(json.dumps(answer), flush=True)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("roles", "says"),
    [
        ({"bots": [PROGRAM, "keeper"], "against": "hider"}, "programs always play again: main"),
        ({"bots": ["hider", "keeper"], "against": PROGRAM}, "an opponent is a program: main"),
    ],
    ids=["entrant", "opponent"],
)
def test_a_program_plays_again_though_no_file_that_it_names_has_changed(
    write, oldmaid, roles, says
):
    options = roles | {"rounds": 10, "repetitions": 2, "workers": 1}
    write("main.py", MAIN)
    write("brain.py", "choose = lambda view: 0")
    first = run_tournament(**options, out=OUT)
    write("brain.py", "choose = lambda view: view['fan_size'] - 1")
    with pytest.warns(UserWarning, match="only the files that a program's command names"):
        assert run_tournament(**options, out=OUT) == first
    assert "this match may differ" in oldmaid("replay", OUT, "--match", 1).stderr
    with pytest.warns(UserWarning, match=says):
        updated = run_tournament(**options, out=OUT, update=True)
    assert updated.variants[0].standings != first.variants[0].standings
    assert updated == read_results(OUT) == run_tournament(**options, out="fresh.db")

    write("main.py", MAIN + "# changed")
    with pytest.raises(ConfigError, match=r"(?s)main\.py has changed.*Add --update"):
        run_tournament(**options, out=OUT)
    assert run_tournament(**options, out=OUT, update=True).to_dict() == updated.to_dict()


@pytest.mark.slow
def test_an_update_may_extend_the_run_too(marked, write, pool):
    write("class/abe.py", bot())
    assert who_plays_in_an_update(pool, repetitions=4) == {"abe", "bea", "cal", "eve"}


@pytest.mark.slow
def test_an_opponents_faults_are_reported_as_in_a_fresh_run(write, pool):
    write("shaky.py", bot("assert self.seat == 0"))
    for name in ("bea", "cal"):
        write(f"class/{name}.py", bot())
    run_tournament(**RUN | {"against": "shaky.py"}, out=OUT)
    os.remove("class/bea.py")
    assert who_plays_in_an_update(pool, against="shaky.py") == {"cal", "shaky"}


def test_without_it_the_refusal_suggests_it_and_with_it_other_changes_are_refused(marked, write):
    write("class/abe.py", bot())
    before = OUT.read_bytes()
    with pytest.raises(ConfigError, match="Add --update"):
        run_tournament(**RUN, out=OUT)
    with pytest.raises(ConfigError, match=r"seed was 0; it is now 1\nPut that back"):
        run_tournament(**RUN, seed=1, out=OUT, update=True)
    assert OUT.read_bytes() == before


@pytest.mark.slow
def test_an_update_that_is_stopped_leaves_the_file_as_it_was(marked, write, pool, monkeypatch):
    write("class/zed.py", bot())
    before, submit = OUT.read_bytes(), pool.submit

    def interrupted(jobs):
        if any('"bluff"' in job.variant.settings for job in jobs if isinstance(job, MatchJob)):
            raise KeyboardInterrupt
        return submit(jobs)

    monkeypatch.setattr(pool, "submit", interrupted)
    with pytest.raises(KeyboardInterrupt):
        run_tournament(**RUN, out=OUT, update=True)
    assert OUT.read_bytes() == before


@pytest.mark.parametrize("line", ["--against=hider", "--out=results.db"])
def test_it_needs_a_results_file_and_fixed_opponents(write, oldmaid, line):
    done = oldmaid("run", "--bot=random", "--update", line)
    assert (done.exit_code, os.listdir()) == (2, [])
    assert done.stderr.startswith("--update needs --out and --against")
