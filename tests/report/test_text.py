import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldmaid_core.report.text import for_markdown, for_spreadsheet, plural, printable


@given(st.text(st.characters(max_codepoint=0x2100) | st.characters(categories=["Cs", "Cc"])))
def test_printable_text_is_one_line_with_no_control_character(text):
    for shown in (printable(text), for_markdown(text), for_spreadsheet(text)):
        assert not {unicodedata.category(letter) for letter in shown} & {"Cc", "Cs", "Zl", "Zp"}
    assert printable(printable(text)) == printable(text)


def test_escapes_are_written_out_and_other_text_is_left_alone():
    assert printable("\x1b[2J\x9b\r\u202eZoë 猫") == r"\x1b[2J\x9b\r\u202eZoë 猫"
    assert printable("a\n\tb", keep="\n") == "a\n\\tb"


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("a|b", r"a\|b"),
        (r"a\|b", r"a\\\|b"),
        ("<b>&amp;", "&lt;b&gt;&amp;amp;"),
        ("![x](y)", r"!\[x\](y)"),
        ("__init__ *a* `b` ~c~ $d$", r"\_\_init\_\_ \*a\* \`b\` \~c\~ \$d\$"),
        ("# top ##", r"\# top \##"),
        ("- is best", r"\- is best"),
        ("1. is best", r"1\. is best"),
        ("12) is best", r"12\) is best"),
        ("    code", "&#32;   code"),
        ("https://a.example www.a.example", r"https\://a.example www\.a.example"),
    ],
)
def test_markdown_in_a_name_is_escaped(text, escaped):
    assert for_markdown(text) == escaped


@pytest.mark.parametrize("text", ["my_bot", "hider:habit=0.9", "-0.1 to 0.3", "-", "1.5", "C# 2"])
def test_ordinary_names_and_figures_stay_readable_in_markdown(text):
    assert for_markdown(text) == text


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "  =1"])
def test_a_formula_becomes_text(text):
    assert for_spreadsheet(text) == f"'{text}"


def test_a_sign_further_in_is_no_formula():
    assert for_spreadsheet("hider:habit=1") == "hider:habit=1"


def test_only_one_is_singular():
    assert [plural(count, "round") for count in (0, 1, 1200)] == [
        "0 rounds",
        "1 round",
        "1,200 rounds",
    ]
    assert plural(2, "match", "matches") == "2 matches"
