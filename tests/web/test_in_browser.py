"""The table in Chromium, played as people play it."""

import re
import time

import pytest

from oldmaid_core import Drew, RoundEnded, Swapped
from oldmaid_core.report.faces import Face
from tests.recorder import RECORDER, recorded
from tests.web.visitors import last_entry

pytestmark = pytest.mark.slow

CARDS = "#felt:not([hidden]) #middle button:enabled"
ONWARD = "#panel:not([hidden]) > button"
STATE = """() => ({
    seats: [...document.querySelectorAll(".seat")].map((seat) => seat.ariaLabel),
    hand: [...$("hand").children].map((card) => card.ariaLabel),
    caption: $("caption").textContent,
})"""
# One tap on whatever there is to do. It tells what that was.
TAP = """(stopAt) => {
    if (stopAt && document.querySelector(stopAt)) return "stop";
    const shown = (selector) => document.querySelector(`#felt:not([hidden]) ${selector}`);
    const onward = document.querySelector("#panel:not([hidden]) > button");
    if (onward?.textContent.includes("Play again")) return "over";
    const call = shown('#call[aria-pressed="false"]:not([hidden])');
    const choice = shown(":is(#middle, #hand) button:enabled") ?? shown("#actions button");
    (onward ?? call ?? choice ?? $("hurry")).click();
    return "";
}"""


@pytest.fixture
def window(browser):
    """Open a link. The page may raise nothing, and ask for nothing from elsewhere."""
    contexts, wrong = [], []

    def window(link, width=900, context=None, **options):
        viewport = {"width": width, "height": 700}
        contexts.append(context or browser.new_context(viewport=viewport, **options))
        tab, site = contexts[-1].new_page(), link.rpartition("/")[0]
        tab.on("pageerror", lambda error: wrong.append(error.stack))
        tab.on("dialog", lambda dialog: (wrong.append(dialog.message), dialog.dismiss()))
        tab.on("request", lambda sent: sent.url.startswith(site) or wrong.append(sent.url))
        tab.goto(link)
        return tab

    yield window
    for context in contexts:
        context.close()
    assert not wrong


def play(*tabs, until=None):
    """To the end of the match, or until a tab shows something. That tab is returned."""
    deadline = time.monotonic() + 600
    while time.monotonic() < deadline:
        did = [tab.evaluate(TAP, until) for tab in tabs]
        if "stop" in did:
            return tabs[did.index("stop")]
        if set(did) == {"over"}:
            assert not until
            return None
        time.sleep(0.02)
    raise AssertionError(f"the match is stuck at {[tab.evaluate(STATE) for tab in tabs]}")


def of(kind):
    return [event for event in recorded() if isinstance(event, kind)]


def hand(tab):
    return tab.evaluate(STATE)["hand"]


def score_rows(tab):
    rows = tab.locator("#panel tr:has(td)").all()
    return {row.locator("bdi").inner_text(): row.locator("td").last.inner_text() for row in rows}


@pytest.mark.parametrize(
    "name", ["classic", "bluff", "free-for-all", "shuffle-time", "poto-sucio", "knockout"]
)
def test_two_people_in_two_windows_play_a_whole_match_with_a_reload(name, serve, window, write):
    rounds = [] if name == "knockout" else ["--rounds", 2]
    table = serve(name, "--seed", 4, *rounds, "--plugin", write("log.py", RECORDER), people=2)
    tabs = [window(table.links[0], 500), window(table.links[1], 320, reduced_motion="reduce")]

    play(*tabs, until="#panel:not([hidden]) table")
    for tab in tabs:
        play(tab, until="#panel:not([hidden]) table")
        tab.click(ONWARD)
    tab = play(*tabs, until=CARDS)
    before = tab.evaluate(STATE)
    tab.reload()
    tab.wait_for_selector(CARDS)
    assert tab.evaluate(STATE) == before
    assert "round 2" in tab.inner_text("#round")
    play(*tabs)

    ends = of(RoundEnded)
    totals = [f"{sum(end.points[seat] for end in ends):g}" for seat in range(4)]
    if name == "knockout":
        totals = ["gone" if total == "1" else "❤️" for total in totals]
    for seat, tab in enumerate(tabs):
        names = ["Player 1", "Player 2", "learner", "bluffer"]
        names[seat] = "You"
        assert score_rows(tab) == dict(zip(names, totals, strict=True))
        assert re.search("wins? the match|The winners", tab.inner_text("#panel h2"))
        best = "❤️" if name == "knockout" else min(totals, key=float)
        crowned = tab.locator("#panel tr:has-text('🏆') bdi").all_inner_texts()
        assert set(crowned) == {who for who, total in score_rows(tab).items() if total == best}
    assert len(ends) == (3 if name == "knockout" else 2)
    raised = {draw.raised for draw in of(Drew) if draw.offerer < 2}
    assert (0 in raised) == (name == "bluff")
    assert any(swap.caller < 2 for swap in of(Swapped)) == (name == "shuffle-time")


