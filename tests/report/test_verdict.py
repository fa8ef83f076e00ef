"""The sentences under the table claim what the figures show, and no more."""

import re
from dataclasses import replace

import pytest

from oldmaid_core.report.standings import format_standings
from oldmaid_core.report.verdicts import headline, verdict, why_ranks_are_stricter
from oldmaid_core.tournament.results import Against, Lead
from tests.report.samples import made_up, played, row

SHARPER = "For a sharper answer, --repetitions 120 would make the intervals about half as wide."


def ranked(ranks, **facts):
    """Bots a, b, c and so on, with ranks as in `1 2-3 2-3`, and each 0.1 behind the last."""
    spans = [[int(end) for end in each.split("-")] for each in ranks.split()]
    rows = [
        row(chr(ord("a") + at), span[0], span[-1], points_per_round=at / 10)
        for at, span in enumerate(spans)
    ]
    return made_up(*rows, **facts)


def test_a_clear_winner_is_named_with_advice_only_while_some_rank_is_open():
    sure = "a is measurably better than every other bot."
    assert verdict(ranked("1 2-3 2-3")) == (sure, "", SHARPER)
    assert verdict(ranked("1 2 3")) == (sure, "", "")


@pytest.mark.parametrize(
    ("ranks", "detail"),
    [
        ("1-3 1-3 1-3", "No bot is measurably better than another."),
        ("1-2 1-4 2-4 2-4", "It is measurably better than 2 of the other 3 bots."),
        ("1-3 1-2 2-3", "It is measurably better than none of the other 2 bots."),
    ],
)
def test_an_unsure_leader_is_named_with_how_sure_that_is_and_what_would_settle_it(ranks, detail):
    assert verdict(ranked(ranks, lead=Lead("b", 120))) == (
        "a leads, but after 30 repetitions its lead over b could still be luck.",
        detail,
        "If the lead of a is real, about 120 repetitions should prove it.",
    )


def test_no_number_of_repetitions_is_promised_for_a_tiny_lead():
    assert "a and b are too close to say" in verdict(ranked("1-2 1-2", lead=Lead("b", None))).advice


def test_of_bots_with_one_figure_none_is_called_the_leader():
    variant = made_up(*(row(name, 1, 3) for name in "abc"), lead=Lead("b", None))
    assert verdict(variant).answer == "a and 2 others share the best figure."


def test_too_little_shows_nothing():
    nothing_yet = made_up(row("a", None, None), row("b", None, None), repetitions=0)
    assert verdict(nothing_yet).answer.startswith("No repetition is complete")
    assert verdict(ranked("1-2 1-2", repetitions=1)).answer.startswith("One repetition cannot")
    assert verdict(ranked("1")).answer.startswith("a is the only ranked bot")


def test_ranks_are_explained_where_the_bars_seem_to_say_more():
    def why(high):
        others = (row(name, 1, 3, low=0.4, high=0.6) for name in "bc")
        return why_ranks_are_stricter([row("a", 1, 3, low=0.1, high=high), *others])

    assert "all 3 pairs of bots at once" in why(0.3)
    assert why(0.5) == ""


def against(*differences, opponents=("keeper",)):
    """Each difference has an interval of 0.1 either way."""
    variant = ranked(" ".join(str(at + 1) for at in range(len(differences))), against=opponents)
    rows = [
        replace(each, against=Against(difference=gap, low=gap - 0.1, high=gap + 0.1))
        for each, gap in zip(variant.standings, differences, strict=True)
    ]
    return verdict(replace(variant, standings=rows))


@pytest.mark.parametrize(
    ("difference", "answer"),
    [
        (-0.25, "a beat keeper."),
        (0.25, "a did worse than keeper."),
        (-0.05, "Between a and keeper it is too close to tell."),
    ],
)
def test_a_single_entrant_is_told_whether_it_beat_the_opponent(difference, answer):
    found = against(difference)
    assert found.answer == answer
    assert re.search(rf"is {difference}0? points a round \(95% interval ", found.detail)


def test_a_class_is_counted_and_its_leader_is_not_said_to_beat_an_opponent():
    assert against(-0.3, -0.2, 0, 0.2, opponents=("hider", "keeper"))[:2] == (
        "Of the 4 ranked bots, 2 beat the opponents, 1 did worse and 1 came too close to tell.",
        "a is measurably better than every other ranked bot.",
    )


def test_at_several_variants_the_wins_against_the_opponent_are_counted():
    options = {"variants": ("classic", "jackass", "family"), "against": "keeper:habit=1"}
    result = played("hider:habit=1", rounds=10, **options)
    assert headline(result).answer == (
        "hider:habit=1 beat keeper:habit=1 at 2 of the 3 variants and came too close to tell at 1."
    )
    assert format_standings(result, "table").count("  better\n") == 2
