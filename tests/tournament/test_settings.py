"""What the arguments of a run mean."""

import inspect
import json
import re
import shlex

import pytest

from oldmaid_core import run_tournament
from tests.running.bots import bot

SHOWCASE = {"random", "sorter", "keeper", "hider", "bluffer", "trusting", "learner", "mastermind"}


@pytest.fixture
def run(write, oldmaid, pool):
    write("club.yaml", "bots: [sorter, keeper]\nvariants: [family]\nrounds: 7\nseed: 3")
    write("ours.yaml", "deck: {jokers: 1}\nremoval: none")
    write("a.py", bot())
    write("b.py", bot())
    write("empty.py", "")
    return lambda line: oldmaid(
        "run", *line.split(), "--rounds=1", "--repetitions=1", "--format=json"
    )


@pytest.mark.parametrize(
    ("line", "variant", "bots"),
    [
        ("club.yaml", "family", {"sorter", "keeper"}),
        ("club.yaml --variant bluff --bot hider", "bluff", {"hider", "random"}),
        ("--bot hider", "classic", {"hider", "random"}),
        ("ours.yaml a.py", "ours", {"a", "random"}),
        ("--bot a.py b.py", "classic", {"a", "b"}),
        ("", "classic", SHOWCASE),
        ("family", "family", SHOWCASE),
    ],
)
def test_options_and_bare_files_override_the_tournament(run, line, variant, bots):
    (played,) = json.loads(run(line).stdout)["variants"]
    assert (played["variant"], {row["name"] for row in played["standings"]}) == (variant, bots)


def test_a_seed_of_zero_overrides_the_files(run):
    seeds = [json.loads(run(line).stdout)["seed"] for line in ("club.yaml", "club.yaml --seed 0")]
    assert seeds == [3, 0]


@pytest.mark.parametrize(
    ("line", "status"),
    [("a.py empty.py", 0), ("--bot a.py empty.py", 0), ("--bot a.py --bot empty.py", 2)],
)
def test_files_in_a_row_count_as_a_globs_so_one_with_no_strategy_is_skipped(run, line, status):
    assert run(line).exit_code == status


def test_the_command_of_a_result_plays_it_again(run, oldmaid):
    result = run_tournament(
        "club.yaml", variants="ours.yaml", bots=["a.py", "b.py"], against="hider",
        settings={"fan": "shuffled", "deal.first": 0}, seed=-1, table_size=3, repetitions=2,
    )  # fmt: skip
    again = oldmaid(*shlex.split(result.command)[1:], "--format=json")
    assert json.loads(again.stdout) == result.to_dict()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("showcas", 'Did you mean "showcase"'),
        ("hider", "write: --bot hider"),
        ("club", "give its path: club.yaml"),
        ("gone.yaml", "there is no file gone.yaml"),
        ("club.yaml showcase", "both tournaments"),
        ("--bot hider --against a.py b.py", "--against takes one file"),
        ("--bot hider --against=b.py a.py", "--against takes one file"),
        ("club.yaml --plugin b.py a.py", "--plugin takes one file"),
    ],
)
def test_an_argument_that_is_not_clear_is_refused(run, line, message):
    done = run(line)
    assert (done.exit_code, message in done.stderr) == (2, True)


def test_run_tournament_has_a_keyword_for_each_option_of_the_command(oldmaid):
    flags = set(re.findall(r"^  --([\w-]+)", oldmaid("run", "--help").stdout, re.MULTILINE))
    repeated = {"variant": "variants", "bot": "bots", "plugin": "plugins", "set": "settings"}
    keywords = {repeated.get(flag, flag.replace("-", "_")) for flag in flags - {"format"}}
    assert keywords == inspect.signature(run_tournament).parameters.keys() - {"tournament"}
