"""Each hook can be replaced or wrapped, and a wrong answer names its rule."""

from fractions import Fraction
from itertools import count

import numpy as np
import pytest

from oldmaid_core import (
    Card,
    ConfigError,
    Deal,
    DealerChoice,
    Dealt,
    Discarded,
    Pairing,
    Pickup,
    PluginError,
    Removal,
    Rule,
    Strategy,
    Swap,
    Swapped,
    hookimpl,
)
from oldmaid_plugins.rules.scoring import Marks
from tests.game.stories import STAGES, DealerAt, cards, play, story, turns, variant, went_out


def class_with(stage, hook, name, **members):
    """Classes of one name would replace each other, as they do in a notebook."""
    members |= {"__module__": __name__, "name": name, f"oldmaid_{stage}": hook}
    return type(f"{name}_{stage}", (Rule,), members)


def rule(stage, hook, **members):
    return class_with(stage, hookimpl(hook), "ours", **members)()


def modifier(stage, change, name="tweak", **members):
    def hook(self):
        return change((yield))

    return class_with(stage, hookimpl(wrapper=True)(hook), name, **members)()


def three_play(*rules, modifiers=()):
    return play(variant(*rules, modifiers=modifiers), [Strategy] * 3)[-1]


def dealt_sizes(record):
    return [event.size for event in record.of(Dealt)]


def backwards(self, table):
    holders = [position for position in range(table.players) if table.holding[position]]
    return Pickup(holders[-1], holders[:1])


SIGNS = {
    "deck": lambda record: sum(dealt_sizes(record)) == 3,
    "removal": lambda record: record[-1].removed == cards("QC"),
    "pairing": lambda record: all(each.seen_by(-1).cards for each in record.of(Discarded)),
    "dealer": lambda record: (record.dealer, record[0].turned) == (2, ()),
    "deal": lambda record: dealt_sizes(record) == [0, 0, 51],
    "pickup": lambda record: (record.draws[0].offerer - record.draws[0].drawer) % 3 == 1,
    "interlude": lambda record: len(record.of(Swapped)) == len(record.draws),
    "match": lambda record: record.playing == [0, 1],
    "go_out": lambda record: went_out(record) == [],
    "scoring": lambda record: record.points == (7, 7, 7),
}
REPLACEMENTS = {
    "deck": lambda self: cards("QS QH 2C 2D"),
    "removal": lambda self, deck: Removal([deck[40]], 1),
    "pairing": lambda self, card: Pairing(card.rank, face_up=True),
    "dealer": lambda self, players: DealerChoice(players - 1),
    "deal": lambda self, players, cards: [[]] * (players - 1) + [cards],
    "pickup": backwards,
    "interlude": lambda self, table: Swap(range(table.players)),
    "match": lambda self, scores: [0, 1] if scores.rounds == 1 else [],
    "go_out": lambda self: False,
    "scoring": lambda self, outcome: [7] * len(outcome.places),
}
ROUNDS_TOLD = count()
CHANGES = {
    "deck": lambda deck: [card for card in deck if card.rank == "Q"],
    "removal": lambda removal: Removal(removal.among[:1], removal.count),
    "pairing": lambda pairing: Pairing(pairing.key, face_up=True),
    "dealer": lambda choice: DealerChoice(2),
    "deal": lambda hands: [[], [], [card for hand in hands for card in hand]],
    "pickup": lambda pickup: Pickup(pickup.offerers[0], [pickup.drawer]),
    "interlude": lambda swap: Swap([0, 1, 2]),
    "match": lambda seats: [] if next(ROUNDS_TOLD) % 2 else [0, 1],
    "go_out": lambda out: not out,
    "scoring": lambda points: [7 for _ in points],
}


