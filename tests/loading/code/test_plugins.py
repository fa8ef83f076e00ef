"""Other people's plugins, from files and from installed packages."""

import json
import pickle
import re
import subprocess
import sys
import textwrap

import pytest

from oldmaid_core import ConfigError, PluginError, load_variant, play_match
from tests.running.bots import bot

IMPORTS = "from oldmaid_core import Rule, Strategy, hookimpl\n"
FLAT_RATE = """
class FlatRate(Rule):
    price: int = 7

    @hookimpl
    def oldmaid_scoring(self, outcome):
        return [self.price] * len(outcome.places)
"""
OFFERS_FLAT_RATE = FLAT_RATE + "@hookimpl\ndef oldmaid_rules(): return [FlatRate]\n"
QUICK = "--bot", "random", "--rounds", 1, "--repetitions", 2, "--workers", 1


@pytest.fixture
def plugin(write):
    return lambda code: write("ours.py", IMPORTS + textwrap.dedent(code))


@pytest.fixture
def install(write, tmp_path, monkeypatch):
    """Put a package with an entry point where this process finds it."""
    modules = []

    def install(name, code):
        modules.append(module := name.replace("-", "_"))
        info = f"site/{module}-1.0.dist-info"
        write(f"site/{module}/__init__.py", IMPORTS + code)
        write(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        write(f"{info}/entry_points.txt", f"[oldmaid]\n{module} = {module}\n")
        monkeypatch.syspath_prepend(tmp_path / "site")

    yield install
    for module in modules:
        sys.modules.pop(module, None)


@pytest.fixture
def offers(oldmaid):
    """What `oldmaid list` finds in a plugin file."""

    def offers(path):
        listed = json.loads(oldmaid("list", "--plugin", path, "--format=json").stdout)["installed"]
        ours = (row for row in listed if row["origin"] == str(path))
        return [(row["stage"] or row["kind"], row["name"]) for row in ours]

    return offers


def points(variant):
    return play_match(variant, ["random"] * 2, rounds=1).points


def test_a_file_offers_the_classes_that_it_defines_and_not_those_that_it_imports(plugin, offers):
    path = plugin("""
        from oldmaid_plugins.rules.pickup import OfferOnward

        class Shared(Rule):
            step: int = 1

        class Mixin:
            @hookimpl(wrapper=True)
            def oldmaid_deal(self):
                return (yield)

        class Tweak(Mixin, Shared): ...
        class Parent(OfferOnward): ...
        class Child(Parent): ...
        class _Private(OfferOnward): ...
        class Lazy(Strategy): ...
    """)
    assert offers(path) == [
        ("pickup", "parent"),
        ("pickup", "child"),
        ("modifier", "tweak"),
        ("bot", "lazy"),
    ]


def test_a_file_that_also_lists_its_rules_offers_each_once(plugin, offers):
    assert offers(plugin(OFFERS_FLAT_RATE)) == [("scoring", "flat_rate")]


def test_a_variant_names_its_plugin_relative_to_itself(write):
    write("club/rules/flat.py", IMPORTS + FLAT_RATE)
    path = write("club/ours.yaml", "plugins: [rules/flat.py]\nscoring: {rule: flat rate, price: 3}")
    assert points(path) == (3, 3)


def test_a_plugin_can_be_given_beside_the_variant(plugin):
    variant = load_variant("classic", settings=["scoring=flat_rate"], plugins=[plugin(FLAT_RATE)])
    assert points(variant) == (7, 7)


def test_the_plugin_option_reaches_the_workers(plugin, oldmaid):
    path = plugin(FLAT_RATE)
    done = oldmaid("run", "--plugin", path, "--set", "scoring=flat_rate", "--format=json", *QUICK)
    assert (done.exit_code, done.stderr) == (0, "")
    assert '"points_per_round": 7' in done.stdout


@pytest.mark.slow
def test_a_plugin_file_changes_no_game_and_is_warned_of_if_nothing_uses_it(plugin, oldmaid):
    path = plugin("""
        class Double(Rule):
            @hookimpl(wrapper=True)
            def oldmaid_scoring(self):
                return [2 * each for each in (yield)]
    """)
    arguments = "replay", "--bot", "random"
    done = oldmaid(*arguments, "--rounds=2", "--plugin", path)
    assert done.stdout == oldmaid(*arguments, "--rounds=2").stdout != ""
    assert "warning: nothing in ours.py is used" in done.stderr


def test_a_listener_hears_every_event_with_nothing_hidden(plugin, capsys):
    path = plugin("@hookimpl\ndef oldmaid_event(event): print(repr(event))")
    (record,) = play_match(load_variant("classic", plugins=[path]), ["random"] * 3, rounds=1).rounds
    assert capsys.readouterr().out.splitlines() == list(map(repr, record))


def test_listeners_take_pluggys_options_and_otherwise_hear_in_order(write, capsys):
    options = {"a": "", "b": "trylast=True", "c": "", "d": "tryfirst=True"}
    code = """
        @hookimpl(specname="oldmaid_event", {})
        def hear(): print("{}", end="")
        @hookimpl(optionalhook=True)
        def oldmaid_of_a_later_version(): ...
    """
    files = [
        write(f"{name}.py", IMPORTS + textwrap.dedent(code).format(option, name))
        for name, option in options.items()
    ]
    points(load_variant("classic", plugins=files))
    assert capsys.readouterr().out.startswith("dacbdacb")


def test_a_listener_that_uses_the_global_generators_changes_no_play(plugin, write, capsys):
    draw = "random.randrange(99) + numpy.random.randint(99)"
    path = plugin(f"import numpy, random\n@hookimpl\ndef oldmaid_event(): print({draw})")
    bots = [write("lucky.py", bot(f"return ({draw}) % view.fan_size", top="import numpy"))] * 2
    heard = play_match(load_variant("classic", plugins=[path]), bots)
    assert heard.rounds == play_match("classic", bots).rounds
    assert len(set(capsys.readouterr().out.split())) > 20


def test_what_a_listener_draws_follows_the_seed_and_not_the_matches_before(plugin, capsys):
    path = plugin("import random\n@hookimpl\ndef oldmaid_event(): print(random.random())")
    variant, drawn = load_variant("classic", plugins=[path]), []
    for seed in (1, 2, 1):
        play_match(variant, ["random"] * 2, rounds=1, seed=seed)
        drawn.append(capsys.readouterr().out.split()[0])
    assert drawn[0] == drawn[2] != drawn[1]


@pytest.mark.slow
def test_a_variant_with_a_files_rule_and_listener_unpickles_in_another_process(plugin):
    path = plugin(FLAT_RATE + "@hookimpl\ndef oldmaid_event(): print(end='.')")
    variant = load_variant("classic", settings=["scoring=flat_rate"], plugins=[path])
    code = (
        "import pickle, sys, oldmaid_core; variant = pickle.load(sys.stdin.buffer); "
        "print(oldmaid_core.play_match(variant, ['random'] * 2, rounds=1).points)"
    )
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, input=pickle.dumps(variant), capture_output=True, check=True)
    assert re.fullmatch(rb"\.+\(7(\.0)?, 7(\.0)?\)\s*", done.stdout)
    assert pickle.loads(pickle.dumps(variant)) == variant


