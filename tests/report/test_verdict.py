"""The sentence under the table claims what the figures show, and no more."""

import pytest

from oldmaid_core.report.standings import advice, verdict
from tests.report.samples import made_up, row


def ranked(ranks, **facts):
    """Bots a, b, c and so on, with ranks as in `1 2-3 2-3`."""
    spans = [[int(end) for end in each.split("-")] for each in ranks.split()]
    rows = [row(chr(ord("a") + at), span[0], span[-1]) for at, span in enumerate(spans)]
    return made_up(*rows, **facts)


@pytest.mark.parametrize(
    ("ranks", "sentence"),
    [
        ("1-3 1-3 1-3", "No bot is measurably better than another."),
        ("1 2-3 2-3", "a is measurably better than every other bot."),
        ("1-2 1-2 3", "a and b are measurably better than the rest, but cannot be told apart."),
        (
            "1-2 1-3 2-3",
            "a and b could each be the best; c is measurably worse than at least one other bot.",
        ),
        (
            "1-2 1-6 2-6 2-6 2-6 2-6",
            "a and b could each be the best; the other 4 are measurably worse than at least one "
            "other bot.",
        ),
        (
            "1-4 1-4 1-4 1-4 5",
            "4 of the 5 bots are measurably better than the rest, but cannot be told apart.",
        ),
        ("1", "a is the only ranked bot, so there is nothing to compare it with."),
    ],
)
def test_the_verdict(ranks, sentence):
    assert verdict(ranked(ranks)) == sentence


@pytest.mark.parametrize("bots", [6, 24])
def test_the_fifth_is_not_singled_out_while_the_last_could_be_the_best(bots):
    ranks = [f"1-{bots - 1}", *[f"1-{bots}"] * (bots - 1)]
    ranks[4] = f"2-{bots}"
    assert verdict(ranked(" ".join(ranks))) == (
        f"{bots - 1} of the {bots} bots could each be the best; the other one is measurably "
        "worse than at least one other bot."
    )


def test_a_leader_is_not_said_to_beat_an_opponent_that_has_no_rank():
    variant = ranked("1 2", against=("mastermind",))
    assert verdict(variant) == "a is measurably better than every other ranked bot."


def test_too_few_repetitions_show_nothing():
    nothing_yet = made_up(row("a", None, None), row("b", None, None), repetitions=0)
    assert verdict(nothing_yet).startswith("No repetition is complete")
    assert verdict(ranked("1-2 1-2", repetitions=1)).startswith("One repetition cannot show")


def test_advice_is_given_only_while_some_rank_is_open():
    assert "--repetitions 120" in advice(ranked("1-2 1-2"))
    assert advice(ranked("1 2")) == ""
