"""The environments: in PettingZoo's the caller plays every seat, and in Gymnasium's only one."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from random import Random
from typing import Any

import numpy as np
from gymnasium import Env, logger
from gymnasium.spaces import Box, Dict, Discrete
from numpy.typing import NDArray
from pettingzoo import AECEnv

from oldmaid_core.game.chance import below, stream
from oldmaid_core.game.errors import ConfigError, IllegalAnswer, quoted
from oldmaid_core.game.events import Event, RoundEnded
from oldmaid_core.game.match import Seeds
from oldmaid_core.game.strategy import Strategy
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.bots.finding import with_unique_names
from oldmaid_core.loading.code.global_random import GlobalRandom, State
from oldmaid_core.loading.code.source import fixed_path
from oldmaid_core.loading.settings import Name
from oldmaid_core.loading.variants.file import load_variant
from oldmaid_core.rl.encoding import Encoder, Layout, Mask, Observation, read_action
from oldmaid_core.running.faults import new_watch
from oldmaid_core.running.in_process import AnyBot, bots_named
from oldmaid_core.running.players import Players, Seat
from oldmaid_core.stepping import Game

_SEAT = 0
_RENDER_MODES = ["ansi", "human"]


def env(
    variant: Name | Variant = "classic",
    players: int = 4,
    rounds: int = 1,
    render_mode: str | None = None,
) -> "AllSeatsEnv":
    """A PettingZoo AEC environment. An episode is a match, and `player_0` is seat 0."""
    return AllSeatsEnv(load_variant(variant), players, rounds, render_mode)


def _agreed(variant: Variant, players: int, rounds: int) -> int | None:
    """One round is the default, so it earns no warning where the number is ignored."""
    return None if rounds == 1 and variant.at(players).ignores_rounds else rounds


class _Story:
    """A match as `oldmaid replay` tells it, to the seat `you` or else with nothing hidden."""

    def __init__(self, variant: Variant, names: Sequence[str], you: int | None = None) -> None:
        from oldmaid_core.report.story import Narrator  # slow to import

        self._first = self._narrator = replace(Narrator.of(variant.at(len(names)), names), you=you)
        self._round: Sequence[Any] = ()
        self.text = ""
        """Of the round so far, and of any that the last step ended."""

    def add(self, game: Game, *, is_new_match: bool) -> list[str]:
        """Take in the game's latest events, and return the lines that they add."""
        from oldmaid_core.report.story import told_rounds

        before, narrator = ((), self._first) if is_new_match else (self._round, self._narrator)
        you = narrator.you
        seen = [event if you is None else event.seen_by(you) for event in game.events]
        rounds = list(told_rounds([*before, *seen], narrator))
        told = [its.tell(each) for part, its in rounds for each in part if isinstance(each, Event)]
        if game.question is None:
            told.append([narrator.result(game.places, game.points)])
        self._round, self._narrator = rounds[-1]
        self.text = "\n".join(chain(*told))
        return [*chain(*told[len(before) :])]


class _Rendering:
    """What the two environments render, and when."""

    game: Game
    render_mode: str | None = None
    _story: _Story | None = None

    def render(self) -> Any:
        """The story of the round so far: returned in the mode `ansi`, and printed in `human`."""
        if self._story is None:
            logger.warn('Nothing is rendered unless render_mode is "ansi" or "human".')
        elif self.render_mode == "human":
            print(self._story.text)
        else:
            return self._story.text
        return None

    def close(self) -> None:
        """There is no window to close."""

    def _start_rendering(self, mode: str | None, story: Callable[[], _Story]) -> None:
        """Call it after the first `reset`, whose match nobody has asked to see."""
        if mode not in (None, *_RENDER_MODES):
            raise ConfigError(f'render_mode is None, "ansi" or "human", not {quoted(mode)}.')
        if mode:
            self.render_mode, self._story = mode, story()
            self._story.add(self.game, is_new_match=True)

    def _tell(self, *, is_new_match: bool = False) -> None:
        if self._story:
            lines = self._story.add(self.game, is_new_match=is_new_match)
            if lines and self.render_mode == "human":
                print(*lines, sep="\n")