@pytest.mark.parametrize(
    "code",
    [
        "HANG",
        FLAT_RATE + "    def model_post_init(self, context): HANG",
        "class FlatRate(Rule):\n    @hookimpl\n    def oldmaid_pairing(self): HANG",
    ],
)
def test_a_plugin_that_hangs_as_it_loads_is_stopped_and_its_line_is_shown(
    plugin, monkeypatch, code
):
    path = plugin(code.replace("HANG", "import time; time.sleep(9)"))
    stage = "pairing" if "pairing" in code else "scoring"
    monkeypatch.setattr("oldmaid_core.loading.code.time_limit.LOADING_SECONDS", 0.5)
    with pytest.raises(PluginError, match=r"(?s)still loading after the limit.*time\.sleep\(9\)"):
        load_variant("classic", settings={stage: "flat_rate"}, plugins=[path])


def test_a_rule_that_is_still_abstract_gets_a_warning(plugin, offers):
    path = plugin(f"import abc{FLAT_RATE}    @abc.abstractmethod\n    def bill(self): ...")
    with pytest.warns(UserWarning, match="ours.py: FlatRate is left out.*bill"):
        load_variant("classic", plugins=[path])
    assert offers(path) == []


@pytest.mark.parametrize(
    "future", ["from __future__ import annotations", *[""] * (sys.version_info >= (3, 14))]
)
def test_a_plugins_types_may_be_imported_only_for_type_checkers(write, oldmaid, future):
    code = f"""
        {future}
        from typing import TYPE_CHECKING
        from oldmaid_core import Rule, hookimpl
        if TYPE_CHECKING:
            from collections.abc import Sequence
            from oldmaid_core import Event, Outcome

        class Ladder(Rule):
            name: str = "steps"
            prices: Sequence[int] = (1, 2)

            @hookimpl
            def oldmaid_scoring(self, outcome: Outcome) -> Sequence[int]:
                return self.prices

        @hookimpl
        def oldmaid_event(event: Event) -> None: ...
    """
    settings = {"scoring": "steps", "scoring.prices": "[3, 4]"}
    variant = load_variant("classic", settings=settings, plugins=[write("ours.py", code)])
    assert sorted(points(variant)) == [3, 4]
    assert "prices" in oldmaid("show", "steps", "--plugin=ours.py").stdout


def test_a_listener_that_raises_is_named(plugin):
    path = plugin("@hookimpl\ndef oldmaid_event(event): 1 / 0")
    with pytest.raises(PluginError, match=r"ours\.py: oldmaid_event raised ZeroDivisionError"):
        points(load_variant("classic", plugins=[path]))


