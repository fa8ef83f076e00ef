"""Nobody is blamed for what the machine does, and nothing is left running."""

import json
import os
import signal
import time
from pathlib import Path
from zipfile import ZipFile

import psutil
import pytest

from oldmaid_core import run_tournament
from tests.running.bots import bot, first_faults
from tests.running.processes import is_alive, posix_only, started, wait_until

SMALL = {"rounds": 1, "repetitions": 2, "workers": 1}
DIE = "def die(): os.remove('doom'); os._exit(9)"
CALLS = "calls = itertools.count()"
BRIEF = ("--rounds=1", "--repetitions=1", "--format=json")


def test_a_death_that_does_not_happen_again_is_nobodys_fault(write):
    write("unlucky.py", bot("self.seat and os.path.exists('doom') and die()", top=DIE))
    undisturbed = run_tournament(bots="unlucky.py", **SMALL)
    write("doom", "")
    assert run_tournament(bots="unlucky.py", **SMALL) == undisturbed
    assert not Path("doom").exists()


def test_memory_leaked_by_earlier_matches_is_nobodys_fault(write):
    write("heap.py", "kept = []")
    leak = "heap.kept.append(b'x' * (40 << 20)); open(f'pid-{os.getpid()}', 'w').close()"
    write("leaky.py", bot(leak, "__init__", top="import heap"))
    assert not first_faults(run_tournament(bots="leaky.py", memory=150, **SMALL))
    assert len(list(Path().glob("pid-*"))) > 1


@pytest.mark.slow
def test_the_timeout_is_for_each_decision_and_not_for_the_match(write):
    write("slow.py", bot("if self.seat == 1 and next(calls) < 8: time.sleep(0.1)", top=CALLS))
    options = {"rounds": 5, "repetitions": 1, "timeout": 0.5}
    assert not first_faults(run_tournament(bots="slow.py", **options))


@pytest.mark.slow
def test_printing_does_not_stop_the_clock(write, oldmaid):
    write("babbler.py", bot("while True: print('x'); time.sleep(0.002)"))
    done = oldmaid("replay", "babbler.py", "--trial=babbler", "--as=babbler", "--timeout=0.2")
    assert "pick took more than 0.2 seconds" in done.stderr
    assert "no more of this round's printing" not in done.stdout


WAITS_FOR_US = """
if not os.path.exists('go'):
    print('called', file=open('calls', 'a'), flush=True)
    while not os.path.exists('go'):
        time.sleep(0.005)
"""


@posix_only
@pytest.mark.parametrize("whole_run", [True, False], ids=["the whole run", "the worker alone"])
@pytest.mark.slow
def test_a_suspended_process_gets_no_one_blamed(write, whole_run):
    write("waiter.py", bot(WAITS_FOR_US + "    open('finished', 'w').close()"))
    with started("run", "waiter.py", "--timeout=1.5", *BRIEF) as run:
        wait_until(Path("calls").exists)
        held = [*[run] * whole_run, *run.children()]
        for process in held:
            process.suspend()
        time.sleep(2)
        write("go", "")
        for process in held:
            process.resume()
        output, _ = run.communicate()
    assert json.loads(output)["variants"][0]["faults"] == []
    assert Path("finished").exists(), "the first call was cut short"


STARTS_A_CHILD_AND_HANGS = """
subprocess.Popen([sys.executable, '-S', '-c', 'import time; time.sleep(200)'])
open('hanging', 'w').close()
sum(itertools.repeat(0))
"""


@pytest.mark.slow
@posix_only
def test_no_process_outlives_ctrl_c(write):
    write("stuck.py", bot(STARTS_A_CHILD_AND_HANGS, top="import subprocess"))
    with started("run", "stuck.py", "--timeout=200", *BRIEF) as run:
        wait_until(Path("hanging").exists)
        family = run.children(recursive=True)
        assert len(family) >= 2
        run.send_signal(signal.SIGINT)
        wait_until(lambda: not any(map(is_alive, family)))
        output, errors = run.communicate()
    assert (run.returncode, output, errors) == (130, "", "Interrupted.\n")


@posix_only
def test_a_finished_run_leaves_no_process_and_no_open_file(write):
    write("crasher.py", bot("os._exit(1)"))
    us = psutil.Process()
    before = us.children(), us.num_fds()
    run_tournament(bots="crasher.py", **SMALL)
    assert us.children() == before[0]
    assert us.num_fds() <= before[1]


SHARES_A_CORE = """
if self.seat == 1 and next(calls) == 0:
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    rivals = [subprocess.Popen(['sh', '-c', 'while :; do :; done']) for _ in range(2)]
    os.nice(10)
    end = time.monotonic() + 1
    thread = threading.Thread(target=lambda: any(time.monotonic() > end for _ in itertools.count()))
    thread.start()
    thread.join()
    for rival in rivals:
        rival.kill()
"""


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
@pytest.mark.slow
def test_a_bot_that_computes_in_a_thread_on_a_busy_machine_is_not_blamed(write):
    write("crowded.py", bot(SHARES_A_CORE, top=f"import subprocess, threading; {CALLS}"))
    assert not first_faults(run_tournament(bots="crowded.py", timeout=0.5, repetitions=1, rounds=1))


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("ending", ["SIGHUP", "SIGKILL"])
def test_no_unpacked_zip_outlives_its_run(write, tmp_path, ending):
    with ZipFile("class.zip", "w") as archive:
        archive.writestr("stuck.py", bot("open('hanging', 'w').close(); time.sleep(999)"))
    (scratch := tmp_path / "scratch").mkdir()
    environment = os.environ | {"TMPDIR": str(scratch)}
    with started("run", "--bot=class.zip", "--timeout=200", *BRIEF, env=environment) as run:
        wait_until(Path("hanging").exists)
        assert list(scratch.rglob("stuck.py"))
        run.send_signal(getattr(signal, ending))
        wait_until(lambda: not os.listdir(scratch), seconds=30)
