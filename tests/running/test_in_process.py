"""`play_match`."""

import random
from functools import partial

import pytest

from oldmaid_core import ConfigError, PluginError, Strategy, play_match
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
