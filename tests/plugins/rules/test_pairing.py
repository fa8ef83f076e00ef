import pytest

from oldmaid_core import Card, ConfigError, Discarded
from oldmaid_plugins.rules.deck import Pictures
from oldmaid_plugins.rules.pairing import ByRank, ByRankAndColour, BySuit, BySum, Identical
from oldmaid_plugins.rules.removal import Nothing
from tests.game.stories import DealerAt, Stacked, cards, first_shown, stacked, story, variant


def test_by_rank_and_colour_red_pairs_with_red_and_black_with_black():
    game = stacked("7C 7H 8D 8H 9C 9S JS | 7S 7D", ByRankAndColour())
    assert first_shown(game, "arrange", 0).hand == cards("7C 7H JS")


@pytest.mark.parametrize("rule", [ByRank, ByRankAndColour])
def test_jokers_pair_with_jokers_and_pictures_with_their_twins(rule):
    assert story("JOKER QS JOKER |", rule()).of(Discarded)[0].cards == cards("JOKER JOKER")
    known = variant(Pictures(pairs=["Cat", "Dog"]), Nothing(), rule()).public_rules(2)
    assert known.pairs(Card("Cat"), Card("Cat"))
    assert not known.pairs(Card("Cat"), Card("Dog"))


@pytest.mark.parametrize("rule", [ByRank, ByRankAndColour])
def test_an_unpairable_card_is_the_maid_though_another_is_left_beside_it(rule):
    record = story("QH QD | QS QC", rule(unpairable=["QS"]))
    assert (record.draws, record.loser, str(record.maid)) == ([], 1, "QS")


@pytest.mark.parametrize(("discards", "seen"), [("face_down", None), ("face_up", cards("3C 3D"))])
def test_the_others_see_a_pair_only_if_it_is_laid_face_up(discards, seen):
    hands, rule = "3C 3D 2C QS | 2D", ByRank(discards=discards)
    laid = story(hands, rule).of(Discarded)[0].seen_by(1)
    assert (laid.pairs, laid.cards) == (1, seen)
    assert first_shown(stacked(hands, rule), "pick", 1).discards == (seen or ())


def test_by_suit_any_two_hearts_pair():
    game = stacked("2H 3C KH JOKER | 4C", BySuit())
    assert first_shown(game, "arrange", 0).hand == cards("3C JOKER")


def test_identical_cards_pair_and_others_of_their_rank_do_not():
    game = stacked("7C 7S 7C QS | 7S", Identical())
    assert first_shown(game, "arrange", 0).hand == cards("7S QS")


def test_two_threes_wait_for_sevens_while_fives_and_high_cards_pair_by_rank():
    game = stacked("3C 3D 5C AC 5D 10C 9C KC 10D KD QS | 7C 7D", BySum())
    assert first_shown(game, "arrange", 0).hand == cards("3C 3D QS")
    rules = game.public_rules(2)
    assert [rules.pairs(*cards(two)) for two in ("3C 7D", "7D 3C", "3C 3D")] == [True, True, False]


def test_a_card_pairs_with_the_first_mate_in_the_hand_as_it_lies():
    record = story("7C 7D | 3D QS 3C", BySum(), draws="7D")
    assert record.of(Discarded)[0].cards == cards("3D 7D")


def test_a_hand_may_hold_two_copies_of_one_card():
    record = story("3C 3C QS | 7D 7D", BySum(), draws="3C 7D")
    assert [each.cards for each in record.of(Discarded)] == [cards("7D 3C"), cards("3C 7D")]


def test_pictures_of_numbers_add_up_too():
    rules = variant(Pictures(pairs=["8", "12", "Cat"]), Nothing(), BySum(total=20)).public_rules(2)
    assert rules.pairs(Card("8"), Card("12"))
    assert rules.pairs(Card("Cat"), Card("Cat"))


@pytest.mark.parametrize(
    "pairs", [{"hot": "cold", "up": "down"}, [["hot", "cold"], ["up", "down"]]]
)
def test_a_word_pairs_with_its_other_side_and_not_with_its_copy(pairs):
    hot, cold, up, down, maid = map(Card, ["hot", "cold", "up", "down", "Old Maid"])
    deal = Stacked.model_construct(hands=[[hot, up, hot, down, maid], [cold, cold, up, down]])
    game = variant(Pictures(pairs=pairs, copies=4), Nothing(), deal, DealerAt(), players=2)
    assert first_shown(game, "arrange", 0).hand == (hot, hot, maid)
    assert game.public_rules(2).pairs(cold, hot)


def test_a_word_cannot_have_two_partners():
    with pytest.raises(ValueError, match='"cold" would pair with both "hot" and "warm"'):
        Pictures(pairs={"hot": "cold", "warm": "cold"})


def test_a_word_whose_partner_never_pairs_is_left_beside_the_maid():
    deck = Pictures(pairs={"hot": "cold"}, singles=[])
    pairing = ByRank.model_validate({"unpairable": ["cold"]}, context={"deck": deck.oldmaid_deck()})
    assert variant(deck, Nothing(), pairing).pack.possible_maids == {Card("cold")}
    with pytest.raises(ConfigError, match="cannot be paired up"):
        variant(Pictures(pairs={"hot": "cold"}, singles=["hot", "hot"]), Nothing())
