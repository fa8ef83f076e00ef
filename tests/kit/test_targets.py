from pathlib import Path

import pytest

from oldmaid_core import ConfigError
from oldmaid_core.kit.check import find_targets
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.registry import Registry


def found(*texts):
    def name(target):
        if isinstance(target, Bot):
            return target.installed or target.origin
        return str(target) if isinstance(target, Path) else f"{target.kind}.{target.name}"

    return [name(target) for target in find_targets(texts, Registry())]


@pytest.fixture(autouse=True)
def files(write):
    for name in (
        "a[1]/bot.py",
        "a[1]/ours.yaml",
        "a[1]/notes.txt",
        "deep/er/bot.py",
        "nothing/a.txt",
    ):
        write(name, "")


def test_a_folder_is_its_python_and_yaml_files_and_each_counts_once():
    assert found("a[1]", "a[1]/bot.py") == ["a[1]/bot.py", "a[1]/ours.yaml"]


def test_a_glob_may_reach_into_subfolders():
    assert found("deep/**") == found("deep/**/*.py") == ["deep/er/bot.py"]


@pytest.mark.filterwarnings("ignore:skipped")
def test_a_folder_of_folders_is_a_class_in_which_every_hand_in_counts(write):
    write("deep/Ann/bot.ipynb", "")
    bot, empty = find_targets(["deep"], Registry())
    assert (bot.name, empty.hand_in) == ("er", "Ann")


def test_a_name_means_all_that_has_it_unless_it_is_narrowed():
    assert found("random") == ["removal.random", "dealer.random", "random"]
    assert found("dealer.random", "showcase") == ["dealer.random", "tournament.showcase"]


PROJECT = '[project]\nname = "{}"\n[project.entry-points.oldmaid]\nours = "er"'


def test_a_package_is_the_files_of_its_entry_point_until_it_is_installed(write):
    write("deep/pyproject.toml", PROJECT.format("ours"))
    assert found("deep") == ["deep/er/bot.py"]
    write("deep/pyproject.toml", PROJECT.format("oldmaid"))
    assert {"variant.classic", "hider"} < set(found("deep"))


def test_a_bot_keeps_its_options():
    (bot,) = find_targets(["hider:habit=0.9"], Registry())
    assert bot.options == {"habit": "0.9"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("nothing", "has no .py file"),
        ("gone.py", "there is no file gone.py"),
        ("gone.yaml", "there is no file gone.yaml"),
        ("*.yaml", "matches no Python or YAML file"),
        ("hidder", 'Did you mean "hider"'),
        ("", "nothing"),
    ],
)
def test_a_text_that_means_nothing_is_bad_input(text, words):
    with pytest.raises(ConfigError, match=words):
        found(text)
