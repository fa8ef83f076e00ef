from functools import partial

import pytest

from oldmaid_core import (
    Dealt,
    Discarded,
    Drew,
    Pickup,
    PluginError,
    RoundEnded,
    RoundStarted,
    Rule,
    WentOut,
    hookimpl,
    play_match,
)
from oldmaid_core.testing import make_game
from oldmaid_plugins.rules.go_out import ByPairing
from oldmaid_plugins.rules.pairing import ByRank
from oldmaid_plugins.rules.pickup import DrawAnyone
from oldmaid_plugins.rules.scoring import FinishingOrder
from tests.game.stories import (
    DealerAt,
    Scripted,
    Stubborn,
    cards,
    first_shown,
    play,
    remembering,
    stacked,
    story,
    turns,
    went_out,
)

WORKED_HAND = "QS QH QD AC 9C 10C 10D 2C 3C 8C JC JD | AD 9D 2D 3D 8D"


def test_the_worked_hand_comes_down_to_six_cards_in_dealt_order():
    assert make_game(WORKED_HAND.split("|")).view.hand == cards("QD AC 9C 2C 3C 8C")


def test_the_discards_after_the_deal_are_one_event_for_each_seat_that_has_pairs():
    record = story(WORKED_HAND)
    assert list(map(type, record[:5])) == [RoundStarted, Dealt, Dealt, Discarded, Drew]
    assert record[3] == Discarded(seat=0, pairs=3, cards=cards("QS QH 10C 10D JC JD"))


def test_of_three_alike_the_last_dealt_is_kept_where_it_lies():
    game = make_game(["7C 2C 7D 3C 7H 4C", "7S 2D 3D 4D QS"])
    assert game.view.hand == cards("2C 3C 7H 4C")


def test_of_four_alike_none_is_kept():
    game = make_game(["7C 7D 2C 7H 7S", "2D QS"])
    assert game.view.hand == cards("2C")


def test_a_card_that_does_not_pair_joins_the_end_of_the_hand():
    game = make_game(["QS 2C 3C", "3D 2D"])
    game.answer(game.view.hand)
    game.answer(0)
    assert game.view.hand == cards("3D 2D QS")


def test_a_whole_round_event_by_event():
    plain = {"index": 0, "raised": None, "forced": False}
    qs, c2, d2 = cards("QS 2C 2D")
    assert list(story("QS 2C | 2D", draws="QS 2D")) == [
        RoundStarted(round=1, dealer=0),
        Dealt(seat=0, size=2, cards=(qs, c2)),
        Dealt(seat=1, size=1, cards=(d2,)),
        Drew(offerer=0, drawer=1, fan_size=2, paired=False, card=qs, fan=(qs, c2), **plain),
        Drew(offerer=1, drawer=0, fan_size=2, paired=True, card=d2, fan=(d2, qs), **plain),
        Discarded(seat=0, pairs=1, cards=(c2, d2)),
        WentOut(seat=0),
        RoundEnded(loser=1, maid=qs, removed=(), points=(0, 1)),
    ]


def test_two_players_alternate():
    assert turns(story("QS 2C 3C | 2D 3D", draws="QS QS 2C 3D")) == "1<0 0<1 1<0 0<1"


def test_when_a_draw_empties_both_hands_the_offerer_places_ahead():
    record = story("2C | 2D | QS", FinishingOrder())
    assert went_out(record) == [0, 1]
    assert record.points == (0, 1, 2)


def test_those_out_at_the_deal_share_first_place():
    record = story("2C QS | 3C 3D | 2D | 4C 4D", FinishingOrder(), draws="2C")
    assert went_out(record) == [1, 3, 2]
    assert record.points == (3, 0.5, 2, 0.5)


def test_a_round_can_end_at_the_deal():
    record = story("2C 2D | QS | 3C 3D |", FinishingOrder())
    assert (record.draws, record.loser, record.points) == ([], 1, (1, 3, 1, 1))


def test_the_round_ends_when_no_pair_remains_and_those_still_in_share_a_place():
    record = story("2C | 2D QH | QS | KC", ByRank(unpairable=["QS"]), FinishingOrder())
    assert (len(record.draws), record.loser, str(record.maid)) == (1, 2, "QS")
    assert record.points == (0, 1.5, 3, 1.5)


def test_anticlockwise_play_counts_positions_to_the_right():
    hands, rules = "2C QS | 3C | 3D | 2D", (DealerAt(position=1), FinishingOrder())
    record = story(hands, *rules, direction="anticlockwise", draws="2C 3C 2D 2D")
    assert record.dealer == 3
    assert [(dealt.seat, dealt.cards[-1]) for dealt in record.of(Dealt)] == list(
        zip((3, 2, 1, 0), cards("QS 3C 3D 2D"), strict=True)
    )
    assert turns(record) == "2<3 1<2 3<0 2<3"
    assert record.points == (1, 0, 2, 3)


