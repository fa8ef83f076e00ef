import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from oldmaid_core import Dealt, Discarded, Drew, WentOut, load_variant, play_match

EXAMPLES = Path(__file__).parents[2] / "examples"


def rounds(variant, players=4):
    return play_match(variant, ["random"] * players, rounds=10).rounds


def draws_with_sizes(record):
    """Each draw, with the size of each seat's hand just before it."""
    sizes = {}
    for event in record:
        match event:
            case Dealt():
                sizes[event.seat] = event.size
            case Discarded():
                sizes[event.seat] -= 2 * event.pairs
            case Drew():
                yield event, dict(sizes)
                sizes[event.offerer] -= 1
                sizes[event.drawer] += 1


@pytest.mark.parametrize("players", [2, 5, 12])
def test_the_player_with_the_most_cards_always_draws(players):
    records = rounds(EXAMPLES / "most-cards-draws.yaml", players)
    draws = [each for record in records for each in draws_with_sizes(record)]
    assert len(draws) > 20
    assert all(sizes[draw.drawer] == max(sizes.values()) for draw, sizes in draws)


def test_the_dealer_never_goes_out_and_draws_with_an_empty_hand():
    records = rounds(EXAMPLES / "dealer-stays-in.yaml")
    for record in records:
        assert record.of(WentOut)
        assert WentOut(seat=record.dealer) not in record
    empty_handed = {
        draw.drawer == record.dealer
        for record in records
        for draw, sizes in draws_with_sizes(record)
        if not sizes[draw.drawer]
    }
    assert empty_handed == {True}


@pytest.mark.parametrize("scoring", ["marks", "finishing_order", "most_pairs", "forfeit"])
def test_the_modifier_multiplies_the_points_of_any_scoring_rule(scoring):
    plain, high = (
        rounds(load_variant(name, settings=[f"scoring={scoring}"]))
        for name in ("classic", EXAMPLES / "high-stakes.yaml")
    )
    tripled = [tuple(3 * each for each in record.points) for record in plain]
    assert [record.points for record in high] == tripled


def test_the_commentator_tells_of_each_round_and_changes_nothing(capsys):
    records = rounds(EXAMPLES / "commentary.yaml")
    printed = capsys.readouterr()
    assert records == rounds("classic")
    assert printed.out == ""
    assert " is stuck with Q" in printed.err
    assert [line for line in printed.err.splitlines() if "old maid" in line] == [
        f"Seat {record.loser} is the old maid, with {record.maid}." for record in records
    ]


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("most-cards-draws", "The player with the most cards always draws"),
        ("dealer-stays-in", "the dealer stays in to the end"),
        ("high-stakes", "Multiply everyone's points by 3."),
    ],
)
def test_the_rule_sheet_has_the_rules_own_words(oldmaid, name, sentence):
    assert sentence in " ".join(oldmaid("show", EXAMPLES / f"{name}.yaml").stdout.split())


@pytest.fixture(scope="module")
def wild_west(tmp_path_factory):
    """The environment of a process for which pip has installed the package."""
    folder = tmp_path_factory.mktemp("wild-west")
    source = shutil.copytree(EXAMPLES / "oldmaid-wild-west", folder / "source")
    offline = "--no-index", "--no-build-isolation", "--no-deps", "--disable-pip-version-check"
    pip = sys.executable, "-m", "pip", "install", "--quiet", *offline
    subprocess.run([*pip, "--target", folder / "site", source], check=True, capture_output=True)
    return {"PYTHONPATH": os.fspath(folder / "site")}


def test_the_installed_package_is_listed_with_its_origin(wild_west, oldmaid_process):
    lines = oldmaid_process("list", env=wild_west).stdout.splitlines()
    for name in ("bounty", "gunslinger", "saloon"):
        assert any(name in line and "oldmaid-wild-west" in line for line in lines), name


def test_the_packages_bot_plays_its_variant_under_its_rule(wild_west, oldmaid_process):
    arguments = "--variant=saloon", "--bot=gunslinger", "--table-size=3", "--rounds=1"
    done = oldmaid_process("replay", *arguments, "--format=json", env=wild_west)
    story = json.loads(done.stdout)
    (round_,) = story["rounds"]
    assert "gunslinger" in story["seats"]
    assert sum(round_["points"]) == 20 - 25
