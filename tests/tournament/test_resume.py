"""However a run is cut short, the same command ends as an undisturbed run would."""

import gc
import os
import signal
import sys
from itertools import count
from pathlib import Path

import pytest

from oldmaid_core import OldMaidError, read_results, run_tournament
from oldmaid_core.running.jobs import MatchJob
from oldmaid_core.tournament import store
from tests.running.bots import bot
from tests.running.processes import ON_WINDOWS, posix_only, started, wait_until

OUT = Path("results.db")


def run(out=OUT, repetitions=2):
    bots, variants = ("picky.py", "broken.py", "hider"), ("classic", "bluff")
    return run_tournament(bots=bots, variants=variants, rounds=2, repetitions=repetitions, out=out)


@pytest.fixture
def undisturbed(write, pool, monkeypatch):
    monkeypatch.setattr(store, "_SECONDS_BETWEEN_SAVES", 0)
    write("picky.py", bot("assert self.seat != 1"))
    write("broken.py", bot("return -1"))
    return run("undisturbed.db")


def test_extending_a_run_equals_the_longer_run_and_plays_only_what_is_new(undisturbed, pool):
    longer = run("longer.db", 5)
    run()
    pool.asked.clear()
    assert run(OUT, 5) == longer == read_results(OUT)
    assert sum(isinstance(job, MatchJob) for job in pool.asked) == 2 * 3 * 2


def interrupted_at(line):
    """Press Ctrl-C when the code that plays and stores has run this many lines, if it does."""
    lines = count(1)

    def trace(frame, event, _):
        if not frame.f_code.co_filename.endswith(("/store.py", "/results_file.py", "/runner.py")):
            return None
        if event == "line" and next(lines) == line:
            raise KeyboardInterrupt
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        run()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(before)
    return False


@pytest.mark.slow
def test_ctrl_c_at_any_moment(undisturbed):
    line = 1
    while interrupted_at(line):
        gc.collect(1)  # a real run would end here, and so let go of its lock
        assert run() == undisturbed, line
        OUT.unlink()
        line += 97
    assert line > 500


def status_with_room_for(size, *, dies):
    """Run in a child whose files cannot grow past a size. It is killed there, or told so."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    status = 99
    import resource

    try:
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL if dies else signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        run()
        status = 0
    except OldMaidError as error:
        if "could not be written" in str(error):
            status = error.exit_status
    finally:
        os._exit(status)


@pytest.mark.slow
@posix_only
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("dies", [False, True], ids=["a full disk", "killed in mid-write"])
def test_a_write_that_stops_at_any_byte(undisturbed, dies):
    run()
    for size in [0, 50, *range(600, OUT.stat().st_size, 6100)]:
        OUT.unlink()
        assert status_with_room_for(size, dies=dies) == (-signal.SIGXFSZ if dies else 1)
        assert run() == undisturbed, size


@pytest.mark.slow
def test_real_signals_then_a_report_then_the_same_command(write, oldmaid):
    # After so many matches in one worker, it waits for the signal.
    waits = """
    if os.path.exists('hold') and next(matches.count) > int(open('hold').read()):
        open('held', 'w').close()
        time.sleep(25)
    """
    write("matches.py", "import itertools; count = itertools.count()")
    write("waiter.py", bot(waits, "__init__", top="import matches"))
    line = ("run", "waiter.py", "--rounds=1", "--repetitions=400", "--workers=1", "--format=json")
    undisturbed = oldmaid(*line).stdout
    for ending, matches in (("kill", 0), ("kill", 300), ("Ctrl-C", 300))[: 2 if ON_WINDOWS else 3]:
        write("hold", str(matches))
        with started(*line, "--out", OUT) as process:
            wait_until(Path("held").exists)
            second = oldmaid(*line, "--out", OUT)
            process.kill() if ending == "kill" else process.send_signal(signal.SIGINT)
            _, errors = process.communicate()
        assert (second.exit_code, "another run is writing it" in second.stderr) == (2, True)
        if ending == "Ctrl-C":
            assert process.returncode == 130
            assert errors == "Interrupted. The same command carries on from results.db.\n"
        os.remove("held")
    assert "This run is unfinished" in oldmaid("report", OUT).stdout
    if not ON_WINDOWS:  # only Ctrl-C is sure to have saved the last second's matches
        assert read_results(OUT).variants[0].rounds > 0
    os.remove("hold")
    assert oldmaid(*line, "--out", OUT).stdout == undisturbed
    assert oldmaid("report", OUT, "--format=json").stdout == undisturbed
