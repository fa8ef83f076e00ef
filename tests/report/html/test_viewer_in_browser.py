"""The round viewer in Chromium."""

import json
import re
from dataclasses import replace

import pytest

from oldmaid_core import Strategy, load_variant, play_match
from oldmaid_core.report.html.pages import tournament_page
from tests.report.hostile import NAMES, write_tournament
from tests.report.samples import SHORT_PACK, played

pytestmark = pytest.mark.slow

MATCH = ["replay", "--bot=hider", "--bot=keeper", "--bot=sorter", "--rounds=2", "--format=json"]
KNOCKOUT = ["replay", "knockout", *MATCH[1:4], "--format=json", f"--set={SHORT_PACK}"]
KNOCKED_OUT = ["knocked out of the match"]
SHORT = {"deck.ranks": "9-A"}
TWELVE = ["replay", *["--bot=random"] * 12, "--table-size=12", "--rounds=1"]
TALKER = """
    from oldmaid_core import Dealt, Strategy

    class Talker(Strategy):
        def observe(self, event):
            if isinstance(event, Dealt) and event.cards:
                print("I see my cards")

        def pick(self, view):
            print("I pick")
            return {}[0] if view.round == 3 else 0
"""
FACE = """(card) => card.querySelector(".index, bdi")?.textContent.replace("\ufe0e", "") ?? ''"""
# Just before each draw, the cards that lie in each hand. A card that is face down is "".
HANDS_AT_DRAWS = """() => {
    const [viewer] = viewers, found = [];
    const held = (hand) => [...hand.querySelectorAll(".card:not(.new)")].map(FACE);
    for (const step of viewer.steps.keys()) {
        viewer.show(step);
        if (document.querySelector(".taken")) {
            found.push([...document.querySelectorAll(".hand")].map(held));
        }
    }
    return found;
}""".replace("FACE", FACE)
# Whether the middle of each element is in the window, with nothing over it.
ARE_IN_SIGHT = """(all) => all.map((each) => {
    const { x, y, width, height } = each.getBoundingClientRect();
    return each.contains(document.elementFromPoint(x + width / 2, y + height / 2));
})"""
LETTERS = str.maketrans("♣♦♥♠", "CDHS")


def faces(page, seat):
    hand = page.locator(".hand").nth(seat).locator(".card")
    return [text.translate(LETTERS) for text in hand.evaluate_all(f"(x) => x.map({FACE})")]


def step_to(page, selector):
    """Go on to the next step that shows this."""
    go_on = """(selector) => {
        do viewers[0].go("next"); while (!document.querySelector(selector) && !viewers[0].isAtEnd);
    }"""
    page.evaluate(go_on, selector)
    assert page.locator(selector).count()


def badges(page):
    return [seat.locator(".badge").all_inner_texts() for seat in page.locator(".seat").all()]


def lives(page):
    found = (re.search(r"(\d+) li[fv]e", text) for text in page.locator(".seat").all_inner_texts())
    return [int(each[1]) if each else 0 for each in found]


def test_the_viewer_steps_by_button_and_by_key_from_round_to_round(visit):
    page = visit(*MATCH)
    replay = json.loads(visit.stdout)
    page.keyboard.press("ArrowLeft")
    assert page.inner_text(".count").startswith("Step 1 of")
    page.keyboard.press("ArrowRight")
    assert "is dealt 17 cards" in page.inner_text(".caption")
    page.click("text=Next")
    assert "lays down" in page.inner_text(".caption")
    page.get_by_label("Last step").click()
    first = replay["rounds"][0]
    assert faces(page, first["loser"]) == [first["maid"]]
    page.keyboard.press("ArrowRight")
    assert page.inner_text(".caption").startswith("Round 2")
    page.click("text=Back")
    assert f"{replay['seats'][first['loser']]} is left with the maid" in page.inner_text(".caption")


def test_a_seat_sees_its_own_cards_and_the_backs_of_the_others(visit):
    page = visit(*MATCH)
    replay = json.loads(visit.stdout)
    page.keyboard.press("ArrowRight")
    dealt = replay["rounds"][0]["hands"]
    assert [faces(page, seat) for seat in range(3)] == dealt
    page.select_option(".view", label=f"As {replay['seats'][1]} saw it")
    assert [faces(page, seat) for seat in range(3)] == [[""] * 17, dealt[1], [""] * 17]


