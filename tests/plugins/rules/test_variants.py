"""The built-in variants, played blind by the engine, against an independent simulator's figures."""

import json
from collections import Counter
from math import sqrt
from pathlib import Path
from random import Random
from statistics import fmean, stdev

import pytest
import yaml

from oldmaid_core import (
    Card,
    Dealt,
    Drew,
    Game,
    Rule,
    Strategy,
    TookFromPile,
    hookimpl,
    load_variant,
    play_match,
    seat_odds,
)
from tests.game.stories import CLASSIC_RULES
from tests.loading.variants.shown import dump

ROOT = Path(__file__).parents[3]
ROWS = json.loads((ROOT / "tests/data/odds.json").read_text())["sampled"]
ROUNDS = {3: 600, 4: 200, 6: 200}
LIKE_CLASSIC = ("family", "jackass", "scabby-queen", "jijinuki", "ungguy-ungguyan", "bluff")
SAME_ODDS = dict.fromkeys((*LIKE_CLASSIC, "reverse"), "classic") | {"opposites": "donkey"}
NAMES = sorted(path.stem for path in (ROOT / "configs").glob("*.yaml"))


def rows_of(name):
    rows = [row for row in ROWS if row["variant"] == SAME_ODDS.get(name, name)]
    return [row for row in rows if row["variant"] == name or not row["settings"]]


def blind_play(name, settings, players, rounds):
    """Each round's outcome, which is by position, and each round's number of draws."""
    outcomes, draws = [], Counter()

    class Noting(Rule):
        @hookimpl(wrapper=True)
        def oldmaid_scoring(self, outcome):
            outcomes.append(outcome)
            return (yield)

    variant = load_variant(name, settings=[*settings, "modifiers=noting"], plugins=[Noting])
    game, blind = Game(variant, players, rounds), Strategy()
    blind.rng = Random(0)
    while question := game.question:
        view = game.view
        game.answer(getattr(blind, question)(view))
        draws[view.round] += sum(isinstance(event, Drew) for event in game.events)
    return outcomes, [draws[number + 1] for number in range(len(outcomes))]


def deviations(name, settings, row, rounds):
    """How many standard errors each of the engine's figures lies from the row's."""
    outcomes, draws = blind_play(name, settings, row["players"], rounds)
    yield (fmean(draws) - row["mean_draws"]) / stdev(draws) * sqrt(rounds)
    places = [outcome.places for outcome in outcomes]
    for at in range(row["players"]):
        maid = fmean(outcome.loser == at for outcome in outcomes)
        first = fmean((each[at] == min(each)) / each.count(min(each)) for each in places)
        for share, chance in ((maid, row["maid"][at]), (first, row["first_out"][at])):
            yield (share - chance) / sqrt(chance * (1 - chance) / rounds)


def worst_deviation(name, row, *changes):
    settings = [f"{key}={value}" for key, value in row["settings"].items()]
    return max(map(abs, deviations(name, [*settings, *changes], row, ROUNDS[row["players"]])))


@pytest.mark.slow
@pytest.mark.parametrize("name", list(filter(rows_of, NAMES)))
def test_each_variant_reproduces_its_reference_odds(name):
    assert max(worst_deviation(name, row) for row in rows_of(name)) < 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "slip"),
    [
        ("classic", "pickup.opener=1"),
        ("mico", "pickup.opener=0"),
        ("draw-again", "pickup.again_on_pair=false"),
        ("schwarzer-peter", "deck.pairs=12"),
    ],
)
def test_so_few_rounds_are_enough_to_notice_a_slip(name, slip):
    assert worst_deviation(name, rows_of(name)[0], slip) > 4


def test_classic_is_the_first_rule_of_each_stage_with_its_defaults():
    assert load_variant("classic").rules == {stage: rule() for stage, rule in CLASSIC_RULES.items()}


