"""Programs as bots. Most are in Python here, since every machine that runs these tests has it."""

import json
import os
import shutil
import sys
from contextlib import closing
from pathlib import Path
from textwrap import dedent, indent

import pytest

from oldmaid_core import ConfigError, Drew, PluginError, load_variant, play_match, run_tournament
from oldmaid_core.game.match import Seeds
from oldmaid_core.loading.bots.strategies import load_bots
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.settings import Settings
from oldmaid_core.running import isolation, process
from oldmaid_core.running.play import play
from tests.running.bots import ASKS_EVERYTHING, bot, first_faults, rows
from tests.running.processes import linux_only, posix_only

SMALL = {"rounds": 2, "repetitions": 2, "workers": 1}
PYTHON = Path(sys.executable).as_posix()
EXAMPLE = Path(__file__).parents[2] / "examples" / "counter.js"
needs_node = pytest.mark.skipif(
    not shutil.which("node") and not os.environ.get("OLDMAID_FULL_TESTS"), reason="needs Node.js"
)


@pytest.fixture
def program(write):
    """The reference of a program that runs `body` at each question, and then says "default"."""

    def program(name, body="pass", top=""):
        write(
            f"{name}.py",
            f"import json, os, sys, time\n{top}\n"
            "for line in sys.stdin:\n"
            "    message = json.loads(line)\n"
            "    if ask := message.get('ask'):\n"
            f"{indent(dedent(body).strip(), ' ' * 8)}\n"
            "        print('\"default\"', flush=True)\n",
        )
        return f'program:"{PYTHON}" -S {name}.py'

    return program


def test_default_plays_as_the_base_strategy_does(program):
    options = {"against": "hider", "table_size": 3, "settings": ASKS_EVERYTHING, **SMALL}
    table = rows(run_tournament(bots=[program("lazy"), "random"], **options))
    assert table["lazy"].points_per_round == table["random"].points_per_round
    assert table["lazy"].faults == 0


def test_it_is_told_the_rules_its_view_and_all_that_its_seat_has_seen(write):
    write(
        "log.py",
        """
        import json, sys
        with open("heard", "w") as heard:
            for line in sys.stdin:
                heard.write(line)
                message = json.loads(line)
                if "ask" in message:
                    answer = 0 if message["ask"] == "pick" else message["view"]["hand"][::-1]
                    print(json.dumps(answer), flush=True)
        """,
    )
    result = play_match("classic", ["keeper", f'program:"{PYTHON}" -S log.py'], rounds=1)
    first, *asks = map(json.loads, Path("heard").read_text().splitlines())

    start = first["start"]
    assert (start["seat"], start["options"], 0 <= start["seed"] < 2**31) == (1, {}, True)
    assert (start["rules"]["players"], len(start["rules"]["deck"])) == (2, 52)
    assert {card[0] for card in start["rules"]["maids"]} == {"Q"}
    assert start["rules"]["settings"]["pairing"]["rule"] == "rank"

    heard = [event for ask in asks for event in ask["events"]]
    truth = result.rounds[0]
    assert [event["event"] for event in heard] == [type(e).__name__ for e in truth[: len(heard)]]
    assert [e["cards"] is None for e in heard if e["event"] == "Dealt" and e["seat"] == 0] == [True]
    offered = [ask["view"]["hand"][::-1] for ask in asks if ask["ask"] == "arrange"]
    assert offered == [list(map(str, draw.fan)) for draw in truth.draws if draw.offerer == 1]


def test_it_has_a_process_for_each_of_its_seats(program):
    twin = program("twin", top="open(f'pid-{os.getpid()}', 'w').close()")
    play_match("classic", [twin, twin])
    assert len(list(Path().glob("pid-*"))) == 2


@pytest.mark.slow
def test_one_process_serves_a_run_beside_a_python_bot_and_then_sees_its_input_end(program, write):
    farewell = "import atexit; atexit.register(lambda: open(f'pid-{os.getpid()}', 'w').close())"
    write("plain.py", bot("open(f'worker-{os.getpid()}', 'w').close()"))
    run_tournament(bots=["plain.py", program("polite", top=farewell)], **SMALL)
    assert (len(list(Path().glob("pid-*"))), len(list(Path().glob("worker-*")))) == (1, 1)


