from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from oldmaid_core import Strategy, hookimpl
from oldmaid_plugins.rules import dealer
from oldmaid_plugins.rules.dealer import Anyone, HighestCard
from oldmaid_plugins.rules.deck import Standard
from tests.game.stories import cards, play, variant


@pytest.fixture
def turn_up(monkeypatch):
    """Choose the dealer of three from a stacked pack."""

    def turn_up(pack, **options):
        monkeypatch.setattr(dealer, "shuffle", lambda *_: cards(pack))
        return HighestCard(**options).oldmaid_dealer(3, None, Random(0))

    return turn_up


def test_the_highest_card_deals_and_aces_are_high(turn_up):
    assert turn_up("KS AC 2D").position == 1
    assert turn_up("9S 2C 10D").position == 2


def test_aces_can_be_low(turn_up):
    assert turn_up("AS AC 2D", aces="low").position == 2


def test_only_those_tied_for_highest_turn_again(turn_up):
    pack = "KC QS KS 5C 5S 2S 3C"
    assert turn_up(pack) == (2, list(zip((0, 1, 2, 0, 2, 0, 2), cards(pack), strict=True)))


def test_a_tie_below_the_highest_does_not_matter(turn_up):
    assert len(turn_up("5C 5S 9D").turned) == 3


def rounds(rule, count=60, **settings):
    return play(variant(Standard(ranks=["Q", "K"]), rule, **settings), [Strategy] * 4, count)


@pytest.mark.parametrize("direction", ["clockwise", "anticlockwise"])
def test_the_cards_are_turned_from_a_full_pack_and_announced_by_seat(direction):
    records = rounds(HighestCard(then="again"), direction=direction)
    for record in records:
        last_turned = dict(record[0].turned)
        assert len(last_turned) == 4
        assert record[0].dealer in dict(record[0].turned[-4:])
        if len(record[0].turned) == 4:
            assert record.dealer == max(last_turned, key=last_turned.get)
    assert len({card.rank for record in records for _, card in record[0].turned}) == 13


@pytest.mark.parametrize("rule", [HighestCard, Anyone])
def test_everyone_is_equally_likely_to_deal_first(rule):
    rng, choose = Random(0), rule().oldmaid_dealer
    dealers = Counter(choose(4, None, rng).position for _ in range(2000))
    assert all(430 < dealers[position] < 570 for position in range(4))


@pytest.mark.parametrize("rule", [HighestCard, Anyone])
@pytest.mark.parametrize(
    ("then", "direction", "steps"),
    [
        ("next", "clockwise", {1}),
        ("next", "anticlockwise", {3}),
        ("same", "clockwise", {0}),
        ("again", "clockwise", {0, 1, 2, 3}),
    ],
)
def test_the_deal_moves_on_as_agreed(rule, then, direction, steps):
    records = rounds(rule(then=then), direction=direction)
    assert {(later.dealer - earlier.dealer) % 4 for earlier, later in pairwise(records)} == steps


@pytest.mark.parametrize("rule", [HighestCard, Anyone])
@pytest.mark.parametrize("direction", ["clockwise", "anticlockwise"])
def test_the_loser_can_deal_the_next_round(rule, direction):
    records = rounds(rule(then="loser"), 20, direction=direction)
    assert [each.dealer for each in records[1:]] == [each.loser for each in records[:-1]]
    assert not any(each[0].turned for each in records[1:])


def test_among_bots_a_named_dealer_is_chosen_by_lot():
    def dealers(rule):
        return [record.dealer for record in play(variant(rule), [Strategy] * 4, rounds=20)]

    assert dealers(dealer.Named(then="again")) == dealers(Anyone(then="again"))
    assert dealer.Named(who="the oldest").describe().startswith("The oldest deals. After each")


class Ours(HighestCard):
    """A subclass that knows only the first three arguments."""

    @hookimpl
    def oldmaid_dealer(self, players, previous, rng):
        return super().oldmaid_dealer(players, previous, rng)


@pytest.mark.parametrize("direction", ["clockwise", "anticlockwise"])
@pytest.mark.parametrize("rule", [HighestCard, Anyone, Ours])
def test_the_same_dealer_deals_for_as_long_as_they_are_in_the_match(rule, direction):
    game = variant(rule(then="same"), match="knockout", direction=direction)
    matches = [play(game, [Strategy] * 5, seed=seed) for seed in range(15)]
    steps = [step for records in matches for step in pairwise(records)]
    kept = [(after.dealer == one.dealer, one.loser != one.dealer) for one, after in steps]
    assert set(kept) == {(True, True), (False, False)}


@pytest.mark.parametrize("then", ["same", "next"])
def test_the_sheet_of_a_knockout_chooses_afresh_unless_the_dealer_is_kept(oldmaid, then):
    sheet = oldmaid("show", "knockout", "--set", f"dealer.then={then}").stdout
    assert ("afresh" in sheet) == (then != "same")
