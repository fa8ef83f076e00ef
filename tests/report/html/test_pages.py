"""What the report says, whatever state a run is in."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from oldmaid_core.report.html.pages import tournament_page
from tests.report.samples import SHORT_PACK, Page, made_up, played

BROKEN = """
    from oldmaid_core import Strategy

    class Broken(Strategy):
        def __init__(self):
            raise ValueError("not today")
"""


def words(result):
    html = tournament_page(result)
    assert not re.search(r"\b(nan|inf|None)\b", html)
    return Page(html).text


@pytest.fixture(scope="module")
def tour():
    return played(
        "hider", "keeper", "random", variants=("classic", "family", "jijinuki", "reverse")
    )


def test_the_page_has_every_part_and_the_figures_of_the_standings(tour):
    text = words(tour)
    parts = [
        "Overall standings",
        "Bots by variants",
        "Standings",
        "Skill and position",
        "Maid rate by position",
    ]
    parts += ["Who does well against whom", "Habits", "Learning", "A round, card by card"]
    assert [part for part in parts if part not in text] == []
    assert tour.command in text
    for standing in tour.variants[0].standings:
        assert f"{standing.maid_rate:.1%} {standing.matches_won:.1f} of 9" in text


def test_bots_by_variants_are_in_the_order_of_the_overall_standings(tour):
    for overall in (tour.overall, tour.overall[::-1]):
        table = words(replace(tour, overall=overall)).split("Bots by variants")[1]
        assert re.findall("hider|keeper|random", table)[:3] == [row.name for row in overall]


def test_head_to_head_has_the_shares_of_the_json(tour):
    variant = tour.variants[0]
    names = [row.name for row in variant.standings]
    for name, shares in variant.head_to_head.items():
        cells = " ".join(f"{100 * shares[other]:.0f}" for other in names if other != name)
        assert f"{name} {cells}" in words(only(tour, 0))


def test_each_variant_has_its_description_or_else_how_it_differs(tour):
    assert f"family {tour.variants[1].description}" in words(tour)
    assert "For children" in tour.variants[1].description
    bare = replace(tour, variants=[replace(each, description="") for each in tour.variants])
    assert re.search("family Unlike classic, it has [^A-Z]*fan: shuffled", words(bare))


def test_a_results_file_of_format_1_has_overall_standings_and_head_to_head(write, oldmaid):
    old = Path(__file__).parents[2] / "data" / "results" / "format-1.db"
    assert oldmaid("report", write("old.db", old.read_bytes()), "--html=a.html").exit_code == 0
    text = Page(Path("a.html").read_text(encoding="utf-8")).text
    assert ("Overall standings" in text, "Head to head" in text) == (True, True)


def test_the_page_refers_to_nothing_outside_itself(tour):
    html = tournament_page(tour)
    attributes = Page(html).attributes
    links = {value for name, value in attributes if name in ("href", "src")}
    assert links <= {f"#{value}" for name, value in attributes if name == "id"}
    assert not re.search(r"https?:|url\(|@import", html)


def only(result, number):
    settings = {**result.settings, "variants": [result.settings["variants"][number]]}
    return replace(result, variants=(result.variants[number],), settings=settings)


@pytest.mark.parametrize(
    ("number", "reason"), [(1, "Fans are shuffled here"), (2, "any card could be the maid")]
)
def test_where_the_maid_cannot_be_placed_the_page_says_why(tour, number, reason):
    text = words(only(tour, number))
    assert reason in text
    assert "Puts the maid" not in text


@pytest.mark.slow
def test_where_the_maid_is_wanted_a_high_rate_is_good():
    result = played(
        "hider:habit=1", "learner", variants=("classic", "reverse"), rounds=20, repetitions=8
    )
    assert 'class="above bad"' in tournament_page(only(result, 0))
    wanted = tournament_page(only(result, 1))
    assert 'class="above good"' in wanted
    assert 'class="above bad"' not in wanted


def test_an_unfinished_run_says_so_and_shows_what_it_has(tour):
    begun = replace(made_up(), variant="family", repetitions=0)
    not_begun = replace(begun, variant="jijinuki", table_size=None, details=None)
    text = words(replace(tour, finished=False, variants=(tour.variants[0], begun, not_begun)))
    assert "This run is unfinished" in text
    assert "jijinuki has not begun" in text
    assert text.count("Who does well against whom") == 1


def test_one_repetition_of_one_round_has_no_findings():
    result = played("hider", "keeper", rounds=1, repetitions=1)
    text = words(result)
    assert "luck could give" not in text
    assert "No cell is measurably far" in text
    assert "only one round" in text
    assert 'class="interval"' not in tournament_page(result)


def test_fixed_opponents_are_shown_but_not_ranked():
    text = words(played("hider", "keeper", against=("sorter",)))
    assert "sorter opponent" in text
    assert "Who does well against whom" not in text


def test_the_words_on_skill_agree_with_the_bars_and_with_the_ranks():
    variants = ("jackass", "family")
    result = played("hider:habit=1", "keeper:habit=1", variants=variants, rounds=20, repetitions=8)
    table = tournament_page(result).split('class="gaps')[1].split("</table>")[0]
    rows = re.findall(r'width="([\d.]+)%".*?x1="([\d.]+)%".*?(not proved|proved)', table, re.DOTALL)
    found = [(float(bar) > float(line), said) for bar, line, said in rows]
    assert found == [(True, "proved"), (False, "not proved")]
    assert [variant.standings[0].rank_worst for variant in result.variants] == [1, 2]


def test_each_variants_leader_is_marked_and_a_rank_that_says_nothing_is_left_out(tour):
    table = tournament_page(tour).split("Bots by variants")[1].split("</table>")[0]
    marked = re.findall(r'<td class="leader">([\d.]+)', table)
    best = [variant.standings[0].points_per_round for variant in tour.variants]
    assert sorted(set(map(float, marked))) == pytest.approx(sorted(set(best)), abs=0.05)
    assert "1–3" not in table


def test_a_faulty_bot_with_the_best_figure_is_under_not_ranked(tour):
    variant = tour.variants[0]
    best, *others = variant.standings
    rows = (*others, replace(best, faults=1, rank_best=None, rank_worst=None))
    text = words(replace(only(tour, 0), variants=(replace(variant, standings=rows),)))
    assert f"Not ranked - {best.name} 1 fault" in text


@pytest.mark.slow
def test_ten_times_the_bots_make_a_page_at_most_eleven_times_as_large():
    small = {"rounds": 2, "repetitions": 2, "settings": (SHORT_PACK,)}
    few, many = (tournament_page(played(*["random"] * bots, **small)) for bots in (50, 500))
    assert len(many) <= 11 * len(few)
    assert "the first 30 of the 500 bots" in many


@pytest.mark.parametrize("others", [(), ("hider", "keeper")])
def test_a_bot_that_played_nothing_is_listed_with_its_fault(write, others):
    result = played(str(write("broken.py", BROKEN)), *others)
    text = words(result)
    assert "broken 1 fault" in text
    assert "ValueError: not today" in text
    assert result.variants[0].faults[0].replay in text


@pytest.mark.slow
def test_a_report_is_the_page_of_the_run_and_needs_no_bots_code(write, oldmaid):
    bot = write("mine.py", "from oldmaid_core import Strategy\nclass Mine(Strategy): pass")
    small = ["--rounds", 3, "--repetitions", 2, "--workers", 1]
    oldmaid("run", bot, "--bot", "hider", *small, "--out", "a.db", "--html", "run.html")
    bot.unlink()
    assert oldmaid("report", "a.db", "--html", "report.html").exit_code == 0
    assert Path("report.html").read_bytes() == Path("run.html").read_bytes()


@pytest.mark.slow
def test_the_world_tour_fits_in_two_megabytes(write, oldmaid):
    # The rest of the limit is for what a full run adds: intervals, and points on its curves.
    oldmaid("run", "world-tour", "--rounds", 2, "--repetitions", 1, "--html", "a.html")
    assert 500_000 < Path("a.html").stat().st_size < 1_600_000
