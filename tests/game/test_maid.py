"""The proof that a round has one maid, against trying every removal."""

from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oldmaid_core import Card, ConfigError, Removal
from oldmaid_core.game.maid import possible_maids
from oldmaid_plugins.rules.deck import Pictures, Standard
from oldmaid_plugins.rules.pairing import ByRank, ByRankAndColour
from oldmaid_plugins.rules.removal import AnyCard, Nothing, OfRank
from tests.game.brute_force import maids_by_brute_force
from tests.game.stories import cards, variant

FACES = cards("2C 2D 3C 3D 4C")


def verdict(deck, removal, keys):
    try:
        return possible_maids(deck, removal, keys)
    except ConfigError:
        return None


@pytest.mark.parametrize("kinds", ["aabbc", "aaabb", "aa-bb", "-aa-b", "aaaa-", "--aaa", "ab-cc"])
@pytest.mark.parametrize("second_copies", [0, 1, 2])
def test_every_removal_from_a_small_deck_is_judged_as_brute_force_judges_it(kinds, second_copies):
    keys = {card: None if kind == "-" else kind for card, kind in zip(FACES, kinds, strict=True)}
    deck = FACES + FACES[:second_copies]
    for size in range(len(deck) + 1):
        for among in set(combinations(deck, size)):
            for count in range(size + 1):
                removal = Removal(among, count)
                assert verdict(deck, removal, keys) == maids_by_brute_force(deck, removal, keys)


@settings(max_examples=150)
@given(st.lists(st.sampled_from(FACES), min_size=1, max_size=11), st.data())
def test_a_removal_from_any_deck_is_judged_as_brute_force_judges_it(deck, data):
    keys = {card: data.draw(st.sampled_from([0, 1, "", None])) for card in Counter(deck)}
    among = [card for card in deck if data.draw(st.booleans())]
    removal = Removal(among, data.draw(st.integers(0, len(among))))
    assert verdict(deck, removal, keys) == maids_by_brute_force(deck, removal, keys)


def test_a_card_that_is_removed_whenever_its_kind_is_odd_cannot_be_the_maid():
    deck = cards("2C 2D 3C 3D")
    keys = {card: card.rank for card in deck}
    assert possible_maids(deck, Removal(cards("2C 3C"), 1), keys) == set(cards("2D 3D"))


def test_any_card_of_the_largest_deck_can_be_the_maid_of_a_secret_removal():
    assert len(variant(Pictures(pairs=500, singles=[]), AnyCard()).pack.possible_maids) == 500


def test_a_lone_joker_is_the_maid():
    assert variant(Standard(jokers=1), Nothing()).pack.possible_maids == {Card("JOKER")}


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ([Nothing()], "removal: every card would pair, so there would be no maid. Take one"),
        ([OfRank(count=2)], "removal: every card could pair"),
        ([Standard(jokers=1)], "a queen and the joker could both be left.*write `removal: none`"),
        ([OfRank(count=2), ByRankAndColour()], "could"),
        ([Nothing(), ByRank(unpairable=["QS", "QC"])], "pairing: QC and QS would both be left"),
        ([Standard(packs=2), ByRank(unpairable=["QS"])], "pairing: QS and QS could both be left"),
    ],
)
def test_a_variant_that_could_have_no_maid_or_two_is_refused(rules, message):
    with pytest.raises(ConfigError, match=message):
        variant(*rules)