class AllSeatsEnv(_Rendering, AECEnv):  # type: ignore[misc]
    """Each round ends with a reward of minus its points. An illegal action raises IllegalAnswer.

    `game` is the match that is being played. Nothing is hidden there, or in what is rendered.
    """

    metadata = {"name": "oldmaid_v0", "render_modes": _RENDER_MODES, "is_parallelizable": False}  # noqa: RUF012
    _rng: Random

    def __init__(
        self, variant: Variant, players: int, rounds: int, render_mode: str | None = None
    ) -> None:
        self._new_game = partial(Game, variant, players, _agreed(variant, players, rounds))
        rules = self._new_game().rules
        self.layout = Layout(rules.deck)
        self._encoders = [Encoder(self.layout, rules, seat) for seat in range(rules.players)]
        self.possible_agents = [f"player_{seat}" for seat in range(rules.players)]
        self._observation_spaces = {agent: self._new_space() for agent in self.possible_agents}
        self._action_spaces = {a: Discrete(self.layout.actions) for a in self.possible_agents}
        self.reset(seed=secrets.randbits(53))
        self._start_rendering(render_mode, partial(_Story, variant, self.agents))

    def observation_space(self, agent: str) -> Dict:
        return self._observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self._action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a match. A seed gives the cards of `Game` with that seed, and fixes later ones."""
        if seed is None:
            seed = below(2**53, self._rng)
        else:
            self._rng = stream(int(seed), "environment")
        self.game = self._new_game(int(seed))
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._go_on()
        self._tell(is_new_match=True)

    def observe(self, agent: str) -> dict[str, Observation | Mask]:
        game, seat = self.game, self.possible_agents.index(agent)
        view = game.view if seat == game.seat else None
        observation, mask = self._encoders[seat].encode(game.question, view)
        return {"observation": observation, "action_mask": mask}

    def step(self, action: Any) -> None:
        question, view = self.game.question, self.game.view
        if question is None or view is None:
            self._was_dead_step(action)
            return
        self.game.answer(self._encoders[view.seat].decode(question, view, action, self._rng))
        self._cumulative_rewards[self.agent_selection] = 0.0
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._go_on()
        self._tell()

    def _go_on(self) -> None:
        """Tell each seat what has happened, and select the next to act."""
        for event in self.game.events:
            if isinstance(event, Encoder.HEEDS):
                for seat, encoder in enumerate(self._encoders):
                    encoder.observe(event.seen_by(seat))
            elif isinstance(event, RoundEnded):
                for agent, points in zip(self.agents, event.points, strict=True):
                    self.rewards[agent] -= points
                    self._cumulative_rewards[agent] -= points
        self.agent_selection: str = self.agents[self.game.seat or 0]
        if self.game.question is None:
            self.terminations = dict.fromkeys(self.agents, True)

    def _new_space(self) -> Dict:
        mask = Box(0, 1, (self.layout.actions,), np.int8)
        return Dict(observation=self.layout.observation_space(), action_mask=mask)


class OneSeatEnv(_Rendering, Env[Observation, np.int64]):
    """An episode is a match against `opponents`, which are given as to `play_match`.

    An action outside the mask is played at random, and sets `info["illegal_action"]`. What is
    rendered is only what this seat sees.
    """

    metadata = {"render_modes": _RENDER_MODES, "render_fps": 1}  # noqa: RUF012
    _mask: Mask

    def __init__(
        self,
        variant: Name | Variant = "classic",
        opponents: Sequence[AnyBot] = ("hider",),
        rounds: int = 1,
        render_mode: str | None = None,
    ) -> None:
        if isinstance(opponents, str):
            raise ConfigError(f"opponents is a list of bots, not {quoted(opponents)}.")
        self._variant = load_variant(variant)
        self._bots = bots_named(opponents, self._variant)
        players = 1 + len(self._bots)
        self._rounds = _agreed(self._variant, players, rounds)
        self._rules = Game(self._variant, players, self._rounds).rules
        self.layout = Layout(self._rules.deck)
        self._encoder = Encoder(self.layout, self._rules, _SEAT)
        self.observation_space = self.layout.observation_space()
        self.action_space = Discrete(self.layout.actions)
        self.reset()
        names = ["you", *(bot.name for bot in with_unique_names(self._bots))]
        self._start_rendering(render_mode, partial(_Story, self._variant, names, _SEAT))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start a match. A seed gives that of `play_match` with that seed, and fixes later ones."""
        super().reset(seed=seed)
        if seed is None:
            seed = int(self.np_random.integers(2**53))
        self.game = _Episode(self._variant, self._bots, self._rounds, seed)
        self._rng = stream(seed, "environment")
        self._reward = 0.0
        self._tell(is_new_match=True)
        return self._look(), {"action_mask": self._mask}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        question, view = self.game.question, self.game.view
        action, is_illegal = read_action(action), False
        # A match can end before this seat is asked anything. Its one step then gives the reward.
        if question is not None and view is not None:
            try:
                answer = self._encoder.decode(question, view, action, self._rng)
            except IllegalAnswer:
                is_illegal, action = True, self.np_random.choice(np.flatnonzero(self._mask))
                answer = self._encoder.decode(question, view, action, self._rng)
            self.game.answer(answer)
            self._tell()
            observation = self._look()
        else:
            observation, self._mask = self._encoder.encode(None, None)
        reward, self._reward = self._reward, 0.0
        info = {"action_mask": self._mask, "illegal_action": is_illegal}
        return observation, reward, self.game.question is None, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now."""
        return self._mask.astype(bool)

    def _look(self) -> Observation:
        """Take in what has happened since this seat's last answer, and return what it now sees."""
        for event in self.game.events:
            self._encoder.observe(event.seen_by(_SEAT))
            if isinstance(event, RoundEnded):
                self._reward -= event.points[_SEAT]
        observation, self._mask = self._encoder.encode(self.game.question, self.game.view)
        return observation


class _Episode(Game):
    """A game in which bots answer for all but the first seat, just as under `play_match`."""

    def __init__(self, variant: Variant, bots: list[Bot], rounds: int | None, seed: int) -> None:
        self._bots, self._seeds = bots, Seeds.at(seed)
        self._strategies = [Strategy()]
        self._generators: State | None = None
        """The match's own global generators, which the caller's must not disturb."""
        super().__init__(variant, 1 + len(bots), rounds, seed)

    def _go_to_question(self) -> None:
        if self._generators and all(bot.is_built_in for bot in self._bots):
            return self._play()  # built-in bots use nothing global, and this is much quicker
        with fixed_path(), GlobalRandom() as chance:
            if self._generators:
                chance.restore(self._generators)
            else:
                for number, bot in enumerate(self._bots, 1):
                    seat = Seat.at(number, self.rules, self._seeds)
                    self._strategies.append(seat.take(bot, chance, new_watch()))
            self._play()
            self._generators = chance.save()

    def _play(self) -> None:
        events: list[Event] = []
        Players(self._strategies, [events.append], new_watch(), by_hand=_SEAT).play(self._match)
        self._events = tuple(events)