SECRET_CARD = {"removal.rule": "random", "removal.never": []}
JAPANESE = {"pairing.discards": "face_up", "scoring.rule": "finishing_order"}
DIFFERENCES = {
    "family": {"players.max": 6, "fan": "shuffled", "dealer.rule": "random", "deal.cut": False},
    "babanuki": {"deck.jokers": 1, "removal.rule": "none", **JAPANESE},
    "jijinuki": {**SECRET_CARD, **JAPANESE},
    "shuffle-time": {
        "deck.jokers": 1,
        "removal.rule": "none",
        **JAPANESE,
        "interlude.rule": "swap_hands",
        "interlude.steps": [1, -1],
        "interlude.min_players": 3,
    },
    "knockout": {"match.rule": "knockout", "match.lives": 1},
    "three-strikes": {"match.rule": "until", "match.points": 3},
    "ungguy-ungguyan": SECRET_CARD,
    "jackass": {"removal.rank": "J"},
    "papaz-kacti": {
        "direction": "anticlockwise",
        "removal.rank": "K",
        "removal.count": 3,
        "deal.first": 0,
        "pairing.discards": "face_up",
    },
    "scabby-queen": {"removal.rule": "cards", "removal.cards": ["QC"], "scoring.rule": "forfeit"},
    "mico": {
        **SECRET_CARD,
        "pickup.rule": "draw_onward",
        "pickup.opener": 1,
        "pickup.take_from": "next",
        "pickup.again_on_pair": False,
        "scoring.rule": "most_pairs",
        "scoring.loser_counts": False,
    },
    "two-packs": {"players.max": 16, "deck.packs": 2},
    "bluff": {"fan": "bluffing"},
    "reverse": {"scoring.rule": "maid_wins"},
}


def flat_settings(name):
    settings = yaml.safe_load(dump(name))
    flat = {key: settings[key] for key in ("direction", "fan")}
    nested = {key: value for key, value in settings.items() if isinstance(value, dict)}
    return flat | {
        f"{key}.{option}": nested[key][option] for key in nested for option in nested[key]
    }


@pytest.mark.parametrize("name", DIFFERENCES)
def test_a_variant_has_the_differences_that_blind_odds_cannot_show(name):
    classic = flat_settings("classic")
    changed = {
        key: value for key, value in flat_settings(name).items() if value != classic.get(key)
    }
    assert changed == DIFFERENCES[name]


def test_at_papaz_kacti_the_dealer_has_the_49th_card_and_four_players_have_even_odds():
    dealt = [event.size for event in Game("papaz-kacti", 4).events if isinstance(event, Dealt)]
    assert dealt == [13, 12, 12, 12]
    (table,) = seat_odds("papaz-kacti", players=4, rounds=20_000).odds
    assert table.maid == pytest.approx([0.25] * 4, abs=0.03)


def test_poto_sucio_has_a_spanish_pack_and_leaves_a_pile_at_every_table():
    for players in range(2, 7):
        game = Game("poto-sucio", players)
        assert sorted(Counter(game.rules.deck).values()) == [4] * 12
        assert sum(isinstance(event, TookFromPile) for event in game.events) == 47 - 7 * players


def test_vedma_changes_its_pack_after_six_players_and_the_queen_of_spades_always_loses():
    assert [len(Game("vedma", players).rules.deck) for players in (2, 6, 7)] == [32, 32, 52]
    for players in (6, 7):
        rounds = play_match("vedma", ["random"] * players).rounds
        assert {record.maid for record in rounds} == {Card("QS")}


@pytest.mark.parametrize(
    ("name", "size", "pair", "alike"),
    [
        ("make-ten", 37, ("3C", "7H"), ("3C", "3H")),
        ("opposites", 25, ("hot", "cold"), ("up", "up")),
    ],
)
def test_a_card_pairs_with_its_mate_and_not_with_its_like(name, size, pair, alike):
    rules = Game(name).rules
    assert len(rules.deck) == size
    assert rules.pairs(*map(Card, pair))
    assert not rules.pairs(*map(Card, alike))


@pytest.mark.parametrize("name", NAMES)
def test_each_variant_has_a_source_and_is_found_by_its_other_names(name):
    game = load_variant(name)
    assert game.source
    assert all(load_variant(other) == game for other in game.also_called)


def test_the_world_tour_has_all_26_variants():
    tour = yaml.safe_load((ROOT / "tournaments/world-tour.yaml").read_text(encoding="utf-8"))
    assert sorted(tour["variants"]) == NAMES
    assert len(NAMES) == 26
