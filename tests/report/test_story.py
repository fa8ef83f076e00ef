from dataclasses import replace

import pytest

from oldmaid_core import (
    Card,
    Dealt,
    Discarded,
    Drew,
    Event,
    RoundEnded,
    RoundStarted,
    Swapped,
    TookFromPile,
    WentOut,
)
from oldmaid_core.report.story import Narrator, points_text
from oldmaid_core.report.text import ordinal

NAMES = ("hider", "keeper", "sorter")


def cards(text):
    return tuple(map(Card.parse, text.split()))


def drew(**changes):
    fields = {"offerer": 0, "drawer": 1, "index": 1, "fan_size": 3, "raised": None}
    fields |= {"paired": False, "forced": False, "card": Card("Q", "S"), "fan": cards("2C QS 9H")}
    return Drew(**fields | changes)


TOOK = TookFromPile(seat=1, paired=False, card=Card("9H"))
SWAP = Swapped(caller=0, to=(2, 1, 0), hands=(cards("2C 9H"), (), cards("QS")))
CALLED = ["hider calls a swap.", "Whole hands are passed: hider to sorter, sorter to hider."]


@pytest.mark.parametrize(
    ("event", "lines"),
    [
        (RoundStarted(round=2, dealer=1), ["Round 2", "keeper deals."]),
        (
            RoundStarted(round=1, dealer=0, turned=tuple(enumerate(cards("AS 2C")))),
            ["Round 1", "Cards are turned for the deal: hider AS, keeper 2C.", "hider deals."],
        ),
        (Dealt(seat=2, size=2, cards=cards("QS 10H")), ["sorter is dealt 2 cards: QS 10H"]),
        (Dealt(seat=2, size=1, cards=None), ["sorter is dealt 1 card."]),
        (
            Dealt(seat=0, size=2, cards=(Card("Old Maid"), Card("Cat"))),
            ["hider is dealt 2 cards: Old Maid, Cat"],
        ),
        (Discarded(seat=0, pairs=1, cards=None), ["hider lays down a pair."]),
        (
            Discarded(seat=0, pairs=2, cards=cards("2C 2D KS KH")),
            ["hider lays down 2 pairs: 2C+2D, KS+KH"],
        ),
        (
            Discarded(seat=0, pairs=2, cards=cards("2C 2D")),
            ["hider lays down 2 pairs, among them: 2C+2D"],
        ),
        (drew(), ["hider offers 2C QS 9H", "keeper takes the 2nd of hider's 3 cards: QS"]),
        (drew().seen_by(1), ["keeper takes the 2nd of hider's 3 cards: QS"]),
        (drew().seen_by(2), ["keeper takes the 2nd of hider's 3 cards."]),
        (drew(raised=1).seen_by(2), ["keeper takes the 2nd of hider's 3 cards (the raised one)."]),
        (
            drew(raised=0).seen_by(2),
            ["keeper takes the 2nd of hider's 3 cards (the 1st was raised)."],
        ),
        (drew(index=0, fan_size=1, fan=cards("QS")), ["keeper takes hider's only card: QS"]),
        (TOOK, ["keeper takes the top card of the pile: 9H"]),
        (TOOK.seen_by(0), ["keeper takes the top card of the pile."]),
        (SWAP, [*CALLED, "sorter gets QS", "hider gets 2C 9H"]),
        (SWAP.seen_by(0), [*CALLED, "hider gets 2C 9H"]),
        (replace(SWAP, caller=None, to=(0, 1, 2)), ["The swap leaves every hand where it is."]),
        (WentOut(seat=1), ["keeper is out, and safe."]),
        (
            RoundEnded(loser=0, maid=Card("Q", "S"), removed=cards("QC"), points=(2.0, 0.5, 0.5)),
            [
                "hider is left with the maid: QS",
                "Taken out before the deal: QC",
                "Points: hider 2, keeper 0.5, sorter 0.5.",
            ],
        ),
        (Event(), []),
    ],
)
def test_an_event_is_told_as_far_as_it_was_seen(event, lines):
    assert Narrator(NAMES).tell(event) == lines


def test_a_forced_draw_is_put_down_to_chance():
    assert "made by chance" in Narrator(NAMES).tell(drew(forced=True))[0]


def test_the_seat_that_is_spoken_to_is_you():
    narrator = Narrator(NAMES, you=0, face=lambda card: f"<{card}>")
    assert narrator.tell(drew()) == ["keeper takes the 2nd of your 3 cards: <QS>"]
    assert narrator.tell(WentOut(seat=0)) == ["You are out, and safe."]
    assert narrator.tell(RoundStarted(round=1, dealer=0))[-1] == "You deal."


def test_a_seat_that_has_left_is_named_at_the_start_and_has_no_points():
    narrator = Narrator(NAMES, absent=[1])
    ended = RoundEnded(loser=0, maid=Card("QS"), removed=(), points=(1, 0, 0))
    assert "Out of the match: keeper." in narrator.tell(RoundStarted(round=2, dealer=0))
    assert narrator.tell(ended)[-1] == "Points: hider 1, sorter 0."


def test_going_out_is_not_safe_where_the_maid_is_wanted():
    assert Narrator(NAMES, maid_is_wanted=True).tell(WentOut(seat=1)) == ["keeper is out."]


def test_escapes_in_names_and_cards_are_written_out():
    event = Dealt(seat=0, size=1, cards=(Card("\x1b[31m"),))
    assert Narrator(["a\x1b[2J"]).tell(event) == [r"a\x1b[2J is dealt 1 card: \x1b[31m"]


def test_numbers_read_as_people_write_them():
    ordinals = " ".join(map(ordinal, (1, 2, 3, 4, 11, 12, 13, 21, 112)))
    assert ordinals == "1st 2nd 3rd 4th 11th 12th 13th 21st 112th"
    assert list(map(points_text, (3, 2.0, 0.1 + 0.2, -0.0))) == ["3", "2", "0.3", "0"]


def test_cards_that_the_deck_lacks_are_said_to_be_from_another_pack(oldmaid):
    told = oldmaid("replay", "--variant=donkey", "--rounds=1", "--workers=1").stdout
    assert "Cards from another pack are turned for the deal" in told