def test_a_turn_is_one_tap_and_every_move_is_announced(serve, window, write):
    table = serve("--rounds", 1, "--seed", 3, "--plugin", write("log.py", RECORDER))
    tab = window(table.links[0], has_touch=True, reduced_motion="reduce")
    tab.evaluate("""() => {
        window.heard = [];
        window.moved = 0;
        Element.prototype.animate = () => moved++;
        const note = (change) => heard.push(...[...change.addedNodes].map((p) => p.textContent));
        new MutationObserver((all) => all.forEach(note)).observe($("log"), { childList: true });
    }""")
    taps = 0
    while play(tab, until=f"{CARDS}, #panel table") and not tab.locator("#panel table").count():
        tab.locator(CARDS).last.tap()
        taps += 1
    assert taps == sum(draw.drawer == 0 for draw in of(Drew)) > 2
    assert all(draw.index == draw.fan_size - 1 for draw in of(Drew) if draw.drawer == 0)
    assert sum(
        bool(re.search(" takes? .* cards?[.:]", line)) for line in tab.evaluate("heard")
    ) == len(of(Drew))
    assert tab.evaluate("moved") == 0


def test_a_fan_is_ordered_by_dragging_or_by_keyboard(serve, window, write):
    table = serve("--seed", 3, "--plugin", write("log.py", RECORDER))
    tab = window(table.links[0])
    play(tab, until=CARDS)
    tab.click("#order")
    tab.reload()
    play(tab, until="#hand button")
    first, second, third, *rest = hand(tab)
    cards = tab.locator("#hand button")
    cards.nth(0).drag_to(
        cards.nth(2), source_position={"x": 9, "y": 50}, target_position={"x": 9, "y": 50}
    )
    assert hand(tab) == [second, third, first, *rest]
    tab.keyboard.press("ArrowLeft")
    assert hand(tab) == [second, first, third, *rest]
    cards.nth(0).click(position={"x": 20, "y": 50})
    wanted = [first, third, *rest, second]
    assert hand(tab) == wanted
    tab.click("#actions button")
    play(tab, until=CARDS)
    fan = [draw.fan for draw in of(Drew) if draw.offerer == 0][-1]
    assert [Face.of(card, {}).spoken for card in fan] == wanted


def test_the_keyboard_alone_plays_a_match_and_another(serve, window):
    options = ["--set=fan=bluffing", "--set=pickup=draw_anyone", "--rounds=1", "--seed=2"]
    tab = window(serve("shuffle-time", *options, "--bot=hider", "--bot=random").links[0])
    tab.wait_for_selector(ONWARD)
    tab.evaluate("setInterval(() => $('hurry').click(), 20)")
    asked = set()
    while not tab.locator("#panel table").count():
        tab.keyboard.press("Enter")
        tab.wait_for_selector(f"{ONWARD}, .asks :focus:is(button:enabled)")
        asked.add(tab.inner_text("#caption").split()[-1])
    assert {"up?", "want?", "hands?"} <= asked
    tab.keyboard.press("Enter")
    tab.wait_for_selector("#felt")
    play(tab, until=CARDS)
    assert "match 2, round 1" in tab.inner_text("#round")


def test_two_tabs_on_one_seat_keep_in_step(serve, window):
    (link,) = serve("--rounds", 2, "--seed", 3).links
    first = window(link)
    second = window(link, context=first.context)
    for tab in (first, second, second, first):
        play(tab, until=CARDS)
        size = tab.evaluate("newest")
        tab.locator(CARDS).last.click()
        for each in (first, second):
            each.wait_for_function(f"() => newest > {size}")
    for tab in (first, second):
        play(tab, until=CARDS)
    assert first.evaluate(STATE) == second.evaluate(STATE)
    first.click("#order")
    second.get_by_role("button", name="I order them").wait_for()


