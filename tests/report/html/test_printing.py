"""The rule sheet, as Chromium prints it."""

import re
from pathlib import Path

import pytest
import yaml

from oldmaid_core import load_variant
from oldmaid_core.report import printed_sheet
from tests.loading.variants.shown import SHIPPED
from tests.report.test_printed_sheet import WORDS

pytestmark = pytest.mark.slow

SAMPLES = Path(__file__).parents[2] / "data" / "sheets"
A4_BETWEEN_MARGINS = round(186 / 25.4 * 96)
LONG = {"deck.pairs": {" ".join(["A question that goes on and on."] * 20): "Yes", "a": "b"}}
CARDS = """cards => cards.map(card => {
    const [words, box] = [card.querySelector("bdi"), card.getBoundingClientRect()];
    const range = document.createRange();
    range.selectNodeContents(words);
    const ink = range.getBoundingClientRect();
    return {
        points: parseFloat(getComputedStyle(words).fontSize) * 72 / 96,
        size: [box.width, box.height].map(Math.round).join(),
        fits: ink.left >= box.left && ink.right <= box.right
            && ink.top >= box.top && ink.bottom <= box.bottom,
    };
})"""


@pytest.fixture
def printed(show, monkeypatch):
    """Open a sheet as it is laid out on paper. Its odds, which are slow to find, are left out."""
    monkeypatch.setattr(printed_sheet, "_odds", lambda variant, progress: ("", []))

    def printed(name, settings=None):
        page = printed_sheet.html_sheet(load_variant(name, settings=settings or {}), None)
        tab = show(page, width=A4_BETWEEN_MARGINS)
        tab.emulate_media(media="print")
        return tab

    return printed


def pages(tab):
    return len(re.findall(rb"/Type /Page\b", tab.pdf(prefer_css_page_size=True)))


def test_the_rules_of_a_shipped_variant_take_one_page_and_its_cards_a_second(printed):
    for name in SHIPPED:
        tab = printed(name)
        assert pages(tab) == 1 + tab.locator(".cut-out").count(), name


def test_a_word_that_can_fit_its_card_is_not_broken(write, printed):
    cards = printed(write("ours.yaml", WORDS)).locator(".cards")
    short, long = (cards.get_by_text(word, exact=True) for word in ("up", "uncomfortable"))
    assert long.bounding_box()["height"] <= short.bounding_box()["height"]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        (SAMPLES / "german.yaml", {}),
        (SAMPLES / "arabic.yaml", {}),
        ("schwarzer-peter", {"deck.pairs": 40}),
        ("opposites", LONG),
    ],
    ids=["german", "arabic", "pictures", "long"],
)
def test_cards_are_all_one_size_and_hold_their_words_at_ten_points_or_more(printed, name, settings):
    cards = printed(name, settings).locator(".card").evaluate_all(CARDS)
    assert min(card["points"] for card in cards) > 9.99
    assert all(card["fits"] for card in cards)
    assert len({card["size"] for card in cards}) == 1


def test_each_arabic_word_stands_beside_its_partner(printed):
    pairs = yaml.safe_load((SAMPLES / "arabic.yaml").read_bytes())["deck"]["pairs"]
    lines = {}
    for word in printed(SAMPLES / "arabic.yaml").locator(".pairs bdi").all():
        box = word.bounding_box()
        lines.setdefault(box["y"], []).append((box["x"], word.inner_text()))
        assert word.evaluate("word => getComputedStyle(word).direction") == "rtl"
    assert dict([word for _, word in sorted(line)] for line in lines.values()) == pairs


def test_a_sheet_fits_a_phone(printed):
    tab = printed(SAMPLES / "german.yaml")
    tab.emulate_media(media="screen")
    tab.set_viewport_size({"width": 360, "height": 800})
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
