"""`play_match`."""

import os
import pickle
import random
from functools import partial
from pathlib import Path

import pytest

from oldmaid_core import ConfigError, PluginError, Strategy, load_variant, play_match
from oldmaid_core.testing import make_view
from tests.running.bots import bot


class Counting(Strategy):
    def __init__(self, picks=0):
        self.picks = picks

    def pick(self, view):
        self.picks += 1
        return random.randrange(view.fan_size)


def test_a_bot_is_a_name_a_path_a_class_or_a_partial(write):
    bots = ["hider:habit=1", write("mine.py", bot()), Counting, partial(Counting, picks=1000)]
    result = play_match("classic", bots, rounds=6)
    draws = [draw.drawer for record in result.rounds for draw in record.draws]
    assert [each.picks for each in result.bots[2:]] == [draws.count(2), 1000 + draws.count(3)]
    losers = [record.loser for record in result.rounds]
    assert result.points == tuple(map(losers.count, range(4)))
    assert {result.points[seat] for seat in result.winners} == {min(result.points)}


def test_the_seed_decides_the_global_random_and_the_callers_is_left_alone():
    before = random.getstate()
    first = play_match("classic", [Counting] * 3, seed=1).rounds
    assert random.getstate() == before
    random.random()
    assert play_match("classic", [Counting] * 3, seed=1).rounds == first
    assert play_match("classic", [Counting] * 3, seed=2).rounds != first


def test_a_failing_bot_raises_with_its_name(write):
    with pytest.raises(PluginError, match='bot "mine" in round 1: pick answered -1'):
        play_match("classic", [write("mine.py", bot("return -1")), "random"])


@pytest.mark.parametrize(
    ("bots", "options", "message"),
    [
        ("random", {}, "one item for each seat"),
        ([Counting(), "random"], {}, "not an instance"),
        (["random"], {}, "players"),
        (["random"] * 2, {"rounds": 0}, "at least 1"),
        (["broken.py", "random"], {}, "broken.py cannot be imported"),
    ],
)
def test_bad_input_is_a_config_error(write, bots, options, message):
    write("broken.py", "def (")
    with pytest.raises(ConfigError, match=message):
        play_match("classic", bots, **options)


def test_a_result_has_places_a_table_and_a_short_repr_and_pickles():
    result = play_match("classic", [Counting, "hider", "random"], rounds=1)
    loser = result.rounds[0].loser
    assert result.places == tuple(3 if seat == loser else 1.5 for seat in range(3))
    assert "Counting" in result._repr_html_().partition("<table")[2]
    assert len(repr(result)) < 80
    again = pickle.loads(pickle.dumps(result))
    assert again == result
    assert (type(again.bots[0]), again.bots[0].picks) == (Counting, result.bots[0].picks)


def test_a_variant_and_a_match_that_an_earlier_release_pickled_still_open():
    variant, match = (
        pickle.loads((Path(__file__).parents[1] / f"data/{name}.pickle").read_bytes())
        for name in ("variant", "match-result")
    )
    assert variant == load_variant("mico")
    assert play_match(variant, ["hider"] * 3) == play_match("mico", ["hider"] * 3)
    today = play_match("classic", ["learner", "keeper"], rounds=3)
    assert match == today
    view = make_view(fan_size=4)
    for then, now in zip(match.bots, today.bots, strict=True):
        assert repr(then.rules) == repr(now.rules)
        assert [then.pick(view) for _ in range(20)] == [now.pick(view) for _ in range(20)]


@pytest.mark.parametrize("edited", ["ours.yaml", "base.yaml", "flat.py", "mine.py", "helpers.py"])
def test_a_loop_sees_an_edit_to_any_file_however_soon_it_comes(write, edited):
    files = {
        "ours.yaml": "extends: base.yaml\nscoring: {a: 1}",
        "base.yaml": "plugins: [flat.py]\nscoring: {rule: flat, b: 1}",
        "flat.py": "from oldmaid_core import Rule, hookimpl\n"
        "class Flat(Rule):\n    a: int = 0\n    b: int = 0\n    @hookimpl\n"
        "    def oldmaid_scoring(self): return [self.a + self.b + 1, 0]",
        "mine.py": bot("self.n = helpers.N + 1", "__init__", top="import helpers"),
        "helpers.py": "N = 1",
    }
    for name, text in files.items():
        write(name, text)

    def total():
        result = play_match("ours.yaml", ["mine.py", "random"], rounds=1)
        return result.points[0] + result.bots[0].n

    assert total() == total() == 5
    before = os.stat(edited)
    write(edited, files[edited].replace("1", "2"))
    os.utime(edited, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert total() == 6


def test_a_loop_sees_a_file_that_joins_a_folder(write):
    write("class/ann.py", bot())
    assert play_match("classic", ["class", "random"]).names == ("ann", "random")
    write("class/bob.py", bot())
    assert play_match("classic", ["class", "random"]).names == ("ann", "bob", "random")
