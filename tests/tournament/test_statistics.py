"""Intervals and pairwise tests against SciPy's."""

from itertools import combinations
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from oldmaid_core.tournament.statistics import (
    average,
    balanced_estimates,
    closest_rival,
    plain_estimate,
    rank,
)

NO_FLOOR = 1e-12


def ranks(means, floor):
    return rank([plain_estimate(own) for own in means], floor).ranks


def noisy_means(seed, bots, repetitions):
    rng = Random(seed)
    shared = [rng.gauss(0, 5) for _ in range(repetitions)]
    return [[rng.gauss(each + 0.4 * bot, 1) for each in shared] for bot in range(bots)]


@given(st.integers(), st.integers(2, 60))
def test_the_interval_is_students(seed, repetitions):
    (means,) = noisy_means(seed, 1, repetitions)
    low, high = stats.ttest_1samp(means, 0).confidence_interval(0.95)
    assert plain_estimate(means).half_width(NO_FLOOR) == pytest.approx((high - low) / 2)


@given(st.integers(), st.integers(2, 5), st.integers(2, 60))
def test_bots_are_compared_by_paired_t_tests_with_holms_correction(seed, bots, repetitions):
    means = noisy_means(seed, bots, repetitions)
    tests = {(a, b): stats.ttest_rel(means[a], means[b]) for a, b in combinations(range(bots), 2)}
    expected, adjusted = set(), 0
    for passed, pair in enumerate(sorted(tests, key=lambda pair: tests[pair].pvalue)):
        adjusted = max(adjusted, (len(tests) - passed) * tests[pair].pvalue)
        if adjusted <= 0.05:
            expected.add(pair if tests[pair].statistic < 0 else pair[::-1])
    better, worse = [pair[0] for pair in expected], [pair[1] for pair in expected]
    assert ranks(means, NO_FLOOR) == [
        (1 + worse.count(n), bots - better.count(n)) for n in range(bots)
    ]


def test_a_bot_that_never_loses_still_gets_an_interval():
    assert plain_estimate([0] * 30).half_width(1 / 6000) == pytest.approx(
        stats.t.isf(0.025, 29) / 6000
    )


def test_the_same_small_gap_twice_is_no_proof():
    assert ranks([[0, 0], [0.5, 0.5]], floor=1 / 4) == [(1, 2), (1, 2)]
    assert ranks([[0, 0], [0.5, 0.5]], floor=1 / 400) == [(1, 1), (2, 2)]


@given(st.integers(), st.integers(2, 5), st.integers(2, 60))
def test_the_clearest_gap_exceeds_lucks_exactly_when_some_ranks_are_parted(seed, bots, repetitions):
    found = rank([plain_estimate(own) for own in noisy_means(seed, bots, repetitions)], NO_FLOOR)
    gap, by_luck = found.clearest_gap
    assert (gap >= by_luck) == any(best > 1 for best, _ in found.ranks)


@given(st.integers(), st.integers(2, 5), st.integers(2, 60))
def test_an_average_over_variants_keeps_the_noise_that_they_share(seed, variants, repetitions):
    means = noisy_means(seed, variants, repetitions)
    low, high = stats.ttest_1samp(np.mean(means, axis=0), 0).confidence_interval(0.95)
    found = average([plain_estimate(own) for own in means])
    assert found.half_width(NO_FLOOR) == pytest.approx((high - low) / 2)


def test_the_advised_repetitions_prove_a_real_lead_four_times_in_five():
    # A gap of half a deviation takes 34 repetitions, by the usual tables of power.
    behind = 0.5 + stats.zscore([1, -1] * 3, ddof=1)
    estimates = [plain_estimate([0] * 6), plain_estimate(list(behind))]
    assert closest_rival(estimates, NO_FLOOR) == (1, 36)


def test_the_closest_rival_is_the_least_surely_behind_and_not_the_next_in_order():
    means = [0, 0, 0, 0], [1, 1.1, 0.9, 1], [90, -90, 94, -86]
    assert closest_rival([plain_estimate(own) for own in means], NO_FLOOR) == (2, None)


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("table_size", [2, 3, 5])
def test_the_regression_on_who_draws_is_numpys_whichever_way_play_goes(side, table_size):
    rng, effects = Random(0), [0, 1, -2, 3, 0.5, 4]
    rings = [rng.sample(range(6), 6) for _ in range(40)]
    shares = np.zeros((40, 6))
    for row, ring in zip(shares, rings, strict=True):
        for start in range(6):
            table = (ring * 2)[start : start + table_size]
            if 0 in table:
                row[table[(table.index(0) + side) % table_size]] += 1 / table_size
    values = shares @ effects + [rng.gauss(0, 0.1) for _ in rings]
    fitted, (squares,), *_ = np.linalg.lstsq(shares[:, 1:], values, rcond=None)

    (estimate,) = balanced_estimates(
        {0: list(values)}, [ring[::side] for ring in rings], table_size
    )
    imbalance = values.mean() - fitted.mean()
    assert estimate.freedom == 35
    assert estimate.error(NO_FLOOR) == pytest.approx((squares / 35 / 40 + imbalance**2) ** 0.5)
