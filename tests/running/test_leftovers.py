"""In a shared worker, nothing that one bot leaves behind is another's fault or changes its play."""

import subprocess
import sys
from pathlib import Path

import pytest

from oldmaid_core import play_match, run_tournament
from tests.running.bots import bot, first_faults, rows
from tests.running.processes import posix_only

SMALL = {"rounds": 4, "repetitions": 2, "workers": 1}
PATCH = "Strategy.arrange = lambda self, view: sorted(view.hand, key=self.rules.could_be_maid)"


ADDS = "Card.is_queen = property(lambda card: card.rank == 'Q')"
DICE = "return random.randrange(view.fan_size)"


@pytest.mark.parametrize(
    "patcher",
    [
        bot(top=PATCH),
        pytest.param(
            bot(
                "habits.Keeper.observe = print",
                top="from oldmaid_plugins.strategies import habits",
            ),
            marks=pytest.mark.slow,
        ),
    ],
    ids=["in its file", "in play"],
)
def test_changing_our_classes_is_no_fault_and_reaches_no_one(write, patcher):
    write("patches.py", patcher)
    result = run_tournament(bots=["patches.py", "random"], against="keeper", **SMALL)
    alone = run_tournament(bots="random", against="keeper", **SMALL)
    assert rows(result)["random"].points_per_round == rows(alone)["random"].points_per_round
    assert not first_faults(result)


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
def test_a_bot_that_must_play_apart_changes_nobodys_figures(write, workers):
    def standings(queen, top):
        write("adds.py", bot(f"return sorted(view.hand, key={queen})", "arrange", top=top))
        bots = ["adds.py", "dice.py", "numbers.py", "hider"]
        return run_tournament(bots=bots, rounds=4, repetitions=6, workers=workers).to_dict()

    write("dice.py", bot(DICE))
    write("numbers.py", bot("return numpy.random.randint(view.fan_size)", top="import numpy"))
    apart = standings("lambda card: card.is_queen", ADDS)
    assert apart == standings("lambda card: card.rank == 'Q'", "")
    assert not apart["variants"][0]["faults"]


@pytest.mark.slow
@pytest.mark.parametrize("bots", [["ratio.py", "strict.py"], ["strict.py", "ratio.py"]])
def test_nobody_is_blamed_for_a_setting_of_anothers_that_we_cannot_see(write, bots):
    write("ratio.py", bot("numpy.zeros(1) / 0", top="import numpy"))
    write("strict.py", bot(top="import numpy; numpy.seterr(all='raise')"))
    result = run_tournament(bots=bots, **SMALL)
    assert all(row.rank_best and row.rounds == 16 for row in rows(result).values())


@pytest.mark.slow
def test_a_bots_own_faults_are_the_same_however_the_work_is_shared(write):
    write("flaky.py", bot(f"assert self.rng.random() > 0.04; {DICE}"))
    write("dice.py", bot(DICE))
    options = {"bots": ["flaky.py", "dice.py"], "rounds": 1, "repetitions": 40, "seed": 2}
    one, two = (run_tournament(**options, workers=workers) for workers in (1, 2))
    assert one == two
    assert rows(one)["flaky"].faults > 3
    assert first_faults(one).keys() == {"flaky"}


MEDDLING = {
    "folder": "os.chdir('..')",
    "recursion limit": "sys.setrecursionlimit(sys.getrecursionlimit() - 1)",
    "library": "random.randrange = lambda *_: 99",
    "thread": "threading.Thread(target=time.sleep, args=(9,), daemon=True).start()",
    "alarm": "signal.alarm(99)",
    "signal handler": "signal.signal(signal.SIGALRM, print)",
    "resource limit": "resource.setrlimit(resource.RLIMIT_NOFILE, (99, 99))",
}
HARMLESS = {
    "higher recursion limit": "sys.setrecursionlimit(5000)",
    "logging": "logging.basicConfig()",
    "a game of its own": "pickle.dumps(oldmaid_core.Game('mico').copy())",
}
EACH_IN_A_FORK = f"""
import logging, os, pickle, random, resource, signal, sys, threading, time
import oldmaid_core.stepping
from oldmaid_core.loading.registry import Registry
from oldmaid_core.running.shared_state import SharedState
Registry()
for name, code in {MEDDLING | HARMLESS}.items():
    if os.fork() == 0:
        state = SharedState()
        exec(code)
        state.has_changed() and print(name, flush=True)
        os._exit(0)
    assert os.wait()[1] == 0
"""


