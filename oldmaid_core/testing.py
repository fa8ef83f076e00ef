"""For the tests of a plugin: the checks of `oldmaid check`, and bots, views and games by hand.

A check that finds a problem raises AssertionError, so it needs no particular test runner.
"""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from oldmaid_core.game.cards import Card, card_in
from oldmaid_core.game.errors import ConfigError, quoted, warn
from oldmaid_core.game.match import Seeds
from oldmaid_core.game.rule import Rule
from oldmaid_core.game.strategy import Strategy, View
from oldmaid_core.game.variant import Variant
from oldmaid_core.kit.bots import check_class, tables_for
from oldmaid_core.kit.check import check_all
from oldmaid_core.kit.rules import check_rule
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.code.global_random import GlobalRandom
from oldmaid_core.loading.code.source import fixed_path
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.settings import BotClass, Name, as_list
from oldmaid_core.loading.variants.file import BASE
from oldmaid_core.report.check import Check, exit_status, format_checks
from oldmaid_core.running.faults import new_watch
from oldmaid_core.running.in_process import bots_named, variant_named
from oldmaid_core.running.players import Seat
from oldmaid_core.stepping import Game, stacked_game

__all__ = ["check", "make_bot", "make_game", "make_view"]

Cards = str | Iterable[Card | str]
"""`"QS 7H"`, or a list of cards or of their names."""


def check(
    *things: Name | BotClass | type[Rule] | Rule,
    variants: Name | Iterable[Name] = (),
    timeout: float | None = None,
    memory: int | None = None,
    isolate: bool = False,
) -> None:
    """Check anything that the command takes, a Strategy or a partial of one, or a Rule.

    Names and paths are tried in workers, under the limits. Classes and rules are tried here.
    """
    __tracebackhide__ = True
    if not things:
        raise ConfigError("check needs something to check.")
    names = as_list(variants)
    texts = [os.fspath(thing) for thing in things if isinstance(thing, str | os.PathLike)]
    objects = [thing for thing in things if not isinstance(thing, str | os.PathLike)]
    registry = Registry()
    limits = {"timeout": timeout, "memory": memory, "isolate": isolate or None}
    checks = [_check_object(each, names, registry) for each in objects]
    checks += check_all(texts, registry, limits, names)
    if exit_status(checks):
        raise AssertionError("\n" + format_checks(checks, "table"))
    for each in checks:
        for warning in each.warnings:
            warn(f"{each.source}: {warning}")


def _check_object(thing: Any, variants: list[str], registry: Registry) -> Check:
    kind = thing.func if isinstance(thing, partial) else thing
    if isinstance(kind, type) and issubclass(kind, Strategy):
        return check_class(Bot.of(thing), tables_for(variants, registry))
    if isinstance(thing, Rule) or (isinstance(thing, type) and issubclass(thing, Rule)):
        return check_rule(thing, {}, thing.__module__, registry)
    raise ConfigError(
        f"{quoted(thing)} cannot be checked. Give a name, a path, a Strategy class (not an "
        "instance), a functools.partial of one, or a Rule."
    )


def make_bot(
    bot: Name | BotClass,
    *,
    variant: Name | Variant = BASE,
    players: int = 2,
    seat: int = 0,
    seed: int = 0,
    rounds: int = 5,
) -> Any:
    """An instance with its `seat`, `rng` and `rules`. Give options in a reference or a partial."""
    variant = variant_named(variant)
    variant.check_players(players)
    _check_seat(seat, players)
    first, *others = bots_named([bot], variant)
    if others:
        raise ConfigError(f"{bot} is several bots. Name one, as in file.py:Class.")
    place = Seat.at(seat, variant.public_rules(players, rounds), Seeds(seed, seed))
    with fixed_path(), GlobalRandom() as chance:
        return place.take(first, chance, new_watch())


def make_game(hands: Sequence[Cards], variant: Name | Variant = BASE, seed: int = 0) -> Game:
    """A game of one round, in which seat 0 deals exactly these hands, such as `["QS 7H", "7C"]`.

    They are by seat. Cards of the deck that are left out count as gone.
    """
    if isinstance(hands, str) or not all(isinstance(hand, Iterable) for hand in hands):
        raise ConfigError(f'hands is a list such as ["QS 7H", "7C"], not {quoted(hands)}.')
    variant = variant_named(variant)
    deck = variant.at(len(hands)).pack.deck
    return stacked_game(variant, [_cards(hand, deck) for hand in hands], seed)


def make_view(
    *,
    hand: Cards = (),
    fan_size: int | None = None,
    raised: int | None = None,
    targets: Sequence[int] | None = None,
    seat: int = 0,
    opponent: int | None = None,
    hand_sizes: Sequence[int] | None = None,
    players: int | None = None,
    scores: Sequence[float] | None = None,
    dealer: int = 0,
    round: int = 1,
    discards: Cards = (),
) -> View:
    """A view with these fields, and the others as they would be in play.

    Give `fan_size` for `pick`, only `targets` for `choose_target`, and `targets=[]` for
    `call_swap`. With neither, it is a view for `arrange` or `raise_card`.
    """
    cards = _cards(hand)
    named = [seat, dealer, opponent or 0, *(targets or ())]
    players = players or len(hand_sizes or scores or ()) or max(2, max(named) + 1)
    for each in named:
        _check_seat(each, players)
    if fan_size is not None:
        opponent = (targets or [(seat - 1) % players])[0] if opponent is None else opponent
        targets = targets or [opponent]
    elif targets is not None and opponent is None:
        fan_size = 0
    else:
        opponent = (seat + 1) % players if opponent is None else opponent
        fan_size, targets = len(cards), targets or [seat]
    sizes = [len(cards) if each == seat else fan_size or 1 for each in range(players)]
    return View(
        seat=seat,
        hand=cards,
        hand_sizes=tuple(hand_sizes or sizes),
        scores=tuple(scores or [0] * players),
        dealer=dealer,
        round=round,
        opponent=opponent,
        fan_size=fan_size,
        raised=raised,
        targets=tuple(targets),
        discards=_cards(discards),
    )


def _cards(cards: Cards, deck: Sequence[Card] | None = None) -> tuple[Card, ...]:
    items = cards.replace(",", " ").split() if isinstance(cards, str) else cards
    return tuple(item if isinstance(item, Card) else card_in(str(item), deck) for item in items)


def _check_seat(seat: int, players: int) -> None:
    if not 0 <= seat < players:
        raise ConfigError(f"there is no seat {seat} at a table of {players}. Seats count from 0.")
