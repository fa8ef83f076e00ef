"""Matches as a tournament plays them: on the seeds of one table, and with no events."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldmaid_core import Dealt, RoundStarted, Strategy, load_variant, play_match
from oldmaid_core.game.events import split_rounds
from oldmaid_core.game.match import Seeds
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.running.play import play
from tests.game.stories import CLASSIC, Stubborn


def play_table(game, bots, rounds, repetition, table):
    """The record of each round."""
    events, seeds = [], Seeds.at(0, repetition, table)
    play(game, list(map(Bot.of, bots)), rounds, seeds, listeners=[events.append])
    return split_rounds(events)


@given(st.integers(), st.integers(2, 6))
def test_a_match_is_the_same_whether_or_not_anyone_listens(seed, players):
    unheard, _ = play(CLASSIC, [Bot.of(Strategy)] * players, 3, Seeds.at(seed))
    heard = play_match(CLASSIC, [Strategy] * players, rounds=3, seed=seed)
    assert unheard.points == heard.points
    assert unheard.draws == sum(len(record.draws) for record in heard.rounds)


@pytest.mark.parametrize("fan", ["arranged", "shuffled"])
def test_every_table_of_a_repetition_has_the_same_cards_however_it_is_played(fan):
    game = load_variant("classic", settings={"scoring": "forfeit", "fan": fan})

    def luck(bot, repetition, table):
        records = play_table(game, [bot] * 4, 8, repetition, table)
        return [
            (each.of(RoundStarted), each.of(Dealt), each[-1].removed, max(each.points))
            for each in records
        ]

    assert luck(Strategy, 0, 0) == luck(Stubborn, 0, 1) == luck(Strategy, 0, 2)
    assert luck(Strategy, 0, 0) != luck(Strategy, 1, 0)


def test_tables_of_a_repetition_are_played_differently():
    one, other = (play_table(CLASSIC, [Strategy] * 4, 1, 0, table) for table in (0, 1))
    assert one[0].draws != other[0].draws
