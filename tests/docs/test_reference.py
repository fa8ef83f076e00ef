"""The reference pages say what the code has."""

import inspect
import re
from collections import defaultdict
from pathlib import Path

import click
import pytest

from oldmaid_core import Outcome, Scores, Table
from oldmaid_core.cli.main import main
from oldmaid_core.game.hookspecs import HOOK_OF_STAGE, StageHooks

ROOT = Path(__file__).parents[2]
REFERENCE = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")


def test_the_reference_has_every_command():
    listed = re.findall(r"^\| `([a-z]+)(?: [A-Z\[][^`]*)?` \|", REFERENCE, re.MULTILINE)
    assert listed == list(main.commands)


def test_the_reference_gives_each_option_exactly_the_commands_that_take_it():
    takers = defaultdict(list)
    for name in main.commands:
        for parameter in main.get_command(click.Context(main), name).params:
            if isinstance(parameter, click.Option):
                takers[parameter.opts[0]].append(name)
    rows = re.findall(r"^\| `(--[\w-]+)`[ +]*\| ([^|]*) \|", REFERENCE, re.MULTILINE)
    documented = {option: commands.split(", ") for option, commands in rows}
    for command, text in re.findall(r"^- `(\w+)`: (.*(?:\n  .*)*)", REFERENCE, re.MULTILINE):
        documented |= {option: [command] for option in re.findall(r"`(--[\w-]+)`", text)}
    assert documented == takers


def test_the_page_on_rules_has_each_hook_with_its_arguments_and_their_fields():
    page = (ROOT / "docs" / "rule-plugins.md").read_text(encoding="utf-8")
    assert dict(re.findall(r"^\| `(oldmaid_\w+)\((.*?)\)`", page, re.MULTILINE)) == {
        hook: ", ".join(list(inspect.signature(getattr(StageHooks, hook)).parameters)[1:])
        for hook in HOOK_OF_STAGE.values()
    }
    for value in (Table, Outcome, Scores):
        (row,) = re.findall(rf"^\| `{value.__name__.lower()}`.*", page, re.MULTILINE)
        assert set(value._fields) <= set(re.findall(r"`(\w+)`", row))


@pytest.mark.parametrize(
    "page", [*ROOT.glob("docs/*.md"), ROOT / "CONTRIBUTING.md"], ids=lambda page: page.stem
)
def test_every_source_file_that_a_page_names_exists(page):
    folders = "|".join(path.name for path in (ROOT / "oldmaid_core").iterdir() if path.is_dir())
    pattern = rf"`((?:oldmaid_core|tests|benchmarks|{folders})/[\w/]+\.py)`"
    named = re.findall(pattern, page.read_text(encoding="utf-8"))
    found = [any((top / name).exists() for top in (ROOT, ROOT / "oldmaid_core")) for name in named]
    assert all(found), named[found.index(False)]
