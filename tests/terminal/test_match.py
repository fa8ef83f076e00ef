import re

import pytest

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
from tests.loading.variants.shown import SHIPPED
from tests.recorder import RECORDER, recorded
from tests.terminal.typists import chooses_at_random, fan_on, presses_enter, prompt, transcript

CARD = r"\b(?:10|[2-9JQKA])[CDHS]\b"


@pytest.fixture
def played(write):
    """What the person was shown, and all that really happened."""

    def played(variant, typist, *options, **named):
        write("events", b"")
        text = transcript(variant, typist, "--plugin", write("log.py", RECORDER), *options, **named)
        return text, recorded()

    return played


def of(kind, events):
    return [event for event in events if isinstance(event, kind)]


@pytest.mark.parametrize("name", SHIPPED)
def test_every_variant_can_be_played_to_its_winner(name):
    assert re.search("wins? the match|The winners", transcript(name, presses_enter, rounds=1))


@pytest.mark.parametrize(
    "name",
    ["classic", "jijinuki", "bluff", "free-for-all", "papaz-kacti", "poto-sucio", "shuffle-time"],
)
@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_the_cards_shown_are_just_those_that_the_seat_could_see(played, name, seed):
    text, events = played(name, chooses_at_random, rounds=1, seed=seed)
    seen = {card for _, card in of(RoundStarted, events)[0].turned}
    seen |= {card for dealt in of(Dealt, events) if dealt.seat == 0 for card in dealt.cards}
    seen |= {draw.card for draw in of(Drew, events) if draw.drawer == 0}
    seen |= {card for laid in of(Discarded, events) for card in laid.face_up}
    seen |= {taken.card for taken in of(TookFromPile, events) if taken.seat == 0}
    seen |= {card for swap in of(Swapped, events) for card in swap.hands[0] or ()}
    during_play = text.partition("left with the maid")[0]
    assert set(re.findall(CARD, during_play)) == {str(card) for card in seen if card.suit}


def test_what_is_typed_is_what_is_played(played):
    fans = []

    def typist(shown, rng):
        if prompt(shown).startswith("Order"):
            first, *others = fan_on(shown)
            fans.append([*others, first])
        return {"Order": "* 1", "Raise": "2", "Pick": "2", "Draw": "1"}.get(
            prompt(shown).split()[0]
        )

    text, events = played("bluff", typist, "--set", "pickup=draw_anyone", rounds=1)
    draws = [draw for draw in of(Drew, events) if draw.fan_size > 1]
    offers = [draw for draw in draws if draw.offerer == 0]
    assert [list(map(str, draw.fan)) for draw in offers] == fans
    assert (
        {draw.raised for draw in offers} == {draw.index for draw in draws if not draw.drawer} == {1}
    )
    targets = re.findall(r"  1  (\w+), with.*?You take .*?(\w+)'s", text, re.DOTALL)
    assert targets
    assert all(listed == taken_from for listed, taken_from in targets)


def test_a_wrong_entry_asks_again_and_changes_nothing(played):
    def fumbles(shown, rng):
        return "" if "or q to leave." in shown else "99"

    text, events = played("bluff", fumbles, rounds=1)
    assert events == played("bluff", presses_enter, rounds=1)[1]
    assert all(hint in text for hint in ("for each card to move", "n for none.", "from 1 to 2. Or"))


@pytest.mark.parametrize("seed", range(4))
def test_the_score_sheet_and_the_winners_follow_the_points(played, seed):
    text, events = played("babanuki", presses_enter, rounds=2, seed=seed)
    by_seat = zip(*(ended.points for ended in of(RoundEnded, events)), strict=True)
    points = dict(zip(("you", "learner", "bluffer", "hider"), by_seat, strict=True))
    *rows, _, result = text.rpartition("---\n")[2].splitlines()
    sheet = {name: list(map(float, figures)) for name, *figures in map(str.split, rows)}
    assert text.count("\nScore ") == 2
    assert sheet == {name: [*got, sum(got)] for name, got in points.items()}
    fewest = min(map(sum, points.values()))
    for name, got in points.items():
        assert (name in result.lower()) == (sum(got) == fewest)


@pytest.mark.parametrize(("entry", "calls"), [("y", True), ("No", False)])
def test_a_swap_is_called_only_if_the_person_says_so(played, entry, calls):
    def typist(shown, rng):
        return entry if prompt(shown).startswith("Call a swap") else ""

    text, events = played("classic", typist, "--set", "interlude=swap_hands", rounds=3)
    assert "Call a swap?" in text
    assert any(swap.caller == 0 for swap in of(Swapped, events)) == calls


def test_a_question_mark_shows_the_rules_and_changes_nothing(played):
    def curious(shown, rng):
        return "" if "Setting up:" in shown else "?"

    text, events = played("akulina", curious, rounds=1)
    assert events == played("akulina", presses_enter, rounds=1)[1]
    akulina = load_variant("akulina")
    rules = [akulina.rules[stage] for stage in ("deck", "pickup", "scoring")]
    assert all(rule.describe_in(akulina.public_rules(3)) in text for rule in rules)


@pytest.mark.parametrize("seed", range(3))
def test_a_knockout_goes_on_to_its_winner_whether_or_not_the_person_is_in_it(played, seed):
    text, events = played("knockout", presses_enter, seed=seed)
    names = ["you", "learner", "bluffer", "hider"]
    losers = [names[ended.loser] for ended in of(RoundEnded, events)]
    (winner,) = {*names} - {*losers}
    result = text.splitlines()[-1].lower()
    assert result.startswith(f"{winner} win")
    assert result.endswith(f"runners-up: {'; then '.join(reversed(losers))}.")
    watched = sum("you" in losers[:before] for before in range(3))
    assert text.count("You are out of the match") == watched
    assert re.search(f"^{losers[0]} +1 +- +- +1$", text, re.MULTILINE)
    assert not re.search(f"Cards held.*{losers[0]}", text.partition("Round 2")[2])


def test_numbered_pictures_are_called_what_they_show():
    text = transcript("schwarzer-peter", presses_enter, rounds=1)
    assert re.search("Apple|Train|Balloon", text)
    assert not re.search(r"Picture \d|🍎|🚂|🎈", text)  # the display has only ASCII
