import pytest

from oldmaid_core import Card, PluginError, load_variant
from tests.loading.files import refusal, variant_from
from tests.loading.variants.shown import dump

RULES = """
from pathlib import Path
from pydantic import Field, field_validator
from oldmaid_core import Card, Rule, hookimpl

class Flat(Rule):
    points: float = Field(1, alias="each")
    spared: tuple[Card, ...] = ()
    note: str | None = None
    table: Path | None = None

    @field_validator("points")
    @classmethod
    def check(cls, points):
        if points < 0:
            raise ValueError("no rewards.")
        return points if 1 / points else 0

    @hookimpl
    def oldmaid_scoring(self, outcome):
        return [self.points] * len(outcome.places)

class Extra(Rule):
    picture: str = "Cat"

    @hookimpl(wrapper=True)
    def oldmaid_deck(self):
        return [*(yield), Card(self.picture), Card(self.picture)]
"""


def test_options_merge_into_the_parents_unless_another_rule_is_named(write):
    write("base.yaml", "pickup: {rule: draw_onward, opener: 2}\ndealer: {then: loser}")
    rules = variant_from(write, "extends: base.yaml\npickup: draw onward\ndealer: random").rules
    assert (rules["pickup"].opener, rules["dealer"].then) == (2, "next")


def test_the_name_and_description_are_not_inherited(write):
    variant = variant_from(write, "extends: Vieux Garçon")
    assert (variant.name, variant.description) == ("ours", "")
    assert variant.rules == load_variant("vieux-garcon").rules


def test_sources_and_other_names_are_kept_by_a_setting_but_not_inherited(write):
    write("base.yaml", "source: Smith, Games: a book\nalso_called: one name, another")
    base = load_variant("base.yaml", settings="fan=shuffled")
    assert (base.source, base.also_called) == (("Smith, Games: a book",), ("one name", "another"))
    child = variant_from(write, "extends: base.yaml")
    assert (child.source, child.also_called) == ((), ())
    listed = variant_from(write, "source:\n  - https://example.org/a#b\n  - Smith, 1882")
    assert listed.source == ("https://example.org/a#b", "Smith, 1882")


def test_a_parent_is_found_from_the_folder_of_its_child(write):
    write("my rules/été.yaml", "fan: shuffled")
    write("my rules/sub/ours.yaml", "extends: ..\\été.yaml")
    assert load_variant("my rules/sub/ours.yaml").fan == "shuffled"


def test_a_file_may_share_its_stem_with_the_built_in_that_it_extends(write):
    assert load_variant(write("classic.yaml", "fan: shuffled")).max_players == 12
    assert load_variant("classic").fan == "arranged"


def test_a_loop_of_parents_is_shown_file_by_file(write):
    write("b.yaml", "extends: ours.yaml")
    message = refusal(variant_from, write, "extends: b.yaml")
    assert message.startswith("b.yaml:1:10: ")
    assert "ours.yaml -> b.yaml -> ours.yaml" in message


def test_anchors_and_merge_keys_are_understood(write):
    text = "players: {min: &n 3}\ndeal: {<<: {cut: no, First: 2}, first: *n}"
    deal = variant_from(write, text).rules["deal"]
    assert (deal.cut, deal.first) == (False, 3)


@pytest.mark.parametrize(
    ("typed", "players"),
    [
        ("4", (4, 4)),
        ("2-6", (2, 6)),
        ("3 – 16", (3, 16)),
        ("3 to 5", (3, 5)),
        ("{max: 5}", (2, 5)),
        ("3 or more", (3, 12)),
    ],
)
def test_players_may_be_a_number_or_a_range(write, typed, players):
    variant = variant_from(write, f"players: {typed}")
    assert (variant.min_players, variant.max_players) == players


def test_ranks_may_be_a_range(write):
    assert len(variant_from(write, "deck: {ranks: 7-A}").pack.deck) == 32


@pytest.mark.parametrize(
    "typed", ["{yes: no, 1: one}", "[[yes, no], [1, one]]", "\n  - yes: no\n  - 1: one"]
)
def test_pairs_of_two_words_may_be_written_in_three_ways(write, typed):
    variant = variant_from(write, f"removal: none\ndeck:\n  rule: pictures\n  pairs: {typed}")
    assert variant.rules["deck"].pairs == (("yes", "no"), ("1", "one"))


