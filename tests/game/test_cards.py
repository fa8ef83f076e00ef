import copy
import pickle

import pytest

from oldmaid_core import Card, ConfigError, Rank
from oldmaid_plugins.rules.deck import FULL_PACK
from oldmaid_plugins.rules.removal import NamedCards, OfRank
from tests.game.stories import cards


@pytest.mark.parametrize(
    ("printed", "spellings"),
    [
        ("QS", ["qs", "Q♠", "Q♠\ufe0f", "q♤", "queen of spades", " The Queen-of-Spades ", "Q S"]),
        ("10H", ["10h", "TH", "T hearts", "ten of hearts", "10♥"]),
        ("10S", ["10s", "ts"]),
        ("3C", ["three of clubs", "the 3 of clubs"]),
        ("JOKER", ["joker", "the Joker"]),
    ],
)
def test_a_card_is_read_however_it_is_written(printed, spellings):
    assert {str(Card.parse(text)) for text in spellings} == {printed}


@pytest.mark.parametrize("text", ["", "Q", "S", "1S", "11H", "QX", "queens", "the queens", "aces"])
def test_what_is_not_a_card_is_refused(text):
    with pytest.raises(ConfigError, match="is not a card"):
        Card.parse(text)


@pytest.mark.parametrize(
    ("text", "rank"), [("q", "Q"), ("Queen", "Q"), ("queens", "Q"), (7, "7"), ("sixes", "6")]
)
def test_a_rank_is_read_however_it_is_written(text, rank):
    assert Rank.parse(text) == rank


@pytest.mark.parametrize(("rank", "suit"), [("1", "S"), ("Q", "X"), ("Donkey", "S")])
def test_a_card_with_a_suit_must_be_one_of_the_fifty_two(rank, suit):
    with pytest.raises(ConfigError, match="Choose from"):
        Card(rank, suit)


def test_every_card_reads_back_from_the_way_it_prints():
    assert [Card.parse(f"{card:>3}") for card in FULL_PACK] == list(FULL_PACK)


def test_cards_sort_from_two_to_ace_then_by_suit():
    assert tuple(sorted(cards("JOKER AC 10S 2S KH 10C 9D JC"))) == cards(
        "2S 9D 10C 10S JC KH AC JOKER"
    )


def test_a_picture_has_its_name_as_its_rank_and_no_suit():
    donkey = Card("Donkey")
    assert (str(donkey), donkey.rank, donkey.suit) == ("Donkey", "Donkey", None)


@pytest.mark.parametrize("card", [Card("Q", "S"), Card("JOKER"), Card("Käthe")])
def test_a_copy_of_a_card_equals_it(card):
    assert pickle.loads(pickle.dumps(card)) == copy.deepcopy(card) == card


def test_an_option_names_a_picture_or_a_joker_in_any_case():
    context = {"deck": [Card("Donkey"), Card("JOKER")]}
    assert NamedCards.model_validate({"cards": ["donkey"]}, context=context).cards == (
        Card("Donkey"),
    )
    assert OfRank.model_validate({"rank": "jokers"}, context=context).rank == "JOKER"


@pytest.mark.parametrize(
    ("rule", "options", "deck", "message"),
    [
        (NamedCards, {"cards": ["2C"]}, cards("QS"), "2C is not in the deck"),
        (NamedCards, {"cards": ["Donky"]}, [Card("Donkey")], 'Did you mean "Donkey"'),
        (OfRank, {}, cards("KS"), "the deck has no card of rank Q"),
    ],
)
def test_a_card_or_rank_in_an_option_must_be_in_the_deck(rule, options, deck, message):
    with pytest.raises(ValueError, match=message):
        rule.model_validate(options, context={"deck": deck})


def test_a_card_made_from_its_printed_form_is_that_card_and_not_a_picture():
    assert (Card("QS"), Card("10H")) == cards("QS 10H")
    assert copy.copy(Card("QS", None)).suit is None
