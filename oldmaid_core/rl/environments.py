"""The environments: in PettingZoo's the caller plays every seat, and in Gymnasium's only one."""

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
from oldmaid_core.game.events import Event, RoundEnded
from oldmaid_core.game.match import Seeds
from oldmaid_core.game.strategy import Strategy
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.code.global_random import GlobalRandom, State
from oldmaid_core.loading.code.source import fixed_path
from oldmaid_core.loading.settings import Name
from oldmaid_core.loading.variants.file import load_variant
from oldmaid_core.rl.encoding import Encoder, Layout, Mask, Observation
from oldmaid_core.running.in_process import AnyBot, bots_named
from oldmaid_core.running.loop import Players
from oldmaid_core.running.seat import Seat
from oldmaid_core.running.watch import new_watch
from oldmaid_core.stepping import Game

_SEAT = 0


def env(variant: Name | Variant = "classic", players: int = 4, rounds: int = 1) -> "AllSeatsEnv":
    """A PettingZoo AEC environment. An episode is a match, and `player_0` is seat 0."""
    return AllSeatsEnv(load_variant(variant), players, rounds)


def _agreed(variant: Variant, players: int, rounds: int) -> int | None:
    """One round is the default, so it earns no warning where the number is ignored."""
    return None if rounds == 1 and variant.at(players).ignores_rounds else rounds


class AllSeatsEnv(AECEnv):  # type: ignore[misc]
    """Each round ends with a reward of minus its points. An illegal action raises IllegalAnswer.

    `game` is the match that is being played, with nothing hidden.
    """

    _rng: Random

    def __init__(self, variant: Variant, players: int, rounds: int) -> None:
        self.metadata = {"name": "oldmaid_v0", "render_modes": [], "is_parallelizable": False}
        self.render_mode = None
        self._new_game = partial(Game, variant, players, _agreed(variant, players, rounds))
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
        variant: Name | Variant = "classic",
        opponents: Sequence[AnyBot] = ("hider",),
        rounds: int = 1,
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
        return self._look(), {"action_mask": self._mask}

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
