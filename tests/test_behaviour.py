"""A seed always plays the same way, unless a behaviour version or a variant's settings say not.

Otherwise a resumed run would mix two kinds of play. Add to these tables, and never change an entry.
The digests must also be the same on every version of Python.
"""

import hashlib
import json

import pytest

from oldmaid_core import run_tournament
from tests.running.bots import bot

STEADY_BOTS = ["random", "sorter", "keeper", "hider", "bluffer", "trusting", "tracker", "learner"]

VARIANTS = {
    "classic": {1: "2e96da0264a6"},
    "family": {1: "43da60a2d802"},
    "ungguy-ungguyan": {1: "754322ce1601"},
    "donkey": {1: "9f8fb4a3dfab"},
    "jackass": {1: "379ee4ba14c0"},
    "pouilleux": {1: "baebe6c70a29"},
    "vieux-garcon": {1: "6618d0361156"},
    "scabby-queen": {1: "757496f17a4d"},
    "akulina": {1: "b971efe8b06c"},
    "draw-again": {1: "3cb7b7e202fe"},
    "two-packs": {1: "2c53444c05ad"},
    "bluff": {1: "2b234699d740"},
    "free-for-all": {1: "bc2617eeeb87"},
    "reverse": {1: "5bbb0cf06b94"},
    "babanuki": {1: "1de9280c4713"},
    "jijinuki": {1: "95ab569b7b56"},
    "schwarzer-peter": {1: "0c48dcc12a31"},
    "papaz-kacti": {1: "ce1d52b6b8c6"},
    "mico": {1: "e32ad4e849fa"},
    "poto-sucio": {1: "edc6c3778732"},
    "vedma": {1: "99af7195d00c"},
    "make-ten": {1: "7b0c44e8d2cc"},
    "opposites": {1: "55fca02ff064"},
    "shuffle-time": {1: "bda77bbf4fb8"},
    "knockout": {1: "958388f5ad4c"},
    "three-strikes": {1: "5954955e874f"},
}
"""By name and behaviour version, which goes up with the `behaviour_version` of any of its rules."""

CORRECTED = {
    "babanuki": ({"pairing.discards": "face_down"}, "1de9280c4713"),
    "jijinuki": ({"pairing.discards": "face_down"}, "95ab569b7b56"),
    "schwarzer-peter": ({"pairing.discards": "face_down"}, "0c48dcc12a31"),
    "papaz-kacti": ({"deal.first": 1}, "e81b9e902887"),
    "mico": ({"scoring.loser_counts": True}, "2e4d3afe547b"),
}
"""The settings that each had in results format 1, and how it played with them."""

BOTS = {
    "random": {1: "4160ff7ddcd6"},
    "sorter": {1: "0c18e6e20d55"},
    "keeper": {1: "3fcfc44777bb"},
    "hider": {1: "5b99c8fb52e2"},
    "bluffer": {1: "776c307d0f44"},
    "trusting": {1: "aef4d7ef4068"},
    "tracker": {1: "99fbd44714d5"},
    "learner": {1: "1ec0766d714f"},
    "mastermind": {1: "472e7e819604", 2: "83bde80eb228", 3: "83bde80eb228"},
}

MASTERMIND = {
    "jijinuki": {2: "6d0ff376238f", 3: "28039074b590"},
    "shuffle-time": {2: "a2037953ca71", 3: "9c770eb6596d"},
    "free-for-all": {2: "188e38cc9a24", 3: "188e38cc9a24"},
}
"""At the variants that ask what `bluff` does not: pairs, swaps and targets."""


def digest(variant):
    rows = [[r.name, r.points_per_round, r.maid_rate, r.faults] for r in variant.standings]
    return hashlib.sha256(json.dumps([variant.cards_drawn, *rows]).encode()).hexdigest()[:12]


def in_a_ring(variants, **options):
    small = {"rounds": 3, "repetitions": 1, "workers": 1}
    return run_tournament(variants=variants, bots=STEADY_BOTS, schedule="ring", **small, **options)


@pytest.mark.filterwarnings("ignore:.*ignores `rounds`")
def test_a_variants_play_changes_only_with_its_behaviour_version():
    result = in_a_ring(VARIANTS)
    assert {each.variant: digest(each) for each in result.variants} == {
        each["name"]: VARIANTS[each["name"]][each["behaviour_version"]]
        for each in result.settings["variants"]
    }


@pytest.mark.slow
@pytest.mark.parametrize("name", CORRECTED)
def test_a_corrected_variant_differs_only_by_its_settings(name):
    settings, expected = CORRECTED[name]
    assert digest(in_a_ring(name, settings=settings).variants[0]) == expected


@pytest.mark.slow
@pytest.mark.parametrize("name", BOTS)
def test_a_bots_play_changes_only_with_its_behaviour_version(name):
    result = run_tournament(
        variants="bluff", bots=name, against=["hider", "bluffer"], rounds=10, repetitions=1
    )
    version = result.settings["bots"][0]["behaviour_version"]
    assert digest(result.variants[0]) == BOTS[name][version]


@pytest.mark.slow
@pytest.mark.parametrize("variant", MASTERMIND)
def test_so_does_masterminds_at_other_variants(variant):
    against = ["sorter", "keeper", "hider"]
    result = run_tournament(
        variants=variant, bots="mastermind", against=against, rounds=10, repetitions=1
    )
    version = result.settings["bots"][0]["behaviour_version"]
    assert digest(result.variants[0]) == MASTERMIND[variant][version]


def test_the_seeds_of_a_users_bot_never_change(write):
    write("own.py", bot("return int((random.random() + self.rng.random()) / 2 * view.fan_size)"))
    result = run_tournament(bots="own.py", against="hider", repetitions=2, seed=1)
    assert digest(result.variants[0]) == "104ef786caec"


def test_the_balanced_seating_never_changes():
    result = run_tournament(bots=STEADY_BOTS, rounds=1, repetitions=16)
    assert digest(result.variants[0]) == "63a488f3095d"
