import pytest

from oldmaid_plugins.strategies.trail import Trail
from tests.plugins.strategies.by_hand import cards, drew

QUEENS = frozenset(cards("QC QD QH QS"))


def after(*draws, players=4, maids=QUEENS):
    trail = Trail(0, players, maids)
    for draw in draws:
        trail.follow(draw)
    return trail


@pytest.mark.parametrize(
    ("draws", "chances"),
    [
        pytest.param([], [1 / 3] * 3, id="the deal"),
        pytest.param([drew(0, 1, card="QS")], [1, 0, 0], id="seen to pass"),
        pytest.param([drew(0, 1, card="QS"), drew(1, 2, paired=True)], [1, 0, 0], id="stays"),
        # It moves 1 time in 3; it stays 2 in 3, and the other card fails to pair 2 in 3.
        pytest.param([drew(0, 1, card="QS"), drew(1, 2)], [4 / 7, 3 / 7, 0], id="may move"),
        pytest.param([drew(3, 0, of=2, card="2C")], [2 / 5, 2 / 5, 1 / 5], id="a safe card"),
        pytest.param(
            [drew(0, 1, card="QS"), drew(1, 0, card="QS", paired=True)], [1 / 3] * 3, id="pairs"
        ),
    ],
)
def test_the_chances_are_those_worked_by_hand(draws, chances):
    trail = after(*draws)
    assert [trail.chance(seat) for seat in (1, 2, 3)] == pytest.approx(chances)


def test_if_the_holder_goes_out_the_maid_was_another_queen():
    trail = after(drew(0, 1, card="QS"))
    trail.went_out(1)
    assert [trail.chance(seat) for seat in (1, 2, 3)] == [0, 0.5, 0.5]


def test_cards_gained_after_the_maid_are_counted():
    trail = after(drew(0, 1, card="QS"), drew(0, 1, card="2C"), drew(0, 1, card="3C", paired=True))
    assert trail.newer[1:3] == [1, None]


@pytest.mark.parametrize(("players", "maids"), [(2, "7D"), (3, "")])
def test_a_secret_maid_is_the_card_that_the_last_two_cannot_pair(players, maids):
    draws = drew(0, 1, card="2C", paired=True), drew(1, 0, card="7D")
    assert after(*draws, players=players, maids=frozenset()).maids == set(cards(maids))
