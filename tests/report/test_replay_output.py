"""What `oldmaid replay` tells, on stacked deals and under each kind of rule."""

import json
import re
from itertools import chain

import pytest

STACKED = """
    from oldmaid_core import Card, DealerChoice, Pairing, Rule, hookimpl

    class Stacked(Rule):
        name = "stacked"
        hands: list[str]

        @hookimpl
        def oldmaid_deal(self):
            return [[Card.parse(card) for card in hand.split()] for hand in self.hands]

    class Second(Rule):
        name = "second"

        @hookimpl
        def oldmaid_dealer(self):
            return DealerChoice(1)

    class NinesShow(Rule):
        name = "nines_show"

        @hookimpl
        def oldmaid_pairing(self, card):
            return Pairing(card.rank, face_up=card.rank == "9")
"""
VARIANT = """
    plugins: [stacked.py]
    players: 2
    deck: {ranks: [2, 9, Q], without: [2D, 2H, 9D, 9H, QD, QH]}
    dealer: second
    deal: {rule: stacked, hands: [2C 9C 2S, QS 9S]}
"""
BROKEN = """
    from oldmaid_core import Strategy

    class Broken(Strategy):
        def observe(self, event):
            return event.round
"""


@pytest.fixture
def replay(write, oldmaid):
    write("stacked.py", STACKED)
    write("ours.yaml", VARIANT)
    write("broken.py", BROKEN)

    def replay(*options, bots=("hider", "keeper")):
        bots = [f"--bot={bot}" for bot in bots]
        done = oldmaid("replay", "ours.yaml", *bots, "--rounds=1", "--format=json", *options)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    return replay


def test_a_round_is_in_seats_and_its_discards_are_those_before_the_first_draw(replay):
    draw = {"offerer": 1, "drawer": 0, "fan": ["9C"], "index": 0, "fan_size": 1, "raised": None}
    assert replay()["rounds"] == [
        {
            "round": 1,
            "dealer": 1,
            "turned": [],
            "removed": ["QC"],
            "hands": [["QS", "9S"], ["2C", "9C", "2S"]],
            "discards": [[], ["2C", "2S"]],
            "draws": [draw | {"card": "9C", "paired": True, "forced": False, "swap": None}],
            "out": [1],
            "loser": 0,
            "maid": "QS",
            "points": [1, 0],
            "pile": [],
            "playing": [0, 1],
        }
    ]


def test_what_a_seat_could_not_see_is_null(replay):
    whole = replay()
    (round_,) = whole["rounds"]
    hidden = {
        "hands": [["QS", "9S"], None],
        "discards": [[], None],
        "draws": [round_["draws"][0] | {"fan": None}],
    }
    assert replay("--as", whole["seats"][0])["rounds"] == [round_ | hidden]


def test_a_round_cut_short_has_no_result(replay):
    (round_,) = replay("--trial=broken", bots=["broken.py"])["rounds"]
    assert [round_[key] for key in ("loser", "maid", "removed", "points")] == [None] * 4
    assert (round_["draws"], round_["out"]) == ([], [])


def test_where_only_some_pairs_lie_face_up_the_other_cards_are_null(replay):
    options = "--set=deal.hands=[2C 9C 2S 9S, QS]", "--set=pairing=nines_show"
    (round_,) = replay(*options, "--as", replay()["seats"][0])["rounds"]
    assert round_["discards"] == [[], ["9C", "9S", None, None]]


@pytest.fixture
def told(write, oldmaid):
    """A match of `classic` among four with some settings, as JSON and as text."""

    def told(*options):
        bots = [f"--bot={bot}" for bot in ("hider", "keeper", "sorter", "random")]
        command = "replay", "classic", *bots, "--workers=1", *options
        return json.loads(oldmaid(*command, "--format=json").stdout), oldmaid(*command).stdout

    return told


@pytest.mark.slow
def test_the_pile_is_the_rest_of_the_pack_in_the_order_that_it_was_taken(told):
    match, text = told("--set=deal.each=5", "--rounds=1")
    (round_,) = match["rounds"]
    cards = [*chain(*round_["hands"]), *round_["pile"], *round_["removed"]]
    assert (len(round_["pile"]), len(cards), len(set(cards))) == (31, 52, 52)
    assert re.findall("takes the top card of the pile: (.*)", text) == round_["pile"]
    for hand, discards in zip(round_["hands"], round_["discards"], strict=True):
        assert set(discards) <= set(hand)
    seen, _ = told("--set=deal.each=5", "--rounds=1", "--as=hider")
    assert sum(card is not None for card in seen["rounds"][0]["pile"]) in (7, 8)


@pytest.mark.slow
def test_a_swap_is_told_with_the_draw_that_follows_it(told):
    match, text = told("--set=interlude={rule: swap_hands, every: 2}", "--rounds=1")
    swaps = [draw["swap"] for draw in match["rounds"][0]["draws"]]
    assert swaps[:3] == [None, None, {"caller": None, "to": [1, 2, 3, 0]}]
    assert text.count("Whole hands are passed") == sum(map(bool, swaps))


@pytest.mark.slow
def test_in_a_knockout_each_loser_leaves_and_takes_the_last_free_place(told):
    match, text = told("--set=match=knockout")
    losers = [round_["loser"] for round_ in match["rounds"]]
    assert [match["places"][seat] for seat in losers] == [4, 3, 2]
    for gone, round_ in enumerate(match["rounds"]):
        assert round_["playing"] == [seat for seat in range(4) if seat not in losers[:gone]]
        assert [round_["hands"][seat] for seat in losers[:gone]] == [[]] * gone
    first_out = match["seats"][losers[0]]
    assert f"Round 2\nOut of the match: {first_out}.\n" in text
    assert f"{first_out} drops out of the match.\n\nRound 2" in text
    assert re.findall("(.*) drops out", text) == [match["seats"][seat] for seat in losers]
    assert re.search(f"Places in the match: .*, {first_out} 4.$", text)