@posix_only
def test_what_could_disturb_another_bot_is_noticed_and_nothing_else_is():
    noticed = subprocess.check_output([sys.executable, "-c", EACH_IN_A_FORK], text=True)
    assert noticed.splitlines() == list(MEDDLING)


@pytest.mark.slow
def test_a_bot_that_changes_the_process_changes_only_its_own(write):
    write("away/theirs.txt", "")
    meddling = "os.chdir(os.path.dirname(__file__) + '/away'); sys.setrecursionlimit(60)"
    write("meddler.py", bot("open('theirs.txt').close()", top=meddling))
    write("delicate.py", bot("open('delicate.py').close(); (f := lambda n: n and f(n - 1))(100)"))
    assert not first_faults(run_tournament(bots=["meddler.py", "delicate.py"], **SMALL))


@pytest.mark.slow
def test_a_meddler_costs_a_few_processes_and_not_one_for_each_match(write):
    starts = "threading.Thread(target=time.sleep, args=(99,), daemon=True).start()"
    write("threads.py", bot(starts, "__init__", top="import threading"))
    alone = "assert threading.active_count() == 1 + (os.name == 'nt')"
    write(
        "alone.py",
        bot(f"{alone}; open(f'pid-{{os.getpid()}}', 'w').close()", top="import threading"),
    )
    options = SMALL | {"repetitions": 20}
    assert not first_faults(run_tournament(bots=["threads.py", "alone.py"], **options))
    assert len(list(Path().glob("pid-*"))) <= 3


@posix_only
@pytest.mark.slow
def test_files_that_earlier_matches_left_open_are_nobodys_fault(write, oldmaid_process):
    import resource

    handler = "logging.getLogger(__name__).addHandler(logging.FileHandler('bot.log'))"
    write("logs.py", bot(top=f"import logging; {handler}"))
    write("reads.py", bot("open(__file__).close()", "__init__"))
    done = oldmaid_process(
        *("run", "logs.py", "reads.py", "--rounds=1", "--repetitions=40", "--workers=1"),
        "--format=json",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)),
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert '"faults": []' in done.stdout


OUTSIDE_A_DECISION = {
    "lingers_in_a_cycle": bot("self.me = self") + "    def __del__(self): time.sleep(999)\n",
    "mumbles": bot("raise Odd", top="class Odd(Exception):\n def __str__(self): time.sleep(999)"),
    "stalls": bot("return Odd()", top="class Odd:\n def __index__(self): os._exit(3)"),
}


@pytest.mark.slow
def test_bot_code_that_runs_outside_a_decision_is_still_that_bots(write):
    for name, code in OUTSIDE_A_DECISION.items():
        write(f"class/{name}.py", code)
    result = run_tournament(bots=["class", "random"], timeout=0.2, **SMALL)
    assert {name: fault.problem for name, fault in first_faults(result).items()} == {
        "lingers_in_a_cycle": "__del__ took more than 0.2 seconds",
        "mumbles": "pick took more than 0.2 seconds",
        "stalls": "pick ended the process with status 3",
    }


def test_a_listener_that_uses_the_global_random_changes_no_play(write):
    write("global.py", bot("return random.randrange(view.fan_size)"))
    write("heard.yaml", "plugins: [listener.py]")
    write(
        "listener.py",
        """
        import random
        from oldmaid_core import hookimpl
        @hookimpl
        def oldmaid_event(event):
            print(random.random(), file=open("drawn", "a"), flush=True)
        """,
    )
    quiet, heard = (play_match(each, ["global.py"] * 2) for each in ("classic", "heard.yaml"))
    assert heard.rounds == quiet.rounds
    assert len(set(Path("drawn").read_text().split())) == sum(map(len, heard.rounds))
