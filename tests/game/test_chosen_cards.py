"""`make_game`, which deals chosen cards, and `Game.copy` with a seed, which keeps them."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldmaid_core import Card, ConfigError, Dealt, Game, RoundEnded, RoundStarted
from oldmaid_core.testing import make_game
from tests.game.stories import cards, variant
from tests.game.test_game import games, play_on, state

pytestmark = pytest.mark.filterwarnings("ignore:.*ignores `rounds`")


def dealt(game):
    return {event.seat: event.cards for event in game.events if isinstance(event, Dealt)}


def test_a_round_from_chosen_cards_goes_as_it_does_by_hand():
    game = make_game(["QS 7H 2C", "7C 2D"])
    assert game.events[0] == RoundStarted(round=1, dealer=0)
    assert dealt(game) == {0: cards("QS 7H 2C"), 1: cards("7C 2D")}
    assert (game.question, game.seat) == ("arrange", 0)
    game.answer(cards("7H QS 2C"))
    game.answer(0)  # seat 1 takes the seven, and offers its last card
    game.answer(cards("2D"))
    game.answer(0)
    assert game.question is None
    ending = game.events[-1]
    assert (ending.loser, ending.maid, game.points) == (0, Card("QS"), (1, 0))
    assert len(ending.removed) == 52 - 5


def test_hands_are_by_seat_whichever_way_play_goes():
    hands = ["QS 7H", "7C 2D", "2C"]
    game = make_game(hands, variant(direction="anticlockwise"))
    assert dealt(game) == dict(enumerate(map(cards, hands)))
    assert (game.seat, game.view.opponent) == (0, 2)


@pytest.mark.parametrize("name", ["knockout", "three-strikes"])
def test_it_is_one_round_whatever_the_match_rule_says(name):
    game = make_game(["QS 7H", "7C 2D", "2C"], name)
    events = [event for each in play_on(game, 0) for event in each[3]]
    assert sum(isinstance(event, RoundEnded) for event in events) == 1
    assert game.question is None


@pytest.mark.parametrize(
    ("hands", "cause"),
    [
        (["7H", "7C"], "cannot end with one maid"),
        (["QS 7H", "2C"], "cannot end with one maid"),
        (["7H 2C", "7C"], "cannot end with one maid"),
        (["QS 7H", "7H"], "more often than it is in the deck"),
        (["QS JOKER", "7H"], "JOKER"),
        (["QS"], "players, not 1"),
        ("QS 7H 7C", "hands is a list"),
    ],
)
def test_hands_that_make_no_round_are_refused(hands, cause):
    with pytest.raises(ConfigError, match=cause):
        make_game(hands)


SMALL_DECK = cards("QS QH QD 2C 2D 2H 7C 7D")


@given(st.lists(st.integers(0, 3), min_size=len(SMALL_DECK), max_size=len(SMALL_DECK)))
def test_any_hands_are_played_just_if_one_queen_is_left_over(seats):
    hands = [
        [c for c, at in zip(SMALL_DECK, seats, strict=True) if at == seat] for seat in range(3)
    ]
    counts = Counter(card.rank for hand in hands for card in hand)
    if [rank for rank in counts if counts[rank] % 2] == ["Q"]:
        game = make_game(hands)
        assert play_on(game, 0)[-1][3][-1].maid.rank == "Q"
        assert sum(game.points) == 1
    else:
        with pytest.raises(ConfigError, match="cannot end with one maid"):
            make_game(hands)


@given(games, st.integers(0, 30), st.integers(0, 99))
def test_a_copy_with_a_seed_starts_as_the_game_lies_and_follows_that_seed(game, steps, seed):
    play_on(game, 0, steps)
    plain, first, second = game.copy(), game.copy(seed=seed), game.copy(seed=seed)
    assert state(first) == state(game)
    assert play_on(first, 1) == play_on(second, 1)
    assert play_on(game, 1) == play_on(plain, 1)


def test_copies_with_other_seeds_mix_their_fans_and_deal_later_rounds_in_their_own_ways():
    def ends(game, seeds):
        return {tuple(play_on(game.copy(seed=seed), 0)) for seed in seeds}

    shuffled = make_game(["QS 2C 3C 4C 5C", "2D 3D 4D 5D"], variant(fan="shuffled"))
    assert len(ends(shuffled, range(20))) > 10
    assert len(ends(Game(rounds=1), range(5))) == 1  # nothing is left to luck
    assert len(ends(Game(rounds=2), range(5))) == 5
