"""Nobody is blamed for what the machine does, and nothing is left running."""

import json
import signal
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from oldmaid_core import run_tournament
from oldmaid_core.running import supervisor
from tests.running.bots import bot, first_faults
from tests.running.processes import is_alive, started, wait_until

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
    leak = "heap.kept.append(bytes(100 << 20)); open(f'pid-{os.getpid()}', 'w').close()"
    write("leaky.py", bot(leak, "__init__", top="import heap"))
    assert not first_faults(run_tournament(bots="leaky.py", memory=400, **SMALL))
    assert len(list(Path().glob("pid-*"))) > 1


def test_the_timeout_is_for_each_decision_and_not_for_the_match(write):
    write("slow.py", bot("if self.seat == 1 and next(calls) < 8: time.sleep(0.1)", top=CALLS))
    options = {"rounds": 5, "repetitions": 1, "timeout": 0.5}
    assert not first_faults(run_tournament(bots="slow.py", **options))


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


@pytest.mark.parametrize("whole_run", [True, False], ids=["the whole run", "the worker alone"])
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
ctypes.pythonapi.sleep(200)
"""


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT], ids=lambda each: each.name)
def test_no_process_outlives_the_run(write, ending):
    # `pythonapi` keeps hold of the interpreter, as a loop in C does.
    write("stuck.py", bot(STARTS_A_CHILD_AND_HANGS, top="import subprocess"))
    with started("run", "stuck.py", "--timeout=200", *BRIEF) as run:
        wait_until(Path("hanging").exists)
        family = run.children(recursive=True)
        assert len(family) >= 2
        run.send_signal(ending)
        wait_until(lambda: not any(map(is_alive, family)))
        output, errors = run.communicate()
    if ending == signal.SIGINT:
        assert (run.returncode, output, errors) == (130, "", "Interrupted.\n")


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
    while time.monotonic() < end:
        pass
    for rival in rivals:
        rival.kill()
"""


@pytest.mark.skipif(not hasattr(psutil.Process, "cpu_affinity"), reason="needs CPU affinity")
def test_a_busy_machine_gets_no_one_blamed(write):
    write("crowded.py", bot(SHARES_A_CORE, top=f"import subprocess; {CALLS}"))
    assert not first_faults(run_tournament(bots="crowded.py", timeout=0.5, repetitions=1, rounds=1))


def test_windows_is_pointed_to_wsl(write, oldmaid, monkeypatch):
    monkeypatch.setattr(supervisor, "sys", SimpleNamespace(platform="win32"))
    done = oldmaid("run", "--out=results.db")
    assert (done.exit_code, "use WSL" in done.stderr) == (1, True)
