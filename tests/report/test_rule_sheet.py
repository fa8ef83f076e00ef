import re

import pytest

from oldmaid_core import load_variant
from oldmaid_core.report.rule_sheet import aim, maid_sentence, rule_sections
from oldmaid_plugins.rules.match import Knockout
from oldmaid_plugins.rules.pickup import OfferOnward
from tests.game.stories import variant
from tests.terminal.typists import on_a_terminal

HOUSE = '''
    from oldmaid_core import Pickup, Rule, hookimpl

    class Biggest(Rule):
        """Whoever has the most cards draws from whoever has the fewest"""

        @hookimpl
        def oldmaid_pickup(self, table):
            holding = [at for at in range(table.players) if table.holding[at]]
            holding.sort(key=table.hand_sizes.__getitem__)
            return Pickup(holding[-1], [holding[0]])

    class Loud(Rule):
        words: str = "shout"

        @hookimpl(wrapper=True)
        def oldmaid_deal(self):
            return (yield)

        @hookimpl(wrapper=True)
        def oldmaid_scoring(self):
            return (yield)

        def describe(self):
            return WORDS[self.words]

    WORDS = {"shout": "Shout as you play.", "nothing": None}

    @hookimpl
    def oldmaid_event(event):
        raise AssertionError("an example is not a game")
'''


@pytest.fixture
def house(write, oldmaid):
    write("house.py", HOUSE)
    return lambda text: oldmaid("show", write("ours.yaml", f"plugins: [house.py]\n{text}"))


@pytest.fixture
def sheet(oldmaid):
    def sheet(name, /, **settings):
        return oldmaid("show", name, *(f"--set={key}={to}" for key, to in settings.items())).stdout

    return sheet


def test_the_sheet_names_the_game_and_starts_with_the_aim(sheet):
    classic = load_variant("classic")
    title, _, first, *_ = sheet("classic").split("\n\n")
    assert title.startswith("Old Maid: classic\n")
    assert first == f"The aim\n  {aim(classic)} {maid_sentence(classic)}"
    assert sheet("classic", name="Gran's old maid").startswith("Gran's old maid\n")


def test_the_sheet_is_prose_from_every_rule(sheet):
    classic, text = load_variant("classic"), sheet("classic")
    rules = [rule for stage, rule in classic.rules.items() if stage != "interlude"]
    assert all(rule.describe_in(classic.public_rules(4)) in text for rule in rules)
    assert "keep them hidden" in text
    assert "you are safe" in text
    assert "pile" not in text


@pytest.mark.parametrize(
    ("name", "settings", "words", "maid_loses"),
    [
        ("classic", {}, "Do not be left with the maid.", True),
        ("reverse", {}, "Be the one who is left with the maid.", False),
        ("classic", {"scoring": "first_out"}, "be the first to get rid of all your cards.", False),
        ("classic", {"scoring": "most_pairs"}, "more pairs than anyone else.", False),
        ("knockout", {"scoring": "most_pairs"}, "Do not be left with the maid.", True),
    ],
)
def test_the_aim_is_what_decides_the_match(sheet, name, settings, words, maid_loses):
    assert aim(load_variant(name, settings=settings)).endswith(words)
    assert ("holds the maid then loses" in sheet(name, **settings)) == maid_loses


def test_points_are_left_out_only_where_the_match_rule_promises_to_ignore_them():
    class Ours(Knockout):
        pass

    assert "point" not in rule_sections(load_variant("knockout"))["Who wins"]
    assert "one point" in rule_sections(variant(Ours()))["Who wins"]


def test_a_modifier_of_another_stage_as_well_still_speaks_where_points_are_ignored(house):
    assert "Shout as you play." in house("match: knockout\nmodifiers: [loud]").stdout


def test_a_subclass_may_add_to_its_parents_words_which_then_suit_either_direction():
    class Polite(OfferOnward):
        def describe(self):
            return f"{super().describe()} Say please."

    playing = rule_sections(variant(Polite(), direction="anticlockwise"))["Playing"]
    assert "Say please." in playing
    assert "to the player after you" in playing
    assert not re.search("left|right", playing)


