"""What a name means."""

import pytest

from oldmaid_core import ConfigError, load_variant, play_match
from oldmaid_plugins.rules.pairing import ByRankAndColour


def go_out_rules(*names):
    classes = (f"class Rule{at}(EmptyHand): name = {name!r}\n" for at, name in enumerate(names))
    return "from oldmaid_plugins.rules.go_out import EmptyHand\n" + "".join(classes)


def rule(stage, name, *plugins):
    return load_variant("classic", settings={stage: name}, plugins=plugins).rules[stage]


@pytest.mark.parametrize("name", ["rank_and_colour", "Rank and Color", "RANK-AND-COLOUR"])
def test_a_name_is_found_however_it_is_spelt(name):
    assert type(rule("pairing", name)) is ByRankAndColour


def test_a_name_need_be_unique_only_within_its_stage(write):
    file = write("ours.py", go_out_rules("random"))
    assert type(rule("go_out", "random", file)).__name__ == "Rule0"
    assert type(rule("dealer", "random", file)).__module__.startswith("oldmaid_plugins")


def test_a_clash_is_an_error_when_the_name_is_used_and_names_both_plugins(write):
    file = write("ours.py", go_out_rules("By-Pairing", "twin", "twin"))
    assert rule("go_out", "empty_hand", file).name == "empty_hand"
    with pytest.raises(ConfigError, match=r'"by_pairing" is defined by both oldmaid and ours\.py'):
        rule("go_out", "by_pairing", file)
    with pytest.raises(ConfigError, match=r'"twin" is defined twice in ours\.py'):
        rule("go_out", "twin", file)


def test_a_plugins_rule_wins_with_a_warning_over_a_name_that_the_first_release_lacked(write):
    file = write("ours.py", "from oldmaid_plugins.rules.pairing import *\nclass Sum(ByRank): ...")
    assert type(rule("pairing", "rank", file)).__name__ == "ByRank"
    with pytest.warns(UserWarning, match=r'"sum" of ours\.py is used in place of the built-in'):
        assert "total" not in type(rule("pairing", "sum", file)).model_fields


@pytest.fixture
def variants(write):
    """A plugin file that offers these variants."""

    def offer(**files):
        paths = [str(write(f"pack/{name}.yaml", text).name) for name, text in files.items()]
        code = (
            f"from oldmaid_core import hookimpl\n@hookimpl\ndef oldmaid_variants(): return {paths}"
        )
        return [write("pack/ours.py", code)]

    return offer


def test_a_plugins_variant_wins_likewise(variants):
    with pytest.warns(UserWarning, match='the variant "knockout" of pack.ours.py is used'):
        assert (
            load_variant("knockout", plugins=variants(knockout="fan: bluffing")).fan == "bluffing"
        )


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Zwarte Piet", "schwarzer-peter"),
        ("cerny petr", "schwarzer-peter"),
        ("ババ抜き", "babanuki"),
    ],
)
def test_a_variant_is_found_by_another_name(write, oldmaid, typed, name):
    assert load_variant(typed).name == name
    assert oldmaid("show", typed).stdout == oldmaid("show", name).stdout != ""
    assert load_variant(write("ours.yaml", f"extends: {typed}")).rules == load_variant(name).rules


def test_another_name_that_is_misspelt_gets_a_suggestion():
    with pytest.raises(ConfigError, match='Did you mean "zwarte piet"'):
        load_variant("zwarte pit")


def test_a_real_name_wins_over_another_name(variants):
    plugins = variants(mistigri="also_called: [classic, our game]", broken="also_called: [")
    found = [
        load_variant(name, plugins=plugins).name for name in ("mistigri", "classic", "our game")
    ]
    assert found == ["mistigri", "classic", "mistigri"]


def test_one_file_by_two_paths_does_not_clash_with_itself(write, tmp_path):
    path = write("ours.py", go_out_rules("ours"))
    (tmp_path / "link.py").symlink_to(path)
    assert rule("go_out", "ours", path, tmp_path / path, "link.py").name == "ours"


def test_a_plugin_file_is_known_only_to_the_variant_that_was_given_it(write):
    rule("go_out", "ours", write("rules.py", go_out_rules("ours")))
    with pytest.raises(ConfigError, match='there is no rule "ours"'):
        rule("go_out", "ours")


@pytest.mark.parametrize(
    ("load", "hint"),
    [
        (lambda: rule("pickup", "ofer_onward"), 'Did you mean "offer_onward"?'),
        (lambda: rule("go_out", "xyz"), "Choose from: empty_hand, by_pairing."),
        (lambda: rule("deal", "highest_card"), "It belongs under `dealer`."),
        (lambda: rule("pickup", "ours"), "add `plugins: [plugins/ours.py]` to the variant."),
        (lambda: play_match("classic", ["ours"]), "give its path: plugins/ours.py"),
        (lambda: load_variant("ours"), "give its path: configs/ours.yaml"),
        (lambda: load_variant("xyz"), 'there is no variant "xyz". `oldmaid list` shows them all.'),
    ],
)
def test_an_unknown_name_gets_the_most_useful_hint(write, load, hint):
    write("plugins/ours.py", "")
    write("configs/ours.yaml", "")
    with pytest.raises(ConfigError) as caught:
        load()
    assert hint in str(caught.value).replace("\\", "/")


def test_only_a_file_of_which_nothing_is_used_gets_a_warning(write, oldmaid):
    listener = "from oldmaid_core import hookimpl\n@hookimpl\ndef oldmaid_event(): ..."
    files = {"used.py": go_out_rules("a", "b"), "idle.py": go_out_rules("c"), "ear.py": listener}
    plugins = [f"--plugin={write(name, code)}" for name, code in files.items()]
    (warning,) = oldmaid("show", "classic", "--set=go_out=a", *plugins).stderr.splitlines()
    assert "nothing in idle.py is used" in warning
    assert "go_out: c" in warning
