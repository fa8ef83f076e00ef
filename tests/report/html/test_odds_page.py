"""The picture of the odds, on a page and in a notebook."""

import html
import re

import pytest

from oldmaid_core import seat_odds
from oldmaid_core.odds.results import OddsResult
from oldmaid_core.report.html.odds import odds_page
from tests.odds.asking import odds, pictures
from tests.odds.samples import match, table


def answer(*tables):
    return html.unescape(re.search(r'class="verdict">(.*)</p>', odds_page(OddsResult(tables)))[1])


def test_the_answer_names_the_favoured_seats_at_the_most_uneven_size():
    assert answer(table(0.5, 0.5), table(0.2, 0.4, 0.4), table(0.2, 0.3, 0.2, 0.3)) == (
        "In one round with 3 players, the game favours the dealer: 20.0% chance of the maid, "
        "where 33.3% would be fair. The seats are also uneven with 4 players."
    )
    assert "favours the dealer and the 2nd player after them" in answer(table(0.2, 0.3, 0.2, 0.3))


def test_a_gap_that_is_tiny_or_within_its_margin_favours_nobody():
    even = "In one round with 2 players, no seat shows a clear advantage."
    assert answer(table(0.49, 0.51)) == answer(table(0.45, 0.55, rounds=100)) == even
    assert "too small" in answer(table(0, 1, rounds=5))


def test_a_seat_gets_the_mark_that_the_legend_promises():
    page = odds_page(seat_odds("classic", players=3))
    assert re.findall(r'class="number (\w+)">([^<]*)', page) == [
        ("good", "★ 20.4%"),
        ("bad", "✕ 39.4%"),
        ("bad", "✕ 40.2%"),
    ]


def test_where_the_maid_is_wanted_its_holder_is_the_one_favoured():
    wanted = odds(2, pictures(1) | {"scoring": "maid_wins"})
    assert wanted.maid[1] == pytest.approx(2 / 3)
    assert "favours the 1st player after the dealer: 0.333 points" in answer(wanted)
    maid_section = odds_page(OddsResult((wanted,))).partition("Who gets the maid")[2]
    assert not re.search('<rect class="(good|bad)', maid_section)


def test_a_match_decides_the_answer_and_says_whether_a_change_helped():
    stays = table(0.5, 0.5, name="stays", match=match(0.7, 0.3))
    moves = table(0.2, 0.8, name="moves", match=match(0.5, 0.5))
    assert "5 rounds with 2 players, the game favours the first dealer: 70" in answer(stays)
    assert answer(stays, moves).startswith("In a match of 5 rounds, moves is the fairest with 2")
    assert "and 40% ±2% in stays" in answer(stays, moves)
    assert "no version is clearly the fairest" in answer(stays, table(0.5, 0.5))


def test_a_version_that_is_clearly_the_worst_is_named():
    rivals = (table(p, 1 - p, name=name) for name, p in (("a", 0.5), ("b", 0.1), ("c", 0.5)))
    assert "b is less fair than the rest with 2 players" in answer(*rivals)


def test_versions_that_score_differently_are_compared_by_the_maid():
    dear = table(0.45, 0.55, name="dear", cost=(10, 10), scoring="ten")
    assert "by who gets the maid, dear is the fairest" in answer(dear, table(0.3, 0.7))


def test_the_answer_says_if_the_seat_with_the_most_points_wins_the_most_rounds():
    said = answer(odds(3, variant="mico", rounds=5000))
    assert "favours the 2nd player after the dealer: 2.7 points" in said
    assert "But by rounds won, it favours the 1st player after the dealer." in said


def test_a_search_goes_by_the_round_and_says_so():
    found = seat_odds("classic", players=2, settings=pictures(1), fairest=True, match=True)
    page = odds_page(found)
    assert re.search(r'class="verdict">In one round', page)
    assert "not by who wins a match" in page


def test_names_stay_text():
    result = OddsResult((table(0.5, 0.5, name="<i>a"), table(0.2, 0.8, name="<i>b")))
    assert "<i>" not in odds_page(result) + result._repr_html_()


@pytest.mark.slow
@pytest.mark.parametrize("width", [320, 1200])
def test_bars_are_to_scale_beside_a_fair_share_and_fit_the_screen(visit, width):
    tab = visit(
        *("odds", "classic", "--players=3", "--match", "--rounds=2000"),
        *("--set=dealer.then=same", "--set=dealer.then=next"),
        width=width,
    )
    assert tab.evaluate("document.documentElement.scrollWidth") == width
    chart = tab.locator("section", has_text="Who gets the maid").locator(".seats").first
    left = chart.locator("svg").first.bounding_box()["x"]
    fair = chart.locator(".fair").first.evaluate("line => line.x1.baseVal.value")
    ends = [(box := bar.bounding_box())["x"] + box["width"] for bar in chart.locator("rect").all()]
    assert [(end - left) / fair / 3 for end in ends] == pytest.approx([0.204, 0.394, 0.402], 0.02)
    assert tab.locator(".fairest").count() == 1
    assert tab.locator(".lengths").inner_text().count("9 in 10 within 25") == 2


@pytest.mark.slow
def test_a_notebook_shows_the_same_picture_and_keeps_its_own_styles(show):
    result = OddsResult((table(0.2, 0.4, 0.4),))
    looks = """() => [...document.querySelectorAll('.seats rect, .seats .fair')].map(
        each => [each.outerHTML, getComputedStyle(each).fill, getComputedStyle(each).stroke])"""
    on_page = show(odds_page(result)).evaluate(looks)
    tab = show(f"<meta charset=utf-8><p class=note>Mine</p>{result.odds[0]._repr_html_()}")
    assert tab.evaluate(looks) == on_page
    assert tab.locator("p.note").first.evaluate("p => getComputedStyle(p).fontSize") == "16px"