def test_a_server_that_has_stopped_is_said_to_have(serve, window):
    table = serve()
    tab = window(table.links[0])
    play(tab, until=CARDS)
    assert tab.locator("#trouble").is_hidden()
    table.kill()
    assert "The table does not answer" in tab.wait_for_selector("#trouble").inner_text()


def test_a_bot_that_fails_is_named_on_the_page_and_explained_at_the_terminal(serve, window, write):
    write(
        "clumsy.py",
        """
        from oldmaid_core import Strategy

        class Clumsy(Strategy):
            def pick(self, view):
                raise ValueError(f"I hold {view.hand}")
        """,
    )
    table = serve("--bot", "clumsy.py")
    tab = window(table.links[0])
    play(tab)
    assert 'The bot "clumsy" has failed.' in tab.inner_text("#panel")
    assert "I hold" not in tab.content()
    table.terminate()
    assert "pick raised ValueError: I hold" in table.communicate()[1]


def test_names_stay_text(serve, window, write):
    markup = "</script><img src=x onerror=alert(1)>"
    write("odd.yaml", f'name: "{markup}"\ndescription: "{markup}"\nextends: opposites\n'
          f'deck: {{pairs: {{"{markup}": b, c: d, e: f}}}}')  # fmt: skip
    write(
        "<img src=y onerror=alert(2)>.py",
        "from oldmaid_core import Strategy\nclass A(Strategy): pass",
    )
    table = serve("odd.yaml", "--rounds", 1, "--bot", "<img src=y onerror=alert(2)>.py")
    tab = window(table.links[0])
    tab.click("#open-rules")
    assert tab.inner_text("#rules").count(markup) >= 2
    tab.keyboard.press("Escape")
    play(tab)
    assert "<img src=y onerror=alert(2)>" in score_rows(tab)
    assert tab.locator("img").count() == 0


@pytest.mark.parametrize(
    ("name", "bots"),
    [("two-packs", 15), ("pouilleux", 1), ("schwarzer-peter", 1), ("opposites", 3)],
)
def test_all_fits_a_phone_of_320_pixels_and_can_be_read(name, bots, serve, window):
    tab = window(serve(name, "--seed", 3, *["--bot=random"] * bots).links[0], width=320)
    play(tab, until=CARDS)
    tab.wait_for_function("() => !document.getAnimations().length")
    edges, sizes = tab.evaluate("""() => [
        [...document.querySelectorAll("#felt :is(.fan > .card, .seat, button), header *")]
            .map((thing) => thing.getBoundingClientRect()).flatMap((box) => [box.left, box.right]),
        [...document.querySelectorAll("#hand :is(bdi, b)")]
            .map((words) => parseFloat(getComputedStyle(words).fontSize)),
    ]""")
    assert 0 <= min(edges) < max(edges) <= 320
    assert min(sizes) >= 12


def test_a_round_that_ends_before_a_first_choice_is_shown_even_after_a_reload(serve, window, write):
    write("brief.yaml", "extends: donkey\ndeck: {pairs: [Cat]}")
    table = serve("brief.yaml", "--seed=1", "--rounds=30", "--plugin", write("log.py", RECORDER))
    last_entry(table.links[0])
    assert of(RoundEnded)
    tab = window(table.links[0])
    assert "Play" in tab.inner_text(ONWARD)
    play(tab, until="#panel table")
    result = tab.inner_text("#panel")
    tab.reload()
    tab.wait_for_selector("#panel table")
    assert tab.inner_text("#panel") == result
    assert "round 1/30" in tab.inner_text("#round")


def test_a_wait_for_calls_is_explained_and_names_nobody(serve, window):
    tab = window(serve("shuffle-time", "--seed=3", people=2).links[0], width=320)
    while "Waiting" not in tab.inner_text("#caption"):
        tab.evaluate(TAP)
        time.sleep(0.05)
    assert tab.inner_text("#caption") == "Waiting for the others."
    assert tab.locator("#call").is_visible()
    hurry = tab.locator("#hurry").bounding_box()
    assert hurry["x"] + hurry["width"] <= 320


def test_a_phone_on_its_side_shows_the_whole_table(serve, window):
    tab = window(serve("--seed=4").links[0])
    tab.set_viewport_size({"width": 640, "height": 360})
    play(tab, until=CARDS)
    assert tab.evaluate("document.documentElement.scrollHeight") == 360
