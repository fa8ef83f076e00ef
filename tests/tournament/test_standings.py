"""From matches to standings, and how often the standings are wrong."""

from random import Random
from statistics import fmean

import pytest

from benchmarks.coverage import long_run, overall_widths, simulate
from oldmaid_core import load_variant, play_match, run_tournament
from oldmaid_core.tournament.scoreboard import Lineup, MatchRecord, Scoreboard
from tests.tournament.boards import result_from


def standings(names, matches, **options):
    return result_from(names, matches, **options).variants[0].standings


def ranks(rows):
    return {row.name: (row.rank_best, row.rank_worst) for row in rows}


def test_a_table_worked_by_hand():
    first, second = standings("ab", [(6, 4), (5, 5), (7, 3)], rounds=10)
    assert (first.name, first.rounds, first.matches_won) == ("b", 30, 2.5)
    assert (second.name, second.points_per_round, second.maid_rate) == ("a", 0.6, 0.6)
    # The means have a standard deviation of 0.1, and t is 4.3027 at two degrees of freedom.
    assert (second.low, second.high) == pytest.approx((0.3516, 0.8484), abs=1e-4)


def test_a_rank_is_the_range_that_the_figures_allow():
    rows = standings("abcd", 15 * [(5, 20, 24, 51), (5, 24, 21, 50)])
    assert ranks(rows) == {"a": (1, 1), "b": (2, 3), "c": (2, 3), "d": (4, 4)}


def test_an_incomplete_repetition_counts_for_nothing():
    result = result_from(
        "ab", [(1, 9), (1, 9), (10, 0)], rounds=10, per_repetition=2, repetitions=2
    )
    (variant,) = result.variants
    assert (result.finished, variant.rounds, variant.cards_drawn) == (False, 20, 20)
    assert [(row.points_per_round, row.low) for row in variant.standings] == [
        (0.1, None),
        (0.9, None),
    ]


def test_four_identical_bots_are_told_apart_in_about_one_seed_of_twenty():
    rng, told_apart = Random(0), 0
    for _ in range(200):
        losers = [rng.choices("abcd", k=2) for _ in range(8 * 4)]
        matches = [tuple(map(each.count, "abcd")) for each in losers]
        rows = standings("abcd", matches, rounds=2, per_repetition=4)
        told_apart += set(ranks(rows).values()) != {(1, 4)}
    assert told_apart <= 14  # 18 in a hundred would be, without Holm's correction


@pytest.mark.slow
def test_a_bot_that_loses_a_fifth_of_rounds_among_worse_is_found_at_the_default_size():
    rng, found, covered = Random(0), 0, 0
    for _ in range(200):
        losers = [rng.choices("abcd", (3, 4, 4, 4), k=4 * 50) for _ in range(30)]
        matches = [tuple(map(each.count, "abcd")) for each in losers]
        best = standings("abcd", matches, rounds=4 * 50)[0]
        found += (best.name, best.rank_worst) == ("a", 1)
        covered += best.low < 0.2 < best.high
    assert found >= 180
    assert 182 <= covered <= 197


STAKE = """
from oldmaid_core import Rule, hookimpl
class Stake(Rule):
    name = "stake"
    amount: float = 1
    @hookimpl
    def oldmaid_scoring(self, outcome):
        return [self.amount * (at == outcome.loser) for at in range(len(outcome.places))]
"""


def test_ranks_do_not_depend_on_the_unit_of_the_points(write, pool):
    def played(**options):
        bots = ["keeper:habit=1", "hider:habit=1"]
        return run_tournament(bots=bots, rounds=5, repetitions=6, **options).variants[0].standings

    marks = played()
    assert ranks(marks)["hider:habit=1"] == (1, 1)
    for amount in (0.001, 1000):
        settings = {"scoring.rule": "stake", "scoring.amount": amount}
        scaled = played(plugins=write("stake.py", STAKE), settings=settings)
        assert ranks(scaled) == ranks(marks)
        assert [row.high / amount for row in scaled] == pytest.approx([row.high for row in marks])