def test_past_the_limit_on_processes_most_are_still_kept(program, monkeypatch):
    monkeypatch.setattr(isolation, "MOST_PROCESSES", 8)
    bots = load_bots([program(f"bot{number}") for number in range(9)], Registry())
    with closing(isolation.BotProcesses()) as processes:
        first, second = (
            [processes.get(bot, 0, Settings().limits, 0).process for bot in bots] for _ in range(2)
        )
        assert sum(not each.is_closed for each in {*first, *second}) == 8
        assert len({*first} & {*second}) >= 3


BROKEN = {
    "rubbish": ("print('Your move?', flush=True)", "illegal", "'Your move?', which is not JSON"),
    "wrong": ("print(99, flush=True); continue", "illegal", "answered 99"),
    "endless": ("while True: sys.stdout.write('x' * 9999)", "illegal", "1,000,000 bytes"),
    "quits": ("sys.exit(3)", "crash", "ended the process with status 3"),
    "silent": ("if (n := n + 1) > 1: time.sleep(999)", "timeout", "took more than 0.2 seconds"),
    "hoards": ("hoard = b'x' * (150 << 20); time.sleep(999)", "crash", "ran out of memory"),
}


@pytest.mark.slow
def test_a_broken_one_has_a_fault_that_shows_its_standard_error(program):
    top = "n = 0; print('my last words', file=sys.stderr, flush=True)"
    bots = [program(name, body, top) for name, (body, _, _) in BROKEN.items()]
    result = run_tournament(bots=[*bots, "hider"], timeout=0.2, memory=100, **SMALL)
    faults = {fault["bot"]: fault for fault in result.to_dict()["variants"][0]["faults"]}
    assert faults.keys() == BROKEN.keys()
    for name, (_, kind, words) in BROKEN.items():
        assert faults[name]["kind"] == kind
        assert words in faults[name]["message"]
        assert faults[name]["message"].endswith("Its standard error:\nmy last words")


def test_one_that_never_answers_has_time_to_start_and_no_more(program, monkeypatch):
    monkeypatch.setattr(process, "STARTING_SECONDS", 2.1)
    with pytest.raises(PluginError, match=r"mute.*took more than 2\.1 seconds"):
        play_match("classic", [program("mute", top="time.sleep(999)"), "random"])


def test_one_that_never_flushes_is_asked_about_that(write, monkeypatch):
    monkeypatch.setattr(process, "STARTING_SECONDS", 2.1)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    write("noflush.py", "import sys\nfor line in sys.stdin: '\"ask\"' in line and print(0)")
    with pytest.raises(PluginError, match=r"2\.1 seconds\. If it .* and flush its output"):
        play_match("classic", [f'program:"{PYTHON}" -S noflush.py', "random"])


HOGS = {
    "its child": "{python} big.py",
    "two children together": "{python} half.py </dev/null & {python} half.py",
    "an orphan": "({python} big.py </dev/null &); {python} small.py",
}


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize("script", HOGS.values(), ids=HOGS)
def test_the_memory_of_all_its_processes_counts(program, write, script):
    for name, megabytes in {"big": 150, "half": 60, "small": 0}.items():
        program(name, top=f"table = b'x' * ({megabytes} << 20); time.sleep(9)")
    write("run.sh", script.format(python=f'"{PYTHON}" -S') + "\necho done >&2")
    result = run_tournament(bots=["program:sh run.sh", "hider"], memory=100, **SMALL)
    assert first_faults(result)["run"].problem.startswith("ran out of memory")


@linux_only
@pytest.mark.slow
def test_memory_that_its_processes_share_counts_once(program):
    forks = "table = b'x' * (60 << 20)\nfor _ in range(3): os.fork() or time.sleep(999)"
    result = run_tournament(bots=[program("pool", top=forks), "hider"], memory=100, **SMALL)
    assert not first_faults(result)


KEPT_WAITING = """
if (n := n + 1) == 2:
    if not os.fork():
        time.sleep(1)
        os.kill(os.getppid(), signal.SIGCONT)
        os._exit(0)
    os.kill(os.getpid(), signal.SIGSTOP)
"""


@linux_only
@pytest.mark.slow
def test_a_wrapped_one_is_charged_for_computing_and_not_for_being_kept_waiting(program, write):
    """A process that is stopped gets no core, just as on a machine that is very busy."""
    program("waits", KEPT_WAITING, top="import signal; n = 0")
    program("loops", "while (n := n + 1) > 1: pass", top="n = 0")
    for name in ("waits", "loops"):
        write(f"{name}.sh", f'"{PYTHON}" -S {name}.py\necho done >&2')
    bots = ["program:sh waits.sh", "program:sh loops.sh", "hider"]
    faults = first_faults(run_tournament(bots=bots, timeout=0.3, **SMALL))
    assert faults.keys() == {"loops"}
    assert "took more than 0.3 seconds" in faults["loops"].problem


