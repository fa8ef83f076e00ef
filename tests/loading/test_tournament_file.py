from pathlib import Path

import pytest

from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.settings import Reference, Settings
from oldmaid_core.tournament.arguments import file_kind, read_tournament
from tests.loading.files import refusal

REGISTRY = Registry()


def tournament_from(write, content):
    return read_tournament(Reference(str(write("club.yaml", content))), REGISTRY)


def test_every_built_in_tournament_is_found_by_name():
    for name in ("family-night", "showcase", "world-tour"):
        assert read_tournament(Reference(name.replace("-", " ").title()), REGISTRY).name == name


def test_what_is_left_out_has_its_default(write):
    text = "rounds: 1,000\nSeed: 010\ntimeout: 0,5\nTable Size: 3"
    expected = Settings(name="club", rounds=1000, seed=10, timeout=0.5, table_size=3)
    assert tournament_from(write, text) == expected


def test_a_reference_knows_its_folder_and_its_line(write):
    path = write("club/night.yaml", "name: x\nbots:\n  - a.py\nplugins: rules.py")
    tournament = read_tournament(Reference(str(path)), REGISTRY)
    assert [(each.path, each.where) for each in (*tournament.bots, *tournament.plugins)] == [
        (Path("club/a.py"), "club/night.yaml:3:5"),
        (Path("club/rules.py"), "club/night.yaml:4:10"),
    ]


@pytest.mark.parametrize(
    ("typed", "texts"),
    [
        ("random, hider", ["random", "hider"]),
        ("[random hider]", ["random", "hider"]),
        ("\n  - random, hider", ["random", "hider"]),
        ("\n  random\n  a.py:Mine", ["random", "a.py:Mine"]),
        ("hider:habit=0,4, mine:a=1,b=2", ["hider:habit=0,4", "mine:a=1,b=2"]),
        ("[hider:habit=0.9, my bots/a b.py]", ["hider:habit=0.9", "my bots/a b.py"]),
        ("Lee, Ann.py", ["Lee, Ann.py"]),
        ("*.py # all of them", ["*.py"]),
        ("[*.py, **/*.py]", ["*.py", "**/*.py"]),
        (
            r'[bots\a.py, "bots\new.py", "bots\my.py"]',
            [r"bots\a.py", r"bots\new.py", r"bots\my.py"],
        ),
        ("", []),
    ],
)
def test_a_list_of_bots_is_split_only_between_bots(write, typed, texts):
    write("Lee, Ann.py", "")
    assert [bot.text for bot in tournament_from(write, f"bots: {typed}").bots] == texts


def test_a_variant_whose_name_has_a_space_stays_whole(write):
    (variant,) = tournament_from(write, "variants: Schwarzer Peter").variants
    assert variant.text == "Schwarzer Peter"


def test_a_bots_options_are_left_as_typed(write):
    text = "against: {Strategy: a.py, name: no, options: {seed: 010, cards: [2c], off: }}"
    (bot,) = tournament_from(write, text).against
    assert (bot.text, bot.name) == ("a.py", "no")
    assert bot.options == {"seed": "010", "cards": ["2c"], "off": None}


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("timeout: 1,500", "1:10", "ambiguous"),
        ("bots: [{strategy: hider, options: {habit: 0,4}}]", "1:43", "ambiguous"),
        ("bots: [hider:habit=0,4]", "1:8", "write hider:habit=0.4"),
        ("bots: [{strategy: a, options: {n: [1,000, 2]}}]", "1:36", "ambiguous"),
        ("rounds: 0", "1:9", "at least 1"),
        ("table_size: 17", "1:13", "at most 16"),
        ("variants: []", "1:1", "at least one"),
        ("bots:\n- hider: {habit: 1}", "2:3", "needs the key `strategy`"),
        ("bots:\n- {strategy: hider, habit: 1}", "2:21", "go in `options`"),
        ("bots:\n- {strategy: hider, options: 1}", "2:30", "{habit: 0.4}"),
        ("bots:\n- strategy:hider", "2:3", "space is missing"),
        ("deck: {jokers: 1}", "1:1", "belongs in a variant file"),
        ("players: 4", "1:1", "`table_size`"),
        ("workers: 2", "1:1", "--workers"),
        ("repetition: 2", "1:1", 'Did you mean "repetitions"?'),
    ],
)
def test_a_mistake_has_its_place_and_its_cause(write, text, place, cause):
    message = refusal(tournament_from, write, text)
    assert message.startswith(f"club.yaml:{place}: ")
    assert cause in message


def test_several_mistakes_are_reported_together(write):
    assert len(refusal(tournament_from, write, "rounds: x\nsed: 1\nbots: [[]]").splitlines()) == 3


def test_an_unknown_name_suggests_a_built_in_or_a_file(write):
    write("club.yaml", "bots: random")
    assert 'Did you mean "showcase"?' in refusal(read_tournament, Reference("showcas"), REGISTRY)
    assert "give its path: club.yaml" in refusal(read_tournament, Reference("club"), REGISTRY)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Bots: random", "tournament"),
        ("rounds: 5", "tournament"),
        ("bot: random", "tournament"),
        ("bots: random\nplayers: 4", "tournament"),
        ("deck: {packs: 2}\nrounds: 5", "variant"),
        ("name: ours", "variant"),
    ],
)
def test_a_files_kind_is_told_by_its_keys(write, text, kind):
    assert file_kind(Reference(str(write("file.yaml", text))), REGISTRY) == kind


def test_only_yaml_files_and_built_in_tournaments_have_a_kind(write):
    write("bot.py", "import random")
    kinds = [
        file_kind(Reference(text), REGISTRY) for text in ("showcase", "classic", "bot.py", ".")
    ]
    assert kinds == ["tournament", None, None, None]
