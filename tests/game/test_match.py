from dataclasses import dataclass
from functools import partial

import numpy as np
import pytest

from oldmaid_core import (
    Card,
    Dealt,
    Drew,
    PluginError,
    RoundEnded,
    RoundStarted,
    Rule,
    Strategy,
    hookimpl,
    play_match,
)
from oldmaid_plugins.rules.pickup import DrawAnyone
from tests.game.audit import audit
from tests.game.stories import (
    CLASSIC,
    Scripted,
    Stubborn,
    cards,
    play,
    remembering,
    stacked,
)


@pytest.mark.parametrize("bot", [Strategy, Stubborn])
@pytest.mark.parametrize("players", range(2, 13))
def test_every_round_ends_with_the_cards_conserved_and_the_loser_holding_the_maid(players, bot):
    for record in play(CLASSIC, [bot] * players, rounds=12, seed=players):
        audit(CLASSIC, record)
        assert record.maid.rank == "Q"
        assert record.points == tuple(int(at == record.loser) for at in range(players))


def test_after_five_rounds_the_fewest_marks_win_and_a_tie_shares_the_win():
    seat_0_loses, seat_1_loses = "2C ", "QS 2D "
    script = list(cards(seat_0_loses * 3 + seat_1_loses * 2))
    match = play_match(stacked("QS 2C | 2D | 3C 3D | 4C 4D"), [partial(Scripted, script)] * 4)
    assert [record.loser for record in match.rounds] == [0, 0, 0, 1, 1]
    assert match.points == (3, 2, 0, 0)
    assert match.winners == (2, 3)


def test_rounding_does_not_break_a_tie():
    class Fractions(Rule):
        @hookimpl
        def oldmaid_scoring(self):
            return [0.1 + 0.2, 0.3, 0.3001]

    game = stacked("QS | 2C | 2D", Fractions())
    assert play_match(game, [Strategy] * 3, rounds=1).winners == (0, 1)


def test_the_same_seed_gives_the_same_match_and_another_does_not():
    first, again, other = (play(CLASSIC, [Strategy] * 3, 3, seed) for seed in (1, 1, 2))
    assert first == again
    assert first[0].of(Dealt) != other[0].of(Dealt)


def test_seat_rng_and_rules_are_ready_in_init_even_on_a_frozen_dataclass():
    seen = []

    @dataclass(frozen=True)
    class Early(Strategy):
        greeting: str

        def __post_init__(self):
            seen.append((self.greeting, self.seat, self.rules.players, self.rng.random()))

    play(CLASSIC, [partial(Early, greeting="hello")] * 2)
    assert [each[:3] for each in seen] == [("hello", 0, 2), ("hello", 1, 2)]
    assert seen[0][3] != seen[1][3]


def test_a_view_has_the_round_and_the_scores_of_the_earlier_rounds():
    match = play_match(stacked("2C QS | 2D"), [remembering()] * 2, rounds=3)
    views = [view for method, view in match.bots[1].seen if method == "pick"]
    assert [(view.round, view.scores) for view in views] == [(1, (0, 0)), (2, (1, 0)), (3, (2, 0))]


def test_a_bot_has_observed_every_earlier_event_when_it_is_asked():
    match = play_match(stacked("QS 2C | 2D"), [remembering()] * 2, rounds=1)
    order = [type(shown) if how == "observe" else how for how, shown in match.bots[1].seen]
    assert order[:6] == [RoundStarted, Dealt, Dealt, "pick", Drew, "arrange"]
    assert order[-1] is RoundEnded


def fault_of(method, answer):
    """The error when the bot in seat 1 answers that method with `answer(view)`."""
    faulty = type("Faulty", (Stubborn,), {method: lambda self, view: answer(view)})
    game = stacked("2C 3C 4C | 2D 5C 6C | 3D 4D 5D 6D QS", DrawAnyone(), fan="bluffing")
    with pytest.raises(PluginError) as caught:
        play(game, [Stubborn, faulty, Stubborn])
    assert str(caught.value).startswith(f'bot "Faulty" in round 1: {method} ')
    assert caught.value.exit_status == 1
    return caught.value.fault


NOT_INDICES = [-1, True, False, "0", 0.0, [0], np.True_, 99, pytest.param(10**5000, id="huge")]


@pytest.mark.parametrize("answer", NOT_INDICES)
@pytest.mark.parametrize("method", ["pick", "raise_card", "choose_target"])
def test_an_answer_that_is_no_index_names_the_bot_and_the_method(method, answer):
    assert fault_of(method, lambda view: answer).kind == "illegal"


@pytest.mark.parametrize(
    ("method", "answer", "problem"),
    [
        ("pick", lambda view: None, "answered None, not an index from 0 to 1"),
        ("pick", lambda view: view.fan_size, "answered 2, not an index from 0 to 1"),
        ("raise_card", lambda view: view.fan_size, "answered 3, not an index from 0 to 2"),
        ("choose_target", lambda view: view.seat, "answered 1, not a seat in [0, 2]"),
        ("arrange", lambda view: view.hand[1:], "lost 2D"),
        ("arrange", lambda view: [*view.hand, Card("K", "S")], "invented KS"),
        ("arrange", lambda view: [*view.hand, view.hand[0]], "invented 2D"),
        ("arrange", lambda view: cards("2C 5C 6C"), "lost 2D and invented 2C"),
        ("arrange", lambda view: cards("2D 5C 5C"), "lost 6C and invented 5C"),
        ("arrange", lambda view: list(map(str, view.hand)), "gave '2D', which is not a card"),
        ("arrange", lambda view: None, "answered None, not the cards of view.hand"),
    ],
)
def test_an_illegal_answer_says_what_was_wrong(method, answer, problem):
    fault = fault_of(method, answer)
    assert (fault.kind, fault.problem) == ("illegal", f"{method} {problem}")


@pytest.mark.parametrize("method", ["pick", "arrange", "raise_card", "choose_target", "observe"])
def test_a_bot_that_raises_is_shown_its_own_traceback(method):
    fault = fault_of(method, lambda view: 1 / 0)
    assert fault.kind == "error"
    assert "1 / 0" in fault.traceback
    assert "oldmaid_core" not in fault.traceback


def test_a_bot_that_exits_is_blamed():
    def leave(view):
        raise SystemExit(0)

    assert fault_of("pick", leave).kind == "error"


def test_a_generator_that_raises_while_it_is_read_is_the_bots_fault():
    assert fault_of("arrange", lambda view: (1 / 0 for _ in view.hand)).kind == "error"


def test_an_index_that_raises_while_it_is_read_is_the_bots_fault():
    class Lazy:
        def __index__(self):
            raise ValueError("not worked out yet")

    fault_of("pick", lambda view: Lazy())


def test_any_integer_type_is_an_index():
    class Numeric(Stubborn):
        def pick(self, view):
            return np.int8(0)

    (record,) = play(stacked("2C QS | 2D"), [Numeric] * 2)
    assert type(record.draws[0].index) is int
