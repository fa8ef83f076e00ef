import pickle
import random
import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from random import Random

import gymnasium
import numpy as np
import pytest

from oldmaid_core import (
    Card,
    ConfigError,
    Drew,
    Game,
    IllegalAnswer,
    RoundEnded,
    Strategy,
    load_variant,
    play_match,
    rl,
)
from tests.running.bots import bot

EXCHANGE = """
    from oldmaid_core import Card, Rule, hookimpl

    class Exchange(Rule):
        '''These two cards are dealt in each other's place.'''

        a: Card
        b: Card

        @hookimpl(wrapper=True)
        def oldmaid_deal(self):
            other = {self.a: self.b, self.b: self.a}
            return [[other.get(card, card) for card in hand] for hand in (yield)]
"""


def legal(env):
    return list(np.flatnonzero(env.last()[0]["action_mask"]))


def part(env, name):
    return list(env.last()[0]["observation"][env.layout[name]])


def started(variant="classic", players=4, rounds=1, seed=0):
    env = rl.env(variant, players, rounds)
    env.reset(seed=seed)
    return env


def play_until(env, condition):
    rng = Random(0)
    while not condition(env.game):
        env.step(rng.choice(legal(env)))
    return env.game.view


def test_a_seed_deals_the_cards_of_the_game_with_that_seed_and_fixes_later_matches():
    first, second = started(seed=7), started(seed=np.int64(7))
    dealt = Game("classic", 4, 1, seed=7).events
    assert first.game.events == dealt
    first.reset()
    second.reset()
    assert first.game.events == second.game.events != dealt


@pytest.mark.filterwarnings("ignore:knockout ignores")
@pytest.mark.parametrize("name", ["classic", "mico", "knockout"])
def test_the_rewards_of_a_match_add_up_to_minus_its_points(name):
    env, rng = started(name, rounds=3), Random(0)
    totals = dict.fromkeys(env.agents, 0)
    for agent in env.agent_iter():
        _, reward, is_over, _, _ = env.last()
        totals[agent] += reward
        env.step(None if is_over else rng.choice(legal(env)))
    assert list(totals.values()) == [-points for points in env.game.points]
    assert sum(env.game.points) >= 3


def test_an_observation_counts_seats_from_the_observers_own():
    env = started(rounds=3)
    view = play_until(env, lambda g: (g.view.round, g.seat, g.question) == (2, 2, "pick"))
    order = [2, 3, 0, 1]
    assert part(env, "question") == [question == "pick" for question in rl.QUESTIONS]
    assert part(env, "hand_sizes") == [view.hand_sizes[seat] for seat in order] + [0] * 12
    assert part(env, "scores")[:4] == [view.scores[seat] for seat in order]
    assert part(env, "pairs")[0] == len(view.discards) / 2 > 0
    assert part(env, "hand") == [card in view.hand for card in env.layout.cards]
    assert part(env, "discards") == [card in view.discards for card in env.layout.cards]
    singles = ("opponent", "fan_size", "raised", "dealer", "round", "rounds", "players")
    expected = [3, view.fan_size, -1, order.index(view.dealer), 2, 3, 4]
    assert [part(env, name)[0] for name in singles] == expected
    assert legal(env) == list(range(view.fan_size))


def test_the_history_has_the_latest_draws_first_and_lasts_from_round_to_round():
    env, rng, rows = started("babanuki", players=3, rounds=3), Random(0), []
    while env.game.question:
        env.step(rng.choice(legal(env)))
        for draw in (event for event in env.game.events if isinstance(event, Drew)):
            suspect = draw.card == Card("JOKER") if 0 in (draw.drawer, draw.offerer) else -1
            row = [draw.drawer, draw.offerer, draw.index, draw.fan_size, -1, draw.paired, suspect]
            rows.insert(0, row)
        history = env.observe("player_0")["observation"][env.layout["history"]]
        assert history.reshape(32, 7).tolist() == (rows + [[-1] * 7] * 32)[:32]
    assert len(rows) > 32
    assert {row[-1] for row in rows} == {-1, 0, 1}


@pytest.mark.parametrize("index", [0, 2])
def test_to_arrange_is_to_say_where_the_maid_goes(index):
    env, joker = started("babanuki", players=2), Card("JOKER")
    view = play_until(env, lambda game: game.question == "arrange" and joker in game.view.hand)
    assert legal(env) == list(range(len(view.hand)))
    assert np.flatnonzero(part(env, "suspects")) == view.hand.index(joker)
    env.step(index)
    env.step(index)
    assert env.game.events[0].card == joker


def test_a_card_is_raised_by_its_index_and_the_last_action_raises_none():
    for action, raised in ((1, 1), (52, -1)):
        env = started("bluff")
        play_until(env, lambda game: game.question == "raise_card")
        env.step(action)
        assert part(env, "raised") == [raised]


def test_a_target_is_so_many_seats_onward():
    env = started("free-for-all")
    play_until(env, lambda game: game.question == "choose_target" and game.seat == 3)
    assert legal(env) == [1, 2, 3]
    env.step(2)
    assert env.agent_selection == "player_1"


