from collections import Counter

import pytest

from oldmaid_core import ConfigError, Strategy
from oldmaid_plugins.rules.deck import Standard
from oldmaid_plugins.rules.removal import AnyCard, NamedCards, Nothing, OfRank
from tests.game.stories import cards, play, variant

SMALL_DECK = Standard(ranks=["Q", "K"])


def removals(rule, deck=SMALL_DECK, rounds=200):
    records = play(variant(deck, rule), [Strategy] * 2, rounds)
    return Counter(tuple(sorted(record[-1].removed)) for record in records)


def test_any_of_the_four_queens_leaves_and_a_new_one_is_chosen_each_round():
    taken = removals(OfRank())
    assert set(taken) == {(queen,) for queen in cards("QC QD QH QS")}
    assert all(30 < count < 70 for count in taken.values())


def test_three_kings_can_be_taken_out():
    assert set(removals(OfRank(rank="kings", count=3))) == {
        cards(kings) for kings in ("KC KD KH", "KC KD KS", "KC KH KS", "KD KH KS")
    }


def test_named_cards_are_the_same_every_round():
    assert removals(NamedCards(cards=["KC", "QC", "QD"]), rounds=9) == {cards("QC QD KC"): 9}


def test_a_random_removal_can_take_any_one_card():
    assert set(removals(AnyCard())) == {(card,) for card in SMALL_DECK.oldmaid_deck()}


def test_none_takes_nothing():
    assert removals(Nothing(), Standard(jokers=1), rounds=2) == {(): 2}


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (OfRank(count=5), "`count` is 5, but the deck has only four queens"),
        (NamedCards(cards=["QS"] * 3), "QS is not in the deck that many times"),
    ],
)
def test_taking_more_than_the_deck_has_is_bad_input(rule, message):
    with pytest.raises(ConfigError, match=message):
        variant(rule)


def test_a_secret_removal_never_takes_the_cards_that_are_spared():
    taken = removals(AnyCard(never=["QS", "KS", "KH"]))
    assert set(taken) == {(card,) for card in cards("QC QD QH KC KD")}