def test_pictures_may_have_a_line_each(write):
    text = "removal: none\ndeck:\n  rule: pictures\n  pairs:\n    Black Cat\n    Dog\n"
    assert variant_from(write, text).rules["deck"].pairs == ("Black Cat", "Dog")


@pytest.mark.parametrize(
    ("text", "place", "advice"),
    [
        ("pickup: {take_from: left}", "1:10", "{rule: draw_onward, take_from: next}"),
        ("pickup: {rule: draw_onward, take_from: right}", "1:40", "take_from: previous}"),
        ("pickup: {opener: youngest}", "1:18", "{rule: named, who: the youngest, then: same}"),
        ("removal: QC", "1:10", "`{rule: cards, cards: [QC]}`"),
        ("removal: {cards: [QC]}", "1:11", "`{rule: cards, cards: [QC]}`"),
        ("removal: jacks", "1:10", "`{rule: rank, rank: J}`"),
        ("removal: cards", "1:1", "removal.cards: this is needed"),
        ("removal:\nfan: shuffled", "1:9", "Choose from: rank, cards, random, none."),
        ("name: x\ndeck: pictures", "2:1", "write `removal: none`"),
        ("extends: akulina\ndeck: {ranks: 2-9}", "2:1", "inherited from akulina"),
        ("name: x\nremoval: {count: 5}", "2:1", "only four queens"),
        ("rounds: 5", "1:1", "belongs in a tournament file"),
        ("jokers: 1", "1:1", "belongs under `deck`"),
        ("deal.first: 0", "1:1", "`deal: {first: ...}`"),
        ("deal: {cards: 12}", "1:8", "`deal: {each: 7}`"),
        ("cards: 12", "1:1", 'there is no key "cards"'),
        ("draw_pile: true", "1:1", "`deal: {each: 7}`"),
        ("deal: draw pile", "1:7", "`deal: {each: 7}`"),
        ("elimination: yes", "1:1", "`match: knockout`"),
        ("scoring: elimination", "1:10", "`match: knockout`"),
        ("dealer: youngest", "1:9", "{rule: named, who: the youngest}"),
        ("deck: {rule: pictures, copies: 3}", "1:32", "must be a multiple of 2"),
        ("knockout: yes", "1:1", "write `match: knockout`"),
        ("wild: [JOKER]", "1:1", "Wild cards cannot be played"),
        ("pairing: {wild: [JOKER]}", "1:11", "Wild cards cannot be played"),
        ("match: {rounds: 5}", "1:9", "`oldmaid run --rounds` or `oldmaid odds --match-rounds`"),
        ("deck: {jokers: 1}\nremoval: random", "2:1", "the joker itself"),
        ("interlude:\n  rule: swap_hands\n  steps:\n  - 1\n  -\n  - 2", "5:4", "blank"),
        ("deal: {opener: 1}", "1:8", "belongs under `pickup`"),
        ("deck:\n  packs: 2\n  removal: none", "3:3", "starts at the margin"),
        ("dealer:\n  random: {then: same}", "2:3", "write `rule: random`"),
        ("interlude: {rule: swap_hands, steps: [1 2, x]}", "1:44", '"x" is not a whole number'),
        ("deck: {jokers:1}", "1:8", "space is missing"),
        ("deck: {packs: 1,0}", "1:15", "ambiguous"),
        ("deck:\n  rule: pictures\n  pairs: cat, dog and fish", "3:10", "one item or two"),
        ("deck:\n  rule: pictures\n  pairs: [12]", "3:10", "without brackets"),
        ("players: 6-2", "1:10", "`min` (6) is above `max` (2)"),
        ("players: 1", "1:10", "at least 2"),
        ("modifiers: [{by: 2}]", "1:13", "needs its `rule`"),
        ("extends: famly", "1:10", 'Did you mean "family"?'),
        ("extends: family.yaml", "1:10", "just its name: family"),
        ("extends: [family, bluff]", "1:10", "one variant"),
        ("plugins: [gone.py]", "1:11", "gone.py"),
    ],
)
def test_a_mistake_is_laid_at_the_users_own_line_with_advice(write, text, place, advice):
    message = refusal(variant_from, write, text)
    assert message.startswith(f"ours.yaml:{place}: ")
    assert advice in message


