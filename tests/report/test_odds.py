"""The odds in words."""

import csv
import re

import pytest

from oldmaid_core.odds.results import OddsResult
from oldmaid_core.report.odds import format_odds, seat_figures
from tests.odds.asking import odds, pictures
from tests.odds.samples import table


def shown(*tables, format_="table"):
    return format_odds(OddsResult(tables), format_)


def test_a_table_has_positions_percentages_bars_the_spread_and_the_length():
    lines = [" ".join(line.split()) for line in shown(table(0.2, 0.3, 0.5)).splitlines()]
    assert lines[0] == "ours, 3 players: exact"
    assert lines[3:] == [
        f"dealer 20.0% {'█' * 6} 50.0%",
        f"1st after 30.0% {'█' * 9} 30.0%",
        f"2nd after 50.0% {'█' * 15} 20.0%",
        "Spread from best to worst seat: 30.0%. A round takes 18.0 draws on average.",
    ]


def test_points_and_wins_are_shown_where_they_say_more_than_the_maid():
    text = shown(odds(3, pictures(1) | {"scoring": "finishing_order"}))
    _, headers, _, _, first_after, _, spread, _ = text.splitlines()
    assert headers.split()[-2:] == ["points", "wins"]
    assert first_after.split()[-2:] == ["1.444", "0.0%"]
    assert spread.startswith("Spread from best to worst seat: 1.556 points.")
    assert "points" not in shown(odds(2, pictures(1) | {"scoring": "finishing_order"}))


def test_sampled_points_beside_exact_chances_have_their_own_margins():
    # The dealer never makes the one pair, and Wilson's interval for 0 in 1,000 ends at 0.0038.
    text = shown(odds(2, pictures(1) | {"scoring": "most_pairs"}, rounds=1000))
    assert text.splitlines()[0].endswith("2 players: exact")
    assert text.endswith("From 1,000 rounds, points are good to ±0.004 and wins to ±0.4%.")


def test_the_fairest_goes_by_points_and_not_by_the_maid():
    even_maid, even_points = table(0.5, 0.5, name="a", cost=(1, 3)), table(0.4, 0.6, name="b")
    assert shown(even_maid, even_points).endswith("fairest is b, with a spread of 0.200 points.")


def test_a_rule_sheet_gets_points_for_every_size_if_any_size_needs_them():
    marks, dear = table(0.25, 0.75), table(0.5, 0.5, rounds=10_000, cost=(10, 10))
    assert seat_figures([marks]) == {"maid": [(["25.0%", "75.0%"], "exact")]}
    assert seat_figures([marks, dear])["points"] == [
        (["0.250", "0.750"], "exact"),
        (["5.0", "5.0"], "±0.1"),
    ]


def test_positions_past_ten_are_spelt_properly():
    names = re.findall(r"(\d+\w\w) after", shown(table(*[1 / 16] * 16)))
    assert names[:4] + names[10:13] == ["1st", "2nd", "3rd", "4th", "11th", "12th", "13th"]


@pytest.mark.parametrize(
    ("rounds", "chance", "margin", "draws"),
    [
        (100, "49%", "10%", "18"),
        (10_000, "49%", "1%", "18.0"),
        (250_000, "48.9%", "0.2%", "18.0"),
        (100_000_000, "48.92%", "0.01%", "18.0"),
    ],
)
def test_there_are_no_more_digits_than_the_margin_supports(rounds, chance, margin, draws):
    text = shown(table(0.489178, 0.510822, rounds=rounds))
    assert re.search(r"dealer +(\S+)", text)[1] == chance
    assert f"{rounds:,} rounds, margin ±{margin}\n" in text
    assert f"takes {draws} draws" in text


def test_the_fairest_is_named_for_each_number_of_players():
    text = shown(
        table(0.5, 0.5, name="a"),
        table(0.2, 0.3, 0.5, name="a"),
        table(0.4, 0.6, name="b", settings={"deal.first": 0}),
        table(0.3, 0.3, 0.4, name="b", settings={"deal.first": 0}),
    )
    assert "With 2 players, the fairest is a, with a spread of 0.0%." in text
    assert "With 3 players, the fairest is b (deal.first=0), with a spread of 10.0%." in text


def test_spreads_within_their_margins_cannot_be_told_apart():
    a, b, c = (
        table(p, 1 - p, name=n, rounds=1000) for n, p in (("a", 0.5), ("b", 0.48), ("c", 0.1))
    )
    assert shown(a, b).endswith("a and b cannot be told apart for fairness.")
    assert shown(a, b, c).endswith("cannot be told apart for fairness; the rest are less fair.")
    assert "With" not in shown(a)


def test_the_reason_for_a_slower_method_is_given():
    text = shown(table(0.5, 0.5, rounds=10, reason="the deck is too large to solve"))
    assert text.endswith("The method is fast because the deck is too large to solve.")


def test_csv_has_a_row_for_each_position_with_numbers_in_full():
    text = shown(table(1 / 3, 2 / 3, settings={"deal.first": 0}), format_="csv")
    first, second = csv.DictReader(text.splitlines())
    assert (first["settings"], first["rounds"], second["position"]) == ("deal.first=0", "", "1")
    assert (float(first["maid"]), float(first["first_out"])) == (1 / 3, 2 / 3)
    assert (float(second["points"]), float(second["wins"])) == (2 / 3, 1 / 3)
    assert list(first)[10:14] == ["spread", "spread_margin", "points", "wins"]


@pytest.mark.parametrize(
    ("format_", "name", "safe"),
    [
        ("table", "\x1b[2J\n", r"\x1b[2J\n"),
        ("markdown", "<b>|", r"&lt;b&gt;\|"),
        ("csv", "=1", "'=1"),
    ],
)
def test_a_name_is_made_harmless(format_, name, safe):
    assert safe in shown(table(0.5, 0.5, name=name), format_=format_)
