"""Real bots that fail in every way that we know of. Many share a run, to keep the tests quick."""

import json
from itertools import cycle
from pathlib import Path

import pytest

from oldmaid_core import ConfigError, PluginError, run_tournament
from tests.running.bots import ASKS_EVERYTHING, METHODS, bot, first_faults, rows

SMALL = {"rounds": 2, "repetitions": 2, "workers": 1}
INNOCENT = ["sorter", "keeper", "hider"]

RAISING = {
    "ZeroDivisionError": "1 / 0",
    "SystemExit": "sys.exit(0)",
    "KeyboardInterrupt": "raise KeyboardInterrupt",
    "EOFError": "input('Your move? ')",
}
ILLEGAL = [
    ("pick", "view.fan_size"),
    ("arrange", "view.hand[1:]"),
    ("choose_target", "view.seat"),
    ("raise_card", "len(view.hand)"),
]
STUBBORN = """
while True:
    try:
        time.sleep(9)
    except BaseException:
        pass
"""
RECURSE = "(again := lambda: again())()"
COSTLY = {
    "loops": ("pick", "while True: pass", "timeout"),
    "catches_everything": ("observe", STUBBORN, "timeout"),
    "segfaults": ("__init__", "__import__('faulthandler')._sigsegv()", "crash"),
    "recurses": ("pick", RECURSE, "error"),
}


def unfaulted(result):
    return [row for row in result.variants[0].standings if not row.faults]


@pytest.mark.slow
def test_whatever_is_raised_in_any_method_is_that_bots_error(write):
    for method, error in zip(METHODS, cycle(RAISING)):
        write(f"class/{method}-{error}.py", bot(RAISING[error], method))
    result = run_tournament(bots=["class", *INNOCENT], settings=ASKS_EVERYTHING, **SMALL)

    faults = first_faults(result)
    assert len(faults) == len(METHODS)
    for name, fault in faults.items():
        method, error = name.split("-")
        assert (fault.kind, fault.match) == ("error", None)
        assert fault.message.startswith(f"{method} raised {error}")
        assert f'{name}.py", line 6, in {method}\n    {RAISING[error]}' in fault.message
        assert "oldmaid_core" not in fault.message
    alone = run_tournament(bots=INNOCENT, settings=ASKS_EVERYTHING, **SMALL)
    assert unfaulted(result) == unfaulted(alone)


@pytest.mark.slow
def test_an_illegal_answer_names_the_bot_and_the_method(write):
    for number, (method, answer) in enumerate(ILLEGAL):
        write(f"class/{method}-{number}.py", bot(f"return {answer}", method))
    faults = first_faults(run_tournament(bots="class", settings=ASKS_EVERYTHING, **SMALL))
    assert len(faults) == len(ILLEGAL)
    for name, fault in faults.items():
        assert (fault.kind, fault.message.split()[0]) == ("illegal", name.split("-")[0])


@pytest.mark.slow
def test_hangs_and_crashes_cost_the_others_nothing(write):
    for name, (method, body, _) in COSTLY.items():
        write(f"class/{name}.py", bot(body, method))
    options = SMALL | {"settings": ASKS_EVERYTHING, "timeout": 0.2, "workers": 2}
    result = run_tournament(bots=["class", *INNOCENT], **options)

    faults = first_faults(result)
    assert {name: (f.problem.split()[0], f.kind) for name, f in faults.items()} == {
        name: (method, kind) for name, (method, _, kind) in COSTLY.items()
    }
    assert unfaulted(result) == unfaulted(run_tournament(bots=INNOCENT, **options))
    assert 'loops.py", line 6, in pick' in faults["loops"].traceback
    assert 'segfaults.py", line 6, in __init__' in faults["segfaults"].traceback
    assert faults["loops"].message == "pick took more than 0.2 seconds"


@pytest.mark.slow
def test_a_bot_may_raise_the_recursion_limit_and_use_it_all(write):
    write("deep.py", bot(RECURSE, top="sys.setrecursionlimit(300_000)"))
    (fault,) = run_tournament(bots="deep.py", timeout=60, **SMALL).variants[0].faults
    assert fault.problem.startswith("pick raised RecursionError")


@pytest.mark.slow
def test_memory_is_blamed_on_the_bot_that_holds_too_much_and_not_on_its_table(write):
    write("brief.py", bot("self.seat == 1 and b'x' * (170 << 20)", "__init__"))
    write("greedy.py", bot("raise MemoryError"))
    for name in ("modest", "frugal"):  # together, they are past the limit
        write(f"{name}.py", bot("self.hoard = b'x' * (80 << 20)", "__init__"))
    result = run_tournament(bots=".", memory=180, timeout=60, **SMALL | {"repetitions": 1})
    assert {name: (f.kind, f.message) for name, f in first_faults(result).items()} == dict.fromkeys(
        ("brief", "greedy"),
        ("crash", "ran out of memory (the limit is 180 MB: see --memory)"),
    )


def test_memory_that_is_only_reserved_does_not_count(write):
    """Free-threaded Python reserves a gigabyte as it starts."""
    write("reserves.py", bot(top="import mmap; reserved = mmap.mmap(-1, 300 << 20)"))
    assert not first_faults(run_tournament(bots="reserves.py", memory=200, **SMALL))


