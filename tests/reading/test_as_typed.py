import codecs
import json
import unicodedata
from pathlib import Path

import pytest

from oldmaid_core import Card, ConfigError, load_variant
from tests.loading.files import refusal, tournament_from, variant_from

SAMPLES = Path(__file__).parents[1] / "data" / "as-typed"
CLEAN = (SAMPLES / "clean.yaml").read_text(encoding="utf-8")
CLUB = """\
name: Café night
variants: [classic, family]
bots:
  - random
  - strategy: hider
    name: careless
    options:
      habit: 0.4
rounds: 20
"""

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture(scope="module")
def clean():
    return load_variant(SAMPLES / "clean.yaml")


def test_the_clean_file_means_what_it_says():
    variant = load_variant(SAMPLES / "clean.yaml")
    assert variant.name == "Café rules"
    assert len(variant.pack.deck) == 51
    assert variant.pack.possible_maids == {Card("JOKER")}
    assert (variant.rules["dealer"].aces, variant.rules["dealer"].then) == ("low", "loser")
    assert variant.rules["deal"].cut is False
    assert variant.rules["pickup"].again_on_pair is True


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("same/*")), ids=lambda path: path.stem)
def test_an_ordinary_file_gives_the_clean_result(clean, path):
    assert load_variant(path) == clean


REFUSED = {
    "key-twice": (15, "`deck` is already on line 3"),
    "misspelt-key": (6, 'Did you mean "removal"?'),
    "misspelt-rule": (13, 'Did you mean "draw_onward"?'),
    "option-of-another-rule": (14, '"again_on_pair" is not an option of the rule "offer_onward"'),
    "no-space-after-colon": (4, "a space is missing after the colon"),
    "no-such-card": (5, '"1D" is not a card'),
    "no-maid": (6, "every card would pair"),
    "two-maids": (3, "write `removal: none`"),
    "extends-itself": (2, "extends-itself.yaml -> "),
    "code-fence": (1, "Markdown code fence. Remove it"),
    "a-tournament": (1, "this is a tournament file, not a variant. Play it with `oldmaid run"),
}


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("refused/*")), ids=lambda path: path.stem)
def test_a_wrong_file_is_refused_with_its_line_and_its_cause(path):
    line, cause = REFUSED[path.stem]
    first = refusal(load_variant, path).splitlines()[0]
    assert first.startswith(f"{path}:{line}:")
    assert cause in first


WAYS_TO_SAVE = {
    "utf-16 with no mark": lambda text: text.encode("utf-16-le"),
    "big-endian with no mark": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "two marks": lambda text: codecs.BOM_UTF8 * 2 + text.encode(),
    "windows-1252 after utf-8": lambda text: "# née\n".encode() + text.encode("cp1252"),
    "detached accents": lambda text: unicodedata.normalize("NFD", text).encode(),
    "carriage returns": lambda text: text.replace("\n", "\r").encode(),
    "converted twice": lambda text: text.replace("\n", "\r\r\n").encode(),
    "line separators": lambda text: text.replace("\n", "\u2028").encode(),
    "end-of-file mark": lambda text: text.encode() + b"\x1a",
    "all indented": lambda text: "".join(f"    {s}" for s in text.splitlines(True)).encode(),
    "tabs": lambda text: text.replace("  ", "\t").encode(),
    "one tab among spaces": lambda text: text.replace("\n  ", "\n\t", 1).encode(),
    "tab after the colon": lambda text: text.replace(": ", ":\t").encode(),
    "blanks at line ends": lambda text: text.replace("\n", " \t\n\t\n").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "zero-width spaces": lambda text: text.replace("e", "e\u200b").encode(),
    "full-width colons": lambda text: text.replace(": ", ":").replace(":", "\uff1a").encode(),
    "full-width commas": lambda text: text.replace(", ", "\uff0c").encode(),
    "wide indentation": lambda text: text.replace("  ", "\u3000").encode(),
    "en dashes": lambda text: text.replace("- ", "– ").encode(),
    "bullets": lambda text: text.replace("- ", "• ").encode(),
    "space before the colon": lambda text: text.replace(":", " :").encode(),
    "document marks": lambda text: f"%YAML 1.2\n---\n{text}...\n".encode(),
    "curly quotes in brackets": lambda t: t.replace("[", "[“").replace(",", "”,").encode(),
}


def summary(tournament):
    bots = [(bot.text, bot.name, bot.options) for bot in tournament.bots]
    return tournament.name, [each.text for each in tournament.variants], bots, tournament.rounds


@pytest.mark.parametrize("save", WAYS_TO_SAVE.values(), ids=WAYS_TO_SAVE)
def test_however_a_file_is_saved_it_means_the_same(write, clean, save):
    assert variant_from(write, save(CLEAN)) == clean
    assert summary(tournament_from(write, save(CLUB))) == (
        "Café night",
        ["classic", "family"],
        [("random", None, {}), ("hider", "careless", {"habit": "0.4"})],
        20,
    )


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        *[(text, text) for text in ("no", "1.10", "2024-01-05", "010", "null", "a, b", "Team#1")],
        *[(text, text) for text in ("Grandma's", "Rules: ours", "*star*", "@home", "ババ抜き")],
        ("'Team #1'", "Team #1"),
        ("“Team #1: ours” # as we say", "Team #1: ours"),
        ("‘Grandma’s rules’", "Grandma’s rules"),
        ("« Vieux »", "Vieux"),
        ("The “real” rules", "The “real” rules"),
        ("Ours # a comment", "Ours"),
    ],
)
def test_a_name_is_the_text_as_typed(write, typed, name):
    assert variant_from(write, f"name: {typed}\n").name == name
    assert tournament_from(write, f"name: {typed}\n").name == name