def test_what_a_plugin_prints_as_it_loads_stays_off_standard_output(plugin, capsys):
    load_variant("classic", plugins=[plugin("print('hello')")])
    assert capsys.readouterr() == ("", "hello\n")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("@hookimpl\ndef oldmaid_pickup(table): ...", "class Ours(Rule):...`pickup: ours`"),
        ("def oldmaid_deal(cards): ...", "oldmaid_deal is a bare function"),
        ("@hookimpl\ndef oldmaid_evnt(event): ...", 'Did you mean "oldmaid_event"?'),
        ("def oldmaid_event(event): ...", "oldmaid_event needs @hookimpl"),
        ("from functools import cache\n@hookimpl\n@cache\ndef oldmaid_rules(): ...", "plain func"),
        ("@hookimpl\ndef oldmaid_event(evnt): ...", "oldmaid_event...evnt"),
        ("@hookimpl\ndef oldmaid_rules(): return [1]", "oldmaid_rules gave 1, not a Rule class"),
        ("@hookimpl\ndef oldmaid_strategies(): 1 / 0", "oldmaid_strategies raised Zero"),
        ("@hookimpl\nasync def oldmaid_event(event): ...", "oldmaid_event is `async`"),
        ("@hookimpl\ndef oldmaid_event(event): yield", "oldmaid_event has a `yield`"),
        ("@hookimpl\ndef oldmaid_event(event=None): ...", "with no default"),
        (FLAT_RATE.replace("(Rule)", ""), "class FlatRate has a hook, so it must subclass Rule"),
        (FLAT_RATE.replace("scoring", "scorng"), 'rule "flat_rate": oldmaid_scorng is not a hook'),
        (FLAT_RATE + "    name = 5", "the name of class FlatRate must be text"),
    ],
)
def test_a_mistake_in_a_plugin_is_named_with_status_1(plugin, write, oldmaid, code, message):
    plugin(code)
    done = oldmaid("show", write("ours.yaml", "plugins: [ours.py]"))
    assert done.exit_code == 1
    assert re.search(
        ".*".join(map(re.escape, ["ours.py", *message.split("...")])), done.stderr, re.S
    )


@pytest.mark.parametrize("answer", ["[0]", "1 / 0"])
def test_a_rule_that_fails_in_a_worker_is_named_with_status_1(plugin, write, oldmaid, answer):
    plugin(FLAT_RATE.replace("[self.price] * len(outcome.places)", answer))
    done = oldmaid("run", write("ours.yaml", "plugins: [ours.py]\nscoring: flat_rate"), *QUICK)
    assert (done.exit_code, done.stdout) == (1, "")
    assert 'scoring rule "flat_rate": oldmaid_scoring' in done.stderr
    assert "oldmaid_core" not in done.stderr


@pytest.mark.parametrize(
    "code", ["def (", "import no_such_module", "raise SystemExit", "import os; os._exit(0)"]
)
def test_a_file_that_cannot_be_imported_shows_its_own_line(plugin, code):
    with pytest.raises(ConfigError, match=r'(?s)ours\.py cannot be imported.*ours\.py", line 2'):
        load_variant("classic", plugins=[plugin(code)])


def test_an_installed_package_makes_names_available_and_changes_nothing_else(install, write):
    before = load_variant("classic")
    variants = "@hookimpl\ndef oldmaid_variants(): return 'flat.yaml'"
    install("flat-pack", OFFERS_FLAT_RATE + variants)
    write("site/flat_pack/flat.yaml", "scoring: flat_rate")
    assert points("flat") == (7, 7)
    assert load_variant("classic") == before


@pytest.mark.parametrize("code", ["1 / 0", "raise SystemExit", "def oldmaid_deck(): ..."])
def test_a_broken_installed_plugin_is_a_warning_and_the_rest_work(install, code):
    install("a-wreck", code)
    install("flat-pack", OFFERS_FLAT_RATE)
    with pytest.warns(UserWarning, match='the installed plugin "a-wreck" could not be loaded'):
        variant = load_variant("classic", settings=["scoring=flat_rate"])
    assert points(variant) == (7, 7)


def test_an_installed_rule_with_a_misspelt_hook_is_an_error_only_when_it_is_used(install):
    install("flat-pack", OFFERS_FLAT_RATE.replace("scoring", "scorng"))
    with pytest.warns(UserWarning, match="oldmaid_scorng"):
        load_variant("classic")
    with pytest.raises(PluginError, match='flat-pack: rule "flat_rate": oldmaid_scorng'):
        load_variant("classic", settings=["scoring=flat_rate"])


def test_each_match_gets_its_own_copy_of_a_list_of_options(install, write):
    code = """
class Popper(Strategy):
    def __init__(self, notes: list[int]): self.first = notes.pop()
"""
    install("pop-pack", code + "@hookimpl\ndef oldmaid_strategies(): return [Popper]")
    for name in ["popper", write("mine.py", IMPORTS + code)] * 2:
        assert play_match("classic", [f"{name}:notes=[1, 2]", "random"]).bots[0].first == 2


def test_two_packages_clash_only_when_the_name_is_used(install):
    install("flat-pack", OFFERS_FLAT_RATE)
    install("rival-pack", OFFERS_FLAT_RATE)
    assert sum(points("classic")) == 1
    with pytest.raises(ConfigError, match="defined by both flat-pack and rival-pack"):
        load_variant("classic", settings=["scoring=flat_rate"])