@pytest.mark.parametrize("stage", STAGES)
def test_a_hook_can_be_replaced_or_wrapped(stage):
    assert not SIGNS[stage](three_play())
    assert SIGNS[stage](three_play(rule(stage, REPLACEMENTS[stage])))
    assert SIGNS[stage](three_play(modifiers=[modifier(stage, CHANGES[stage])]))


def test_later_modifiers_wrap_earlier_ones_and_one_may_be_listed_twice():
    double = modifier("scoring", lambda points: [2 * each for each in points], "double")
    add_one = modifier("scoring", lambda points: [each + 1 for each in points])
    assert story("QS | 2C 2D", modifiers=[double, add_one]).points == (3, 1)
    assert story("QS | 2C 2D", modifiers=[add_one, double, double]).points == (8, 4)


def test_one_modifier_can_wrap_several_stages():
    class Both(Rule):
        @hookimpl(wrapper=True)
        def oldmaid_pickup(self):
            drawer, (offerer,) = yield
            return Pickup(offerer, [drawer])

        @hookimpl(wrapper=True)
        def oldmaid_scoring(self, outcome):
            return [mark * outcome.places[0] for mark in (yield)]

    record = story("2C QS | 2D", modifiers=[Both()])
    assert (turns(record), record.points) == ("0<1", (2, 0))


def test_a_modifier_can_say_that_the_maid_is_wanted():
    flip = modifier("scoring", lambda points: [-each for each in points], maid_is_wanted=True)
    assert variant(Marks(), modifiers=[flip]).public_rules(2).maid_is_wanted


@pytest.mark.parametrize("direction", ["clockwise", "anticlockwise"])
def test_rules_are_shown_positions_whoever_deals(direction):
    shown = []
    rules = (
        rule("go_out", lambda self, position, table: not shown.append((position, *table[:6]))),
        rule("scoring", lambda self, outcome: shown.append(outcome) or [0, 0, 0]),
    )
    story("2C | 2D 3C 3D | QS", *rules, DealerAt(position=1), direction=direction)
    empty = (False, False, True), (0, 0, 1), (0, 2, 0), (0, 1, True)
    assert shown == [
        (0, 3, (True, True, True), *empty),
        (1, 3, (False, True, True), *empty),
        (2, Card("Q", "S"), (1, 2, 3), (0, 2, 0)),
    ]


def test_points_of_any_numeric_type_become_plain_numbers():
    scoring = rule("scoring", lambda self: [np.int64(2), Fraction(1, 2)])
    assert repr(story("QS | 2C 2D", scoring).points) == "(2, 0.5)"


def failure(*rules, modifiers=()):
    with pytest.raises(PluginError) as caught:
        three_play(*rules, modifiers=modifiers)
    assert caught.value.exit_status == 1
    return str(caught.value)


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.parametrize("answer", [None, 1, "", {}])
def test_an_answer_of_the_wrong_kind_names_the_rule_and_the_hook(stage, answer):
    if (stage, answer) == ("interlude", None):  # which is its usual answer
        answer = False
    assert failure(rule(stage, lambda self: answer)).startswith(
        f'{stage} rule "ours": oldmaid_{stage} '
    )
    tweak = modifier(stage, lambda _: answer)
    assert f'modifier "tweak": oldmaid_{stage} ' in failure(modifiers=[tweak])


def out_of_turn(self, table):
    return backwards(self, table) if all(table.playing) else Pickup(table.playing.index(False), [0])


def from_an_empty_hand(self, table):
    if all(table.holding):
        return backwards(self, table)
    return Pickup(table.holding.index(True), [table.holding.index(False)])


