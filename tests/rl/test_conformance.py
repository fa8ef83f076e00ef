"""PettingZoo's and Gymnasium's own tests, at every shipped variant."""

from functools import partial

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, render_test, seed_test

from oldmaid_core import load_variant, rl
from tests.loading.variants.shown import SHIPPED

QUICK = ("shuffle-time",)
NAMES = [pytest.param(name, marks=() if name in QUICK else pytest.mark.slow) for name in SHIPPED]


# It gives the first two of these for any environment with a mask that is not one of its own.
@pytest.mark.filterwarnings(
    "error",
    "ignore:Observation is not a NumPy array",
    "ignore:Observation space for each agent probably",
)
@pytest.mark.parametrize("name", NAMES)
def test_pettingzoo_accepts_the_environment(name):
    variant = load_variant(name)
    api_test(rl.env(variant, players=4), num_cycles=100)
    seed_test(lambda: rl.env(variant, players=3), num_cycles=50)
    render_test(partial(rl.env, variant))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", NAMES)
def test_gymnasium_accepts_the_environment(name):
    env = gymnasium.make("oldmaid/OldMaid-v0", variant=name, opponents=["hider", "learner"])
    check_env(env.unwrapped)  # which also makes it with each render mode