@pytest.fixture(scope="module")
def small_run():
    return played("hider", "keeper", "sorter", rounds=1, repetitions=1)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("bluff", SHORT | {"deck.packs": 2, "pairing.discards": "face_up"}),
        ("family", SHORT | {"deal.each": 3}),
        ("classic", SHORT | {"interlude": {"rule": "swap_hands", "every": 2, "steps": [1, -1]}}),
        ("classic", {"deck.ranks": [3, 4, 6, 7, "Q"], "pairing": "sum"}),
        ("donkey", {"deck.pairs": {"hot": "cold", "up": "down", "in": "out", "on": "off"}}),
    ],
)
def test_the_table_shows_the_hands_that_the_bots_hold(show, small_run, name, settings):
    views = []

    class Witness(Strategy):
        def pick(self, view):
            views.append(view)
            return super().pick(view)

    (record,) = play_match(load_variant(name, settings=settings), [Witness] * 3, rounds=1).rounds
    (variant,) = small_run.variants
    variant = replace(variant, details=replace(variant.details, sample=record))
    page = show(tournament_page(replace(small_run, variants=(variant,))))
    for option, watcher in enumerate((None, 0, 1, 2)):
        page.select_option(".view", index=option)
        pictures = page.evaluate(HANDS_AT_DRAWS)
        assert len(pictures) == len(views) > 0
        for hands, view in zip(pictures, views, strict=True):
            assert tuple(map(len, hands)) == view.hand_sizes
            shown = sorted(card.translate(LETTERS) for card in hands[view.seat])
            is_open = watcher in (None, view.seat)
            assert shown == sorted(str(card) if is_open else "" for card in view.hand)
        assert faces(page, record.loser) == [str(record.maid)]


def test_the_pile_is_drawn_as_cards_and_runs_down(visit):
    page = visit(*MATCH, "--set=deal.each=5")
    assert page.locator(".pile .card.back").count() == 36
    step_to(page, ".new")
    assert page.locator(".pile .card.back").count() == 35
    assert "35 cards" in page.inner_text(".pile")
    step_to(page, ".taken")
    assert page.locator(".pile").count() == 0


def test_a_swap_is_marked_with_its_caller_and_with_whose_hand_each_seat_got(visit):
    page = visit("replay", "shuffle-time", *["--bot=random"] * 4, "--rounds=3", "--format=json")
    match = json.loads(visit.stdout)
    swap = next(draw["swap"] for each in match["rounds"] for draw in each["draws"] if draw["swap"])
    page.select_option(".view", index=1)
    step_to(page, ".swap")
    expected = [["called the swap"] if seat == swap["caller"] else [] for seat in range(4)]
    for giver, taker in enumerate(swap["to"]):
        expected[taker] += [f"⇄ hand from {match['seats'][giver]}"] * (giver != taker)
    assert [[text for text in each if text != "safe"] for each in badges(page)] == expected
    page.click("[data-go=next]")
    assert page.locator(".swap").count() == 0


def test_lives_run_down_and_each_knockout_is_told_as_it_happens_until_one_wins(visit):
    page = visit(*KNOCKOUT, "--set=match.lives=2")
    match, left = json.loads(visit.stdout), [2, 2, 2]
    for round_ in match["rounds"]:
        page.get_by_label("Last step").click()
        page.click("[data-go=back]")
        assert lives(page) == left
        assert page.locator(".gone").count() == left.count(0)
        assert not page.locator(".winner, .result").count()
        page.click("[data-go=next]")
        loser = round_["loser"]
        left[loser] -= 1
        told = "loses a life, which leaves 1." if left[loser] else "drops out of the match."
        assert f"{match['seats'][loser]} {told}" in page.inner_text(".lines")
        assert lives(page) == left
        expected = [["safe"] if each else KNOCKED_OUT for each in left]
        expected[loser] = [] if left[loser] else KNOCKED_OUT
        if round_ is match["rounds"][-1]:
            expected[match["places"].index(1)] = ["wins the match"]
        assert badges(page) == expected
        page.keyboard.press("ArrowRight")
    assert page.inner_text(".result").startswith(f"{match['seats'][left.index(max(left))]} wins")


def test_a_round_shown_alone_has_the_lives_that_were_left_and_its_knockout(visit):
    visit(*KNOCKOUT, "--set=match.lives=2")
    losers = [round_["loser"] for round_ in json.loads(visit.stdout)["rounds"]]
    before = next(at for at, seat in enumerate(losers) if seat in losers[:at])
    page = visit(*KNOCKOUT, "--set=match.lives=2", f"--round={before + 1}")
    assert lives(page) == [2 - losers[:before].count(seat) for seat in range(3)]
    page.get_by_label("Last step").click()
    assert badges(page) == [KNOCKED_OUT if at == losers[before] else ["safe"] for at in range(3)]


def test_a_reports_round_tells_its_knockout_and_names_no_winner(show):
    result = played("hider", "keeper", "sorter", variants=["knockout"], rounds=None, repetitions=1)
    page, loser = show(tournament_page(result)), result.variants[0].details.sample[-1].loser
    assert lives(page) == [1, 1, 1]
    page.get_by_label("Last step").click()
    assert badges(page) == [KNOCKED_OUT if seat == loser else ["safe"] for seat in range(3)]


