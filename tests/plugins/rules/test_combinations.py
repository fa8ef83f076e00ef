"""Any combination of built-in rules plays correctly, unless it could have no maid or two."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from oldmaid_core import ConfigError, Strategy
from oldmaid_plugins.rules import deck, go_out, pairing, removal
from tests.game.any_variant import MATCH, PLAY, TABLE, choice, combined, expected_maids, packs
from tests.game.audit import audit
from tests.game.stories import Stubborn, play

LONE_CARD = deck.Pictures(pairs=0), removal.Nothing(), pairing.ByRank()
ONE_RANK = deck.Standard(ranks=["Q"]), removal.OfRank(), pairing.ByRank()


@settings(max_examples=100)
@given(packs())
def test_a_pack_is_refused_only_if_some_removal_leaves_no_maid_or_two(pack):
    if maids := expected_maids(pack):
        assert combined(*pack).pack.possible_maids == maids
    else:
        with pytest.raises(ConfigError, match=r"maid|cannot be paired up"):
            combined(*pack)


@settings(max_examples=150)
@given(
    packs().filter(expected_maids),
    PLAY,
    MATCH,
    TABLE,
    st.integers(2, 16),
    choice(Strategy, Stubborn),
)
@example(LONE_CARD, (), (), {}, 16, Strategy)
@example(LONE_CARD, (go_out.ByPairing(),), (), {}, 16, Strategy)
@example(ONE_RANK, (go_out.ByPairing(),), (), {}, 16, Stubborn)
def test_any_combination_of_rules_plays_correctly(pack, others, match, table, players, bot):
    game = combined(*pack, *others, *match, **table)
    assert all(rule.describe().endswith(".") for rule in game.rules.values())
    for record in play(game, [bot] * players, rounds=3):
        audit(game, record)
        if game.rules["scoring"].name == "finishing_order":
            assert sum(record.points) == sum(range(len(record.playing)))
            assert record.points[record.loser] == len(record.playing) - 1
