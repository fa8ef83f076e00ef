"""A tournament or a duel as a notebook, IPython and `print` show it."""

import nbclient
import nbformat
import pytest

from oldmaid_core import read_results, run_duel, run_tournament
from oldmaid_core.report.html.pages import tournament_page
from tests.report.hostile import NAMES, write_tournament
from tests.report.samples import Page, played
from tests.running.bots import bot

CELL = """\
from oldmaid_core import Strategy, run_tournament
class Bad(Strategy):
    def pick(self, view):
        return [0, 1, 2][view.fan_size]
run_tournament(bots=[Bad, "hider"], rounds=2, repetitions=2, workers=1)
"""
# The kind of rules that Jupyter has for whatever a cell shows.
JUPYTER = """<!doctype html><meta charset=utf-8><style>
.output table, .output pre {{ color: {ink}; background: {paper}; table-layout: fixed; }}
.output tbody tr:nth-child(odd) {{ background: {paper}; }}
.output td, .output th {{ text-align: right; padding: 9px; }}
</style><body data-jp-theme-light={is_light}><div class=output>
<table id=own class=panel><tr><th class=rank>Mine<td><h2>Mine</h2><p class=note>Mine</table>
"""
LOOKS = """selector => [...document.querySelectorAll(selector)].map(each => {
    const style = getComputedStyle(each);
    return [each.textContent, ...['color', 'background-color', 'text-align', 'padding', 'margin',
        'font', 'fill', 'stroke', 'box-sizing'].map(name => style.getPropertyValue(name))];
})"""


@pytest.fixture(scope="module")
def result():
    return played("learner", "keeper", "hider", rounds=10)


def test_it_opens_with_the_reports_verdict_and_standings_and_has_no_raw_column(result):
    report, shown = Page(tournament_page(result)), Page(result._repr_html_())
    assert shown.text in report.text
    assert shown.text.endswith("A shared win counts as part of a match.")
    assert (shown.tags.count("circle"), shown.scripts) == (3, [])
    assert not {"id", "href"} & dict(shown.attributes).keys()
    alone = Page(result.variants[0]._repr_html_()).text
    assert alone[:40] in shown.text
    assert alone.partition("Rank Bot")[2] == shown.text.partition("Rank Bot")[2] != ""
    assert "_" not in shown.text + alone


def test_several_variants_need_no_results_file_to_be_shown():
    options = {"rounds": 2, "repetitions": 2, "workers": 1}
    result = run_tournament(variants=["classic", "bluff"], bots="hider", **options)
    text = Page(result._repr_html_()).text
    assert (text.count("Overall standings"), text.count("Matches won")) == (1, 2)


def test_print_gives_what_the_command_does(write, oldmaid):
    line = ("--rounds=2", "--repetitions=2", "--workers=1", "--out=r.db")
    printed = oldmaid("run", write("bad.py", bot("1 / 0")), "--bot=hider", *line).stdout
    result = read_results("r.db")
    assert f"{result}\n" == printed
    assert str(result.variants[0]).endswith(printed.partition("\n\n")[2].rstrip())
    assert repr(result) == "<TournamentResult tournament: 2 bots at classic, with faults>"
    assert "ZeroDivisionError" in Page(result.variants[0]._repr_html_()).text


@pytest.mark.parametrize("bots", [("hider", "keeper"), ("keeper", "hider")])
def test_a_duel_names_the_better_bot_and_gives_its_interval(oldmaid, bots):
    duel = run_duel(*bots, workers=1)
    assert duel.verdict == duel.to_dict()["verdict"] == ("first", "second")[bots.index("hider")]
    text = Page(duel._repr_html_()).text
    assert text.startswith("hider is better than keeper. Difference: ")
    assert f"(95% interval {duel.low:.3f} to {duel.high:.3f})" in text
    assert f"{bots[0]} {duel.means[0]:.3f} {bots[1]} {duel.means[1]:.3f}" in text
    assert repr(duel).startswith("<DuelResult hider beat keeper after ")
    assert f"{duel}\n" == oldmaid("duel", *bots, "--workers=1").stdout


def test_names_stay_text(tmp_path):
    result = run_tournament(write_tournament(tmp_path), workers=1)
    for each in (result, result.variants[0]):
        page = Page(each._repr_html_())
        assert not {"script", "img"} & set(page.tags)
        assert NAMES[1] in page.text
        assert "\x1b" not in page.text + str(each)


@pytest.mark.slow
def test_a_fault_of_a_class_in_a_cell_shows_its_exception_and_its_line(write):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)])
    nbclient.NotebookClient(notebook, timeout=120).execute()
    shown = notebook.cells[0].outputs[-1].data
    for text in (Page(shown["text/html"]).text, " ".join(shown["text/plain"].split())):
        assert "pick raised IndexError: list index out of range" in text
        assert "line 4, in pick return [0, 1, 2][view.fan_size]" in text
    assert "<details open>" in shown["text/html"]


@pytest.mark.slow
@pytest.mark.parametrize(("theme", "system"), [("light", "dark"), ("dark", "light")])
def test_it_looks_like_the_report_in_the_notebooks_theme_and_no_style_crosses(
    result, show, theme, system
):
    ink, paper = ("black", "white") if theme == "light" else ("white", "black")
    notebook = JUPYTER.format(ink=ink, paper=paper, is_light=str(theme == "light").lower())
    tab = show(tournament_page(result))
    tab.emulate_media(color_scheme=theme)
    in_report = tab.evaluate(LOOKS, ".standings *")
    tab.emulate_media(color_scheme=system)
    own = show(notebook).evaluate(LOOKS, "body, #own, #own *")
    tab = show(notebook + result._repr_html_())
    assert tab.evaluate(LOOKS, ".standings *") == in_report != []
    assert [each[1:] for each in tab.evaluate(LOOKS, "body, #own, #own *")] == [
        each[1:] for each in own
    ]
