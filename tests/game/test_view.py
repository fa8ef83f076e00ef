"""What a bot can see, and that it can neither reach nor change anything else."""

import gc
import json
import pickle
from contextlib import suppress
from dataclasses import fields
from itertools import chain
from types import NoneType

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldmaid_core import (
    Card,
    Dealt,
    Discarded,
    Drew,
    Event,
    RoundEnded,
    RoundStarted,
    Strategy,
    Swapped,
    TookFromPile,
    View,
    play_match,
)
from oldmaid_plugins.rules.pairing import ByRank, ByRankAndColour
from oldmaid_plugins.rules.removal import AnyCard, NamedCards
from oldmaid_plugins.rules.scoring import MaidWins
from tests.game.any_variant import any_variant
from tests.game.stories import (
    cards,
    first_shown,
    play,
    remembering,
    stacked,
    story,
    variant,
)

PLAIN = (NoneType, int, float, str, tuple, Card)


def reachable(root):
    """Every object that `root` refers to, however privately, short of classes."""
    found, waiting = {}, [root]
    while waiting:
        item = waiting.pop()
        if id(item) not in found and not isinstance(item, type):
            found[id(item)] = item
            waiting += gc.get_referents(item)
    return list(found.values())


def cards_seen_in(event, at):
    """The cards that one seat sees with its own eyes."""
    match event:
        case Dealt() | Discarded() if event.seat == at:
            return event.cards
        case Discarded():
            return event.face_up
        case TookFromPile() if event.seat == at:
            return [event.card]
        case Swapped():
            return event.hands[at]
        case Drew() if at in (event.drawer, event.offerer):
            return [event.card]
        case RoundEnded():
            return [event.maid, *event.removed]
    return [card for _, card in getattr(event, "turned", ())]


@pytest.mark.filterwarnings("ignore:.*ignores `rounds`")
@given(any_variant(), st.integers(2, 5))
def test_a_view_or_an_event_leads_only_to_plain_values_and_cards_that_the_seat_has_seen(
    game, players
):
    match = play_match(game, [remembering(Strategy)] * players, rounds=1)
    for at, bot in enumerate(match.bots):
        events, known = chain(*match.rounds), set()
        for method, shown in bot.seen:
            if method == "observe":
                if isinstance(shown, RoundStarted):
                    known.clear()
                known.update(cards_seen_in(next(events), at))
            found = reachable(shown)
            assert all(isinstance(item, PLAIN) for item in found[1:])
            assert {item for item in found if isinstance(item, Card)} <= known
        assert next(events, None) is None


def test_a_bot_holds_nothing_that_leads_to_the_match():
    match = play_match(variant(AnyCard()), [Strategy] * 3, rounds=1)
    bot = match.bots[0]
    assert set(vars(bot)) == {"seat", "rng", "rules"}
    assert all(isinstance(item, (*PLAIN, dict, frozenset)) for item in reachable(bot.rules)[1:])


def test_the_rules_that_a_bot_knows_do_not_depend_on_the_secret_removal():
    game, known, removed = variant(AnyCard()), [], set()
    for seed in range(5):
        match = play_match(game, [Strategy] * 2, rounds=1, seed=seed)
        removed.add(match.rounds[0][-1].removed)
        rules = match.bots[0].rules
        known.append([getattr(rules, each.name) for each in fields(rules)])
    assert len(removed) > 1
    assert all(each == known[0] for each in known)
    assert len(match.bots[0].rules.deck) == 52


class Vandal(Strategy):
    """Tries to spoil all that it is handed, and then plays as any bot does."""

    def __init__(self):
        self.spoil(self.rules)
        self.answers = []

    def spoil(self, shown):
        for item in reachable(shown):
            for kind in (list, dict, set):
                if isinstance(item, kind):
                    kind.clear(item)
            if isinstance(item, Card | Event | View | type(self.rules)):
                for name in [name for name in dir(item) if not name.startswith("__")]:
                    with suppress(AttributeError, TypeError):
                        setattr(item, name, 0)
                    with suppress(AttributeError, TypeError):
                        delattr(item, name)

    def arrange(self, view):
        self.spoil(view)
        self.answers.append(super().arrange(view))
        return self.answers[-1]

    def raise_card(self, view):
        self.answers[-1].clear()

    def observe(self, event):
        self.spoil(event)


def test_changing_what_a_bot_was_handed_or_handed_back_changes_nothing():
    expected = repr(play(variant(fan="bluffing"), [Strategy] * 3, 2))
    game = variant(fan="bluffing")
    assert repr(play(game, [Vandal, Strategy, Strategy], 2)) == expected
    assert game.public_rules(3).pairs(*cards("2C 2D"))


def test_a_view_is_a_snapshot_of_one_decision():
    game = stacked("2C 3C QS 9C 9D | 2D 8C 8D | 3D")
    assert first_shown(game, "pick", 1)._asdict() == {
        "seat": 1,
        "hand": cards("2D"),
        "hand_sizes": (3, 1, 1),
        "scores": (0, 0, 0),
        "dealer": 0,
        "round": 1,
        "opponent": 0,
        "fan_size": 3,
        "raised": None,
        "targets": (0,),
        "discards": cards("8C 8D"),
    }
    assert first_shown(game, "arrange", 0).opponent == 1


def test_the_two_seats_of_a_draw_see_the_card_and_only_the_offerer_sees_the_fan():
    draw = story("2C QS | 2D | 3C 3D").draws[0]
    seen = [(draw.seen_by(at).card, draw.seen_by(at).fan) for at in range(3)]
    assert seen == [(draw.card, cards("2C QS")), (draw.card, None), (None, None)]


def test_a_face_up_pair_does_not_show_which_of_its_cards_was_drawn():
    def shown(hands):
        return story(hands, ByRank(discards="face_up")).of(Discarded)[0].seen_by(2)

    assert shown("2C | 2D | QS") == shown("2D | 2C | QS")


def test_the_rules_say_what_pairs_and_what_could_be_the_maid():
    rules = variant(NamedCards(cards=["JC"]), ByRankAndColour()).public_rules(3)
    assert rules.pairs(*cards("JH JD"))
    assert not rules.pairs(*cards("JH JS"))
    assert not rules.pairs(*cards("JOKER JOKER"))
    assert [str(card) for card in rules.deck if rules.could_be_maid(card)] == ["JS"]
    assert not rules.maid_is_wanted
    assert variant(MaidWins()).public_rules(3).maid_is_wanted


def test_the_rules_give_the_agreed_rounds_and_the_settings_as_read_only_data():
    rules = play_match("classic", [Strategy] * 2, rounds=3).bots[0].rules
    assert rules.rounds == 3
    assert rules.settings["removal"] == {"rule": "rank", "rank": "Q", "count": 1}
    assert json.loads(json.dumps(rules.settings))["scoring"] == {"rule": "marks"}
    assert pickle.loads(pickle.dumps(rules)) == rules
    with pytest.raises(TypeError, match="read-only"):
        rules.settings["removal"]["count"] = 3
