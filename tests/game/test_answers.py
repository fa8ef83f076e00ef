"""A rule may answer with NumPy's values. CI runs this against the compiled engine too."""

import json

import numpy as np
import pytest

from oldmaid_core import (
    Card,
    Deal,
    DealerChoice,
    Hands,
    Pairing,
    Pickup,
    PluginError,
    Removal,
    Rule,
    Strategy,
    Swap,
    Swapped,
    TookFromPile,
    hookimpl,
    play_match,
    seat_odds,
)
from tests.game.stories import STAGES, variant

DECK = [Card(rank + suit) for rank in "234Q" for suit in "CDHS"]


def rules_that_answer_with(number, truth, array, pile):
    """A rule for each stage, whose numbers, truth values and lists are made by these."""

    class OwnDeck(Rule):
        @hookimpl
        def oldmaid_deck(self):
            return array(DECK)

    class OwnRemoval(Rule):
        @hookimpl
        def oldmaid_removal(self, deck):
            return Removal(array([card for card in deck if card.rank == "Q"]), number(1))

    class OwnPairing(Rule):
        @hookimpl
        def oldmaid_pairing(self, card):
            key = number("234Q".index(card.rank))
            return Pairing(key, truth(card.rank == "2"), key)

    class OwnDealer(Rule):
        @hookimpl
        def oldmaid_dealer(self):
            return DealerChoice(number(1), [(number(0), DECK[0])])

    class OwnDeal(Rule):
        @hookimpl
        def oldmaid_deal(self, cards, players):
            hands = array([cards[pile:][at::players] for at in range(players)])
            return Deal(hands, array(cards[:pile]), number(1)) if pile else Hands(hands, number(0))

    class OwnPickup(Rule):
        @hookimpl
        def oldmaid_pickup(self, table):
            holders = [at for at, holds in enumerate(table.holding) if holds]
            drawer = holders.pop(table.draws % len(holders))
            return Pickup(number(drawer), array(holders))

    class OwnInterlude(Rule):
        @hookimpl
        def oldmaid_interlude(self, table):
            return Swap(array([1, 2, 0]), truth(table.draws)) if all(table.holding) else None

    class OwnGoOut(Rule):
        @hookimpl
        def oldmaid_go_out(self):
            return truth(1)

    class OwnScoring(Rule):
        @hookimpl
        def oldmaid_scoring(self, outcome):
            return array([number(2 * (at == outcome.loser)) for at in range(3)])

    class OwnMatch(Rule):
        @hookimpl
        def oldmaid_match(self, scores):
            return array(range(3 * (scores.rounds < 20)))

    return [each() for each in locals().values() if getattr(each, "__base__", None) is Rule]


@pytest.mark.parametrize("pile", [0, 3])
@pytest.mark.parametrize("number", [np.int64, np.uint8])
def test_numpy_values_in_every_hooks_answer_play_as_pythons_own_do(number, pile):
    rules = rules_that_answer_with(number, np.bool_, np.array, pile)
    assert len(rules) == len(STAGES)
    own = rules_that_answer_with(int, bool, list, pile)
    theirs, ours = (play_match(variant(*each), [Strategy] * 3) for each in (rules, own))
    # As text, in which NumPy's 1 is not Python's.
    assert repr((theirs.rounds, theirs.points)) == repr((ours.rounds, ours.points))
    assert sum(ours.points) == 40
    assert any(record.of(Swapped) for record in ours.rounds)
    assert any(record.of(TookFromPile) for record in ours.rounds) == bool(pile)


def test_numpy_keys_and_counts_have_the_exact_odds_of_the_same_game():
    _, removal, pairing, *_ = rules_that_answer_with(np.int64, np.bool_, np.array, 0)
    deck = {"ranks": ["2", "3", "4", "Q"]}
    theirs, ours = (
        seat_odds(variant(*rules, deck=deck), players=3, method="exact").to_dict()
        for rules in ([removal, pairing], [])
    )
    assert json.dumps(theirs) == json.dumps(ours)


@pytest.mark.parametrize("answer", [np.True_, np.float64(1), np.int64(3), np.array([0, 1])])
def test_a_numpy_value_that_is_no_position_is_refused_as_pythons_own_is(answer):
    class Wrong(Rule):
        @hookimpl
        def oldmaid_dealer(self):
            return DealerChoice(answer)

    with pytest.raises(PluginError, match="which is no position from 0 to 2"):
        play_match(variant(Wrong()), [Strategy] * 3)