@pytest.mark.parametrize(("action", "happens"), [(0, []), (1, ["Swapped"])])
def test_action_1_calls_a_swap(action, happens):
    env = started("shuffle-time")
    play_until(env, lambda game: game.question == "call_swap")
    env.step(action)
    assert [type(event).__name__ for event in env.game.events] == happens


@pytest.mark.parametrize("action", [40, -1, np.array([40])])
def test_an_action_outside_the_mask_is_refused_and_changes_nothing(action):
    env, untouched = started(), started()
    with pytest.raises(IllegalAnswer, match="the mask allows only"):
        env.step(action)
    for each in (env, untouched):
        play_until(each, lambda game: game.question is None)
    assert env.game.events == untouched.game.events


def played_with(make, action, mistakes=()):
    """The events of a match in which each step has this action, after those were refused."""
    env, events = make(), []
    env.reset(seed=0)
    while env.game.question:
        for mistake in mistakes:
            with pytest.raises(IllegalAnswer, match="neither an integer nor an array of one"):
                env.step(mistake)
        env.step(action)
        events += env.game.events
    return events


@pytest.mark.parametrize("make", [rl.env, rl.OneSeatEnv])
@pytest.mark.parametrize(
    "action", [False, np.int64(0), np.uint8(0), np.array(0), np.array([0])], ids=repr
)
def test_an_action_is_any_integer_or_an_array_of_one(make, action):
    assert played_with(make, action) == played_with(make, 0)


@pytest.mark.parametrize(("make", "action"), [(rl.env, 0), (rl.OneSeatEnv, 0), (rl.OneSeatEnv, 50)])
def test_an_action_of_any_other_type_is_refused_and_changes_nothing(make, action):
    scalars = [0.0, np.float32(0), np.False_, "0", None, [0]]
    arrays = [np.array(each) for each in ([0, 0], [0.0], [False], ["0"], 0.0)]
    mistakes = [*scalars, *arrays, np.zeros(0, int)]
    assert played_with(make, action, mistakes) == played_with(make, action)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["babanuki", "shuffle-time", "make-ten"])
def test_observations_are_equal_whenever_only_hidden_cards_differ(write, name):
    plugins, modifier = [write("exchange.py", EXCHANGE)], "modifiers={rule: exchange, a: 5C, b: %s}"
    variants = [load_variant(name, settings=modifier % b, plugins=plugins) for b in ("5C", "JOKER")]
    compared = 0
    for seed in range(25):
        ours, theirs = envs = [started(variant, players=6, seed=seed) for variant in variants]
        deceived = set(range(6))
        while deceived and ours.game.question and ours.game.view[:1] == theirs.game.view[:1]:
            for seat in sorted(deceived):
                seen = [[event.seen_by(seat) for event in env.game.events] for env in envs]
                if seen[0] != seen[1]:
                    deceived.remove(seat)
                    continue
                shown = [env.observe(f"player_{seat}") for env in envs]
                assert all(np.array_equal(shown[0][key], shown[1][key]) for key in shown[0])
                compared += 1
            for env in envs:
                env.step(0)
            if ours.game.question != theirs.game.question:
                break
    assert compared > 50


def episode(env, seed, act=lambda mask: np.flatnonzero(mask)[0]):
    steps = [(None, 0, False, False, env.reset(seed=seed)[1])]
    while not steps[-1][2]:
        mask = env.action_masks()
        assert list(mask) == list(steps[-1][4]["action_mask"])
        steps.append(env.step(act(mask)))
    return steps[1:]


def test_one_seat_plays_bots_that_see_only_their_own_side():
    heard = []

    class Listener(Strategy):
        def observe(self, event):
            heard.append(event)

    env = gymnasium.make("oldmaid/OldMaid-v0", opponents=["hider:habit=1", Listener], rounds=9)
    steps = episode(env, 0)
    assert sum(step[1] for step in steps) == -env.game.points[0] < 0
    assert not any(step[4]["illegal_action"] for step in steps)
    assert sum(isinstance(event, RoundEnded) for event in heard) == 9
    draws = [event for event in heard if isinstance(event, Drew)]
    assert all(draw.index == draw.fan_size - 1 for draw in draws if draw.drawer == 1)
    assert {draw.card for draw in draws if 2 not in (draw.drawer, draw.offerer)} == {None}


@pytest.mark.parametrize("make", [rl.env, rl.OneSeatEnv])
def test_a_copy_of_an_environment_plays_on_alike(make):
    env = make(rounds=3, render_mode="ansi")
    env.reset(seed=0)
    envs = [env, pickle.loads(pickle.dumps(env))]
    for each in envs:
        while each.game.question:
            each.step(0)
    assert envs[0].game.events == envs[1].game.events


def test_in_gymnasium_an_action_outside_the_mask_is_played_at_random_and_flagged():
    steps = episode(gymnasium.make("oldmaid/OldMaid-v0"), 0, act=lambda mask: 50)
    assert all(step[4]["illegal_action"] for step in steps)


