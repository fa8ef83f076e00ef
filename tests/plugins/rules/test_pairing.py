import pytest

from oldmaid_core import Card, Discarded
from oldmaid_plugins.rules.deck import Pictures
from oldmaid_plugins.rules.pairing import ByRank, ByRankAndColour
from oldmaid_plugins.rules.removal import Nothing
from tests.game.stories import cards, first_shown, stacked, story, variant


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
