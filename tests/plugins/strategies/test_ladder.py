"""Small versions of benchmarks/ladder.py. Each limit allows for the size of its sample."""

import json
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.exploiters import EXPLOITERS, FEINTS
from benchmarks.ladder import HABIT_BOTS, maid_rate, mean_points
from benchmarks.opponents import ONE_INDEX, PEOPLE
from benchmarks.people import Person, Told
from oldmaid_core import play_match
from oldmaid_plugins import oldmaid_variants
from oldmaid_plugins.strategies import STRATEGIES, Learner, Mastermind, Tracker
from tests.plugins.strategies.by_hand import variant_named

SWAP = {"rule": "swap_hands"}


@pytest.mark.slow
@pytest.mark.parametrize("name", HABIT_BOTS)
def test_the_learners_beat_a_habit(name):
    assert maid_rate("mastermind", [f"{name}:habit=1"], matches=2) <= 0.04
    assert maid_rate("mastermind", [name], matches=4) <= 0.14
    assert maid_rate("learner", [name], matches=4) <= 0.18
    assert maid_rate("mastermind", [name] * 3, matches=4) <= 0.12


@pytest.mark.parametrize("name", ONE_INDEX.tuning)
def test_mastermind_beats_habits_that_no_built_in_bot_has(name):
    assert maid_rate("mastermind", [partial(Person, *ONE_INDEX.tuning[name])], matches=3) <= 0.2


@pytest.mark.slow
def test_mastermind_reads_people_nearly_as_well_as_a_bot_that_is_told_their_habits():
    ours = told = 0
    for habits in PEOPLE.tuning.values():
        ours += maid_rate("mastermind", [partial(Person, *habits)], matches=4)
        told += maid_rate(partial(Told, *habits), [partial(Person, *habits)], matches=4)
    assert told / 12 <= 0.15
    assert ours / 12 <= 0.19


@pytest.mark.parametrize("name", ["keeper", "hider"])
def test_mastermind_learns_within_a_short_match(name):
    assert maid_rate("mastermind", [name], matches=40, rounds=5) <= 0.23


def test_mastermind_second_guesses_learner():
    assert maid_rate("mastermind", ["learner"], matches=12) <= 0.43


@pytest.mark.slow
@pytest.mark.parametrize("name", EXPLOITERS)
def test_mastermind_cannot_be_exploited(name):
    assert maid_rate("mastermind", [EXPLOITERS[name]], matches=8) <= 0.6


@pytest.mark.slow
@pytest.mark.parametrize("name", FEINTS)
def test_masterminds_play_for_pairs_cannot_be_exploited(name):
    assert mean_points(FEINTS[name], ["mastermind"] * 3, "jijinuki", matches=24) >= 1.41


def test_mastermind_makes_good_use_of_its_call_for_a_swap():
    assert mean_points("mastermind", ["random"] * 3, "shuffle-time", matches=8) <= 1.3


def test_mastermind_learns_what_a_raised_card_does():
    assert maid_rate("mastermind", ["trusting"], "bluff", matches=4) <= 0.18


def test_mastermind_makes_use_of_a_secret_maid_once_it_shows():
    assert maid_rate("mastermind", ["keeper"], "jijinuki", matches=4) <= 0.4


@pytest.mark.parametrize("bot", ["learner", "mastermind"])
def test_the_learners_keep_a_maid_that_is_wanted(bot):
    assert maid_rate(bot, ["keeper"], "reverse", matches=6) >= 0.6


@pytest.mark.slow
def test_a_choice_of_target_is_worth_something_even_against_blind_play():
    assert maid_rate("tracker", ["random"] * 3, "free-for-all", matches=32) <= 0.225


def test_at_family_a_habit_gives_nothing_away():
    assert maid_rate("mastermind", ["hider:habit=1"], "family", matches=12) >= 0.44


@pytest.mark.slow
@pytest.mark.parametrize("strategy", STRATEGIES, ids=lambda strategy: strategy.name)
def test_against_blind_play_no_bot_does_better_than_its_share(strategy):
    # Three standard errors. A bot that could see into a fan would be near 0.
    assert maid_rate(strategy, ["random"] * 2, matches=30) == pytest.approx(1 / 3, abs=0.037)


@pytest.mark.parametrize("name", [path.stem for path in oldmaid_variants()])
def test_every_bot_plays_every_variant_at_its_smallest_and_largest_table(name):
    variant = variant_named(name)
    for players in variant.min_players, variant.max_players:
        for first in range(0, len(STRATEGIES), players):
            bots = (STRATEGIES * 3)[first : first + players]
            assert play_match(
                variant, bots, **({} if variant.ignores_rounds else {"rounds": 2})
            ).winners


def stalling(strategy):
    """The strategy, except that one card goes round and round until the engine steps in."""

    class Stalling(strategy):
        def choose_target(self, view):
            super().choose_target(view)
            return min(view.targets, key=lambda seat: (view.seat - seat) % 3)

        def arrange(self, view):
            super().arrange(view)
            return view.hand

        def pick(self, view):
            super().pick(view)
            return view.fan_size - 1

    return Stalling


@pytest.mark.parametrize("variant", ["classic", "jijinuki", "free-for-all"])
def test_the_learners_play_on_through_forced_draws(variant):
    bots = [stalling(strategy) for strategy in (Mastermind, Learner, Tracker)]
    match = play_match(variant, bots, rounds=4)
    assert any(draw.forced and draw.drawer == 0 for each in match.rounds for draw in each.draws)


@given(
    players=st.integers(2, 6),
    first=st.integers(0, len(STRATEGIES)),
    fan=st.sampled_from(["arranged", "shuffled", "bluffing"]),
    parent=st.sampled_from(
        [
            "classic",
            "mico",
            "akulina",
            "reverse",
            "two-packs",
            "make-ten",
            "opposites",
            "poto-sucio",
        ]
    ),
    pickup=st.sampled_from(["offer_onward", "draw_onward", "draw_anyone"]),
    go_out=st.sampled_from(["empty_hand", "by_pairing"]),
    interlude=st.sampled_from(
        ["none", SWAP | {"steps": [1, -2, 0]}, SWAP | {"every": 3, "min_players": 2}]
    ),
    match=st.sampled_from(["rounds", "knockout"]),
)
def test_the_bots_play_any_mixture_of_house_rules(tmp_path, players, first, parent, **rules):
    path = tmp_path / "ours.yaml"
    path.write_text(json.dumps({"extends": parent, **rules}))
    bots = [Mastermind, *(STRATEGIES * 2)[first : first + players - 1]]
    rounds = 5 if rules["match"] == "rounds" else players - 1
    assert len(play_match(path, bots).rounds) == rounds
