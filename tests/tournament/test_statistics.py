"""Intervals and pairwise tests against SciPy's."""

from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from oldmaid_core.tournament.statistics import clearly_better, half_width

NO_FLOOR = 10**12


def noisy_means(seed, bots, repetitions):
    rng = Random(seed)
    shared = [rng.gauss(0, 5) for _ in range(repetitions)]
    return [[rng.gauss(each + 0.4 * bot, 1) for each in shared] for bot in range(bots)]


@given(st.integers(), st.integers(2, 60))
def test_the_interval_is_students(seed, repetitions):
    (means,) = noisy_means(seed, 1, repetitions)
    low, high = stats.ttest_1samp(means, 0).confidence_interval(0.95)
    assert half_width(means, NO_FLOOR) == pytest.approx((high - low) / 2)


@given(st.integers(), st.integers(2, 5), st.integers(2, 60))
def test_bots_are_compared_by_paired_t_tests_with_holms_correction(seed, bots, repetitions):
    means = noisy_means(seed, bots, repetitions)
    tests = {(a, b): stats.ttest_rel(means[a], means[b]) for a, b in combinations(range(bots), 2)}
    expected, adjusted = set(), 0
    for rank, pair in enumerate(sorted(tests, key=lambda pair: tests[pair].pvalue)):
        adjusted = max(adjusted, (len(tests) - rank) * tests[pair].pvalue)
        if adjusted <= 0.05:
            expected.add(pair if tests[pair].statistic < 0 else pair[::-1])
    assert set(clearly_better(means, NO_FLOOR)) == expected


def test_a_bot_that_never_loses_still_gets_an_interval():
    assert half_width([0] * 30, rounds=6000) == pytest.approx(stats.t.isf(0.025, 29) / 6000)


def test_the_same_small_gap_twice_is_no_proof():
    assert clearly_better([[0, 0], [0.5, 0.5]], rounds=4) == []
    assert clearly_better([[0, 0], [0.5, 0.5]], rounds=400) == [(0, 1)]


def test_one_repetition_shows_nothing():
    assert half_width([0.3], rounds=50) is None
    assert clearly_better([[0], [1]], rounds=10**6) == []
