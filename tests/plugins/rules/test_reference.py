"""The manual's lists of variants, rules and options say what the code does."""

import re
from pathlib import Path
from typing import Literal, get_args, get_origin

import pytest

from oldmaid_core import load_variant
from oldmaid_plugins.rules import RULES
from tests.game.stories import STAGES, stage_hooked
from tests.loading.variants.shown import SHIPPED

PAGE = (Path(__file__).parents[3] / "docs" / "variants.md").read_text(encoding="utf-8")


def section(heading):
    return re.search(rf"^#+ {heading}\n(.*?)(?=^##|\Z)", PAGE, re.M | re.S)[1]


def code_in(text):
    return re.findall(r"`([^`]+)`", text)


def choices(annotation):
    if get_origin(annotation) is Literal:
        return set(get_args(annotation))
    return {word for part in get_args(annotation) for word in choices(part)}


def with_option(stage, rule, name, typed):
    """The rule as a variant has it. Every pairing can pair pictures, which have their own maid."""
    pictures = {"deck": "pictures", "removal": "none"}
    settings = pictures if stage == "pairing" or rule.name == "pictures" else {}
    settings[stage] = f"{{rule: {rule.name}, {name}: {typed}}}"
    return load_variant("classic", settings=settings).rules[stage]


@pytest.mark.parametrize("stage", STAGES)
def test_the_reference_has_each_rule_with_its_options_defaults_and_choices(stage):
    text = section(stage)
    rules = [rule for rule in RULES if stage_hooked(rule) == stage]
    assert re.findall(r"^- `(\w+)`:", text, re.M) == [rule.name for rule in rules]
    defaults = dict(re.findall(r"`(\w+)`\s\(`([^`]+)`\)", text))
    assert set(defaults) <= {name for rule in rules for name in rule.model_fields}
    for rule in rules:
        for name, field in rule.model_fields.items():
            assert {name, *choices(field.annotation)} <= set(code_in(text))
            if not field.is_required():
                assert with_option(stage, rule, name, defaults[name]) == rule()


def test_the_catalogue_has_each_built_in_variant():
    assert sorted(re.findall(r"^\| `([\w-]+)`", section("The catalogue"), re.M)) == sorted(SHIPPED)


def test_each_recipe_is_a_variant_of_its_own(write):
    recipes = re.findall(r'^\| ".*', section("Recipes"), re.M)
    games = [load_variant(write("ours.yaml", "\n".join(code_in(row)))) for row in recipes]
    assert len(games) > 20
    assert all(games.count(game) == 1 for game in games)


def test_every_rule_that_the_odds_tabulate_promises_that_they_may():
    tabulated = [rule for rule in RULES if stage_hooked(rule) in ("deal", "pickup", "go_out")]
    assert {rule.tabulable for rule in tabulated} == {True}
