import math
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from oldmaid_core.tournament.duel import PRIOR_REPETITIONS, Evidence, boundary, verdict_of


@pytest.mark.parametrize("count", [8, 9, 30, 1000, 100_000])
def test_at_the_boundary_the_data_are_twenty_times_as_likely_under_the_prior(count):
    t, scale = boundary(count), math.sqrt(1 + count / PRIOR_REPETITIONS)
    ratio = stats.t.pdf(t, count - 1, scale=scale) / stats.t.pdf(t, count - 1)
    assert ratio == pytest.approx(20)


def test_seven_repetitions_are_too_few_for_an_interval():
    assert [boundary(count) for count in range(1, 8)] == [None] * 7


@given(
    st.lists(st.integers(-50, 50), min_size=8, max_size=30),
    st.sampled_from([1e-6, 0.5, 21, 1e12]),
)
def test_the_interval_has_width_and_follows_the_scale_of_the_points(differences, scale):
    plain, scaled = Evidence(2), Evidence(2)
    for difference in differences:
        plain.add(difference, abs(difference) + 1)
        scaled.add(difference * scale, (abs(difference) + 1) * scale)
    low, high = plain.interval()
    assert low < sum(differences) / len(differences) < high
    assert [end / scale for end in scaled.interval()] == pytest.approx([low, high])


def test_points_that_never_vary_still_give_an_interval_of_some_width():
    evidence = Evidence(2)
    for _ in range(100):
        evidence.add(0, 0)
    assert evidence.interval()[1] > 0


@pytest.mark.parametrize(
    ("draw", "gap", "mean"),
    [
        (lambda rng: rng.gauss(0, 1), 1e-9, 0),
        (lambda rng: rng.choice((-1, 0, 0, 1)), 1, 0),
        (lambda rng: 0.5 * (rng.random() < 0.03), 0.4, 0.015),
    ],
    ids=["normal", "one-round matches", "a rare collapse"],
)
def test_a_look_after_every_repetition_misses_the_truth_in_under_one_duel_of_twenty(
    draw, gap, mean
):
    def ever_misses(rng):
        evidence = Evidence(2)
        for _ in range(200):
            evidence.add(draw(rng), gap)
            low, high = evidence.interval() or (mean, mean)
            if not low <= mean <= high:
                return True
        return False

    assert sum(ever_misses(Random(seed)) for seed in range(400)) <= 20


@pytest.mark.parametrize(
    ("interval", "verdict"),
    [
        ((-0.3, -0.1), "first"),
        ((0.001, 0.01), "second"),
        ((-0.019, 0.019), "even"),
        ((-0.019, 0.021), "undecided"),
        ((-0.021, 0), "undecided"),
        (None, "undecided"),
    ],
)
def test_a_verdict_claims_only_what_the_whole_interval_shows(interval, verdict):
    assert verdict_of(interval, 0.02) == verdict
