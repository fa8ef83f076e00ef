"""Standings in the four formats."""

import csv
import io
import json

import pytest

from oldmaid_core.report.standings import caveats, format_standings
from oldmaid_core.tournament.faults import Fault
from tests.tournament.boards import board_of, result_from

FAULT = Fault(
    bot="c",
    kind="error",
    match=None,
    round=3,
    problem="pick raised KeyError: 1",
    traceback="Traceback (most recent call last):\nKeyError: 1",
    variant=0,
    replay_options=("--trial", "c"),
)


def result(names="abc", repetitions=None):
    matches = [(6, 4), (5, 5), (7, 3)]
    return result_from(board_of(names, matches, rounds=10, faults=(FAULT,)), repetitions)


def test_the_table_shows_ranges_and_puts_a_fault_last_with_its_replay():
    lines = [" ".join(line.split()) for line in format_standings(result(), "table").splitlines()]
    assert lines[5:8] == [
        "1–2 b 0.40 0.15 to 0.65 40.0% 2.5",
        "1–2 a 0.60 0.35 to 0.85 60.0% 0.5",
        "- c - - - - 1",
    ]
    assert lines[-4:] == [
        'Fault (error): bot "c", in round 3 of its trial match: pick raised KeyError: 1',
        "Traceback (most recent call last):",
        "KeyError: 1",
        "To see it: oldmaid replay club.yaml --trial c",
    ]


def test_json_has_nulls_for_a_bot_that_played_nothing():
    (variant,) = json.loads(format_standings(result(), "json"))["variants"]
    figures = [
        "points_per_round",
        "low",
        "high",
        "maid_rate",
        "matches_won",
        "rank_best",
        "rank_worst",
    ]
    assert variant["standings"][-1] == {
        "name": "c", "source": "c.py", **dict.fromkeys(figures), "rounds": 0, "faults": 1,
    }  # fmt: skip
    assert variant["faults"] == [
        {
            "bot": "c",
            "kind": "error",
            "match": None,
            "round": 3,
            "message": f"{FAULT.problem}\n{FAULT.traceback}",
            "replay": "oldmaid replay club.yaml --trial c",
        }
    ]


def test_csv_has_a_row_for_each_bot_with_its_first_fault():
    rows = csv.DictReader(io.StringIO(format_standings(result(["a,z", "=b", "c"]), "csv")))
    assert [(row["name"], row["first_fault"]) for row in rows] == [
        ("'=b", ""),
        ("a,z", ""),
        ("c", "error: pick raised KeyError: 1"),
    ]


def test_a_name_cannot_break_the_table_or_the_terminal():
    odd = result(["a|z", "b\x1b[2J", "c"])
    assert "a\\|z" in format_standings(odd, "markdown")
    assert "\x1b" not in format_standings(odd, "table")


@pytest.mark.parametrize("format_", ["table", "markdown"])
def test_an_unfinished_run_says_so_first(format_):
    text = format_standings(result(repetitions=10), format_)
    assert text.startswith("This run is unfinished: 3 of 10 repetitions")


def test_readers_of_data_are_told_on_the_side():
    unfinished, faults = caveats(result(repetitions=10))
    assert ("unfinished" in unfinished, faults) == (True, "1 bot had faults: c.")
