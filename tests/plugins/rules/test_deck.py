from collections import Counter
from itertools import combinations

import pytest

from oldmaid_core import Card, ConfigError, PluginError, load_variant
from oldmaid_plugins.rules.deck import Pictures, Standard
from oldmaid_plugins.rules.removal import Nothing
from tests.game.stories import cards, variant


def test_the_standard_deck_is_fifty_two_different_cards():
    deck = Standard().oldmaid_deck()
    assert len(deck) == len(set(deck)) == 52
    assert Counter(card.suit for card in deck) == dict.fromkeys("CDHS", 13)


def test_a_deck_has_its_ranks_in_each_pack_and_loses_one_copy_for_each_mention():
    rule = Standard(ranks=["aces", 7], packs=2, jokers=3, without=["7C", "7C", "AS", "joker"])
    expected = "7D 7D 7H 7H 7S 7S AC AC AD AD AH AH AS JOKER JOKER"
    assert tuple(sorted(rule.oldmaid_deck())) == cards(expected)


def test_pictures_are_pairs_of_twins_and_singles():
    deck = Pictures(pairs=["Cat", "Dog"], singles=["Donkey"]).oldmaid_deck()
    assert Counter(map(str, deck)) == {"Cat": 2, "Dog": 2, "Donkey": 1}


def test_pairs_of_pictures_may_be_given_as_a_number():
    copies = Counter(Pictures(pairs=3, singles=["Peter"]).oldmaid_deck())
    assert (sorted(copies.values()), copies[Card("Peter")]) == ([1, 2, 2, 2], 1)


@pytest.mark.parametrize(
    ("rule", "options", "message"),
    [
        (Standard, {"without": ["JOKER"]}, "JOKER is not in the deck"),
        (Standard, {"without": ["QS", "QS"]}, "QS is not in the deck that many times"),
        (Standard, {"ranks": ["Q", "queens"]}, "Q is listed twice"),
        (Standard, {"packs": 0}, "greater than or equal to 1"),
        (Standard, {"jokers": 10**12}, "limit of 1,000 cards"),
        (Pictures, {"pairs": 10**12}, "limit of 1,000 cards"),
    ],
)
def test_options_that_make_no_deck_are_refused(rule, options, message):
    with pytest.raises(ValueError, match=message):
        rule(**options)


def test_a_deck_may_have_a_thousand_cards_and_no_more():
    assert len(variant(Standard(packs=19, jokers=12)).pack.deck) == 1000
    with pytest.raises(ConfigError, match="1,001 cards is past the limit of 1,000 cards"):
        variant(Standard(packs=19, jokers=13), Nothing())


def test_a_deck_of_no_cards_has_no_maid():
    with pytest.raises(ConfigError, match="no maid"):
        variant(Standard(ranks=[]), Nothing())


def test_copies_is_how_many_cards_show_each_picture_and_is_even():
    deck = Pictures(pairs=["Cat", ["hot", "cold"]], singles=["Ass"], copies=4).oldmaid_deck()
    assert Counter(map(str, deck)) == {"Cat": 4, "hot": 2, "cold": 2, "Ass": 1}
    with pytest.raises(ValueError, match="multiple of 2"):
        Pictures(copies=3)


FRACTIONS = ["1/2", "2/4", "3/6", "4/8"]


@pytest.mark.parametrize("pairing", ["rank", "identical", "sum", "suit"])
def test_any_two_of_a_group_pair_and_copies_leave_it_alone(pairing):
    deck = Pictures(pairs=[FRACTIONS, ["hot", "cold"], "cat"], copies=4)
    rules = variant(deck, Nothing(), pairing=pairing).public_rules(2)
    counts = Counter(card.rank for card in rules.deck)
    assert counts == {**dict.fromkeys(FRACTIONS, 1), "hot": 2, "cold": 2, "cat": 4, "Old Maid": 1}
    for one, other in combinations(set(rules.deck), 2):
        words = {one.rank, other.rank}
        assert rules.pairs(one, other) == (words <= set(FRACTIONS) or words == {"hot", "cold"})


@pytest.mark.parametrize(
    ("pairs", "words"),
    [
        ("[[a, b, c]]", r"\[a, b, c\] cannot be paired up"),
        ("[[a, b, c, d, e]]", "four, six or more"),
        ("[[a, b, a, b]]", "different"),
        ("[[a, b, c, d], [a, x]]", '"a" would pair with both "b", "c" or "d" and "x"'),
    ],
)
def test_a_group_that_is_odd_or_shares_a_word_is_refused(pairs, words):
    with pytest.raises(ConfigError, match=words):
        load_variant("donkey", settings=[f"deck.pairs={pairs}"])


def test_the_search_for_a_fairer_table_leaves_out_a_group_whole():
    spare = [tuple(Card(word, None) for word in pair) for pair in ("ab", "cd", "ee")]
    tweaks = Pictures(pairs=[list("abcd"), "e", "f"]).fairest_tweaks(3, spare)
    assert [(tweak.options["pairs"], tweak.size) for tweak in tweaks] == [
        (("e", "f"), 2),
        (("f",), 3),
    ]


def test_numbered_pairs_each_get_a_picture_of_their_own_and_keep_their_names():
    game = load_variant("schwarzer-peter")
    assert game.pictures.keys() == {card.rank for card in game.pack.deck}
    assert game.pictures["Picture 1"] == ("🍎", "Apple")
    assert len({emoji for emoji, _ in game.pictures.values()}) == 16
    assert game.public_rules(2).pictures == game.pictures


def test_no_numbered_pair_looks_like_the_single_card():
    pictures = Pictures(pairs=2, singles=["Apple"]).card_pictures()
    assert [caption for _, caption in pictures.values()] == ["Train", "Balloon", "Apple"]


def test_each_animal_of_donkey_has_its_picture():
    game = load_variant("donkey")
    assert game.pictures.keys() == {card.rank for card in game.pack.deck}
    assert game.pictures["Turkey"] == ("🦃", "Turkey")


@pytest.mark.parametrize("pairs", [{"Cat": "Dog"}, ["France", "Turkey", "Peru"]])
def test_a_deck_of_words_gets_no_pictures(pairs):
    assert Pictures(pairs=pairs).card_pictures() == {}


@pytest.mark.parametrize(
    "answer",
    [
        None,
        {"Cat": ("🐈", "Cat")},
        {Card("Cat"): "🐈!"},
        {Card("Cat"): ("🐈", 1)},
        {Card("QS"): ("🐈", "Cat")},
    ],
)
def test_a_deck_whose_pictures_make_no_sense_is_told_what_to_give(answer):
    class Ours(Pictures):
        def card_pictures(self):
            return answer

    with pytest.raises(PluginError, match=r'"ours": card_pictures gave .* \(emoji, caption\)'):
        variant(Ours(), Nothing()).public_rules(2)
