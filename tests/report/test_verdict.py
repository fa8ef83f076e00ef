"""The sentence under the table claims what the figures show, and no more."""

from dataclasses import replace

import pytest

from oldmaid_core.report.verdict import advice, verdict
from tests.tournament.boards import board_of, result_from


def variant_where(*losses, repetitions=30):
    """Each bot's losses swing by two from match to match, against its neighbour's."""
    matches = [
        tuple(lost + 2 * (-1) ** (match + bot) for bot, lost in enumerate(losses))
        for match in range(repetitions)
    ]
    return result_from(board_of("abcd"[: len(losses)], matches), 30).variants[0]


@pytest.mark.parametrize(
    ("losses", "sentence"),
    [
        ((25, 25, 25), "No bot is measurably better than another."),
        ((10, 25, 25), "a is measurably better than every other bot."),
        ((10, 10, 25), "a and b are measurably better than the rest, but cannot be told apart."),
        (
            (10, 11, 12),
            "a and b could each be the best; c is measurably worse than at least one other bot.",
        ),
        ((10,), "a is the only ranked bot, so there is nothing to compare it with."),
    ],
)
def test_the_verdict(losses, sentence):
    assert verdict(variant_where(*losses)) == sentence


def test_a_leader_is_not_said_to_beat_an_opponent_that_has_no_rank():
    variant = replace(variant_where(10, 25), against=("mastermind",))
    assert verdict(variant) == "a is measurably better than every other ranked bot."


def test_too_few_repetitions_show_nothing():
    assert verdict(variant_where(1, 99, repetitions=0)).startswith("No repetition is complete")
    assert verdict(variant_where(1, 99, repetitions=1)).startswith("One repetition cannot show")


def test_advice_is_given_only_while_some_rank_is_open():
    assert "--repetitions 120" in advice(variant_where(25, 25))
    assert advice(variant_where(10, 25)) == ""
