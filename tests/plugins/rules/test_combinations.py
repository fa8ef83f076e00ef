"""Any combination of built-in rules plays correctly, unless it could have no maid or two."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from oldmaid_core import ConfigError, Strategy
from oldmaid_core.game.rule import stage_of
from oldmaid_plugins.rules import RULES, deal, dealer, deck, go_out, pairing, pickup, removal
from tests.game.audit import audit
from tests.game.brute_force import maids_by_brute_force
from tests.game.stories import Stubborn, play, variant


def rules(*classes, **options):
    return st.one_of([st.builds(each, **options) for each in classes])


def choice(*words):
    return st.sampled_from(words)


def plain_rules(stage):
    return choice(*(rule() for rule in RULES if stage_of(rule) == stage))


@st.composite
def decks(draw):
    if draw(st.integers(0, 3)) == 0:
        singles = draw(st.lists(choice("Peter", "Ass", "Picture 1"), max_size=2))
        return deck.Pictures(pairs=draw(st.integers(0 if singles else 1, 6)), singles=singles)
    ranks = draw(st.sets(choice("7", "J", "Q", "A"), min_size=1))
    options = {"ranks": ranks, "packs": draw(choice(1, 1, 2)), "jokers": draw(choice(0, 0, 1, 2))}
    without = st.lists(choice(*deck.Standard(**options).oldmaid_deck()), max_size=2, unique=True)
    return deck.Standard(**options, without=draw(without))


@st.composite
def packs(draw):
    """A deck, a removal and a pairing whose options name only cards of that deck."""
    chosen = draw(decks())
    cards = chosen.oldmaid_deck()
    some = st.lists(choice(*cards), max_size=3, unique=True)
    rank = draw(choice(*cards)).rank
    count = draw(st.integers(0, min(3, sum(card.rank == rank for card in cards))))
    of_rank = removal.OfRank.model_validate({"rank": rank, "count": count}, context={"deck": cards})
    named = removal.NamedCards.model_validate({"cards": draw(some)}, context={"deck": cards})
    matching = draw(choice(pairing.ByRank, pairing.ByRankAndColour)).model_validate(
        {
            "unpairable": draw(some)[: draw(choice(0, 0, 1, 2))],
            "discards": draw(choice("face_down", "face_up")),
        },
        context={"deck": cards},
    )
    return chosen, draw(choice(of_rank, named, removal.AnyCard(), removal.Nothing())), matching


def expected_maids(pack):
    cards = tuple(pack[0].oldmaid_deck())
    taken = pack[1].oldmaid_removal(*[cards] * (pack[1].name != "none"))
    keys = {card: pack[2].oldmaid_pairing(card).key for card in cards}
    return maids_by_brute_force(cards, taken, keys)


THEN = choice("next", "same", "loser", "again")
OPENER = st.integers(-3, 20) | choice("most_cards", "fewest_cards")
DRAWING = {"opener": OPENER, "again_on_pair": st.booleans()}
PLAY = st.tuples(
    rules(dealer.HighestCard, then=THEN, aces=choice("high", "low"))
    | rules(dealer.Anyone, then=THEN),
    rules(deal.Around, first=st.integers(-3, 20), packet=choice(1, 1, 2, 3, 99), cut=st.booleans()),
    rules(pickup.OfferOnward, opener=OPENER)
    | rules(pickup.DrawOnward, take_from=choice("next", "previous"), **DRAWING)
    | rules(pickup.DrawAnyone, **DRAWING),
    plain_rules("go_out"),
    plain_rules("scoring"),
)
TABLE = st.fixed_dictionaries(
    {
        "direction": choice("clockwise", "anticlockwise"),
        "fan": choice("arranged", "shuffled", "bluffing"),
    }
)
LONE_CARD = deck.Pictures(pairs=0), removal.Nothing(), pairing.ByRank()
ONE_RANK = deck.Standard(ranks=["Q"]), removal.OfRank(), pairing.ByRank()


@settings(max_examples=100)
@given(packs())
def test_a_pack_is_refused_only_if_some_removal_leaves_no_maid_or_two(pack):
    if maids := expected_maids(pack):
        assert variant(*pack).pack.possible_maids == maids
    else:
        with pytest.raises(ConfigError, match="maid"):
            variant(*pack)


@settings(max_examples=150)
@given(packs().filter(expected_maids), PLAY, TABLE, st.integers(2, 16), choice(Strategy, Stubborn))
@example(LONE_CARD, (), {}, 16, Strategy)
@example(LONE_CARD, (go_out.ByPairing(),), {}, 16, Strategy)
@example(ONE_RANK, (go_out.ByPairing(),), {}, 16, Stubborn)
def test_any_combination_of_rules_plays_correctly(pack, others, table, players, bot):
    game = variant(*pack, *others, **table)
    assert all(rule.describe().endswith(".") for rule in game.rules.values())
    for record in play(game, [bot] * players, rounds=3):
        audit(game, record)
        if game.rules["scoring"].name == "finishing_order":
            assert sum(record.points) == sum(range(players))
            assert record.points[record.loser] == players - 1
