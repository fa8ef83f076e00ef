from math import fsum

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldmaid_plugins.strategies.beliefs import Beliefs
from oldmaid_plugins.strategies.forecast import Forecast
from oldmaid_plugins.strategies.guesses import Situation
from oldmaid_plugins.strategies.opponent import Opponent
from tests.plugins.strategies.by_hand import drew


def three_cards(circumstance=None):
    return Situation(3, (0, 2, 1), 3, (circumstance,))


def favourite(forecast, now):
    leanings = forecast.leanings(now)
    return leanings.index(max(leanings))


def test_beliefs_follow_the_rule_of_bayes():
    beliefs = Beliefs([2, 1])  # and 1 for neither
    assert beliefs.learn([1], 2, 0.5) == pytest.approx((2 * 0.5 + 1 * 2 + 1 * 1) / 4)
    shares = [weight / beliefs.total for weight in (*beliefs.weights, beliefs.doubt)]
    assert shares == pytest.approx([1 / 4, 2 / 4, 1 / 4], abs=0.001)


@pytest.mark.parametrize(("named", "if_named", "if_not"), [([0], 250, 0.5), ([0, 1], 0.5, 1.5)])
def test_beliefs_stay_sound_through_a_very_long_match(named, if_named, if_not):
    beliefs = Beliefs([1, 1])
    for _ in range(5000):
        beliefs.learn(named, if_named, if_not)
    assert min(beliefs.weights) > 0
    assert beliefs.total == pytest.approx(fsum(beliefs.weights) + beliefs.doubt)


def test_an_old_habit_is_forgotten_however_long_it_lasted():
    forecast = Forecast(three_cards())
    for index in [0] * 500 + [1] * 8:
        forecast.confirm(three_cards(), index)
    assert favourite(forecast, three_cards()) == 1


def test_a_habit_may_depend_on_a_circumstance():
    forecast = Forecast(three_cards())
    for turn in range(30):
        forecast.confirm(three_cards(turn % 3), turn % 3)
    assert [favourite(forecast, three_cards(phase)) for phase in range(3)] == [0, 1, 2]


def test_the_maid_is_found_by_ruling_out_the_other_places():
    forecast = Forecast(three_cards())
    for index in [0, 2] * 4:
        forecast.rule_out(three_cards(), index, chance=1)
    assert favourite(forecast, three_cards()) == 1


SIZES = st.integers(2, 500)


@given(SIZES, SIZES, st.integers(0, 499), st.none() | st.integers(0, 600), st.booleans())
def test_every_rule_of_thumb_has_its_place_and_fits_the_fan(size, old, index, newer, bluffing):
    fresh, opponent = Opponent(bluffing=bluffing), Opponent(bluffing=bluffing)
    opponent.draws.add(drew(0, 1, index % old, of=old))
    opponent.offers.add(drew(1, 0, index % old, of=old))
    for method, facts in (
        (Opponent.picking, {"last_index": index}),
        (Opponent.arranging, {"in_order": index, "newer": newer}),
    ):
        now, first = method(opponent, size, index % size, **facts), method(fresh, 2, None, **facts)
        assert set(now.guesses) <= set(range(size))
        assert (len(now.guesses), now.common) == (len(first.guesses), first.common)