@pytest.mark.parametrize(
    ("name", "settings", "words"),
    [
        ("vedma", {}, "the maid and one other queen. They make no pair. Stop at once"),
        ("akulina", {"removal": "random"}, "If that was taken out, the maid is the card that"),
        ("poto-sucio", {}, 'a pack of 48 cards: four each of "As", "Dos"'),
        ("make-ten", {}, "ace + 9, 2 + 8, 3 + 7, 4 + 6 and 5 + 5. The ace counts 1."),
        ("babanuki", {"deck.jokers": 3}, "Two jokers make a pair."),
        ("two-packs", {"removal": "none", "deck.without": "[QS]"}, "one queen of spades.\n"),
        ("knockout", {"players": 8, "deal.each": 7}, "nobody is out until the pile is gone"),
        ("jijinuki", {}, "For each new round, put the whole pack together"),
        ("shuffle-time", {"interlude.steps": "[-2]"}, "moves two places to the right."),
    ],
)
def test_it_says_what_is_special_about_the_game(sheet, name, settings, words):
    assert words in sheet(name, **settings)


def test_numbered_pictures_go_by_what_they_show(sheet):
    hidden = {"deck.singles": "[]", "removal": "cards", "removal.cards": "[Picture 3]"}
    text = sheet("schwarzer-peter", **hidden)
    assert "Take out one 🎈 Balloon card." in text
    assert "The maid is the 🎈 Balloon card." in text
    assert "Picture" not in text


def test_words_that_pair_are_listed_in_a_table_and_in_the_rules_alone(sheet):
    pairs = [["1/2", "2/4", "0,5", "50%"], ["1/3", "2/6"], "cat"]
    assert (
        rule_sections(load_variant("opposites", settings={"deck.pairs": pairs}))[
            "The list of pairs"
        ]
        == 'Pair "1/3" with "2/6"; "cat" with "cat"; any two of "1/2", "2/4", "0,5" and "50%".'
    )
    assert re.search(r"^  hot +cold\n  up +down$", sheet("opposites"), re.MULTILINE)
    assert "The list of pairs" not in sheet("donkey")


def test_each_size_of_table_has_its_own_list_of_pairs(write):
    text = "extends: opposites\nby_players: {2-3: {deck: {pairs: [[a, b]]}}}"
    rules = rule_sections(load_variant(write("ours.yaml", text)))
    assert rules["The list of pairs for 2 to 3 players"] == 'Pair "a" with "b".'
    assert '"hot" with "cold"' in rules["The list of pairs for 4 to 12 players"]


@pytest.mark.parametrize(
    ("settings", "next_player", "offerer"),
    [
        ({}, "left", "right"),
        ({"direction": "anticlockwise"}, "right", "left"),
        ({"pickup": "draw_onward"}, "left", "left"),
        ({"pickup": "draw_onward", "pickup.take_from": "previous"}, "left", "right"),
        ({"pickup": "draw_onward", "direction": "anticlockwise"}, "right", "right"),
    ],
)
def test_it_says_who_is_on_whose_left(sheet, settings, next_player, offerer):
    text = sheet("classic", **settings)
    assert f"the next player is the one on your {next_player}" in text
    draws = re.findall(r"(\w+) draws from (\w+), who is on \1's (\w+)", text)
    left_of = {"North": "East", "East": "South", "South": "West", "West": "North"}
    assert len(draws) == 3
    for drawer, other, side in draws:
        assert side == offerer
        assert left_of[drawer] == other if side == "left" else left_of[other] == drawer


def test_the_example_shows_a_pair_that_the_rules_allow_and_a_miss(sheet):
    text = sheet("pouilleux")
    pairs = re.findall(r"gets the (\w+) of (\w+)\. It pairs with the (\w+) of (\w+)", text)
    assert pairs
    assert "pairs with nothing" in text
    for rank, suit, other_rank, other_suit in pairs:
        assert rank == other_rank
        assert {suit, other_suit} in ({"clubs", "spades"}, {"hearts", "diamonds"})


