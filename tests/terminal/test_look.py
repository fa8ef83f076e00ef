import click

from oldmaid_core import Card
from oldmaid_core.people.screen import Look


def test_a_raised_card_stands_above_its_number():
    assert Look(colour=False, symbols=False, width=80).backs(3, 1) == [
        "       [##]",
        "  [##]      [##]",
        "   1    2    3",
    ]


def test_a_long_fan_goes_on_to_another_row():
    assert Look(colour=False, symbols=False, width=12).backs(3, None) == [
        "  [##] [##]",
        "   1    2",
        "  [##]",
        "   3",
    ]


def test_numbers_stay_under_coloured_and_wide_cards():
    lines = Look(colour=True, symbols=True, width=80).faces(
        [Card("10", "H"), Card("猫"), Card("A")]
    )
    assert lines[0].startswith("  [\x1b[31m")
    assert list(map(click.unstyle, lines)) == ["  [10♥] [猫] [A]", "    1    2    3"]


def test_colour_takes_no_room_when_a_line_is_broken():
    look = Look(colour=True, symbols=False, width=7)
    assert click.unstyle(look.wrapped(f"{look.strong('one')} two three")) == "one two\n  three"


def test_a_picture_card_has_its_emoji_where_one_can_be_shown():
    pictures = {"Picture 2": ("🚂", "Train")}
    look = Look(colour=False, symbols=True, width=80, emoji=True, pictures=pictures)
    assert look.face(Card("Picture 2")) == "🚂 Train"
