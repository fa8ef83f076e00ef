"""Under `isolate`, a bot plays as it always does, and can neither see nor touch anything else."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldmaid_core import Card, Game, IllegalAnswer, run_tournament
from oldmaid_core.running.proxy import read_answer, write_answer
from tests.running.bots import ASKS_EVERYTHING, bot, first_faults, rows
from tests.running.processes import ON_WINDOWS, linux_only

SMALL = {"rounds": 3, "repetitions": 2, "workers": 1}

# Every choice depends on all that it has been shown, so one wrong field changes the result.
ATTENTIVE = """
import hashlib
from oldmaid_core import Strategy

class Attentive(Strategy):
    def __init__(self, salt: int = 0):
        self.observe((salt, self.seat, self.rules.deck, self.rules.fan))

    def observe(self, shown):
        self.rng.seed(hashlib.md5(repr((shown, self.rng.random())).encode()).digest())

    def arrange(self, view):
        self.observe(view)
        yield from super().arrange(view)

    def raise_card(self, view):
        return self.rng.choice([None, 0])

    def pick(self, view):
        self.observe(view)
        return super().pick(view)
"""


@pytest.mark.parametrize(
    "variant", ["classic", pytest.param("shuffle-time", marks=pytest.mark.slow)]
)
def test_a_bot_plays_the_same_with_and_without_it(write, variant):
    write("attentive.py", ATTENTIVE)
    options = {"bots": ["attentive.py:salt=3", "learner", "hider"], "settings": ASKS_EVERYTHING}
    shared, apart = (
        run_tournament(variant, isolate=on, **options, **SMALL) for on in (False, True)
    )
    assert not first_faults(apart)
    assert rows(apart) == rows(shared)


def test_a_process_that_plays_several_variants_is_told_the_rules_of_each(write):
    write("attentive.py", ATTENTIVE)
    variants = ["classic", write("short.yaml", "deck: {ranks: 9-A}\nfan: bluffing")]
    options = {"variants": variants, "bots": ["attentive.py", "hider"], **SMALL}
    shared, apart = (run_tournament(isolate=on, **options) for on in (False, True))
    assert not first_faults(apart, 1)
    assert [rows(apart, at) for at in (0, 1)] == [rows(shared, at) for at in (0, 1)]


SETS_A_VARIABLE = """
import os
from oldmaid_core import hookimpl
os.environ["SET_IN"] = str(os.getpid())
@hookimpl
def oldmaid_event(event): pass
"""


def test_it_sees_what_a_plugin_has_put_in_the_environment(write):
    write("sets.py", SETS_A_VARIABLE)
    write("reads.py", bot("assert os.environ['SET_IN'] == str(os.getppid())"))
    variant = write("ours.yaml", "plugins: [sets.py]")
    assert not first_faults(run_tournament(variant, bots="reads.py", isolate=True, **SMALL))


@linux_only
def test_it_plays_on_one_core_and_has_them_all_if_it_cannot_do_without(write):
    cores = len(os.sched_getaffinity(0))
    write("content.py", bot("open(f'{len(os.sched_getaffinity(0))}.cores', 'w').close()"))
    run_tournament(bots="content.py", isolate=True, **SMALL)
    assert [each.stem for each in Path().glob("*.cores")] == ["1"]
    write("greedy.py", bot(f"assert len(os.sched_getaffinity(0)) == {cores}"))
    assert not first_faults(run_tournament(bots="greedy.py", isolate=True, **SMALL))


OPTIONS = """
from pathlib import Path
from oldmaid_core import Strategy

class Options(Strategy):
    def __init__(self, book: Path, scale: float, name: str):
        assert (book.read_text(), repr(scale), name) == ("wisdom", "2.0", "7")
"""


def test_options_keep_their_types(write):
    write("book.txt", "wisdom")
    bots = [f"{write('options.py', OPTIONS)}:book=book.txt:scale=2:name=7", "random"]
    assert not first_faults(run_tournament(bots=bots, isolate=True, **SMALL))


PEEKS = {
    "collector": "[each for each in gc.get_objects() if type(each).__name__ == 'Round']",
    "climber": """[
        each for frame, _ in traceback.walk_stack(sys._getframe())
        for each in frame.f_locals.values() if type(each).__name__ == 'Round'
    ]""",
}
PEEKER = """
for round_ in {}:
    if round_.view is view:
        open('saw-' + os.path.basename(__file__), 'w').close()
        return min(range(view.fan_size), key=lambda at: self.rules.could_be_maid(round_._fan[at]))
