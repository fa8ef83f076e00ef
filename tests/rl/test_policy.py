import json
import runpy
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from oldmaid_core import PluginError, play_match, rl


@pytest.mark.parametrize("name", ["bluff", "free-for-all", "shuffle-time", "poto-sucio"])
def test_a_policy_sees_what_the_environment_shows(name, monkeypatch):
    # The two mix their fans with different random numbers, so here neither mixes.
    monkeypatch.setattr("oldmaid_core.rl.encoding.shuffle", lambda cards, rng: list(cards))

    def recording(seen, observation, mask):
        seen.append((observation.tolist(), mask.tolist()))
        actions = np.flatnonzero(mask)
        return actions[len(seen) // 3 % len(actions)]

    class Recorder(rl.Policy):
        def act(self, observation, mask):
            return recording(in_match, observation, mask)

    in_match, in_env = [], []
    play_match(name, [Recorder] * 3, rounds=2, seed=5)
    env = rl.env(name, players=3, rounds=2)
    env.reset(seed=5)
    while env.game.question:
        env.step(recording(in_env, *env.last()[0].values()))
    assert in_match == in_env
    assert len(in_match) > 30


def test_an_action_outside_the_mask_is_the_bots_fault():
    class Wild(rl.Policy):
        def act(self, observation, mask):
            return 50

    with pytest.raises(PluginError, match=r'"Wild".* the action 50, but the mask allows only \[0'):
        play_match("classic", [Wild, "random"])


def test_a_policy_without_act_is_told_so():
    with pytest.raises(PluginError, match="needs a method act"):
        play_match("classic", [rl.Policy, "random"])


@pytest.mark.slow
def test_the_example_trains_a_policy_that_beats_hider(write, oldmaid):
    shutil.copy(Path(__file__).parents[2] / "examples" / "apprentice.py", ".")
    runpy.run_path("apprentice.py", run_name="__main__")
    duel = json.loads(oldmaid("duel", "apprentice.py", "hider", "--format", "json").stdout)
    assert (duel["bots"], duel["verdict"]) == (["apprentice", "hider"], "first")
    assert duel["points_per_round"][0] < 0.2


def test_a_policy_may_answer_with_an_array_of_one_integer_but_with_no_other_type():
    class Fixed(rl.Policy):
        def __init__(self, action):
            self.action = action

        def act(self, observation, mask):
            return self.action

    def rounds(action):
        return play_match("classic", [partial(Fixed, action), "random"]).rounds

    assert rounds(np.array([0])) == rounds(0)
    with pytest.raises(PluginError, match=r"the action 0\.0, which is neither an integer"):
        rounds(0.0)