@pytest.mark.slow
def test_a_hang_before_play_gets_the_long_allowance_and_one_retry(write, seconds_to_load):
    seconds_to_load(2)
    hang = "print('tried', file=open('log', 'a'), flush=True); time.sleep(999)"
    write("class/in_file.py", bot(top=hang))
    write("class/in_init.py", bot(hang, "__init__"))
    write("class/slow.py", bot("time.sleep(0.3 * (self.seat == 0))", "__init__"))
    result = run_tournament(bots="class", timeout=0.1, **SMALL | {"repetitions": 1})
    assert {name: fault.message for name, fault in first_faults(result).items()} == {
        "in_file": "loading took more than 2 seconds",
        "in_init": "__init__ took more than 2 seconds",
    }
    assert Path("log").read_text().count("tried") == 4


@pytest.mark.slow
def test_a_bot_that_hangs_is_not_tried_at_later_variants_but_one_that_raises_is(write):
    note = "print(__file__, file=open('log', 'a'), flush=True); "
    write("hangs.py", bot(note + "time.sleep(999)"))
    write("raises.py", bot("assert self.rules.fan != 'arranged'"))
    result = run_tournament("world-tour", bots=["hangs.py", "raises.py"], timeout=0.2, **SMALL)
    assert Path("log").read_text().count("hangs.py") == 2
    sitting_out = {each.variant: {f.bot for f in each.faults} for each in result.variants}
    assert all("hangs" in names for names in sitting_out.values())
    assert ("raises" in sitting_out["classic"], "raises" in sitting_out["bluff"]) == (True, False)


@pytest.mark.slow
def test_after_a_later_fault_the_match_is_played_again_with_a_stand_in(write):
    write("picky.py", bot("assert self.seat != 2"))
    write("late.py", bot("assert view.round != 37"))
    options = {"rounds": 40, "repetitions": 5, "workers": 1}
    result = run_tournament(bots=["picky.py", "late.py", *INNOCENT], **options)

    table = rows(result)
    assert list(table)[-2:] == ["picky", "late"]
    assert [table[name].rounds for name in INNOCENT] == [5 * 4 * 40] * 3
    assert (table["picky"].rounds, table["picky"].faults) == (5 * 3 * 40, 5)
    assert (table["picky"].rank_best, table["picky"].rank_worst) == (None, None)
    assert (table["late"].rounds, table["late"].points_per_round) == (0, None)
    assert [fault.bot for fault in result.variants[0].faults] == ["late"] + 3 * ["picky"]
    assert (first_faults(result)["late"].match, first_faults(result)["late"].round) == (None, 37)

    write("picky.py", bot())  # which is just what the stand-in does
    mended = rows(run_tournament(bots=["picky.py", "late.py", *INNOCENT], **options))
    for name in INNOCENT:
        assert table[name].points_per_round == mended[name].points_per_round


@pytest.mark.slow
def test_noise_reaches_no_stream_and_costs_no_one_a_match(write, oldmaid_process):
    write("flood.py", bot("self.seat or print('x' * 10**8)", "__init__", top="print('hello')"))
    write("raw.py", bot("os.write(1, b'junk'); os.write(2, b'junk'); os.system('echo junk')"))
    write("closer.py", bot("sys.stdout.close(); sys.stdout.buffer.write(b'junk')"))
    write("chatty.py", bot("print('\\udc80 é', file=sys.stderr); print(view)"))
    done = oldmaid_process(
        "run", ".", "--rounds=1", "--repetitions=1", "--timeout=60", "--format=json"
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout)["variants"][0]["faults"] == []


@pytest.mark.parametrize("code", ["def (", "import no_such_module", "import os; os._exit(1)"])
def test_a_file_that_cannot_be_imported_is_a_fault_in_a_glob_and_bad_input_if_named(write, code):
    write("class/broken.py", code)
    result = run_tournament(bots=["class/*.py", "random"], **SMALL)
    assert [fault.bot for fault in result.variants[0].faults] == ["broken"]
    assert rows(result)["broken"].source == "class/broken.py"
    with pytest.raises(ConfigError, match=r"class/broken\.py cannot be imported"):
        run_tournament(bots="class/broken.py", **SMALL)


@pytest.mark.slow
def test_a_bot_that_starts_a_tournament_is_told_of_the_main_guard(write):
    write("eager.py", bot(top="run_tournament(bots='eager.py')"))
    with pytest.raises(ConfigError, match="__main__"):
        run_tournament(bots="eager.py", **SMALL)


def test_bots_files_run_only_in_workers(write):
    write("spy.py", bot(top="assert 'pytest' not in sys.modules and __name__ != '__main__'"))
    assert not first_faults(run_tournament(bots="spy.py", **SMALL))


def test_a_rules_illegal_answer_stops_the_run_and_is_no_bots_fault(write, capfd):
    write(
        "rules.py",
        """
        from oldmaid_core import Rule, hookimpl
        class Short(Rule):
            name = "short"
            @hookimpl
            def oldmaid_scoring(self):
                print("scoring")
                return [1]
        """,
    )
    with pytest.raises(PluginError, match=r"short.*gave 1 scores"):
        run_tournament(bots="random", plugins="rules.py", settings={"scoring": "short"}, **SMALL)
    assert capfd.readouterr() == ("", "scoring\n")
