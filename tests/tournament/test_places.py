"""Standings by place, and over several variants, checked against the matches themselves."""

import json
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import pytest
from scipy import stats

from oldmaid_core import run_duel, run_tournament
from tests.running.bots import bot, rows

BOTS = ["keeper", "hider", "sorter"]
MATCH_RULES = ["match=knockout", "match=until"]


@pytest.mark.parametrize("rule", MATCH_RULES)
def test_the_standings_are_those_of_the_replayed_matches(oldmaid, pool, rule):
    line = [
        *(f"--bot={name}" for name in BOTS),
        f"--set={rule}",
        "--repetitions=2",
        "--format=json",
    ]
    (variant,) = json.loads(oldmaid("run", *line).stdout)["variants"]
    places, points, behind, rounds = defaultdict(list), defaultdict(list), [], 0
    for match in range(1, 7):
        replay = json.loads(oldmaid("replay", *line, "--match", match).stdout)
        rounds += len(replay["rounds"])
        for seat, name in enumerate(replay["seats"]):
            places[name].append(replay["places"][seat])
            points[name] += [r["points"][seat] for r in replay["rounds"] if seat in r["playing"]]
        own, other = places["keeper"][-1], places["hider"][-1]
        behind.append(0.5 if own == other else own > other)

    assert (variant["measure"], variant["rounds"]) == ("place", rounds)
    assert variant["head_to_head"]["keeper"]["hider"] == pytest.approx(fmean(behind))
    assert [row["place"] for row in variant["standings"]] == sorted(map(fmean, places.values()))
    for row in variant["standings"]:
        name = row["name"]
        assert row["rounds"] == len(points[name])
        assert row["points_per_round"] == pytest.approx(fmean(points[name]))
        assert row["matches_won"] == places[name].count(1) + places[name].count(1.5) / 2
        assert (row["low"] + row["high"]) / 2 == pytest.approx(fmean(places[name]))


def test_a_knockout_is_stored_and_extended(write, oldmaid, pool):
    options = {"bots": BOTS, "settings": "match=knockout"}
    run_tournament(**options, repetitions=2, out="a.db")
    longer = run_tournament(**options, repetitions=4, out="b.db", html="b.html")
    assert run_tournament(**options, repetitions=4, out="a.db") == longer
    reported = oldmaid("report", "a.db", "--format=json", "--html=a.html")
    assert json.loads(reported.stdout) == longer.to_dict()
    assert Path("a.html").read_bytes() == Path("b.html").read_bytes()


def test_rounds_is_ignored_with_a_warning_only_if_it_was_given(write, oldmaid, pool):
    line = ("run", "--set=match=knockout", "--repetitions=1")
    assert oldmaid(*line, "--bot=hider").stderr == ""
    assert "ignores `rounds`" in oldmaid(*line, "--bot=hider", "--rounds=3").stderr
    assert "ignores `rounds`" in oldmaid(*line, write("cup.yaml", "bots: hider\nrounds: 3")).stderr


def test_a_duel_to_a_score_is_judged_by_place():
    result = run_duel("keeper:habit=1", "hider:habit=1", settings="match=until")
    assert (result.measure, result.verdict) == ("place", "second")
    assert sum(result.means) == pytest.approx(3)
    assert result.difference == pytest.approx(result.means[0] - result.means[1])


def test_a_duel_of_matches_with_no_set_length_stops_at_max_rounds():
    result = run_duel("random", "random", settings="match=until", max_rounds=30)
    assert result.verdict == "undecided"
    assert 30 <= result.rounds < 40


def test_the_overall_score_is_the_mean_share_of_table_mates_ahead(pool):
    options = {"bots": BOTS, "variants": ["classic", "bluff"], "rounds": 5}

    def total(repetitions):
        result = run_tournament(**options, repetitions=repetitions)
        shares = [
            share for each in result.variants for share in each.head_to_head["hider"].values()
        ]
        return repetitions * fmean(shares)

    totals = [0, *map(total, range(1, 7))]
    by_repetition = [after - before for before, after in pairwise(totals)]
    result = run_tournament(**options, repetitions=6)
    (row,) = [row for row in result.to_dict()["overall"] if row["name"] == "hider"]
    half = stats.t.isf(0.025, 5) * max(stats.sem(by_repetition), 1 / 36)
    assert [row["low"], row["score"], row["high"]] == pytest.approx(
        [fmean(by_repetition) + side * half for side in (-1, 0, 1)]
    )
    assert fmean(each.score for each in result.overall) == pytest.approx(0.5)
    assert (
        "overall" not in run_tournament(**options | {"variants": "bluff"}, repetitions=1).to_dict()
    )


def test_a_variant_played_twice_is_no_more_evidence(pool):
    options = {"bots": BOTS, "rounds": 1, "repetitions": 8}
    twice, thrice = (run_tournament(variants=["classic"] * n, **options).overall for n in (2, 3))
    assert [row.low for row in twice] == pytest.approx([row.low for row in thrice])


@pytest.mark.slow
def test_a_bot_with_a_fault_anywhere_has_no_overall_rank(write, pool):
    write("out.py", bot("assert self.rules.fan != 'bluffing'"))
    write("slip.py", bot("assert self.rules.fan != 'bluffing' or self.seat != 1"))
    bots = ["out.py", "slip.py", *BOTS]
    result = run_tournament(bots=bots, variants=["classic", "bluff"], rounds=2, repetitions=2)
    assert rows(result)["out"].rank_best
    assert [row.rank_worst for row in result.overall] == [3, 3, 3, None, None]
    assert [(row.name, row.score is None) for row in result.overall[3:]] == [
        ("slip", False),
        ("out", True),
    ]
