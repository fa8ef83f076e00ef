"""From what was typed to named bots."""

import pytest

from oldmaid_core import ConfigError, play_match, run_tournament
from tests.running.bots import bot

TWO = """
from oldmaid_core import Strategy
from oldmaid_plugins.strategies.habits import Hider
class _Base(Strategy): pass
class Bold(_Base): pass
class Shy(Hider): pass
"""


@pytest.fixture(autouse=True)
def _files(write):
    for file in ("mine.py", "team1/bot.py", "team2/bot.py", "team2/old/first.py", "odd [1].py"):
        write(file, bot())
    write("two.py", TWO)
    write("team1/notes.txt", "")


def names(*typed):
    return list(play_match("classic", [*typed, "random"], rounds=1).names[:-1])


def listed(write, bots):
    return run_tournament(write("club.yaml", f"bots: [{bots}]"), rounds=1, repetitions=1, workers=1)


@pytest.mark.parametrize(
    ("typed", "called"),
    [
        (["HIDER", "mine.py"], ["hider", "mine"]),
        (["hider:habit=0.90", "hider"], ["hider:habit=0.90", "hider"]),
        (["two.py"], ["two:Bold", "two:Shy"]),
        (["two.py:Shy:habit=1"], ["two:Shy:habit=1"]),
        (["mine.py:Bot"], ["mine"]),
        (["*/bot.py"], ["team1/bot", "team2/bot"]),
        (["team2"], ["bot"]),
        (["team2/**/*.py"], ["bot", "first"]),
        (["team1\\bot.py"], ["bot"]),
        (["odd [1].py"], ["odd [1]"]),
    ],
)
def test_what_bots_are_called(typed, called):
    assert names(*typed) == called


@pytest.mark.slow
def test_a_tournament_numbers_repeats_takes_names_and_gives_each_bots_source(write):
    careless = "{strategy: hider, name: careless, options: {habit: 0.4}}"
    result = listed(write, f"./team1/bot.py, mine.py, mine.py, {careless}")
    assert {row.name: row.source for row in result.variants[0].standings} == {
        "bot": "team1/bot.py",
        "mine": "mine.py",
        "mine-2": "mine.py",
        "careless": "oldmaid",
    }


def test_a_file_with_no_strategy_is_listed_if_swept_up_and_refused_if_named(write):
    write("team1/words.py", "ONE = 1")
    with pytest.warns(UserWarning, match="skipped team1/words.py"):
        assert names("team1") == ["bot"]
    with pytest.raises(ConfigError, match=r"words\.py defines no Strategy"):
        names("team1/words.py")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (["hidr"], 'Did you mean "hider"'),
        (["mine"], "mine.py"),
        (["gone.py"], "there is no file gone.py"),
        (["gone/*.py"], "matches no Python file"),
        (["team1/notes.txt"], "not a Python file"),
        (["two.py:Bald"], 'Did you mean "Bold"'),
        (["hider:habit=1:habit=0"], "given twice"),
        (["gone.zip"], "there is no file gone.zip"),
    ],
)
def test_a_mistake_is_refused(typed, message):
    with pytest.raises(ConfigError, match=message):
        names(*typed)


@pytest.mark.parametrize(
    ("bots", "message"),
    [
        (", ".join(["random"] * 501), "limit of 500 bots"),
        ("{strategy: '*/bot.py', name: x}", "cannot share one `name`"),
        ("{strategy: hider, name: x}, {strategy: keeper, name: x}", "two different bots"),
    ],
    ids=["too many", "one name for a glob", "one name twice"],
)
def test_a_mistake_in_a_tournaments_list_is_refused(write, bots, message):
    with pytest.raises(ConfigError, match=message):
        listed(write, bots)


def test_a_tournaments_bots_are_found_from_its_folder_and_mistakes_from_its_lines(write):
    write("team1/club.yaml", "bots:\n  - bot.py\n  - gone.py")
    with pytest.raises(ConfigError, match=r"club.yaml:3:5: there is no file team1/gone.py"):
        run_tournament("team1/club.yaml")


def test_what_was_handed_in_under_the_wrong_name_is_listed(write):
    for file in ("team3/mybot.py", "team1/lee.py.txt", "team1/kim.ipynb", "team1/bot.ipynb"):
        write(file, "")
    with pytest.warns(UserWarning, match="skipped") as caught:
        names("team*/bot.py", "team1")
    assert [str(each.message) for each in caught] == [
        "skipped team3: nothing in it matches bot.py.",
        "skipped team1/kim.ipynb: a bot is a .py file, not a notebook.",
        "skipped team1/lee.py.txt: a bot is a .py file, not a .txt file.",
    ]
