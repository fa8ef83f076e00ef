from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldmaid_core import Card
from oldmaid_core.terminal.entries import read_index, read_order, read_raise, read_target
from oldmaid_core.terminal.screen import WrongEntry

HAND = tuple(map(Card.parse, ("9H", "QS", "2C", "KD")))


@pytest.mark.parametrize(
    ("entry", "fan"),
    [
        ("4 3 2 1", "KD 2C QS 9H"),
        ("4,3, 2,1", "KD 2C QS 9H"),
        ("4321", "KD 2C QS 9H"),
        ("2", "QS 9H 2C KD"),
        ("* 2", "9H 2C KD QS"),
        ("4*1", "KD QS 2C 9H"),
        ("K", "9H QS 2C KD"),
        ("sort", "2C 9H QS KD"),
    ],
)
def test_a_fan_is_ordered_by_naming_some_or_all_of_its_cards(entry, fan):
    assert " ".join(map(str, read_order(entry, HAND))) == fan


@pytest.mark.parametrize("entry", ["0", "5", "-1", "42", "1 1", "* 1 *", ",", "QS", "²", "1.5"])
def test_anything_else_is_a_wrong_entry(entry):
    with pytest.raises(WrongEntry):
        read_order(entry, HAND)
    with pytest.raises(WrongEntry):
        read_index(entry, len(HAND))


@given(st.text("01234*, ks", min_size=1, max_size=7))
def test_no_entry_loses_or_invents_a_card(entry):
    with suppress(WrongEntry):
        assert sorted(read_order(entry, HAND)) == sorted(HAND)


def test_a_target_is_a_number_or_a_name_and_a_number_comes_first():
    assert [read_target(entry, ["2", "hider"]) for entry in ("1", "2", "Hider")] == [0, 1, 1]


def test_one_card_may_be_raised_or_none():
    assert (read_raise("3", 3), read_raise("N", 3)) == ([2], [])
