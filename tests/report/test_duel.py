from dataclasses import replace

import pytest

from oldmaid_core import run_duel
from oldmaid_core.report.standings import format_duel
from oldmaid_core.tournament.results import DuelResult

RESULT = DuelResult(
    bots=("=sly", "a|b"),
    verdict="first",
    difference=-0.1,
    low=-0.19996,
    high=-0.00004,
    rounds=1200,
    variant="classic",
    table_size=2,
    against=(),
    margin=0.02,
    seed=0,
    points_per_round=(0.45, 0.55),
    means=(0.45, 0.55),
)


@pytest.mark.parametrize(
    ("verdict", "sentence"),
    [
        ("first", "=sly is better than a|b."),
        ("second", "a|b is better than =sly."),
        ("even", "they differ by less than 0.02 points a round."),
        ("undecided", "raise --max-rounds or --margin."),
    ],
)
def test_the_verdict_comes_last_in_words(verdict, sentence):
    assert format_duel(replace(RESULT, verdict=verdict), "table").endswith(sentence)


def test_an_end_of_the_interval_is_never_rounded_to_zero():
    assert "-0.19996 to -0.00004" in format_duel(RESULT, "table")


def test_the_text_cuts_the_interval_off_at_the_widest_possible_difference():
    duel = run_duel("learner", "hider:habit=1")
    assert duel.to_dict()["low"] < -1
    assert "(95% interval -1.000 to " in str(duel)


def test_a_duel_by_place_speaks_of_places():
    text = format_duel(replace(RESULT, measure="place", means=(1.25, 1.75)), "table")
    assert ("mean place" in text, "1.250" in text, "point" in text) == (True, True, False)


def test_a_missing_interval_is_explained():
    assert "too few repetitions" in format_duel(replace(RESULT, low=None, high=None), "table")


def test_names_are_harmless_in_csv_and_markdown():
    assert "\n'=sly,a|b,first,-0.1,-0.19996,-4e-05,1200," in format_duel(RESULT, "csv")
    assert "a|b" not in format_duel(RESULT, "markdown")
