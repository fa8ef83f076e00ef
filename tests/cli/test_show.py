import re

import pytest

from oldmaid_core import load_variant

PLUGIN = '''
    from oldmaid_core import Rule, Strategy, hookimpl

    class Multiply(Rule):
        """Points are multiplied."""

        by: int

        @hookimpl(wrapper=True)
        def oldmaid_scoring(self):
            return [self.by * points for points in (yield)]

    class Classic(Strategy):
        """Plays by the book."""
'''


def titles(result):
    return re.findall(r"^\S+: a (.*), from", result.stdout, re.MULTILINE)


def test_every_match_of_a_name_is_shown(oldmaid):
    assert titles(oldmaid("show", "Random")) == ["removal rule", "dealer rule", "bot"]


@pytest.mark.parametrize(
    ("name", "title", "words"),
    [
        ("dealer.random", "dealer rule", "next, same, loser or again; default: next"),
        ("bot.random", "bot", "It has no options."),
        ("strategy.hider", "bot", "--bot hider:habit=0.7"),
        ("Go Out.by-pairing", "go_out rule", "go_out: {rule: by_pairing"),
        ("removal.cards", "removal rule", "[card, ...]; required"),
        ("around", "deal rule", "whole number from 1, or null; default: null"),
        ("pictures", "deck rule", "[text, text], or [text, ...], ...], or {text: text, ...}"),
        ("family night", "tournament", "rounds: 5"),
    ],
)
def test_a_name_can_be_narrowed_to_one_thing(oldmaid, name, title, words):
    result = oldmaid("show", name)
    assert titles(result) == [title]
    assert words in result.stdout


def test_a_variant_is_found_by_name_or_by_path_and_takes_settings(oldmaid, write):
    assert "jack of spades" in oldmaid("show", "Vieux Garçon").stdout
    shown = oldmaid("show", write("deck.yaml", "name: Ours"), "--set", "dealer.aces=low").stdout
    assert shown.startswith("Old Maid: Ours\n==============\n")
    assert "Aces are low" in shown


def test_the_yaml_loads_back_as_the_same_variant(oldmaid, write):
    copy = write("copy.yaml", oldmaid("show", "donkey", "--format", "yaml").stdout_bytes)
    assert load_variant(copy) == load_variant("donkey")


def test_a_plugins_rules_and_bots_are_shown_by_name_or_by_its_path(oldmaid, write):
    plugin = write("ours.py", PLUGIN)
    assert titles(oldmaid("show", plugin)) == ["modifier", "bot"]
    modifier = oldmaid("show", "multiply", "--plugin", plugin)
    assert "It wraps scoring." in modifier.stdout
    assert "modifiers: [{rule: multiply, by: ...}]" in modifier.stdout
    assert not modifier.stderr
    both = oldmaid("show", "classic", "--plugin", plugin).stdout
    assert "Take out one queen" in both
    assert "Plays by the book." in both


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["clasic"], 'Did you mean "classic"?'),
        (["dealer.marks"], 'there is no rule "marks". It belongs under `scoring`.'),
        (["club"], "give its path: club.yaml"),
        (["club.yaml"], "oldmaid run club.yaml"),
        (["absent.yaml"], "there is no file absent.yaml"),
        (["absent.py"], "there is no file absent.py"),
        (["empty.py"], "defines no Rule and no Strategy"),
        (["hider", "--format", "yaml"], '--format yaml is for a variant, and "hider" is a bot'),
        (["marks", "--set", "fan=shuffled"], "--set is for a variant"),
    ],
)
def test_what_cannot_be_shown_is_refused_with_the_cause(oldmaid, write, arguments, message):
    write("club.yaml", "bots: [random, hider]")
    write("empty.py", "")
    result = oldmaid("show", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
