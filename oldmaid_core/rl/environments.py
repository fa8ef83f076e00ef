"""The environments: in PettingZoo's the caller plays every seat, and in Gymnasium's only one."""

import os
import secrets
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

import numpy as np
from gymnasium import Env
from gymnasium.spaces import Box, Dict, Discrete
from numpy.typing import NDArray
from pettingzoo import AECEnv

from oldmaid_core.game.chance import below, stream
from oldmaid_core.game.errors import ConfigError, IllegalAnswer, quoted
from oldmaid_core.game.events import RoundEnded
from oldmaid_core.game.strategy import seated
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.bots.strategies import load_bots, load_strategy
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.variants.file import load_variant
from oldmaid_core.matches import AnyBot, Game
from oldmaid_core.rl.encoding import Encoder, Layout, Mask, Observation

_SEAT = 0


def env(
    variant: str | os.PathLike[str] | Variant = "classic", players: int = 4, rounds: int = 1
) -> "AllSeatsEnv":
    """A PettingZoo AEC environment. An episode is a match, and `player_0` is seat 0."""
    return AllSeatsEnv(load_variant(variant), players, rounds)


def game_maker(variant: Variant, players: int, rounds: int) -> "partial[Game]":
    """A function from a seed to a game. One round is the default, so it earns no warning."""
    is_unused = rounds == 1 and variant.at(players).ignores_rounds
    return partial(Game, variant, players, None if is_unused else rounds)


class AllSeatsEnv(AECEnv):  # type: ignore[misc]
    """Each round ends with a reward of minus its points. An illegal action raises IllegalAnswer.

    `game` is the match that is being played, with nothing hidden.
    """

    _rng: Random

    def __init__(self, variant: Variant, players: int, rounds: int) -> None:
        self.metadata = {"name": "oldmaid_v0", "render_modes": [], "is_parallelizable": False}
        self.render_mode = None
        self._new_game = game_maker(variant, players, rounds)
        rules = self._new_game().rules
        self.layout = Layout(rules.deck)
        self._encoders = [Encoder(self.layout, rules, seat) for seat in range(rules.players)]
        self.possible_agents = [f"player_{seat}" for seat in range(rules.players)]
        self._observation_spaces = {agent: self._new_space() for agent in self.possible_agents}
        self._action_spaces = {a: Discrete(self.layout.actions) for a in self.possible_agents}
        self.reset(seed=secrets.randbits(53))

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


class OneSeatEnv(Env[Observation, np.int64]):
    """An episode is a match against `opponents`, which are given as to `play_match`.

    An action outside the mask is played at random, and sets `info["illegal_action"]`.
    """

    _mask: Mask

    def __init__(
        self,
        variant: str | os.PathLike[str] | Variant = "classic",
        opponents: Sequence[AnyBot] = ("hider",),
        rounds: int = 1,
    ) -> None:
        if isinstance(opponents, str):
            raise ConfigError(f"opponents is a list of bots, not {quoted(opponents)}.")
        variant = load_variant(variant)
        registry = Registry().with_plugins(variant.plugins)
        bots = []
        for each in opponents:
            if isinstance(each, str | os.PathLike):
                bots += load_bots([os.fspath(each)], registry)
            else:
                bots.append(Bot.of(each))
        self._strategies = [load_strategy(bot, registry) for bot in bots]
        self._new_game = game_maker(variant, 1 + len(bots), rounds)
        self._rules = self._new_game().rules
        self.layout = Layout(self._rules.deck)
        self._encoder = Encoder(self.layout, self._rules, _SEAT)
        self.observation_space = self.layout.observation_space()
        self.action_space = Discrete(self.layout.actions)
        self.reset()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start a match. A seed gives the cards of `Game` with that seed, and fixes later ones."""
        super().reset(seed=seed)
        if seed is None:
            seed = int(self.np_random.integers(2**53))
        self.game = self._new_game(seed)
        self._rng = stream(seed, "environment")
        self._bots = [
            seated(strategy, seat, stream(seed, "opponent", seat), self._rules)
            for seat, strategy in enumerate(self._strategies, 1)
        ]
        self._reward = 0.0
        return self._play_opponents(), {"action_mask": self._mask}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        question, view = self.game.question, self.game.view
        is_illegal = False
        # A match can end before this seat is asked anything. Its one step then gives the reward.
        if question is not None and view is not None:
            try:
                answer = self._encoder.decode(question, view, action, self._rng)
            except IllegalAnswer:
                is_illegal, action = True, self.np_random.choice(np.flatnonzero(self._mask))
                answer = self._encoder.decode(question, view, action, self._rng)
            self.game.answer(answer)
            observation = self._play_opponents()
        else:
            observation, self._mask = self._encoder.encode(None, None)
        reward, self._reward = self._reward, 0.0
        info = {"action_mask": self._mask, "illegal_action": is_illegal}
        return observation, reward, self.game.question is None, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now."""
        return self._mask.astype(bool)

    def _play_opponents(self) -> Observation:
        """Play on until this seat is asked or the match ends, and return what it then sees."""
        game = self.game
        while True:
            for event in game.events:
                self._encoder.observe(event.seen_by(_SEAT))
                for bot in self._bots:
                    bot.observe(event.seen_by(bot.seat))
                if isinstance(event, RoundEnded):
                    self._reward -= event.points[_SEAT]
            if game.question is None or game.view is None or game.seat == _SEAT:
                observation, self._mask = self._encoder.encode(game.question, game.view)
                return observation
            game.answer(getattr(self._bots[game.view.seat - 1], game.question)(game.view))