DEBUG_JS = """
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { ask, view } = JSON.parse(line);
  if (!ask) return;
  if (ask === "pick") console.log(view.fan_size - 1); // a debugging line, left in
  console.log(JSON.stringify(ask === "pick" ? 0 : "default"));
});
"""


@needs_node
def test_a_debugging_line_is_a_fault(write):
    write("debug.js", DEBUG_JS)
    fault = first_faults(run_tournament(bots=["program:node debug.js", "hider"], **SMALL))["debug"]
    assert (fault.kind, fault.round) == ("illegal", 1)
    assert fault.problem.startswith("wrote two lines for one question")


@linux_only
def test_a_stray_line_is_not_played_though_the_answer_takes_some_thought(program):
    thinks = program("thinks", "if ask == 'pick': print(0, flush=True); sum(range(10**6))")
    bots, events = load_bots([thinks, "random"], Registry()), []
    with pytest.raises(PluginError, match="wrote two lines for one question"):
        play(load_variant("classic"), bots, 1, Seeds.at(0), listeners=[events.append])
    assert events
    assert not [event for event in events if isinstance(event, Drew) and event.drawer == 0]


def test_a_stray_line_is_blamed_though_the_answer_follows_a_sleep(program):
    sleeps = program("sleeps", "print(99, flush=True); time.sleep(0.02)")
    with pytest.raises(PluginError, match="wrote two lines for one question"):
        play_match("classic", [sleeps, "random"])


@linux_only
@pytest.mark.slow
def test_a_stray_line_in_a_later_match_changes_no_figure(program):
    """Any index is legal after any other, so only the count of lines can give it away."""
    answers = """
        if (n := n + 1) == STRAY: print(0, flush=True)
        sum(range(10**5))
        print(int(message['view']['fan_size'] > 3), flush=True)
        continue
    """
    options = SMALL | {"settings": {"fan": "shuffled"}, "repetitions": 8}
    results = [
        run_tournament(bots=[program("mine", answers, f"n, STRAY = 0, {at}"), "hider"], **options)
        for at in (100, 0)
    ]
    assert rows(results[0]) == rows(results[1])


FIRST_LINES = {
    "#!/bin/sh\r": r"'#!/bin/sh\r', ends as lines do on Windows",
    "#!/usr/bin/env sh\r": r"'#!/usr/bin/env sh\r', ends as lines do on Windows",
    "#!/bin/no-such-shell": "'#!/bin/no-such-shell', names nothing that can be run",
    "# my bot": "does not start with #!",
}


@posix_only
@pytest.mark.parametrize(("line", "words"), FIRST_LINES.items())
def test_a_script_that_cannot_start_has_its_first_line_pointed_at(write, line, words):
    write("bot.sh", f"{line}\nnode bot.js\r\n".encode()).chmod(0o755)
    with pytest.raises(PluginError, match=r"the first line of \./bot\.sh") as raised:
        play_match("classic", ["program:./bot.sh", "random"])
    assert words in str(raised.value)


@pytest.mark.slow
def test_a_slow_start_and_a_flood_of_errors_are_no_fault(program):
    noisy = program("noisy", "sys.stderr.write('x' * 300_000)", top="time.sleep(1)")
    assert not first_faults(run_tournament(bots=[noisy, "hider"], timeout=0.5, **SMALL))


def test_one_that_is_missing_is_bad_input():
    with pytest.raises(ConfigError, match="no-such-program"):
        run_tournament(bots="program:no-such-program", **SMALL)


def test_its_standard_error_is_what_it_prints(program, oldmaid):
    chatty = program("chatty", "print('asked to', ask, file=sys.stderr, flush=True)")
    done = oldmaid("replay", f"--bot={chatty}", "--bot=hider", "--rounds=1", "--as=chatty")
    assert "asked to pick" in done.stdout


@needs_node
def test_the_javascript_example_beats_a_bot_with_a_habit(write):
    shutil.copy(EXAMPLE, "counter.js")
    result = play_match("classic", ["program:node counter.js", "keeper"], rounds=100)
    assert result.points[0] < 35


def test_a_program_whose_command_ends_in_py_is_replayed_from_its_results_file(program, oldmaid):
    run_tournament(bots=[program("mine"), "keeper"], out="results.db", **SMALL)
    done = oldmaid("replay", "results.db", "--format=json")
    assert sorted(json.loads(done.stdout)["seats"]) == ["keeper", "mine"]
