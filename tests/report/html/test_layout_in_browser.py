"""The report in Chromium, on screens of four widths and on paper."""

import shutil
import subprocess

import pytest

from tests.report.samples import SHORT_PACK, played

pytestmark = pytest.mark.slow

NAMES = [f"computer_science_year_nine_student_{number:02}" for number in range(25)]
A4 = 703  # pixels between the margins
# For each name: its lines, and whether any of it is cut off.
NAME_SHAPES = """(cells) => cells.map((cell) => {
    const text = document.createRange();
    text.selectNodeContents(cell);
    const { height, right } = text.getBoundingClientRect();
    const lines = Math.round(height / parseFloat(getComputedStyle(cell).lineHeight));
    return [lines, right > cell.getBoundingClientRect().right];
})"""
OVERLAPS = """(scales) => scales.filter((scale) => {
    const boxes = [...scale.children].map((text) => text.getBoundingClientRect());
    return boxes.filter((box) => box.width).some((box, at, all) => box.left < all[at - 1]?.right);
}).length"""


@pytest.fixture(scope="module")
def html(tmp_path_factory):
    tournament = tmp_path_factory.mktemp("class") / "class.yaml"
    tournament.write_text(f"bots: {[{'strategy': 'random', 'name': name} for name in NAMES]}")
    page = tournament.with_suffix(".html")
    played(tournament=tournament, settings=(SHORT_PACK,), html=page)
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("width", "media"), [*((width, "screen") for width in (390, 768, 844, 1280)), (A4, "print")]
)
def test_long_names_that_differ_at_the_end_can_be_read_whole(show, html, width, media):
    page = show(html, width=width)
    page.emulate_media(media=media)
    for cells in (".standings tbody th", ".matrix tbody th"):
        assert {text.split()[-1] for text in page.locator(cells).all_inner_texts()} == set(NAMES)
        shapes = page.eval_on_selector_all(cells, NAME_SHAPES)
        assert [(lines, cut) for lines, cut in shapes if lines > 2 or cut] == []
    assert page.eval_on_selector_all(".scale", OVERLAPS) == 0
    assert page.evaluate("document.documentElement.scrollWidth") == width


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="there is no `pdftotext` on PATH")
def test_on_a4_every_column_of_the_meetings_is_printed(show, html):
    pdf = show(html).pdf(format="A4")
    text = subprocess.check_output(["pdftotext", "-layout", "-", "-"], input=pdf).decode()
    assert " ".join(map(str, range(1, 26))) in " ".join(text.split())


def test_the_page_follows_the_light_or_dark_setting(show, html):
    page, brightness = show(html), {}
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        brightness[scheme] = int(colour.removeprefix("rgb(").split(",")[0])
    assert brightness["dark"] < 50 < 200 < brightness["light"]
