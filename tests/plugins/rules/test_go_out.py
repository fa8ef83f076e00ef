from oldmaid_plugins.rules.go_out import ByPairing
from oldmaid_plugins.rules.pickup import DrawOnward
from oldmaid_plugins.rules.scoring import FinishingOrder
from tests.game.stories import story, turns, went_out


def test_you_go_out_by_pairing_your_last_card():
    assert went_out(story("2C QS | 2D")) == [1]


def test_you_go_out_when_your_last_card_is_taken():
    assert went_out(story("2C | 2D QS")) == [0]


def test_by_pairing_you_stay_in_when_your_last_card_is_taken_and_draw_in_your_turn():
    record = story("QS | 2C 3C | 2D 3D", ByPairing(), draws="QS 2C 3D 3D")
    assert turns(record) == "1<0 2<1 0<2 1<0"
    assert (went_out(record), record.loser) == ([], 1)


def test_by_pairing_an_empty_hand_draws_in_its_turn_when_drawing_onward():
    record = story("2C | QS | 2D", ByPairing(), DrawOnward(), draws="QS 2D 2C")
    assert turns(record).startswith("0<1 1<2 2<0")


def test_by_pairing_the_drawer_goes_out_and_the_emptied_offerer_does_not():
    record = story("2C | 2D | QS", ByPairing(), FinishingOrder())
    assert (went_out(record), record.points) == ([1], (1, 0, 2))


def test_by_pairing_only_pairs_get_you_out_at_the_deal():
    record = story("QS | 2C 2D | |", ByPairing(), FinishingOrder())
    assert (went_out(record), record.points) == ([1], (3, 0, 1.5, 1.5))
