import json
import os
import re
import time
from collections import Counter
from functools import partial
from itertools import chain, count, repeat
from types import SimpleNamespace

import pytest

from oldmaid_core import Strategy, load_variant
from oldmaid_core.testing import check


def problems(strategy, variant="family"):
    """The first line of each problem that the check finds."""
    with pytest.raises(AssertionError) as failure:
        check(strategy, variants=variant)
    return re.findall(r"(?:\):|\n)\n    (?!Traceback)(\S.*)", str(failure.value))


@pytest.mark.slow
def test_a_bot_takes_the_first_and_the_last_seat_of_every_installed_table(oldmaid):
    seats = Counter()

    class Spy(Strategy):
        def __init__(self):
            seats[self.rules.deck, self.rules.players, self.seat] += 1

    check(Spy)
    installed = json.loads(oldmaid("list", "--format", "json").stdout)["installed"]
    variants = [load_variant(row["name"]) for row in installed if row["kind"] == "variant"]
    assert seats >= Counter(
        (variant.public_rules(players).deck, players, seat)
        for variant in variants
        for players in range(variant.min_players, variant.max_players + 1)
        for seat in (0, players - 1)
    )


def test_one_mistake_is_reported_once_however_many_tables_show_it():
    class OffByOne(Strategy):
        def pick(self, view):
            return view.fan_size

    (problem,) = problems(OffByOne)
    assert problem.startswith("pick answered")
    assert "at family with 4 players in round 1" in problem


def test_a_mistake_that_needs_a_big_table_a_late_round_or_a_raised_card_is_found():
    class Brittle(Strategy):
        def arrange(self, view):
            assert self.rules.players < 12, "too many"
            assert view.round < 50, "too late"
            return view.hand

        def pick(self, view):
            assert view.raised is None, "raised"
            return super().pick(view)

    found = [problem.partition(",")[0].split(": ")[1] for problem in problems(Brittle, "bluff")]
    assert found == ["raised", "too many", "too late"]


@pytest.mark.parametrize(
    "source",
    [
        lambda: os.urandom(1)[0],
        lambda: int(time.time()),
        count().__next__,
        chain([1], repeat(2)).__next__,
    ],
    ids=["urandom", "whole seconds", "a counter", "the first match only"],
)
def test_play_that_differs_between_two_runs_of_a_seed_is_found(source):
    class Restless(Strategy):
        def __init__(self):
            self.rng.seed(source())

    (problem,) = problems(Restless, "classic")  # a short round may be the same by chance
    assert problem.startswith("its play differs between two runs of one seed, first in round 1")


def test_options_come_in_a_partial():
    class Picky(Strategy):
        def __init__(self, index):
            self.index = index

        def pick(self, view):
            return self.index

    check(partial(Picky, 0), variants="family")
    assert problems(partial(Picky, -1))[0].startswith("pick answered -1")


@pytest.mark.parametrize(("seconds_a_match", "warnings"), [(0.15, 0), (2, 1)])
def test_a_check_is_cut_short_only_if_its_matches_are_slow(
    monkeypatch, recwarn, seconds_a_match, warnings
):
    clock = SimpleNamespace(now=0, time=count().__next__, sleep=lambda _: None)
    clock.monotonic = lambda: clock.now
    monkeypatch.setattr("oldmaid_core.kit.bots.time", clock)
    monkeypatch.setattr("oldmaid_core.kit.bots.PATIENCE", 1)

    class Timed(Strategy):
        def __init__(self):
            clock.now += seconds_a_match

    check(Timed, variants="classic")
    said = [each for each in recwarn if re.search(r"cut short, after \d of 11", str(each.message))]
    assert len(said) == warnings
