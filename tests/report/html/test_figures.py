"""The figures behind each picture, on cases worked by hand and on equal bots."""

from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from oldmaid_core.report.html.layout import Axis, standings_axis, tiers
from oldmaid_core.report.html.luck import habits, learning, meetings, positions
from tests.report.samples import made_up, played, row


@given(st.lists(st.floats(-1e9, 1e9).map(lambda value: round(value, 6)), min_size=1, max_size=4))
def test_an_axis_holds_its_values_between_a_few_ticks(values):
    axis = Axis.around(values)
    assert all(0 <= axis.at(value) <= 100 for value in values)
    assert 2 <= len({f"{tick:.{axis.decimals}f}" for tick in axis.ticks}) == len(axis.ticks) <= 8


def test_standings_are_parted_only_where_ranks_do_not_overlap():
    ranks = {"a": (1, 1), "b": (2, 3), "c": (2, 4), "d": (3, 4), "e": (5, 5), "f": (None, None)}
    variant = made_up(*(row(name, *pair) for name, pair in ranks.items()))
    groups = ["".join(each.name for each in tier) for tier in tiers(variant.standings)]
    assert groups == ["a", "bcd", "e"]


def test_an_axis_ends_where_the_scores_do():
    rows = [row("a", low=-2.4, high=0.9), row("b", low=0.2, high=3.1), row("c")]
    ticks = standings_axis(rows, "points_per_round", (0, 1)).ticks
    assert (ticks[0], ticks[-1]) == (0, 1)


def meeting(maids, rounds, swing):
    rates = dict.fromkeys("ab", (0.5 - swing, 0.5 + swing) * 15)
    matches = rounds // 50
    met = {"a": {"b": (maids, rounds, matches)}, "b": {"a": (rounds - maids, rounds, matches)}}
    cells = meetings(made_up(row("a"), row("b"), meetings=met, maid_rates=rates), "ab", 50).cells
    return [cells["a"]["b"].lean, cells["b"]["a"].lean]


def test_a_cell_is_a_finding_only_if_it_stands_out_from_how_repetitions_vary():
    assert meeting(1350, 3000, swing=0.02) == ["below", "above"]
    assert meeting(1350, 3000, swing=0.2) == ["", ""]


def test_a_cell_of_few_rounds_is_no_finding_though_repetitions_never_vary():
    assert meeting(18, 50, swing=0) == ["", ""]


def test_chance_follows_the_sizes_of_the_fans():
    tally = {"reach_first": {2: 50, 5: 20}, "reach_middle": {5: 60}, "reach_last": {2: 50, 5: 20}}
    found = habits(made_up(row("a"), tallies={"a": tally}))["a"]
    assert [bar.chance for bar in found.reach.bars] == pytest.approx([0.35, 0.3, 0.35])
    assert (found.put, found.reach.favourite) == (None, None)


@pytest.mark.parametrize(
    ("first", "last", "zone"),
    [(7, 3, None), (700, 300, "first"), (300, 700, "last"), (505_000, 495_000, None)],
)
def test_a_habit_is_beyond_luck_and_big_enough_to_matter(first, last, zone):
    tally = {"put_first": {2: first}, "put_last": {2: last}}
    favourite = habits(made_up(row("a"), tallies={"a": tally}))["a"].put.favourite
    assert (favourite and favourite.zone) == zone


def test_an_opponent_that_repeats_its_luck_for_every_entrant_has_no_habit():
    entrants = [row(str(number)) for number in range(40)]
    tallies = {each.name: {} for each in entrants}
    tallies["fixed"] = {"put_first": {2: 40 * 55}, "put_last": {2: 40 * 45}}
    found = habits(made_up(*entrants, tallies=tallies, against=("fixed",)))
    assert found["fixed"].put.favourite is None


def test_the_habits_of_real_bots_are_the_ones_that_they_were_given():
    result = played("hider", "keeper", "bluffer", "random", rounds=10)
    found = habits(result.variants[0])
    assert found["hider"].put.favourite.zone == found["keeper"].reach.favourite.zone == "first"
    assert found["bluffer"].put.favourite.zone == "middle"
    assert found["hider"].reach.favourite.zone == "last"
    assert found["random"].put.favourite is found["random"].reach.favourite is None


def learnt(lost, each, rounds=50):
    tally = {"lost": dict(enumerate(lost)), "played": dict.fromkeys(range(len(lost)), each)}
    return learning(made_up(row("a"), tallies={"a": tally}), rounds)


def test_a_falling_rate_is_a_finding_only_with_enough_rounds_behind_it():
    many, few = learnt([40] * 5 + [20] * 45, 100), learnt([2] * 5 + [1] * 45, 5)
    assert many.curves["a"][1:] == (0.4, 0.2, "below")
    assert few.curves["a"][1:] == (0.4, 0.2, "")


def test_the_early_rounds_of_a_long_match_are_counted_in_rounds():
    assert learnt([1] * 50, 4, rounds=1000).early_rounds == 100


def test_a_bot_that_never_changes_is_seldom_said_to_and_keeps_to_its_band():
    lost = stats.binom.rvs(120, 0.25, size=(200, 50), random_state=1).tolist()
    curves = [learnt(each, 120).curves["a"] for each in lost]
    assert fmean(bool(curve.lean) for curve in curves) < 0.07
    inside = [point.low <= point.rate <= point.high for each in curves for point in each.points]
    assert 0.94 < fmean(inside) < 0.98


def test_the_interval_of_a_position_counts_each_deal_once():
    tallies = {"a": {"lost_at": {0: 1000, 1: 5000}}, "b": {"lost_at": {0: 2000, 1: 2000}}}
    found = positions(made_up(row("a"), row("b"), tallies=tallies, repetitions=500), rounds=2)
    wilson = stats.binomtest(300, 1000).proportion_ci(method="wilson")
    assert found.rates == [0.3, 0.7]
    assert found.intervals[0] == pytest.approx(tuple(wilson), abs=1e-4)