@pytest.mark.parametrize(
    ("fan", "words"),
    [
        ("arranged", "in any order."),
        ("shuffled", "must mix"),
        ("bluffing", "push one"),
    ],
)
def test_it_says_what_the_fan_setting_means(sheet, fan, words):
    assert words in sheet("classic", fan=fan)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("classic", "the queen that is left without a partner."),
        ("akulina", "is the queen of spades."),
        ("babanuki", "is the joker."),
        ("donkey", "is the 🫏 Donkey card."),
        ("jijinuki", "may be any card."),
    ],
)
def test_it_names_the_maid(sheet, name, words):
    assert re.search(f"The maid .*{words}$", sheet(name), re.MULTILINE)


def test_the_example_suits_the_table_and_the_pack(sheet):
    assert "North and East sit" in sheet("classic", players="2")
    assert "Player 5 and Player 6 sit" in sheet("classic", players="6-8")
    assert "already over" in sheet("donkey", **{"deck.pairs": "0"})


def test_other_peoples_rules_speak_once_and_no_listener_hears_the_example(house):
    text = house("pickup: biggest\nmodifiers: [loud]").stdout
    assert "Whoever has the most cards draws from whoever has the fewest. " in text
    assert text.count("Shout as you play.") == 1


def test_the_example_is_played_by_the_variants_own_hooks(house):
    example = house("pickup: biggest").stdout.partition("pairs are down, ")[2]
    holdings, _, play = example.partition(". ")
    sizes = {name: int(size) for name, size in re.findall(r"(\w+) has (\d+)", holdings)}
    drawer, offerer = re.search(r"(\w+) draws from (\w+)", play).groups()
    assert (sizes[drawer], sizes[offerer]) == (max(sizes.values()), min(sizes.values()))


@pytest.mark.parametrize(("words", "problem"), [("x", "raised KeyError"), ("nothing", "gave None")])
def test_a_description_that_fails_names_its_rule(house, words, problem):
    result = house(f"modifiers: [{{rule: loud, words: {words}}}]")
    assert result.exit_code == 1
    assert result.stderr.startswith(f'modifier "loud": describe {problem}')


def test_lines_are_broken_only_to_fit_a_terminal(sheet):
    narrow = on_a_terminal("show", "donkey", columns=40)
    assert max(map(len, narrow.partition("Source")[0].splitlines())) <= 40  # an address stays whole
    assert narrow.split() == sheet("donkey").split()


def test_a_rule_that_depends_on_the_number_of_players_says_for_which(oldmaid, write):
    text = "players: 2-8\nby_players: {2-3: {fan: shuffled}, 8: {deck: {packs: 2}}}"
    shown = oldmaid("show", write("ours.yaml", text)).stdout
    assert re.search(r"\(With 2 to 3 players: [^.]* must mix [^.]*\.\)", shown)
    assert re.search(r"\(With 4 to 8 players: [^.]* in any order\.\)", shown)
    assert "(With 8 players: Use two ordinary packs of cards, with no jokers.) Take out" in shown
    assert shown.count("Take out one queen") == 1


def test_what_all_tables_share_is_said_once(sheet):
    assert "with no jokers. (With 2 to 6 players: Keep only the 7s," in sheet("vedma")
    assert sheet("vedma").count("ordinary pack") == 1


def test_it_gives_the_source_and_the_other_names(oldmaid, write):
    shown = oldmaid("show", write("ours.yaml", "source: Granny\nalso_called: [Grump]")).stdout
    assert shown.endswith("Also called\n  Grump\n\nSource\n  Granny\n")


def test_the_example_counts_the_cards_from_the_pile(sheet):
    example = sheet("classic", **{"deal.each": 3}).partition("Once the pile is gone")[2]
    sizes = [int(size) for size in re.findall(r"has (\d+) card", example)]
    assert len(sizes) == 4
    assert sum(sizes) % 2 == 1
    assert sum(sizes) > 4 * 3


def test_the_example_tells_of_a_swap(sheet):
    text = sheet("classic", interlude="swap_hands", **{"interlude.every": 1})
    assert "hands move: " in text
    assert "North's to East" in text


def test_a_pack_of_pictures_is_not_turned_up_to_find_the_dealer(sheet):
    assert "Draw lots to choose the dealer." in sheet("donkey", dealer="highest_card")
    assert "Draw lots" not in sheet("classic")