"""


@pytest.mark.slow
def test_a_bot_that_searches_its_process_finds_no_hidden_card_and_does_as_chance_does(write):
    for name, search in PEEKS.items():
        write(f"class/{name}.py", bot(PEEKER.format(search), top="import gc, traceback"))
    options = {"bots": ["class", "random"], "against": "random", **SMALL}
    table = rows(run_tournament(isolate=True, **options))
    assert not list(Path().glob("saw-*"))
    assert len({row.points_per_round for row in table.values()}) == 1

    run_tournament(**options)
    assert len(list(Path().glob("saw-*"))) == len(PEEKS), "in a shared worker, both do see"


VANDAL = f"""
import logging, signal
logging.basicConfig(level=logging.DEBUG, stream=sys.__stdout__)
logging.debug('hello')
Strategy.arrange = Strategy.pick = Card.__lt__ = None
random.Random.random = random.random = lambda *_: 0.0
sys.setrecursionlimit(70)
{"" if ON_WINDOWS else "signal.signal(signal.SIGALRM, lambda *_: None); signal.alarm(1)"}
"""
PLAIN = """
class Plain(Strategy):
    def arrange(self, view): return view.hand
    def pick(self, view): return 0
"""


@pytest.mark.slow
def test_a_bot_that_patches_all_it_can_harms_no_one(write):
    imports = "import random, sys\nfrom oldmaid_core import *\n"
    write("other.py", bot("sorted(view.hand); (deep := lambda n: n and deep(n - 1))(100)"))
    results = []
    for top in (VANDAL, ""):
        write("vandal.py", imports + top + PLAIN)
        results.append(
            run_tournament(bots=["vandal.py", "other.py", "hider"], isolate=True, **SMALL)
        )
    assert not first_faults(results[0])
    assert rows(results[0]) == rows(results[1])


FAULTY = {
    "hangs": bot("time.sleep(999)"),
    "exits": bot("os._exit(4)", "arrange"),
    "raises_last": bot("assert not isinstance(event, RoundEnded)", "observe"),
    "hoards": bot("self.hoard = b'x' * (150 << 20)", "__init__"),
    "unloadable": "def (",
}


@pytest.mark.slow
def test_its_faults_are_its_own_and_read_as_they_do_without_it(write):
    for name, code in FAULTY.items():
        write(f"class/{name}.py", code)
    options = {"bots": ["class", "hider", "random"], "timeout": 0.2, "memory": 100, **SMALL}
    result = run_tournament(isolate=True, **options)
    faults = first_faults(result)
    assert {name: (f.kind, f.round, f.problem.split(":")[0]) for name, f in faults.items()} == {
        "hangs": ("timeout", 1, "pick took more than 0.2 seconds"),
        "exits": ("crash", 1, "arrange ended the process with status 4"),
        "raises_last": ("error", 1, "observe raised AssertionError"),
        "hoards": ("crash", None, "ran out of memory (the limit is 100 MB"),
        "unloadable": ("error", None, "loading raised SyntaxError"),
    }
    assert 'hangs.py", line 6, in pick' in faults["hangs"].traceback
    assert "--isolate" in faults["hangs"].replay
    assert rows(result)["hider"].rounds > 0


@pytest.mark.slow
def test_a_replay_shows_its_prints_in_the_same_places(write, oldmaid):
    write("chatty.py", bot("print('heard', type(event).__name__)", "observe", top="print('hi')"))
    replay = ("replay", "--bot=chatty.py", "--bot=hider", "--rounds=1", "--as=chatty")
    shared, apart = oldmaid(*replay), oldmaid(*replay, "--isolate")
    assert "heard RoundEnded" in apart.stdout
    assert apart.stdout == shared.stdout


def outcome(game, answer):
    game = game.copy()
    try:
        game.answer(answer)
    except IllegalAnswer as error:
        return str(error)
    return game.view


ANYTHING = st.sampled_from(
    [
        None,
        True,
        "0",
        "default",
        0.0,
        0,
        1,
        -1,
        10**30,
        np.int8(1),
        np.True_,
        {"fault": 1},
        Card("X"),
    ]
)


@given(st.integers(0, 30), st.data())
def test_the_engine_makes_the_same_of_any_answer_after_its_journey(steps, data):
    game = Game("shuffle-time", players=3)
    for _ in range(steps):
        game.answer(game.view.hand if game.question == "arrange" else 0)
    hands = st.permutations(game.view.hand)
    answer = data.draw(ANYTHING | hands | st.builds(lambda h, odd: [*h, odd], hands, ANYTHING))
    line = json.dumps(
        write_answer(game.question, answer, {card.code: str(card) for card in game.rules.deck})
    )
    arrived = read_answer(json.loads(line), {str(card): card for card in game.rules.deck})
    if isinstance(answer, np.generic):  # a message may quote it as the plain value
        answer = answer.item() if isinstance(arrived, int) else answer
    assert outcome(game, arrived) == outcome(game, answer)
