"""What `seat_odds` takes and gives."""

import dataclasses
import json
import pickle
from pathlib import Path

import pytest

from oldmaid_core import ConfigError, load_variant, seat_odds
from tests.odds.asking import odds


def asked(variant="classic", **options):
    return seat_odds(variant, method="fast", rounds=1, **options).odds


@pytest.mark.parametrize(
    ("players", "sizes"),
    [
        (None, [2, 3, 4, 5, 6]),
        (7, [7]),
        ("3", [3]),
        ("2-4", [2, 3, 4]),
        ("3,5", [3, 5]),
        ("5, 2–3", [2, 3, 5]),
        (range(3, 5), [3, 4]),
    ],
)
def test_players_is_a_number_a_range_or_a_list(players, sizes):
    assert [table.players for table in asked(players=players)] == sizes


@pytest.mark.parametrize(("limits", "sizes"), [("3-4", [3, 4]), ("8-10", [8])])
def test_the_default_players_are_within_the_variants_range(limits, sizes):
    assert [table.players for table in asked(settings={"players": limits})] == sizes


def test_repeated_keys_give_every_combination():
    settings = ["deal.first=0", "fan=shuffled", "Deal.First=2", "fan=bluffing", "deal.first=0"]
    assert [tuple(table.settings.values()) for table in asked(players=2, settings=settings)] == [
        (0, "shuffled"),
        (0, "bluffing"),
        (2, "shuffled"),
        (2, "bluffing"),
    ]


@pytest.mark.parametrize(
    ("typed", "understood"),
    [
        ("deal.first=0", {"deal.first": 0}),
        ("Deal.Cut=no", {"deal.cut": False}),
        ("pickup=Draw Onward", {"pickup": "draw_onward"}),
        ("pickup.opener=most-cards", {"pickup.opener": "most_cards"}),
        ("deck.without=2c, two of hearts", {"deck.without": ["2C", "2H"]}),
        ("go_out={rule: by_pairing}", {"go_out": {"rule": "by_pairing", "ends_round": False}}),
    ],
)
def test_settings_are_given_as_the_variant_understood_them(typed, understood):
    assert asked(players=2, settings=[typed])[0].to_dict()["settings"] == understood


def test_a_loaded_variant_or_a_path_will_do(write):
    by_name = odds(2, {"deal.first": 0})
    assert odds(2, {"deal.first": 0}, load_variant("classic")) == by_name
    assert odds(2, variant=write("ours.yaml", "deal: {first: 0}")).maid == by_name.maid


def test_a_table_does_not_depend_on_what_else_was_asked():
    together = seat_odds(["mico", "classic"], players=iter([4, 5]), rounds="1e2").odds
    assert together[-1] == odds(5, rounds=100)


def test_the_result_is_frozen_and_plain_json():
    result = seat_odds("classic", players="3-4", rounds=10, settings={"deal.first": 0})
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False)) == result.to_dict()
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.odds[0].maid = ()
    with pytest.raises(TypeError):
        result.odds[0].settings["deal.first"] = 1


def test_a_result_can_be_pickled():
    result = seat_odds("classic", players=2, settings={"deck.ranks": "Q K"})
    result = dataclasses.replace(result, fairest=load_variant("mico"))
    assert pickle.loads(pickle.dumps(result)) == result


def test_a_result_that_an_earlier_release_pickled_still_opens_and_draws_itself():
    result = pickle.loads((Path(__file__).parents[1] / "data/odds-result.pickle").read_bytes())
    (row,) = result.to_dict()["odds"]
    assert row["maid"] == pytest.approx(odds(2, {"deal.first": 0}).maid)
    assert (row["settings"], row["draws"], row["match"]) == ({"deal.first": 0}, None, None)
    assert "49.4%" in result._repr_html_()


def test_a_result_has_a_short_repr_and_has_its_figures_in_a_notebook():
    result = seat_odds("classic", players="2,4", rounds=10, settings={"name": "<b>"})
    assert repr(result) == "<OddsResult: <b> for 2, 4 players>"
    assert repr(result.odds[0]).endswith("2 players, exact, points_spread 0.0216>")
    exact, sampled, _ = result._repr_html_().partition("<details>")[2].split("</table>")
    assert "<td>0</td><td>0.489</td>" in exact
    assert ("margin" in exact, "margin" in sampled, "<b>" in exact) == (False, True, False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 1}, "for 2 to 12 players, not 1"),
        ({"players": "2-1000000000"}, "not 1000000000"),
        ({"players": "5-3"}, "Write 3-5"),
        ({"players": "many"}, "--players"),
        ({"players": 2.5}, "--players"),
        ({"players": []}, "--players"),
        ({"rounds": 0}, "--rounds"),
        ({"rounds": True}, "--rounds"),
        ({"seed": "x"}, "--seed"),
        ({"method": "exakt"}, "--method.*exact"),
        ({"settings": ["deal.first"]}, "KEY=VALUE"),
        ({"variant": 3}, "a name or a path"),
        ({"variant": []}, "at least one variant"),
    ],
)
def test_bad_arguments_are_refused_by_name(options, message):
    with pytest.raises(ConfigError, match=message):
        seat_odds(**{"variant": "classic"} | options)
