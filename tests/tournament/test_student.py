"""Our Student's t against SciPy's."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import stats

from oldmaid_core.tournament.statistics import critical_t, two_sided_p


@given(st.floats(-200, 200), st.integers(1, 100_000))
@example(0, 1)
@example(1e-300, 5)
@example(12.706, 1)
def test_the_tail_agrees_with_scipy(t, freedom):
    expected = 2 * stats.t.sf(abs(t), freedom)
    assert two_sided_p(t, freedom) == pytest.approx(expected, rel=1e-7, abs=1e-290)


@pytest.mark.parametrize("freedom", [1, 2, 5, 29, 299, 10**6])
@pytest.mark.parametrize("p", [0.05, 1e-6])
def test_the_critical_value_agrees_with_scipy(p, freedom):
    assert critical_t(p, freedom) == pytest.approx(stats.t.isf(p / 2, freedom), rel=1e-7)