@pytest.mark.parametrize(
    ("stage", "hook", "problem"),
    [
        ("deck", lambda self: ["QS"], "not a list of Card objects"),
        ("removal", lambda self: Removal(cards("JOKER"), 1), "more often than the deck has"),
        ("removal", lambda self: Removal(cards("QS QS"), 1), "more often than the deck has"),
        ("removal", lambda self: Removal(cards("QS"), 2), "asked for 2 of 1 cards"),
        ("removal", lambda self: Removal(cards("QS"), -1), "asked for -1 of 1 cards"),
        ("removal", lambda self: Removal(Card("Q", "S"), 1), "where a list is needed"),
        ("pairing", lambda self, card: Pairing([card.rank]), "unhashable key"),
        ("dealer", lambda self: DealerChoice(3), "no position from 0 to 2"),
        ("dealer", lambda self: DealerChoice(-1), "no position from 0 to 2"),
        ("dealer", lambda self: DealerChoice(True), "no position from 0 to 2"),
        ("dealer", lambda self: DealerChoice(0, [(0, "QS")]), "not (position, card)"),
        ("dealer", lambda self: DealerChoice(0, [(5, Card("Q", "S"))]), "no position"),
        ("deal", lambda self, cards: [cards, []], "dealt 2 hands to 3 players"),
        ("deal", lambda self, cards: [sorted(cards)[1:], [], []], "lost 2C"),
        ("deal", lambda self, cards: [cards, [min(cards)], []], "invented 2C"),
        ("deal", lambda self, cards: [cards, ["QS"], []], "'QS', which is not a card"),
        ("deal", lambda self, cards: cards.clear() or [[], [], []], "lost"),
        ("deal", lambda self, cards: cards[:3], "where a list is needed"),
        ("deal", lambda self, cards: Deal([[], [], []], cards[1:], 0), "lost"),
        ("deal", lambda self, cards: Deal([[], [], []], cards, 3), "no position from 0 to 2"),
        ("deal", lambda self, cards: Deal([cards, [], []], None, 0), "where a list is needed"),
        ("interlude", lambda self: Swap([0, 0, 1]), "not each position once"),
        ("interlude", lambda self: Swap([1, 0]), "not each position once"),
        ("interlude", lambda self: Swap([1, 2, 0]), "which is empty"),
        ("interlude", lambda self: Swap([0, 1, 2], "yes"), "where a bool is needed"),
        ("match", lambda self: [0, 3], "named 3, which is no seat that is playing"),
        ("match", lambda self, scores: scores.playing, "named True, which is no seat"),
        ("match", lambda self, scores: [0, scores.rounds], "named 2, which is no seat that is"),
        ("pairing", lambda self, card: Pairing(1, mate=[]), "unhashable mate"),
        ("pairing", lambda self: None, "answered None, where a Pairing is needed"),
        ("pickup", lambda self: Pickup(0, []), "named no offerer"),
        ("pickup", lambda self: Pickup(0, 1), "where a list is needed"),
        ("pickup", lambda self: Pickup(0, [0]), "both drawer and offerer"),
        ("pickup", lambda self: Pickup(0, [3]), "no position from 0 to 2"),
        ("pickup", lambda self: Pickup(-1, [0]), "no position from 0 to 2"),
        ("pickup", out_of_turn, "as the drawer, who is out"),
        ("pickup", from_an_empty_hand, "whose hand is empty"),
        ("scoring", lambda self: [0, 1], "gave 2 scores to 3 players"),
        ("scoring", lambda self: [0, 1, "2"], "not a number"),
        ("scoring", lambda self: [0, 1, None], "not a number"),
        ("scoring", lambda self: [0, 1, float("nan")], "not a number"),
        ("scoring", lambda self: [0, 1, float("inf")], "not a number"),
        ("scoring", lambda self: (1 / 0 for _ in range(3)), "raised ZeroDivisionError"),
        ("scoring", lambda self, outcom: [], 'not given `outcom`. Did you mean "outcome"?'),
        ("scoring", lambda self, rng=None: [], "must take `rng` as a plain argument"),
        ("scoring", lambda self, *, rng: [], "must take `rng` as a plain argument"),
        ("deck", lambda self: [Card.parse("ZZ")], '"ZZ" is not a card'),
    ],
)
def test_an_illegal_answer_says_what_was_wrong(stage, hook, problem):
    message = failure(rule(stage, hook))
    assert message.startswith(f'{stage} rule "ours": oldmaid_{stage} ')
    assert problem in message


