"""What the file of a replay holds. test_viewer_in_browser.py has what it draws."""

import json
import re
import sqlite3
from contextlib import closing
from html import unescape
from pathlib import Path

import pytest

from oldmaid_core import load_variant
from oldmaid_core.report.rule_sheet import rule_sections
from tests.report.samples import Page

BOTS = ["--bot=hider", "--bot=keeper", "--bot=sorter", "--workers=1"]
RUN = [*BOTS, "--repetitions=1", "--out=run.db", "--html=run.html"]
OUR_MATCH = """
    from pathlib import Path

    from oldmaid_core import Rule, hookimpl

    Path("ran").touch()

    class Cull(Rule):
        '''Whoever loses goes home.'''

        name = "cull"

        @hookimpl
        def oldmaid_match(self, scores):
            return [seat for seat, lost in enumerate(scores.losses) if not lost]

    class Mute(Cull):
        name = "mute"

        def describe(self):
            raise ValueError("no words")
"""


def rules_in(file):
    """The paragraphs of the first viewer's rules, by heading."""
    dialog = re.search("(?s)<dialog.*?</dialog>", Path(file).read_text(encoding="utf-8"))[0]
    return dict(re.findall(r"<h4>(.*)</h4>\s*<p>(.*)</p>", unescape(dialog)))


def data_in(file):
    return json.loads(Page(Path(file).read_text(encoding="utf-8")).scripts[0])


def test_a_run_its_report_and_its_replay_give_the_rules_at_their_size_of_table(write, oldmaid):
    write("ours.yaml", "description: Ours.\nby_players: {3: {deck: {ranks: 9-A}}}\nfan: shuffled")
    oldmaid("run", "ours.yaml", *RUN, "--rounds=1")
    oldmaid("report", "run.db", "--html=report.html")
    oldmaid("replay", "run.db", "--html=replay.html")
    expected = rule_sections(load_variant("ours.yaml", settings={"players": 3}))
    for file in ("run.html", "report.html", "replay.html"):
        assert rules_in(file) == expected
        assert "Ours." in Page(Path(file).read_text(encoding="utf-8")).text


def test_a_report_runs_no_plugin_and_so_gives_only_its_description(write, oldmaid):
    write("ours.py", OUR_MATCH)
    write("ours.yaml", "description: Ours.\nplugins: [ours.py]\nmatch: cull")
    oldmaid("run", "ours.yaml", *RUN)
    Path("ran").unlink()
    oldmaid("report", "run.db", "--html=report.html")
    assert not Path("ran").exists()
    assert rules_in("run.html") == rules_in("report.html") == {}
    assert "Ours. Its rules are not shown" in Page(Path("report.html").read_text("utf-8")).text
    oldmaid("replay", "run.db", "--html=replay.html")
    assert "Whoever loses goes home." in " ".join(rules_in("replay.html").values())


def test_a_report_imports_no_installed_plugin(write, oldmaid, monkeypatch):
    oldmaid("run", "classic", *RUN, "--rounds=1")
    write("site/theirs.py", OUR_MATCH)
    write("site/theirs-1.dist-info/METADATA", "Name: theirs\nVersion: 1")
    write("site/theirs-1.dist-info/entry_points.txt", "[oldmaid]\ntheirs = theirs")
    monkeypatch.syspath_prepend(Path("site").absolute())
    oldmaid("report", "run.db", "--html=report.html")
    assert rules_in("report.html")
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    "change",
    [
        "behaviour = 0",
        "settings = json_set(settings, '$.variants[0].behaviour_version', 0)",
        "settings = json_set(settings, '$.variants[0].deal.rule', 'from_a_later_release')",
    ],
)
def test_rules_that_this_release_may_play_differently_are_left_out(write, oldmaid, change):
    oldmaid("run", "classic", *RUN, "--rounds=1")
    with closing(sqlite3.connect("run.db")) as db, db:
        db.execute(f"UPDATE run SET {change}")
    assert oldmaid("report", "run.db", "--html=report.html").exit_code == 0
    assert rules_in("run.html")
    assert not rules_in("report.html")


def test_a_rule_that_cannot_word_itself_costs_only_the_rules(write, oldmaid):
    write("ours.py", OUR_MATCH)
    done = oldmaid("replay", "--plugin=ours.py", "--set=match=mute", *BOTS, "--html=a.html")
    assert (done.exit_code, rules_in("a.html")) == (0, {})
    assert "are left out" in done.stderr


def test_a_match_rule_without_lives_has_its_knockouts_told_too(write, oldmaid):
    write("ours.py", OUR_MATCH)
    text = oldmaid("replay", "--plugin=ours.py", "--set=match=cull", *BOTS).stdout
    assert re.search(r"(\w+) drops out of the match.\n\nRound 2\nOut of the match: \1\.", text)


@pytest.mark.parametrize("command", [["replay", *BOTS, "--html=run.html"], ["run", *RUN]])
def test_pictures_have_their_emoji_and_an_early_end_has_its_reason(write, oldmaid, command):
    oldmaid(*command, "--variant=donkey", "--set=go_out.ends_round=true", "--rounds=1")
    data = data_in("run.html")
    pictures = set(load_variant("donkey").pictures.values())
    assert {(emoji, text) for text, _, emoji, _ in data["cards"] if emoji} == pictures
    assert "That ends the round." in "".join(data["pieces"])


def test_a_pile_that_a_fault_cuts_short_is_not_counted(write, oldmaid):
    write(
        "shy.py",
        """
        from oldmaid_core import Strategy, TookFromPile

        class Shy(Strategy):
            def observe(self, event):
                assert not isinstance(event, TookFromPile)
        """,
    )
    oldmaid("replay", "shy.py", "--variant=poto-sucio", "--trial=shy", "--html=a.html")
    assert data_in("a.html")["piles"] == [None]


@pytest.mark.slow
def test_a_page_of_one_bots_view_names_no_card_that_it_did_not_see(write, oldmaid):
    names = [f"picture{number:02}" for number in range(40)]
    deck = f"{{rule: pictures, pairs: [{', '.join(names)}], singles: [Maid]}}"
    write("ours.yaml", f"deck: {deck}\nremoval: none")
    replay = ["replay", "ours.yaml", "--rounds", 1, "--table-size", 8, "--bot", "keeper"]
    seen = oldmaid(*replay, "--as", "keeper", "--format", "json", "--html", "page.html").stdout
    whole = Path("page.html").read_text(encoding="utf-8")
    page = re.sub("(?s)<dialog.*</dialog>", "", whole)  # the rules may name the whole pack
    on_the_page = [name for name in names if name in page]
    assert on_the_page == [name for name in names if name in seen]
    assert 0 < len(on_the_page) < len(names)
    assert len(json.loads(Page(page).scripts[0])["views"]) == 1


@pytest.mark.parametrize(("watcher", "is_told"), [("teller", True), ("random", False)])
def test_a_fault_is_explained_only_to_the_bot_that_had_it(write, oldmaid, watcher, is_told):
    write(
        "teller.py",
        """
        from oldmaid_core import Strategy

        class Teller(Strategy):
            def pick(self, view):
                print("private")
                raise ValueError("private")
        """,
    )
    done = oldmaid("replay", "teller.py", "--trial", "teller", "--as", watcher, "--html", "a.html")
    page = Path("a.html").read_text(encoding="utf-8")
    assert done.exit_code == 1
    assert "A fault ends the match" in page
    assert ("private" in page) == is_told