def test_a_match_on_points_ends_with_those_who_share_the_win(visit):
    page = visit(*MATCH, "--rounds=1")
    loser = json.loads(visit.stdout)["rounds"][0]["loser"]
    page.get_by_label("Last step").click()
    assert badges(page) == [[] if seat == loser else ["shares the win"] for seat in range(3)]
    assert page.inner_text(".result").startswith("The winners, with 0 points each:")


def test_where_the_maid_is_wanted_nobody_is_called_safe(visit):
    page = visit("replay", "reverse", *MATCH[1:])
    step_to(page, ".badge")
    assert set(page.locator(".badge").all_inner_texts()) == {"out of the round"}


def test_the_rules_open_with_one_tap_and_the_keys_then_leave_the_round_alone(visit):
    page = visit(*KNOCKOUT, width=320, height=568)
    assert page.is_hidden(".rules")
    page.click(".show-rules")
    assert load_variant("knockout").description in page.inner_text(".rules")
    page.keyboard.press("ArrowRight")
    page.click("text=Close")
    assert page.is_hidden(".rules")
    assert page.inner_text(".count").startswith("Step 1 of")


@pytest.mark.parametrize("size", [(320, 568), (360, 740), (1200, 800)], ids=str)
@pytest.mark.parametrize("scroll", ["0", "document.body.scrollHeight"], ids=["top", "foot"])
def test_next_stays_under_the_finger_from_the_first_step_to_the_last(visit, size, scroll):
    page = visit(*KNOCKOUT[:-1], "--set=deal.each=12", width=size[0], height=size[1])
    page.click("[data-go=next]")
    walk = f"""() => {{
        const [back, next] = document.querySelectorAll("[data-go=back], [data-go=next]");
        const places = new Set();
        for (scrollTo(0, {scroll}); !viewers[0].isAtEnd; next.click()) {{
            const {{ x, y, width }} = next.getBoundingClientRect();
            places.add(`${{x}} ${{y}} ${{width}}`);
        }}
        const fit = [back, next].every((each) =>
            each.scrollWidth <= each.clientWidth && each.scrollHeight <= each.clientHeight);
        return [places.size, back.offsetTop === next.offsetTop, fit];
    }}"""
    assert page.evaluate(walk) == [1, True, True]
    assert page.input_value(".round") == "Round 2"
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]


def test_on_a_phone_the_link_to_the_overview_covers_no_button(show):
    result = played("hider", "keeper", variants=("classic", "bluff"), settings=(SHORT_PACK,))
    page = show(tournament_page(result), width=320, height=568)
    page.click("#variant-1 > summary")
    page.eval_on_selector("#variant-1 .viewer", "(viewer) => viewer.scrollIntoView()")
    assert page.eval_on_selector_all("#variant-1 [data-go]", ARE_IN_SIGHT) == [True] * 4


def test_on_a_phone_a_word_is_large_and_whole_and_inside_its_card(visit, write):
    pairs = "{speed limit: Geschwindigkeitsbegrenzung, sorry: Entschuldigung, كبير: صغير}"
    write("words.yaml", f"extends: opposites\ndeck: {{pairs: {pairs}}}\nplayers: 3")
    page = visit("replay", "words.yaml", *MATCH[1:], width=320)
    page.click("[data-go=next]")
    measure = """(words) => words.map((word) => {
        const range = document.createRange(), card = word.parentNode.getBoundingClientRect();
        range.selectNodeContents(word);
        const { left, right } = range.getBoundingClientRect();
        return parseFloat(getComputedStyle(word).fontSize) >= 13
            && range.getClientRects().length <= word.textContent.split(" ").length
            && card.left <= left && right <= card.right && card.right <= innerWidth;
    })"""
    assert page.eval_on_selector_all(".card bdi", measure) == [True] * 7


@pytest.mark.parametrize("how", ["back", "reload", "cache"])
def test_the_menus_match_the_table_when_the_browser_comes_back(visit, how):
    def shown():
        controls = [page.input_value(each) for each in (".round", ".view", "input")]
        return *controls, page.inner_text(".count"), page.inner_html(".felt")

    page = visit(*MATCH)
    opened = shown()
    page.select_option(".round", index=1)
    page.select_option(".view", index=2)
    page.get_by_label("Last step").click()
    left = shown()
    if how == "back":
        page.goto("about:blank")
        page.go_back()
    elif how == "reload":
        page.reload()
    else:  # as a browser may leave the controls of a page from its back-forward cache
        page.evaluate("""() => {
            for (const menu of document.querySelectorAll("select")) menu.selectedIndex = 0;
            document.querySelector("input").value = 0;
            dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
        }""")
    assert shown() in (opened, left)