@pytest.mark.parametrize("face_up", [1, np.True_, None], ids=repr)
def test_face_up_is_any_truth_value(face_up):
    record = three_play(rule("pairing", lambda self, card: Pairing(card.rank, face_up)))
    assert record.of(Discarded)
    assert SIGNS["pairing"](record) == bool(face_up)


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.parametrize("error", [KeyError("oops"), SystemExit(0), StopIteration()], ids=repr)
def test_an_exception_names_the_rule_that_raised_it_and_not_its_wrappers(stage, error):
    def fail(self):
        raise error.with_traceback(None)

    for wrappers in ([], [modifier(stage, lambda answer: answer)]):
        message = failure(rule(stage, fail), modifiers=wrappers)
        assert message.startswith(f'{stage} rule "ours": oldmaid_{stage} raised ')
        assert ", in fail\n" in message
        assert "oldmaid_core" not in message


def test_an_exception_in_a_modifier_names_the_modifier():
    class Harmless(Rule):
        @hookimpl(wrapper=True)
        def oldmaid_scoring(self):
            return (yield)

    message = failure(modifiers=[modifier("scoring", lambda points: 1 / 0), Harmless()])
    assert message.startswith('modifier "tweak": oldmaid_scoring raised ZeroDivisionError')


def test_a_modifier_must_yield():
    hook = hookimpl(wrapper=True)(lambda self: [0, 0, 0])
    message = failure(modifiers=[class_with("scoring", hook, "tweak")()])
    assert message.startswith('modifier "tweak": oldmaid_scoring cannot be used')


def test_a_rule_may_refuse_a_table_as_bad_input():
    def choosy(self, players):
        raise ConfigError(f"needs four players, not {players}.")

    with pytest.raises(ConfigError, match=r'^dealer rule "ours": needs four players, not 3\.$'):
        three_play(rule("dealer", choosy))


@pytest.mark.parametrize("field", ["hand_sizes", "pairs", "draws", "dealt", "next_in_turn"])
def test_a_broken_tabulable_promise_is_caught(field):
    def looking(self, table):
        getattr(table, field)
        return backwards(self, table)

    assert f"may not read table.{field}" in failure(rule("pickup", looking, tabulable=True))


def test_mates_must_be_mutual():
    one_sided = rule("pairing", lambda self, card: Pairing(card.rank, mate="Q"))
    with pytest.raises(ConfigError, match="Mates must be mutual"):
        variant(one_sided)


def test_a_modifier_cannot_ask_to_wrap_a_later_one():
    class Double(Rule):
        @hookimpl(wrapper=True, tryfirst=True)
        def oldmaid_scoring(self):
            return [2 * each for each in (yield)]

    add_one = modifier("scoring", lambda points: [each + 1 for each in points])
    assert story("QS | 2C 2D", modifiers=[Double(), add_one]).points == (3, 1)


def test_a_pairing_that_does_not_mention_it_is_laid_face_down():
    by_rank = rule("pairing", lambda self, card: Pairing(card.rank))
    assert story("3C 3D QS 7C | 7D", by_rank).of(Discarded)[0].seen_by(1).cards is None


def test_a_method_of_any_name_can_say_which_hook_it_is():
    class Generous(Rule):
        @hookimpl(specname="oldmaid_scoring")
        def nothing_to_pay(self):
            return [0, 0]

    assert story("QS | 2C 2D", scoring=Generous()).points == (0, 0)


def test_a_hook_of_a_later_release_may_be_marked_as_optional():
    class Ready(Marks):
        @hookimpl(optionalhook=True)
        def oldmaid_encore(self):
            raise AssertionError

    assert story("QS | 2C 2D", Ready()).points == (1, 0)