def test_a_shuffled_fan_is_mixed_by_the_engine_and_the_hand_keeps_its_order():
    game = stacked("QS 2C 3C 4C | 2D 3D 4D", fan="shuffled")
    match = play_match(game, [remembering()] * 2, rounds=200)
    openings = {record.draws[0].fan for record in match.rounds}
    assert len(openings) >= 24
    assert {method for method, _ in match.bots[0].seen} == {"pick", "observe"}
    hands = {view.hand for method, view in match.bots[0].seen if method == "pick"}
    for hand in hands:
        clubs = [card for card in hand if card.suit == "C"]
        assert clubs == sorted(clubs)


def test_the_hand_keeps_the_order_of_its_fan():
    class Reversing(Stubborn):
        def arrange(self, view):
            return reversed(view.hand)

    game = stacked("QS 2C 3C 4C | 2D 3D 4D")
    assert first_shown(game, "pick", 0, Reversing).hand == cards("3C 2C QS")


class RaisingLast(Stubborn):
    def raise_card(self, view):
        return view.fan_size - 1


def test_a_bluffing_fan_shows_the_drawer_which_card_is_raised():
    game = stacked("2C 3C QS | 2D 3D", fan="bluffing")
    assert first_shown(game, "pick", 1, RaisingLast).raised == 2
    assert first_shown(game, "raise_card", 1, RaisingLast).raised is None
    assert [draw.raised for draw in play(game, [RaisingLast, Stubborn])[0].draws] == [2, None]


def test_an_arranged_fan_has_no_raised_card():
    (record,) = play(stacked("2C 3C QS | 2D 3D"), [RaisingLast] * 2)
    assert [draw.raised for draw in record.draws] == [None, None]


def circling(players):
    """A deal on which the queen can be passed round for ever."""
    return " | ".join(["2C QS", "2D", *["3C", "3D", "4C", "4D"][: players - 2]])


@pytest.mark.parametrize("players", [2, 4, 6])
def test_the_engine_draws_after_exactly_twenty_dry_draws_a_player(players):
    draws = story(circling(players), draws="QS " * 20 * players).draws
    assert not any(draw.forced for draw in draws[: 20 * players])
    assert draws[20 * players].forced


@pytest.mark.parametrize("players", [2, 4])
def test_a_pair_on_the_last_free_draw_starts_the_count_again(players):
    class LastToFirst(Rule):
        @hookimpl
        def oldmaid_pickup(self, table):
            offerer = table.last.drawer if table.last else 0
            return Pickup(1 - offerer, [offerer])

    hands = " | ".join(["2C 5C QS", "2D 5D", *["3C 3D", "4C 4D"][: players - 2]])
    script = "QS " * (20 * players - 1) + "5D "
    draws = story(hands, LastToFirst(), draws=script + "2C").draws
    assert [draw.paired for draw in draws[-2:]] == [True, True]
    assert not any(draw.forced for draw in draws)


def test_forced_draws_stop_when_a_pair_falls_and_may_take_from_any_hand():
    game, offerers = stacked(circling(4), fan="bluffing"), set()
    for seed in range(20):
        bots = [partial(Scripted, list(cards("QS " * 80)))] * 4
        draws = play(game, bots, seed=seed)[0].draws[80:]
        pair = next(at for at, draw in enumerate(draws) if draw.paired)
        assert all(draw.forced and draw.raised is None for draw in draws[: pair + 1])
        assert not any(draw.forced for draw in draws[pair + 1 : pair + 2])
        assert draws[0].drawer == 1
        assert draws[0].fan == {0: cards("2C QS"), 2: cards("3C"), 3: cards("3D")}[draws[0].offerer]
        offerers.add(draws[0].offerer)
    assert offerers == {0, 2, 3}


def test_after_two_thousand_dry_draws_a_player_the_run_stops_and_names_the_pickup_rule():
    asked = []

    class EmptyHanded(Rule):
        @hookimpl
        def oldmaid_pickup(self, table):
            asked.append(table)
            return Pickup(table.holding.index(False), [table.holding.index(True)])

    with pytest.raises(PluginError, match=r'"empty_handed": oldmaid_pickup let 8,000 draws pass'):
        story("2C | 2D | QS |", EmptyHanded(), ByPairing())
    assert len(asked) == 8001


def test_the_drawer_chooses_among_several_offerers_in_seats():
    class Highest(Stubborn):
        def choose_target(self, view):
            return view.targets[-1]

    game = stacked("2C | 3C | 4C 4D | 2D 3D QS", DrawAnyone(), DealerAt(position=2))
    view = first_shown(game, "choose_target", 2)
    assert (view.targets, view.opponent, view.fan_size) == ((1, 3), None, 0)
    assert turns(play(game, [Highest] * 4)[0]).startswith("2<3")


def test_nobody_is_asked_to_choose_when_there_is_one_offerer():
    match = play_match(stacked("2C QS | 2D", DrawAnyone()), [remembering()] * 2, rounds=1)
    assert [method for method, _ in match.bots[0].seen if method != "observe"] == ["pick"]
