"""What the server sends each seat, and what it takes from one."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oldmaid_core import (
    Dealt,
    Discarded,
    Drew,
    RoundEnded,
    RoundStarted,
    Swapped,
    TookFromPile,
    load_variant,
)
from oldmaid_core.report.faces import Face
from tests.loading.variants.shown import SHIPPED
from tests.recorder import RECORDER, recorded
from tests.terminal.typists import prompt, transcript
from tests.web.visitors import in_every_way, plainly, visiting

ORDINARY = load_variant("classic").pack.deck  # these may be turned up to find any dealer
BOTS = ["learner", "bluffer", "hider"]


def shown_by(event, seat):
    """The cards that a seat gets to see, worked out from the rules and not from `seen_by`."""
    match event:
        case RoundStarted():
            return [card for _, card in event.turned]
        case Dealt() if event.seat == seat:
            return event.cards
        case Discarded():
            return event.cards if event.seat == seat else event.face_up
        case TookFromPile() if event.seat == seat:
            return [event.card]
        case Swapped():
            return event.hands[seat]
        case Drew() if seat in (event.offerer, event.drawer):
            return event.fan if seat == event.offerer else [event.card]
        case RoundEnded():
            return [event.maid, *event.removed]
    return []


def cards_named(entry, table):
    """Every card that is anywhere in an entry, in any of the ways of writing it."""
    text = re.sub("lays? down", "", json.dumps(entry, ensure_ascii=False))  # "down" is a card too
    found = set()
    for card in {*table.pack.deck, *ORDINARY}:
        face = Face.of(card, table.pictures)
        ways = map(re.escape, {str(card), str(face), face.spoken})
        if re.search(rf"(?<!\w)({'|'.join(ways)})(?!\w)", text):
            found.add(card)
    return found


@pytest.mark.parametrize("name", SHIPPED)
def test_every_variant_is_played_out_and_a_seat_is_sent_only_the_cards_that_it_sees(name, write):
    plugins = [str(write("log.py", RECORDER))]
    with visiting(name, 2, BOTS[:2], plugins=plugins, seed=1) as visit:
        visit.play(in_every_way(0))
    table = load_variant(name).at(4)
    for seat in (0, 1):
        events, held, told = iter(recorded()), set(), 0
        for entry in visit.feed(seat):
            if entry["type"] == "move":
                event = next(events)
                assert cards_named(entry, table) == set(shown_by(event, seat))
                held = set() if isinstance(event, RoundStarted) else held
                held |= set(shown_by(event, seat))
                told += 1
            else:
                own = entry["type"] in ("fan", "question")
                assert cards_named(entry, table) <= (held if own else set())
        assert told == len(recorded())
        assert re.search("wins? the match|The winners", entry["result"])


@settings(max_examples=6)
@given(people=st.integers(1, 16), bots=st.integers(0, 15), seed=st.integers(0, 99))
def test_any_mix_of_people_and_bots_agrees_on_the_result(people, bots, seed):
    bots = max(min(bots, 16 - people), 2 - people)
    with visiting("two-packs", people, ["random"] * bots, seed=seed) as visit:
        visit.play(in_every_way(seed))
    (totals,) = {tuple(visit.feed(seat)[-1]["totals"]) for seat in range(people)}
    assert sorted(totals) == ["0"] * (people + bots - 1) + ["1"]


def types_plainly(shown, rng):
    ways = {"Pick": 1, "Call": "y", "Draw": 1, "Rais": "n"}
    return ways.get(prompt(shown)[:4], "")


@pytest.mark.parametrize(
    "name", ["classic", "bluff", "free-for-all", "shuffle-time", "poto-sucio", "knockout", "family"]
)
def test_one_person_gets_the_match_and_the_habits_that_the_terminal_gives(name, write):
    log = str(write("log.py", RECORDER))
    text = transcript(name, types_plainly, "--plugin", log, seed=5, rounds=3)
    at_the_terminal = recorded()
    write("events", b"")
    with visiting(name, 1, BOTS, plugins=[log], seed=5, rounds=3) as visit:
        visit.play(plainly)
    assert recorded() == at_the_terminal
    end = visit.feed(0)[-1]
    assert text.endswith("".join(f"{line}\n" for line in [end["result"], *end["habits"]]))


def test_each_person_is_told_of_their_own_habits_only():
    with visiting("classic", 2, [], rounds=5) as visit:
        while questions := visit.asked():
            ((seat, question),) = questions.items()
            keeps = seat == 1 and question["kind"] == "arrange"
            choice = list(range(len(question["cards"]))) if keeps else plainly(question)
            visit.answer(seat, question, choice)
    assert ["as they lie" in str(visit.feed(seat)[-1]["habits"]) for seat in (0, 1)] == [
        False,
        True,
    ]


def test_every_person_with_cards_is_asked_for_a_call_whoever_holds_the_maid(write):
    plugins = [str(write("log.py", RECORDER))]
    with visiting("shuffle-time", 3, ["keeper"], plugins=plugins, rounds=4, seed=2) as visit:
        visit.play(in_every_way(3))
    expected, sizes, may = [[], [], []], {}, set()
    for event, following in zip(recorded(), [*recorded()[1:], None], strict=True):
        match event:
            case Dealt():
                sizes[event.seat] = event.size
            case Discarded():
                sizes[event.seat] -= 2 * event.pairs
            case Drew():
                sizes[event.offerer] -= 1
                sizes[event.drawer] += 1
            case Swapped():
                sizes = {seat: len(hand) for seat, hand in enumerate(event.hands)}
        is_due = isinstance(following, Drew | Swapped) and not isinstance(event, Swapped)
        for seat in range(3):
            is_open = is_due and sum(map(bool, sizes.values())) >= 3
            expected[seat] += ["move", *["call_swap"] * bool(is_open and sizes[seat])]
    for seat in range(3):
        feed = visit.feed(seat)
        kinds = [entry.get("kind", entry["type"]) for entry in feed]
        assert [kind for kind in kinds if kind in ("move", "call_swap")] == expected[seat]
        may |= {entry["mayCall"] for entry in feed if entry.get("kind") == "call_swap"}
    assert may == {True, False}


def test_a_call_from_someone_without_the_maid_does_nothing(write):
    plugins = [str(write("log.py", RECORDER))]
    with visiting("shuffle-time", 4, [], plugins=plugins) as visit:
        visit.play(lambda q: not q["mayCall"] if q["kind"] == "call_swap" else plainly(q))
    assert not any(isinstance(event, Swapped) for event in recorded())


@pytest.mark.parametrize(
    ("kind", "choices"),
    [
        ("pick", [None, -1, 99, True, [0], 0.5, "0", {}]),
        ("arrange", [0, True, [], [0], [0, 0], [False, True], list(range(99))]),
        ("raise_card", [-1, 99, False, [0]]),
        ("choose_target", [None, -1, 4, True]),
        ("call_swap", [None, 2, [], "yes"]),
    ],
)
def test_an_illegal_answer_changes_nothing(kind, choices):
    everything = ["fan=bluffing", "pickup=draw_anyone"]
    with visiting("shuffle-time", 2, BOTS[:2], settings=everything) as visit:
        seat, question = visit.play(until=kind)
        before = visit.feed(0), visit.feed(1)
        assert {visit.answer(seat, question, choice) for choice in choices} == {400}
        assert (visit.feed(0), visit.feed(1)) == before


def test_only_the_seat_that_is_asked_is_heard_and_only_once():
    with visiting("classic", 2, BOTS[:2]) as visit:
        seat, question = visit.play(until="pick")
        before, post = (visit.feed(0), visit.feed(1)), visit.client.post
        right = {"question": question["number"], "choice": 0}
        for number in range(-2, question["number"] + 9):
            assert visit.answer(1 - seat, {"number": number}, 0) == 409
            assert number == question["number"] or visit.answer(seat, {"number": number}, 0) == 409
        for key in ("key", f"key{seat}x", "kéy0", f"KEY{seat}"):
            assert post(f"/{key}/answer", json=right).status_code == 404
            assert visit.client.get(f"/{key}/feed").status_code == 404
            assert "no seat" in visit.client.get(f"/{key}").text
        for body in (b"", b"\xff", b"[" * 9000, json.dumps(right | {"seat": 0})):
            assert post(f"/key{seat}/answer", data=body).status_code == 400
        assert visit.client.get(f"/key{seat}/answer", json=right).status_code == 405
        assert (visit.feed(0), visit.feed(1)) == before

        assert visit.answer(seat, question, 0) == 204
        visit.asked()
        after = visit.feed(0), visit.feed(1)
        assert visit.answer(seat, question, 0) == 409
        assert (visit.feed(0), visit.feed(1)) == after != before


def test_a_page_that_is_opened_again_is_sent_this_round_with_the_totals():
    with visiting("classic", 1, BOTS, rounds=3) as visit:
        visit.play()
    first = visit.client.get("/key0/feed").json[0]
    assert (first["method"], first["round"], sum(map(int, first["totals"]))) == ("start", 3, 2)


def test_each_knockout_is_told_after_its_round_with_the_lives(write):
    plugins, lives = [str(write("log.py", RECORDER))], [2] * 4
    with visiting("knockout", 2, BOTS[:2], plugins=plugins, settings=["match.lives=2"]) as visit:
        visit.play()
    scores = [entry for entry in visit.feed(0) if entry["type"] == "scores"]
    losers = [event.loser for event in recorded() if isinstance(event, RoundEnded)]
    for entry, loser in zip(scores, losers, strict=True):
        lives[loser] -= 1
        name = ["You drop", "Player 2 drops", "learner drops", "bluffer drops"][loser]
        assert entry["lives"] == lives
        assert entry["lines"] == [f"{name} out of the match."] * (lives[loser] == 0)


def test_a_page_holds_no_seed_and_no_other_link():
    with visiting("classic", 2, BOTS[:2], seed=918273) as visit:
        visit.play()
    sent = visit.client.get("/key0").text + json.dumps(visit.feed(0))
    assert "Player 2" in sent
    assert "918273" not in sent
    assert "key1" not in sent