def test_stepping_back_into_a_round_sets_the_menu_and_the_slider(visit):
    page = visit(*MATCH)
    last = page.get_attribute("input", "max")
    page.select_option(".round", index=1)
    page.click("[data-go=back]")
    assert (page.input_value(".round"), page.input_value("input")) == ("Round 1", last)


@pytest.mark.parametrize(("width", "height"), [(390, 844), (844, 390), (1280, 720)])
def test_at_twelve_seats_the_buttons_the_caption_and_the_move_stay_in_sight(visit, width, height):
    page = visit(*TWELVE, width=width, height=height)
    page.locator(".viewer").scroll_into_view_if_needed()
    draws = 0
    while draws < 14:  # once round the table, so that the last seat meets the first
        page.keyboard.press("ArrowRight")
        if page.locator(".taken").count():
            draws += 1
            things = "[data-go=next], .lines p:last-child, .taken, .new"
            assert page.eval_on_selector_all(things, ARE_IN_SIGHT) == [True] * 4


def test_on_a_phone_a_long_caption_says_that_there_is_more(visit):
    page = visit(*TWELVE, width=390, height=700)
    page.keyboard.press("ArrowRight")
    assert page.is_visible(".more")
    page.locator(".lines p").last.scroll_into_view_if_needed()
    page.wait_for_selector(".more", state="hidden")


def test_on_a_phone_the_labels_of_cards_do_not_overlap(visit):
    page = visit(*MATCH, width=390)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    spare = """(cards) => cards.map((card) => {
        const style = getComputedStyle(card), label = getComputedStyle(card, "::after");
        return card.offsetWidth + 2 * parseFloat(style.marginLeft) - parseFloat(label.width);
    })"""
    assert min(page.eval_on_selector_all(".paired", spare)) >= 0


def test_a_print_is_in_the_caption_of_what_the_bot_saw_or_did(visit, write):
    page = visit("replay", write("talker.py", TALKER), "--bot=hider", "--rounds=1", "--as=talker")
    captions = page.evaluate("""() => viewers[0].steps.map((_, step) => {
        viewers[0].show(step);
        return document.querySelector(".lines").textContent;
    })""")
    assert ["I see my cards" in each for each in captions] == ["is dealt" in x for x in captions]
    assert ["I pick" in each for each in captions] == ["talker takes" in x for x in captions]
    assert "[talker] I pick" in "".join(captions)


def test_the_replay_of_a_fault_opens_at_the_fault(visit, write):
    page = visit("replay", write("talker.py", TALKER), "--trial=talker", "--as=talker")
    assert page.input_value(".round") == "Round 3"
    printed, fault = page.locator(".lines p").all_inner_texts()
    assert (printed, "pick raised KeyError" in fault) == ("[talker] I pick", True)
    assert page.get_attribute("[data-go=next]", "aria-disabled") == "true"


def test_hostile_names_stay_text(visit, tmp_path):
    page = visit("run", write_tournament(tmp_path).name, width=360)
    page.click("#variant-1 > summary")
    page.click("#variant-1 [data-go=next]")
    assert set(NAMES[:4]) <= set(page.locator("#variant-1 .card").all_text_contents())
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_variants_start_closed_and_keys_step_only_a_viewer_in_sight(show):
    result = played("hider", "keeper", variants=("classic", "bluff"), settings=(SHORT_PACK,))
    page = show(tournament_page(result))

    def steps_after_a_key():
        page.keyboard.press("ArrowRight")
        return [int(text.split()[1]) for text in page.locator(".count").all_text_contents()]

    assert page.locator(".variant[open]").count() == 0
    assert steps_after_a_key() == [1, 1]
    page.click(".gaps >> text=bluff")
    assert steps_after_a_key() == [1, 1]
    page.locator("#variant-2 .felt").scroll_into_view_if_needed()
    assert steps_after_a_key() == [1, 2]
    page.click("#variant-2 >> text=Overview")
    assert page.eval_on_selector_all("#overview .standings", ARE_IN_SIGHT) == [True]
    assert steps_after_a_key() == [1, 2]


def test_the_end_of_a_later_round_gives_each_seats_total(visit):
    page = visit("replay", "scabby-queen", *MATCH[1:])
    first, second = (each["points"] for each in json.loads(visit.stdout)["rounds"])
    page.select_option(".round", "Round 2")
    page.click("[data-go=last]")
    facts = page.locator(".seat small").all_inner_texts()
    totals = [int(re.search(r"(\d+)\sin\sall", text)[1]) for text in facts]
    assert totals == [a + b for a, b in zip(first, second, strict=True)]
