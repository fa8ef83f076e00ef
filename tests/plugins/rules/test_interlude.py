from functools import partial

import numpy as np
import pytest

from oldmaid_core import Game, IllegalAnswer, Strategy, Swapped
from oldmaid_core.testing import make_game
from oldmaid_plugins.rules.interlude import SwapHands
from tests.game.stories import DealerAt, Scripted, cards, play, stacked, story, turns, variant

HANDS = "2C 3C | 2D QS | 4C 4D | 3D"


def swaps(record):
    return [(swap.caller, swap.to) for swap in record.of(Swapped)]


def test_the_holder_of_the_maid_calls_and_hands_move_among_those_who_hold_cards():
    record = story(HANDS, SwapHands())
    swap = record.of(Swapped)[0]
    assert (swap.caller, swap.to) == (1, (1, 3, 2, 0))
    assert swap.hands == (cards("3D"), cards("2C 3C"), (), cards("2D QS"))
    assert swap.seen_by(0).hands == (cards("3D"), None, None, None)


def test_the_turn_stays_where_it_was():
    first = story(HANDS, SwapHands()).draws[0]
    assert (first.offerer, first.drawer, first.fan) == (0, 1, cards("3D"))


def test_a_step_counts_in_the_direction_of_play_and_the_event_is_in_seats():
    rules = SwapHands(steps=[-1]), DealerAt(position=1)
    record = story(HANDS, *rules, direction="anticlockwise")  # seats 3, 2, 1 and 0
    assert swaps(record)[0] == (2, (2, 1, 3, 0))


def test_a_step_of_none_is_a_swap_that_moves_nothing():
    assert swaps(story(HANDS, SwapHands(steps=[0])))[0] == (1, (0, 1, 2, 3))


def test_each_step_is_as_likely():
    records = play(stacked(HANDS, SwapHands(steps=[1, -1], every=1)), [Strategy] * 4, 200)
    moved = [record.of(Swapped)[0].to[0] for record in records if record.of(Swapped)]
    assert 0.4 < moved.count(1) / len(moved) < 0.6


def test_there_is_no_swap_unless_enough_players_hold_cards():
    assert swaps(story(HANDS, SwapHands(min_players=4))) == []
    assert swaps(story("2C | 2D QS", SwapHands())) == []
    assert swaps(story("2C | 2D QS", SwapHands(min_players=2))) == [(1, (1, 0))]


def test_a_swap_at_fixed_times_comes_after_every_nth_draw_and_has_no_caller():
    record = story(
        "QS 2C | 3C 2D | 3D 4C 4H 5C | 5D", SwapHands(steps=[0], every=2), draws="QS " * 5
    )
    kinds = [
        type(event).__name__ for event in record if hasattr(event, "to") or hasattr(event, "fan")
    ]
    assert kinds[:7] == ["Drew", "Drew", "Swapped", "Drew", "Drew", "Swapped", "Drew"]
    assert {caller for caller, _ in swaps(record)} == {None}


def asked_to_call(game, answers):
    """The seats that are asked before the next draw, if they give these answers."""
    seats = []
    for answer in answers:
        assert game.question == "call_swap"
        seats.append(game.seat)
        game.answer(answer)
    assert game.question == "arrange"
    game.answer(game.view.hand)
    game.answer(0)
    return seats


def test_those_who_could_hold_the_maid_are_asked_in_order_until_they_have_called():
    hands = "7C 2C | QS 2D 8C | 8D 7D 9C | QH 9D 5C | QD 5D"
    game = Game(stacked(hands, SwapHands(steps=[0]), DealerAt(position=2)), players=5)
    assert asked_to_call(game, [False, False, False]) == [3, 0, 1]
    assert asked_to_call(game, [False, np.True_]) == [3, 0]
    assert asked_to_call(game, [False, False]) == [4, 1]


def test_a_call_is_true_or_false():
    game = make_game(HANDS.split("|"), variant(SwapHands()))
    with pytest.raises(IllegalAnswer, match="answered None, not True or False"):
        game.answer(None)


def test_nothing_is_swapped_before_a_forced_draw():
    game = stacked("2C QS | 2D", SwapHands(steps=[0], every=1, min_players=2))
    (record,) = play(game, [partial(Scripted, list(cards("QS " * 40)))] * 2)
    assert record.draws[40].forced
    assert len(record.of(Swapped)) == 39
    assert turns(record).startswith("1<0 0<1")