@pytest.mark.parametrize("style", [{}, {"indent": 2}, {"separators": (",", ":")}])
@pytest.mark.parametrize("name", ["Cards 🃏", "🃏🃏 é", r"\ud83c\udccf", "\\🃏"])
def test_what_json_writes_is_read_back(write, name, style):
    text = json.dumps({"name": name, "source": [name]}, **style)
    variant = variant_from(write, text)
    assert (variant.name, variant.source) == (name, (name,))


def test_a_gap_in_an_option_is_refused_but_a_blank_bot_is_passed_over(write):
    text = "bots:\n  - strategy: a.py\n    options:\n      weights:\n      - 1\n      -\n      - 3"
    assert refusal(tournament_from, write, text).startswith("club.yaml:6:8: this item is blank")
    assert len(tournament_from(write, "bots:\n  - random\n  -\n  - hider\n  -").bots) == 2


@pytest.mark.parametrize(
    "text",
    [
        "removal: none\ndeck:\n  rule: pictures\n  pairs:\n  - cat\n  -\n  - dog",
        "removal: none\ndeck:\n  rule: pictures\n  pairs:\n  - '1'\n  -\n  - '2'",
        "deck:\n  ranks:\n  - 9\n  -\n  - 10\n  - Q",
    ],
)
def test_a_gap_in_a_list_of_names_is_passed_over(write, text):
    assert variant_from(write, text) == variant_from(write, text.replace("  -\n", ""))


def test_a_hash_that_looks_like_part_of_a_name_gets_a_warning(write):
    with pytest.warns(UserWarning, match='ours.yaml:1:7: .*in quotes: "Team #1"'):
        assert variant_from(write, "name: Team #1\n").name == "Team"


def test_a_block_of_text_is_never_mended(write):
    text = "description: |\n  name: a: b\n  - “c”\nfan: shuffled\n"
    assert variant_from(write, text).description == "name: a: b\n- “c”"


def test_a_bracket_over_several_lines_is_never_taken_for_prose(write):
    text = "bots:\n- {strategy: hider,\n   name: careless, options: {habit: 1}}\n"
    assert summary(tournament_from(write, text))[2] == [("hider", "careless", {"habit": "1"})]


def test_notepads_extra_ending_is_found_and_left_out_of_the_name(write):
    write("ours.yaml.txt", "fan: shuffled")
    assert "Did you mean ours.yaml.txt?" in refusal(load_variant, "ours.yaml")
    assert load_variant("ours.yaml.txt").name == "ours"


@pytest.mark.parametrize(
    ("content", "place", "cause"),
    [
        (b"", "1:1", "empty"),
        ("# nothing yet\n", "1:1", "empty"),
        (b"\x89PNG\x00\x00", "1:5", "binary file"),
        (b"\xff\xfea", "1:1", "damaged or mixed encoding"),
        (b"name: a\n" + "fan: b\n".encode("utf-16-le"), "2:2", "mixed encoding"),
        (b"PK\x03\x04word/document.xml", "1:3", "Save it as plain text"),
        ("- classic\n", "1:1", "`key: value` lines"),
        ("name: a\n---\nname: b\n", "3:1", "second document"),
        ("name = a\n", "1:1", "colon where this has `=`"),
        ("name: a\nseed:1\nplugins: []\n", "2:1", "space is missing after the colon"),
        ("name: a\nplugins\nseed: 1\n", "2:1", "a colon is missing"),
        ("name: a\n  plugins: []\n", "2:10", "same indentation"),
        ("name: a\nplugins: x: y\n", "2:11", "second colon"),
        ("name: 'a\n", "1:7", "never closed"),
        ("plugins: [a.py\nname: b\n", "1:10", "closing ]"),
        ("plugins:\n    - a.py\n  - b.py\n", "3:3", "indentation"),
        ("plugins:\n  - a.py\n   - b.py\n", "3:5", "not in line"),
        ("plugins:\n  -a.py\n  -b.py\n", "2:3", "space is missing after the dash"),
        ("{name: a, b}\n", "1:11", "a comma starts the next key"),
        ("name: a\nNAME: b\n", "2:1", "`name` is already on line 1"),
        ("name:\n", "1:6", "the value is missing"),
        ("name: *ours\n", "1:7", "no anchor"),
        ("name: &a [*a]\n", "1:11", "no anchor"),
        ("name: !!python/object/apply:os.getcwd []\n", "1:7", "tag !!python/object"),
        ("plugins:\n\t- []\n", "2:4", "a name or a path is needed"),
    ],
)
@pytest.mark.parametrize("load", [variant_from, tournament_from])
def test_what_cannot_be_read_is_refused_with_its_place_and_cause(
    write, load, content, place, cause
):
    message = refusal(load, write, content)
    assert f".yaml:{place}: " in message
    assert cause in message


def test_a_tab_among_spaces_is_named_if_the_file_cannot_be_read(write):
    write("tab.yaml", b"extends: opposites\ndeck:\n  pairs:\n\tbread: pain\n    milk: lait\n")
    with pytest.raises(ConfigError, match=r"tab\.yaml:4:1: .*\btab\b"):
        load_variant("tab.yaml")