def test_several_mistakes_are_reported_together_in_order(write):
    text = """
        deal: {packet: 0, cut: maybe}
        fan: mixed
        removel: none
        deck: {jokers: x}
        pairing: {unpairable: [QS, 1D]}
        fan: shuffled
    """
    places = [line.split(": ")[0] for line in refusal(variant_from, write, text).splitlines()]
    assert places == [
        f"ours.yaml:{at}" for at in ("1:16", "1:24", "2:6", "3:1", "4:16", "5:28", "6:1")
    ]


def test_a_broken_deck_does_not_make_its_pictures_mistakes_too(write):
    text = "extends: donkey\ndeck: {pairs: 2.5}\npairing: {unpairable: [Donkey]}"
    assert len(refusal(variant_from, write, text).splitlines()) == 1


def test_an_unknown_name_that_matches_a_file_gives_the_path(write):
    write("configs/ours.yaml", "fan: shuffled")
    assert "configs/ours.yaml" in refusal(load_variant, "ours")


def test_other_peoples_options_get_the_same_care(write):
    write("rules.py", RULES)
    text = "plugins: rules.py\nscoring:\n  rule: Flat\n  Each: 0,5\n  spared: 2c 2d"
    rule = variant_from(write, text).rules["scoring"]
    assert (rule.points, rule.spared) == (0.5, (Card(2, "C"), Card(2, "D")))


@pytest.mark.parametrize("alias", ['"each"', 'AliasChoices("every", "each")'])
def test_an_option_may_be_read_under_another_name(write, alias):
    code = RULES.replace('alias="each"', f"validation_alias={alias}")
    write("rules.py", f"from pydantic import AliasChoices{code}")
    variant = variant_from(write, "plugins: rules.py\nscoring: {rule: flat, each: 40%}")
    assert variant.rules["scoring"].points == 0.4
    assert variant_from(write, dump("ours.yaml")) == variant


def test_a_path_in_an_option_starts_from_the_folder_of_its_file(write):
    table = write("club/table.csv", "")
    path = write("club/ours.yaml", "scoring: {rule: flat, table: table.csv}")
    variant = load_variant(path, plugins=write("rules.py", RULES))
    assert variant.rules["scoring"].table == table.absolute()


def test_a_file_is_found_however_its_accents_are_stored(write):
    write("e\u0301te\u0301.yaml", "fan: shuffled")
    assert variant_from(write, "extends: été.yaml").fan == "shuffled"


def test_modifiers_and_plugins_add_to_the_parents_and_cards_are_checked_against_the_result(write):
    path = write("base/rules.py", RULES)
    write("base/base.yaml", "plugins: [rules.py]\nmodifiers: extra")
    text = """
        extends: base/base.yaml
        modifiers: [{rule: extra, picture: Dog}]
        scoring: {rule: flat, spared: [cat, dog]}
    """
    variant = variant_from(write, text)
    assert [rule.picture for rule in variant.modifiers] == ["Cat", "Dog"]
    assert variant.rules["scoring"].spared == (Card("Cat"), Card("Dog"))
    assert variant.plugins == (str(path.absolute()),)


def test_a_validator_that_refuses_names_the_rule(write):
    plugins = [write("rules.py", RULES)]
    message = refusal(variant_from, write, "scoring: {rule: flat, each: -1}", plugins=plugins)
    assert message == 'ours.yaml:1:29: scoring.each: no rewards. (The rule is "flat".)'


def test_a_validator_that_crashes_names_the_rule_and_shows_only_its_own_code(write):
    with pytest.raises(PluginError, match='the rule "flat" raised ZeroDivisionError') as caught:
        variant_from(write, "scoring: {rule: flat, each: 0}", plugins=[write("rules.py", RULES)])
    assert "1 / points" in str(caught.value)
    assert "oldmaid_core" not in str(caught.value)


def test_a_dump_names_only_the_plugin_files_that_it_needs(write):
    files = [write("rules.py", RULES), write("idle.py", "")]
    variant = variant_from(write, "scoring: {rule: flat, note: 'none'}", plugins=files)
    options = [f"--plugin={file}" for file in files]
    again = load_variant(write("elsewhere/copy.yaml", dump("ours.yaml", *options)))
    assert again == variant
    assert (again.plugins, again.rules["scoring"].note) == (variant.plugins[:1], "none")


@pytest.mark.parametrize("wrong", [None, 3, ".", "./", "gone.yaml", "a\0b", "x" * 5000])
def test_what_is_no_variant_is_one_of_our_errors(wrong):
    assert refusal(load_variant, wrong)