def test_a_match_that_asks_this_seat_nothing_still_gives_its_reward():
    settings = ["deck={rule: pictures, pairs: 0}", "removal=none"]
    env = gymnasium.make("oldmaid/OldMaid-v0", variant=load_variant("classic", settings=settings))
    assert {tuple(step[1] for step in episode(env, seed)) for seed in range(10)} == {(0,), (-1,)}


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: rl.env(players=13), "for 2 to 12 players"),
        (lambda: rl.env(rounds=0), "at least 1"),
        (lambda: rl.OneSeatEnv(opponents=["hidder"]), 'Did you mean "hider"'),
        (lambda: rl.OneSeatEnv(opponents="hider"), "is a list"),
        (lambda: rl.env(render_mode="rgb_array"), 'None, "ansi" or "human", not .rgb_array'),
        (lambda: rl.OneSeatEnv(render_mode=""), 'None, "ansi" or "human"'),
    ],
)
def test_bad_arguments_are_refused_at_once(make, cause):
    with pytest.raises(ConfigError, match=cause):
        make()


@pytest.mark.slow
def test_without_the_extra_the_import_says_how_to_get_it():
    code = "import sys; sys.modules['gymnasium'] = None; import oldmaid_core.rl"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert done.stderr.strip().endswith("pip install gymnasium pettingzoo)")


def test_a_seeded_episode_is_play_matchs_even_if_a_bot_uses_the_global_generators(write):
    write(
        "dice.py",
        bot(
            "return (random.randrange(9) + np.random.randint(9)) % view.fan_size",
            top="import numpy as np",
        ),
    )

    class First(Strategy):
        def pick(self, view):
            return 0

    table = load_variant("classic", settings={"fan": "shuffled"})
    env = gymnasium.make("oldmaid/OldMaid-v0", variant=table, opponents=["dice.py"], rounds=5)
    match = play_match(table, [First, "dice.py"], seed=3)
    for callers_seed in range(2):
        random.seed(callers_seed)
        env.reset(seed=3)
        events, drawn = list(env.game.events), []
        while env.game.question:
            env.step(0)
            events += env.game.events
            drawn.append(random.random())
        assert events == [event for record in match.rounds for event in record]
        callers = Random(callers_seed)
        assert drawn == [callers.random() for _ in drawn]


def test_listeners_hear_bots_matches_but_no_game_that_is_stepped(write):
    write("heard.yaml", "plugins: [listener.py]")
    hook = "@hookimpl\ndef oldmaid_event(event): open('heard', 'w').close()"
    write("listener.py", f"from oldmaid_core import hookimpl\n{hook}")
    Game("heard.yaml")
    started("heard.yaml")
    episode(rl.OneSeatEnv("heard.yaml"), 0)
    assert not Path("heard").exists()
    play_match("heard.yaml", ["random"] * 2)
    assert Path("heard").exists()


MAKERS = [partial(rl.env, players=2), partial(gymnasium.make, "oldmaid/OldMaid-v0")]


@pytest.mark.parametrize("make", MAKERS)
def test_a_person_is_shown_each_line_of_the_story_once_as_it_happens(make, capsys):
    silent, shown = make(render_mode="ansi"), make(render_mode="human")
    assert capsys.readouterr().out == ""
    printed = ""
    for env in (silent, shown):
        env.reset(seed=1)
    while silent.game.question:
        printed += capsys.readouterr().out
        assert printed == silent.render() + "\n"
        for env in (silent, shown):
            env.step(0)
    printed += capsys.readouterr().out
    assert re.fullmatch(
        r"(?s)Round 1\n.* takes? the 1st .* wins? the match, with 0 points.\n", printed
    )
    assert shown.render() is None
    assert capsys.readouterr().out == printed == silent.render() + "\n"


@pytest.mark.parametrize(("make", "hands_shown"), list(zip(MAKERS, [2, 1], strict=True)))
def test_what_is_rendered_hides_the_hands_of_bots(make, hands_shown):
    env = make(render_mode="ansi")
    env.reset(seed=0)
    assert len(re.findall(r"dealt \d+ cards:", env.render())) == hands_shown


@pytest.mark.parametrize("make", MAKERS)
def test_with_no_mode_nothing_is_rendered(make, capsys):
    env = make(render_mode=None)
    env.reset(seed=0)
    with pytest.warns(UserWarning, match="unless render_mode"):
        assert env.render() is None
    assert capsys.readouterr().out == ""


def test_a_story_carries_lives_from_round_to_round_and_starts_again_on_reset(capsys):
    variant = load_variant("knockout", settings="match.lives=3")
    env = rl.env(variant, players=3, render_mode="human")
    for _ in range(2):
        env.reset(seed=0)
        play_until(env, lambda game: game.question is None)
        story = capsys.readouterr().out
        assert story.count("Round ") == sum(env.game.points)
        for seat in {0, 1, 2} - {*env.game.winners}:
            losses = re.findall(rf"player_{seat} (?:loses a life, which leaves|drops) (\w+)", story)
            assert losses == ["2", "1", "out"]
