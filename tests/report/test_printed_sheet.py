import html
import json
import re
from pathlib import Path

import pytest

TYPED = """hot/cold up/down big/small fast/slow wet/dry old/young happy/sad open/closed
    light/heavy day/night comfortable/uncomfortable 上/下"""
PAIRS = dict(pair.split("/") for pair in TYPED.split())
WORDS = f"""
    name: Class 3
    source: our reading book
    players: 2
    deck: {{rule: pictures, pairs: {json.dumps(PAIRS)}, singles: [Grumpy old troll]}}
    removal: none
"""


def page_of(oldmaid, *arguments):
    result = oldmaid("show", *arguments, "--html", "sheet.html")
    assert (result.exit_code, result.stdout, result.stderr) == (0, "", "Wrote sheet.html\n")
    return Path("sheet.html").read_text(encoding="utf-8")


def cards_on(page):
    return [html.unescape(face) for face in re.findall(r'class="card".*<bdi>(.*)</bdi>', page)]


def test_both_sheets_have_the_rules_the_example_the_source_and_the_odds(write, oldmaid):
    ours = write("ours.yaml", "players: 2-3\nsource: Granny")
    paragraphs = re.findall(r"^  (.*)", oldmaid("show", ours).stdout, re.MULTILINE)
    odds = json.loads(oldmaid("odds", ours, "--format", "json").stdout)["odds"]
    chances = ".*".join(f"{chance:.1%}" for table in odds for chance in table["maid"])
    assert paragraphs[-1] == "Granny"
    for sheet in (page_of(oldmaid, ours), oldmaid("show", ours, "--format", "markdown").stdout):
        assert all(paragraph in html.unescape(sheet) for paragraph in paragraphs)
        assert re.search(chances, sheet, re.DOTALL)
        assert "Cards to" not in sheet
        assert "Average points" not in sheet


@pytest.mark.slow
def test_the_odds_give_the_points_where_they_say_more_than_the_maid(oldmaid):
    shown = oldmaid("show", "mico", "--set", "players=2", "--format", "markdown").stdout
    assert "### Average points" in shown
    assert "### Chance of having the fewest points" in shown


def test_the_odds_of_a_variant_that_is_ranked_by_place_are_the_matchs(oldmaid):
    shown = oldmaid("show", "knockout", "--set", "players=3", "--format", "markdown").stdout
    note, _, table = shown.partition("## Each seat's odds")[2].partition("### Chance of winning")
    assert "a whole match" in note
    chances = [int(each) for each in re.findall(r" (\d+)%", table)]
    assert chances == pytest.approx([39.8, 30.4, 29.8], abs=2)


def test_word_pairs_become_cards_to_cut_out(write, oldmaid):
    ours, faces = write("ours.yaml", WORDS), [*PAIRS, *PAIRS.values(), "Grumpy old troll"]
    assert sorted(cards_on(page_of(oldmaid, ours))) == sorted(faces)
    listed = oldmaid("show", ours, "--format", "markdown").stdout.partition("## Cards to make")[2]
    assert sorted(re.findall(r"\| (.*?) +\| +1 \|", listed)) == sorted(faces)


def test_both_sheets_have_a_table_of_pairs(write, oldmaid):
    ours = write("ours.yaml", WORDS)
    rows = re.findall("<tr><td><bdi>(.*)</bdi></td><td><bdi>(.*)</bdi>", page_of(oldmaid, ours))
    assert dict(rows) == PAIRS
    markdown = oldmaid("show", ours, "--format", "markdown").stdout
    assert all(re.search(rf"\| {a} +\| {b} +\|", markdown) for a, b in PAIRS.items())


def test_numbered_cards_are_cut_out_with_their_pictures(write, oldmaid):
    small = ("schwarzer-peter", "--set=deck.pairs=2", "--set=players=2")
    page = page_of(oldmaid, *small)
    assert cards_on(page) == ["Apple", "Apple", "Train", "Train", "Peter"]
    assert re.findall('class="picture">(.)<', page) == [*"🍎🍎🚂🚂🎩"]
    assert re.search(r"\| 🚂 Train +\| +2 \|", oldmaid("show", *small, "--format=markdown").stdout)


def test_users_text_stays_text(write, oldmaid):
    ours = write(
        "ours.yaml", re.sub("Class 3|our reading book|Grumpy old troll", "'<i>*x*'", WORDS)
    )
    page, markdown = page_of(oldmaid, ours), oldmaid("show", ours, "--format", "markdown").stdout
    assert "<i>*x*" in cards_on(page)
    assert "<i>" not in page + markdown
    assert "*x*" not in markdown


def test_a_page_is_only_for_a_variant_and_overwrites_nothing_else(write, oldmaid):
    assert "--html is for a variant" in oldmaid("show", "hider", "--html", "a.html").stderr
    ours = write("ours.yaml", "players: 2")
    assert oldmaid("show", ours, "--html", ours).exit_code == 2
    assert ours.read_text() == "players: 2"
