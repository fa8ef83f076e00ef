"""One pass through every command, the faults and a resume, which `make test-windows` runs too."""

import json
import os
import sys
from pathlib import Path

import psutil
import pytest

from tests.running.bots import bot
from tests.running.processes import is_alive, started, wait_until

pytestmark = pytest.mark.slow

BRIEF = ("--rounds=2", "--repetitions=2")


def test_every_command_works(write, oldmaid):
    commands = [
        ("list",),
        ("show", "classic"),
        ("odds", "classic", "--players=3"),
        ("new", "bot", "mine"),
        ("check", "mine.py", "--variant=family"),
        ("run", "--bot=*.py", "--bot=hider", "--out=résultats #1.db", "--html=run.html", *BRIEF),
        ("report", "résultats #1.db", "--html=report.html"),
        ("replay", "résultats #1.db", "--html=replay.html"),
        ("duel", "mine.py", "keeper", "--rounds=2", "--max-rounds=8", "--isolate"),
    ]
    for command in commands:
        done = oldmaid(*command)
        assert (command, done.exit_code) == (command, 0), done.stderr
    assert "Score" in oldmaid("play", "--rounds=1", "--seed=1", input="\n" * 500).stdout
    assert all(Path(f"{page}.html").stat().st_size for page in ("run", "report", "replay"))


FAULTY = {
    "raises": ("1 / 0", "pick raised ZeroDivisionError"),
    "sleeps": ("time.sleep(999)", "pick took more than 0.3 seconds"),
    "loops": ("sum(itertools.repeat(0))", "pick took more than 0.3 seconds"),
    "exits": ("os._exit(7)", "pick ended the process with status 7"),
    "crashes": ("__import__('faulthandler')._read_null()", "pick killed the process"),
    "hoards": ("self.hoard = b'x' * (250 << 20); time.sleep(9)", "ran out of memory"),
}


def test_each_fault_is_blamed_on_its_bot_and_its_command_pastes_into_the_shell(write, oldmaid):
    for name, (body, _) in FAULTY.items():
        # Filling memory can take longer than a decision may.
        write(f"my class/{name}.py", bot(body, "__init__" if name == "hoards" else "pick"))
    limits = ("--timeout=0.3", "--memory=200", "--set=deck={ranks: 7-A}")
    done = oldmaid("run", "--bot=my class", "--bot=hider", "--format=json", *limits, *BRIEF)
    faults = {each["bot"]: each for each in json.loads(done.stdout)["variants"][0]["faults"]}
    assert faults.keys() == FAULTY.keys()
    for name, (_, message) in FAULTY.items():
        assert faults[name]["message"].startswith(message)

    os.system(f"{sys.executable} -m oldmaid_core{faults['raises']['replay'][7:]} >story 2>&1")
    assert b"ZeroDivisionError" in Path("story").read_bytes()


PROGRAMS = {
    "fine": ("pass", ""),
    "chatters": ("print('\"default\"', flush=True)", "wrote two lines for one question"),
    "hoards": ("hoard = b'x' * (250 << 20); time.sleep(9)", "ran out of memory"),
}
ANSWERING = """
import sys, time
for line in sys.stdin:
    if '"ask"' in line:
        {}
        print('"default"', flush=True)
"""


def test_a_program_inside_a_wrapper_has_its_own_faults(write, oldmaid):
    write("wrapper.py", "import subprocess, sys; subprocess.run([sys.executable, sys.argv[1]])")
    wrapper = f'--bot=program:"{Path(sys.executable).as_posix()}" wrapper.py'
    bots = [
        f"{wrapper} {write(f'{name}.py', ANSWERING.format(body))}"
        for name, (body, _) in PROGRAMS.items()
    ]
    done = oldmaid("run", *bots, "--bot=hider", "--memory=200", "--format=json", *BRIEF)
    faults = {each["bot"]: each for each in json.loads(done.stdout)["variants"][0]["faults"]}
    assert faults.keys() == {"chatters", "hoards"}
    for name, fault in faults.items():
        assert fault["message"].startswith(PROGRAMS[name][1])


HANGS_WHEN_TOLD = """
if os.path.exists('hang') and len(os.listdir('played')) > 8:
    child = subprocess.Popen([sys.executable, '-S', '-c', 'import time; time.sleep(200)'])
    print(os.getpid(), child.pid, file=open('pids', 'w'), flush=True)
    sum(itertools.repeat(0))
open(f'played/{time.time_ns()}', 'w').close()
"""


@pytest.mark.parametrize("options", [[], ["--isolate"]], ids=["shared", "isolated"])
def test_a_killed_run_leaves_no_process_and_resumes(write, oldmaid, options):
    write("stuck.py", bot(HANGS_WHEN_TOLD, "__init__", top="import subprocess"))
    os.mkdir("played")
    hang, pids = write("hang", ""), write("pids", "")
    run = ("run", "stuck.py", "--rounds=1", "--repetitions=9", "--workers=1", "--format=json")
    with started(*run, "--out=run.db", *options) as first:
        wait_until(lambda: pids.read_text() or first.poll() is not None)
        family = [psutil.Process(int(pid)) for pid in pids.read_text().split()]
        family += first.children(recursive=True)
        first.kill()
        wait_until(lambda: not any(map(is_alive, family)), seconds=20)
    hang.unlink()
    resumed, whole = oldmaid(*run, "--out=run.db", *options), oldmaid(*run)
    assert json.loads(resumed.stdout)["variants"] == json.loads(whole.stdout)["variants"]
