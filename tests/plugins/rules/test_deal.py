from random import Random

import pytest

from oldmaid_plugins.rules.deal import Around


def dealt(players, rng=None, **options):
    """The hands of a pack whose cards are letters, in order."""
    return "|".join(map("".join, Around(**options).oldmaid_deal(list("abcdefgh"), players, rng)))


@pytest.mark.parametrize(
    ("players", "options", "hands"),
    [
        (3, {}, "cf|adg|beh"),
        (3, {"first": 0}, "adg|beh|cf"),
        (3, {"first": -1}, "beh|cf|adg"),
        (3, {"first": 4}, "cf|adg|beh"),
        (3, {"packet": 2}, "ef|abgh|cd"),
        (3, {"packet": 3, "first": 2}, "def|gh|abc"),
        (2, {"packet": 50}, "|abcdefgh"),
        (10, {}, "|a|b|c|d|e|f|g|h|"),
    ],
)
def test_the_cards_go_round_the_table_from_the_first_position(players, options, hands):
    assert dealt(players, cut=False, **options) == hands


def test_a_cut_moves_some_cards_from_the_top_to_the_bottom_but_never_none_or_all():
    rng = Random(0)
    packs = {dealt(2, rng, first=0, packet=8).rstrip("|") for _ in range(100)}
    assert packs == {"abcdefgh"[depth:] + "abcdefgh"[:depth] for depth in range(1, 8)}
