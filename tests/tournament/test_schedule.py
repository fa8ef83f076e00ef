"""Who sits where."""

from collections import Counter
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldmaid_core import ConfigError, load_variant
from oldmaid_core.loading.bots.bot import FILLER
from oldmaid_core.loading.settings import Settings
from oldmaid_core.tournament.schedule import make_schedule

CLASSIC = load_variant("classic")
NAMES = st.lists(st.sampled_from("abcdefghijkl"), min_size=1, unique=True)


def schedule(entrants, opponents="", *, absent="", size=None, seed=0, variant=CLASSIC, **options):
    groups = (tuple(replace(FILLER, name=name) for name in each) for each in (entrants, opponents))
    return make_schedule(
        *groups, absent, variant, Settings(name="club", table_size=size, seed=seed, **options)
    )


def matches(plan, repetitions=3):
    return [
        (tuple(plan.bots[bot].name for bot in seating.bots), seating.seeds)
        for seating in plan.seatings(1, repetitions * plan.matches_per_repetition)
    ]


@given(NAMES, st.integers(2, 8), st.integers())
def test_in_a_repetition_each_bot_plays_each_seat_once_with_the_same_cards(names, size, seed):
    played = matches(schedule(names, size=size, seed=seed), repetitions=1)
    everyone = {name for table, _ in played for name in table}
    assert len(played) == len(everyone) == max(len(names), size)
    assert Counter(place for table, _ in played for place in enumerate(table)) == Counter(
        product(range(size), everyone)
    )
    assert len({seeds.cards for _, seeds in played}) == 1
    assert len({seeds.play for _, seeds in played}) == len(played)


def followers(bots, size, distance, repetitions, seed=0):
    """How often each bot had each other that many seats after it, in the first seat."""
    played = matches(schedule([str(n) for n in range(bots)], size=size, seed=seed), repetitions)
    return Counter((table[0], table[distance]) for table, _ in played)


@pytest.mark.parametrize(
    ("bots", "size"), [*product(range(4, 15), (2, 4)), (2, 2), (3, 3), (30, 6)]
)
def test_every_bot_is_followed_by_every_other_equally_often(bots, size):
    counts = followers(bots, size, 1, repetitions=2 * (bots - 1), seed=bots)
    assert (len(counts), set(counts.values())) == (bots * (bots - 1), {2})


@pytest.mark.parametrize("bots", [3, 5, 7, 9, 11])
def test_a_small_odd_field_is_balanced_in_half_as_many(bots):
    assert set(followers(bots, 3, 1, repetitions=bots - 1).values()) == {1}


@pytest.mark.parametrize("bots", [17, 29, 30])
def test_a_bot_does_not_keep_meeting_the_same_one_across_the_table(bots):
    assert max(followers(bots, 4, 2, repetitions=bots - 1).values()) <= 4


def test_each_block_and_each_seed_has_its_own_labelling():
    played = [matches(schedule("abcdefg", seed=seed), repetitions=12) for seed in (0, 1)]
    blocks = [each[start : start + 42] for each in played for start in (0, 42)]
    assert len({frozenset(table for table, _ in block) for block in blocks}) == 4


@pytest.mark.parametrize("kind", ["balanced", "ring"])
def test_each_repetition_has_its_own_ring_and_cards(kind):
    firsts = matches(schedule("abcdefghijkl", schedule=kind), repetitions=10)[::12]
    assert len({table for table, _ in firsts}) == len({seeds.cards for _, seeds in firsts}) == 10


@given(NAMES, st.sampled_from(["", "XY"]), st.integers(1, 20))
def test_a_schedule_may_be_taken_up_at_any_match(names, opponents, first):
    plan = schedule(names, opponents)
    assert list(plan.seatings(first, 30)) == list(plan.seatings(1, 30))[first - 1 :]


@given(NAMES, NAMES, st.sampled_from(["", "XY"]))
def test_those_who_sit_out_might_never_have_entered(names, absent, opponents):
    present = [name for name in names if name not in absent]
    assert matches(schedule(names, opponents, absent=absent)) == matches(
        schedule(present, opponents)
    )


def test_against_seats_an_entrant_once_in_each_seat_whoever_else_entered():
    alone = matches(schedule("b", "XY"))
    assert ["".join(table) for table, _ in alone[:3]] == ["bXY", "YbX", "XYb"]
    assert [match for match in matches(schedule("abc", "XY")) if "b" in match[0]] == alone
    assert [seeds for _, seeds in matches(schedule("z", "XY"))] == [seeds for _, seeds in alone]


@pytest.mark.parametrize(("bots", "size"), [("a", 2), ("abc", 3), ("abcdefg", 4)])
def test_the_usual_table_is_the_number_of_bots_up_to_four(bots, size):
    assert schedule(bots).table_size == size


def test_the_usual_table_keeps_within_the_variants_range():
    for players, size in (("{min: 5, max: 6}", 5), ("{min: 2, max: 3}", 3)):
        variant = load_variant("classic", settings=[f"players={players}"])
        assert schedule("abcd", variant=variant).table_size == size


def test_fillers_are_ranked_in_a_ring_but_not_among_opponents():
    ring, against = schedule(["random"], size=3), schedule("a", "X", size=3)
    assert [ring.bots[bot].name for bot in ring.entrants] == ["random", "random-2", "random-3"]
    assert [against.bots[bot].name for bot in against.opponents] == ["X", "random"]


def test_too_many_opponents_for_the_table_are_refused():
    with pytest.raises(ConfigError, match="need a table of 4"):
        schedule("a", "XYZ", size=3)
