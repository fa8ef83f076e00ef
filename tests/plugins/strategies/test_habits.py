import pytest

from oldmaid_core import ConfigError, play_match
from oldmaid_plugins.strategies.habits import Bluffer, Hider, Keeper, Sorter, Trusting
from tests.plugins.strategies.by_hand import answers, cards, maid_places, sit, view

HAND = "9C AD QS 2H 5C"
FIVE = view(HAND)


@pytest.mark.parametrize(
    ("strategy", "fan"), [(Sorter, "2H 5C 9C QS AD"), (Keeper, HAND)], ids=["sorter", "keeper"]
)
def test_sorter_sorts_and_keeper_never_reorders(strategy, fan):
    assert tuple(sit(strategy, habit=1).arrange(FIVE)) == cards(fan)


@pytest.mark.parametrize(("strategy", "index"), [(Hider, 0), (Bluffer, 2)])
def test_the_maid_has_its_place_and_the_rest_are_mixed(strategy, index):
    bot = sit(strategy, habit=1)
    assert maid_places(bot, FIVE) == {index}
    assert maid_places(bot, FIVE, maid="9C") == set(range(5)) - {index}


def test_the_middle_of_an_even_fan_is_the_later_of_the_two():
    assert maid_places(sit(Bluffer, habit=1), view("QS 2C 3C 4C")) == {2}


@pytest.mark.parametrize(
    ("strategy", "raised", "picks"),
    [
        (Sorter, 1, {2}),
        (Keeper, 1, {0}),
        (Hider, 1, {4}),
        (Bluffer, 1, {0, 2, 3, 4}),
        (Bluffer, None, {0, 1, 2, 3, 4}),
        (Trusting, 0, {0}),
        (Trusting, None, {2}),
    ],
)
def test_each_bot_reaches_where_its_habit_says(strategy, raised, picks):
    assert answers(sit(strategy, habit=1).pick, view(HAND, raised=raised)) == picks


def test_bluffer_takes_a_raised_card_that_is_the_only_one():
    assert sit(Bluffer, habit=1).pick(view("2C", raised=0)) == 0


@pytest.mark.parametrize(
    ("strategy", "hand", "raised"),
    [
        (Bluffer, "2C QS 3C", {1}),
        (Bluffer, "2C 3C", {None}),
        (Trusting, "2C QS 3C", {0, 2}),
        (Trusting, "QS", {None}),
    ],
)
def test_bluffer_raises_the_maid_and_trusting_a_safe_card(strategy, hand, raised):
    assert answers(sit(strategy, "bluff", habit=1).raise_card, view(hand)) == raised


@pytest.mark.parametrize("strategy", [Sorter, Keeper, Hider, Bluffer, Trusting])
def test_with_no_habit_any_index_may_be_chosen(strategy):
    bot = sit(strategy, habit=0)
    assert answers(bot.pick, view(HAND, raised=1)) == maid_places(bot, FIVE) == set(range(5))


def test_a_habit_is_followed_seven_times_in_ten_unless_told_otherwise():
    bot = sit(Keeper)
    firsts = [bot.pick(FIVE) for _ in range(4000)].count(0)
    assert firsts / 4000 == pytest.approx(0.7 + 0.3 / 5, abs=0.02)


def test_a_habit_is_a_chance():
    with pytest.raises(ConfigError, match="habit"):
        play_match("classic", ["trusting:habit=1.5", "random"])