def test_two_repetitions_that_agree_by_chance_are_no_proof_at_any_stake():
    for stake in (1, 1000):
        rows = standings("ab", [(4 * stake, 6 * stake)] * 2, rounds=10)
        assert set(ranks(rows).values()) == {(1, 2)}


@pytest.mark.slow
@pytest.mark.parametrize(("bots", "table_size", "repetitions"), [(4, 2, 14), (8, 3, 22), (8, 3, 4)])
def test_balanced_intervals_stay_true(bots, table_size, repetitions):
    matches = long_run(table_size, 100)
    runs = {
        field: [simulate(matches, field, bots, repetitions, seed) for seed in range(100)]
        for field in ("equal", "one learner")
    }
    for table in ("variant", "overall"):
        found = {field: [getattr(run, table) for run in each] for field, each in runs.items()}
        assert min(fmean(run.covered for run in each) for each in found.values()) >= 0.93
        assert sum(run.parted for run in found["equal"]) <= 9  # five expected, give or take two


@pytest.mark.slow
def test_the_overall_intervals_gain_from_balanced_seating_too():
    fitted, plain = overall_widths(seed=0)
    assert fitted / plain < 0.8


@pytest.mark.parametrize(
    ("settings", "step"),
    [
        ({}, 1),
        ({"direction": "anticlockwise"}, -1),
        ({"pickup": "draw_onward"}, -1),
        ({"direction": "anticlockwise", "pickup": "draw_anyone"}, 1),
    ],
)
@pytest.mark.parametrize("seats", [3, 6])
def test_the_neighbour_that_counts_is_the_one_that_drew(settings, step, seats):
    for seed in range(5):
        match = play_match(
            load_variant("classic", settings=settings), ["random"] * seats, rounds=1, seed=seed
        )
        board = Scoreboard(Lineup(measure="place", table_size=seats))
        board.first_match = MatchRecord(number=1, bots=(), score=None, sample=match.rounds[0])
        assert board.step == step


def test_a_results_file_changes_no_interval_where_play_goes_the_other_way(tmp_path):
    options = {"bots": ["keeper", "hider", "sorter"], "rounds": 2, "repetitions": 12, "workers": 1}
    plain, kept = (
        run_tournament(**options, settings={"direction": "anticlockwise"}, out=out)
        for out in (None, tmp_path / "kept.db")
    )
    assert plain.to_dict() == kept.to_dict()


def test_the_difference_from_fixed_opponents_worked_by_hand():
    # Less the mean of the others, the entrant has -0.1, -0.25 and -0.4 points a round.
    matches = [(2, 3, 3), (1, 2, 5), (0, 4, 4)]
    (row,) = standings("axy", matches, rounds=10, entrants=1)
    # Their deviation is 0.15, and t is 4.3027 at two degrees of freedom.
    expected = {"difference": -0.25, "low": -0.6226, "high": 0.1226}
    assert row.to_dict()["against"] == pytest.approx(expected, abs=1e-4)


def test_without_fixed_opponents_there_is_no_difference():
    assert [row.against for row in standings("ab", [(6, 4), (5, 5)])] == [None, None]


def test_the_difference_is_from_an_entrants_own_tables_whoever_else_entered():
    def row(*bots):
        options = {"against": "learner", "rounds": 10, "repetitions": 3, "workers": 1}
        rows = run_tournament(bots=bots, **options).variants[0].standings
        return next(each for each in rows if each.name == "random")

    alone = row("random")
    assert row("keeper", "random").against == alone.against
    assert alone.against.difference == pytest.approx(2 * alone.points_per_round - 1)


@pytest.mark.slow
def test_balanced_intervals_are_narrower_and_in_a_short_run_no_wider():
    def ratio(repetitions):
        balanced, ring = (
            fmean(
                simulate(long_run(3, 100), "mixed", 8, repetitions, n, each).variant.width
                for n in range(40)
            )
            for each in ("balanced", "ring")
        )
        return balanced / ring

    assert ratio(30) < 0.72
    assert ratio(5) < 1.1
