from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldmaid_plugins.strategies.purse import INCOME, OPENING_FUNDS, Purse, stake


def offerer_loses(size):
    """Of two blind players, the chance that one who offers the maid among `size` cards loses."""
    if size < 2:
        return Fraction(1)
    # L = (1 - L) / size + (1 - 1 / size) * L(size - 2): the roles swap, or two pairs fall.
    return (1 + (size - 1) * offerer_loses(size - 2)) / (size + 1)


@pytest.mark.parametrize("size", range(2, 15))
def test_the_stake_is_what_passing_the_maid_is_worth(size):
    kept, passed = offerer_loses(size - 2), 1 - offerer_loses(size)
    assert stake(size) == pytest.approx(float(kept - passed))


def betrayed(purse, size, likeliest, rng):
    """Bet on advice that is certain and wrong. Return the rounds that this cost."""
    leanings = [float((index == 0) == likeliest) for index in range(size)]
    followed = purse.bet(leanings, rng, likeliest=likeliest) == 0
    if likeliest:  # the drawer takes card 1; `followed` put the maid at 0
        gain = -1 / size if followed else 1 / (size - 1) - 1 / size
    else:  # the maid is at 0
        gain = 1 / size - followed
    purse.settle(gain)
    return -gain * stake(size)


@given(st.lists(st.tuples(st.integers(2, 12), st.booleans()), max_size=40), st.integers())
def test_the_funds_never_run_out(bets, seed):
    purse, rng = Purse(), Random(seed)
    for size, likeliest in bets:
        betrayed(purse, size, likeliest, rng)
        assert purse.funds > 0


@pytest.mark.parametrize("likeliest", [True, False])
def test_endless_betrayal_costs_the_opening_funds_and_no_more(likeliest):
    rng, costs = Random(0), []
    for _ in range(1500):
        purse = Purse()
        costs += [betrayed(purse, 3, likeliest, rng) for _ in range(12)]
    assert sum(costs) / 1500 == pytest.approx(OPENING_FUNDS + 12 * INCOME, abs=0.1)


def test_a_faint_leaning_is_not_followed():
    purse, rng = Purse(), Random(0)
    purse.funds = 1000
    assert {purse.bet([0.01, 0], rng, likeliest=True) for _ in range(30)} == {0, 1}
    assert {purse.bet([0.10, 0], rng, likeliest=True) for _ in range(30)} == {0}
