import pytest

from oldmaid_core import Card
from oldmaid_core.report.faces import Face


@pytest.mark.parametrize(
    ("name", "picture", "text"),
    [
        ("🐱", "🐱", ""),
        ("🐱 Big cat", "🐱", "Big cat"),
        ("🇫🇷 France", "🇫🇷", "France"),
        ("90°", "", "90°"),
        ("+ 3", "", "+ 3"),
        ("Cat", "", "Cat"),
    ],
)
def test_a_name_that_starts_with_an_emoji_is_drawn_with_it(name, picture, text):
    face = Face.of(Card(name, None), {})
    assert (face.picture, face.text, face.plain) == (picture, text, name)


def test_the_punctuation_of_a_right_to_left_word_stays_with_it_in_plain_text():
    word = "שלום!"
    assert Face.of(Card(word, None), {}).plain == f"\u200f{word}\u200f\u200e"
