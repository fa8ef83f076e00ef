"""Standings in the four formats."""

import csv
import io
import json
import re
from contextlib import chdir
from dataclasses import replace

import pytest

from oldmaid_core.report.html.pages import tournament_page
from oldmaid_core.report.standings import caveats, format_standings
from oldmaid_core.tournament.results import OverallStanding
from tests.report.samples import Page, played

BROKEN = """
from oldmaid_core import Strategy

class C(Strategy):
    def pick(self, view):
        return {}[1] if view.round == 3 else 0
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("club")
    (folder / "c.py").write_text(BROKEN)
    with chdir(folder):
        return played("hider", "keeper", "c.py")


def with_rows(run, first, second):
    """The run, with these fields in its two ranked rows."""
    (variant,) = run.variants
    one, two, faulty = variant.standings
    rows = replace(one, **first), replace(two, **second), faulty
    matches = {row.name: 6 for row in rows}
    return replace(run, variants=(replace(variant, standings=rows, matches_played=matches),))


def test_the_table_shows_ranges_and_puts_a_fault_last_with_its_replay(run):
    def figures(name, points, won):
        interval = {"low": points - 0.25, "high": points + 0.25, "rank_best": 1, "rank_worst": 2}
        rates = {"points_per_round": points, "maid_rate": points, "matches_won": won}
        return {"name": name, **interval, **rates}

    result = with_rows(run, figures("b", 0.4, 2.5), figures("a", 0.6, 0.5))
    lines = [" ".join(line.split()) for line in format_standings(result, "table").splitlines()]
    assert lines[5:8] == [
        "1–2 b 0.40 0.15 to 0.65 40.0% 2.5 of 6",
        "1–2 a 0.60 0.35 to 0.85 60.0% 0.5 of 6",
        "- c - - - - 1",
    ]
    at = lines.index("Traceback (most recent call last):")
    assert lines[at - 1] == (
        'Fault (error): bot "c", in round 3 of its trial match: pick raised KeyError: 1'
    )
    assert lines[-2:] == ["KeyError: 1", f"To see it: {run.variants[0].faults[0].replay}"]


@pytest.mark.parametrize("rate", [0.3865, 0.3875, 0.1005, 0.2345, 0.0125])
def test_one_number_is_rounded_alike_as_points_and_as_a_maid_rate(run, rate):
    figures = {"points_per_round": rate, "maid_rate": rate, "low": rate - 0.02, "high": rate + 0.02}
    _, _, points, _, _, _, percent, *_ = (
        format_standings(with_rows(run, figures, figures), "table").splitlines()[5].split()
    )
    assert points.replace(".", "").lstrip("0") == percent.strip("%").replace(".", "")


def test_standings_by_place_show_the_mean_place_in_every_format():
    result = played("hider", "keeper", "sorter", rounds=None, settings=("match=knockout",))
    (variant,) = result.variants
    best = variant.standings[0]
    texts = [format_standings(result, each) for each in ("table", "markdown")]
    for text in (*texts, Page(tournament_page(result)).text):
        shown = re.search(rf"{best.name}[ |]+(\d\.\d+)", text)[1]
        assert float(shown) == pytest.approx(best.place, abs=0.05)
        assert ("mean place" in text.lower(), "-round matches" in text) == (True, False)
    first, *_ = csv.DictReader(io.StringIO(format_standings(result, "csv")))
    assert (first["measure"], float(first["place"])) == ("place", best.place)


@pytest.mark.parametrize("format_", ["table", "markdown"])
def test_several_variants_end_with_the_overall_standings_and_who_is_best(run, format_):
    overall = [
        OverallStanding(name=name, score=score, low=score - 0.05, high=score + 0.05, **ranks)
        for name, score, ranks in (
            ("keeper", 0.3, {"rank_best": 1, "rank_worst": 1}),
            ("hider", 0.7, {"rank_best": 2, "rank_worst": 2}),
        )
    ]
    text = format_standings(replace(run, variants=run.variants * 2, overall=overall), format_)
    assert " ".join(text.replace("|", " ").split()).endswith(
        "1 keeper 0.300 0.250 to 0.350 2 hider 0.700 0.650 to 0.750 "
        "Overall, keeper is measurably better than every other bot."
    )


@pytest.mark.parametrize(
    ("settings", "ends"),
    [
        ("scoring=marks", "0.0 to 1.0"),
        ("scoring=maid_wins", "0.0 to 1.0"),
        ("scoring=finishing_order", "0.0 to 2.0"),
        ("match=knockout", "1.0 to 3.0"),
    ],
)
def test_impossible_ends_are_cut_off_in_text_and_left_in_json(settings, ends):
    result = played("hider", "keeper", "sorter", settings=(settings,), repetitions=2, rounds=None)
    (variant,) = result.variants
    rows = tuple(replace(row, low=-2.4, high=3.9) for row in variant.standings)
    result = replace(result, variants=(replace(variant, standings=rows),))
    for text in (format_standings(result, "table"), Page(tournament_page(result)).text):
        assert re.findall(r"-?\d\.\d+ to \d\.\d+", text) == [ends] * 3
    assert '"low": -2.4' in format_standings(result, "json")


def test_a_fault_is_told_once_however_many_variants_it_spoils(write):
    write("c.py", BROKEN)
    write("d.py", BROKEN.replace("{}[1]", "99"))
    result = played("hider", "c.py", "d.py", variants=("classic", "donkey", "jackass"))
    for text in (format_standings(result, "table"), Page(tournament_page(result)).text):
        assert (text.count("pick raised KeyError"), text.count("pick answered 99")) == (1, 1)
        assert text.count("The same fault cost it its rank at donkey and jackass.") == 2


def test_different_faults_of_one_bot_are_all_told(run):
    (variant,) = run.variants
    (fault,) = variant.faults
    other = replace(fault, traceback=fault.traceback.replace("line 6", "line 7"))
    result = replace(run, variants=(replace(variant, faults=(fault, other, fault)),))
    assert format_standings(result, "table").count("pick raised KeyError") == 2


def test_json_has_nulls_for_a_bot_that_played_nothing(run):
    (variant,) = json.loads(format_standings(run, "json"))["variants"]
    figures = [
        "points_per_round",
        "low",
        "high",
        "maid_rate",
        "matches_won",
        "rank_best",
        "rank_worst",
    ]
    blank = {"name": "c", "source": "c.py", **dict.fromkeys(figures), "rounds": 0, "faults": 1}
    assert blank.items() <= variant["standings"][-1].items()
    (fault,) = variant["faults"]
    assert fault.pop("message").startswith("pick raised KeyError: 1\nTraceback")
    assert fault.pop("replay").endswith(" --trial c")
    assert fault == {"bot": "c", "kind": "error", "match": None, "round": 3}


def test_csv_has_a_row_for_each_bot_with_its_first_fault(run):
    result = with_rows(run, {"name": "=b"}, {"name": "a,z"})
    rows = csv.DictReader(io.StringIO(format_standings(result, "csv")))
    assert [(row["name"], row["first_fault"]) for row in rows] == [
        ("'=b", ""),
        ("a,z", ""),
        ("c", "error: pick raised KeyError: 1"),
    ]


def test_a_name_cannot_break_the_table_or_the_terminal(run):
    odd = with_rows(run, {"name": "a|z"}, {"name": "b\x1b[2J"})
    assert "a\\|z" in format_standings(odd, "markdown")
    assert "\x1b" not in format_standings(odd, "table")


@pytest.mark.parametrize("format_", ["table", "markdown"])
def test_an_unfinished_run_says_so_first(run, format_):
    text = format_standings(replace(run, finished=False, repetitions=10), format_)
    assert text.startswith("This run is unfinished: 3 of 10 repetitions")


def test_readers_of_data_are_told_on_the_side(run):
    unfinished, faults = caveats(replace(run, finished=False, repetitions=10))
    assert ("unfinished" in unfinished, faults) == (True, "1 bot had faults: c.")
