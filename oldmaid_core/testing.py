"""For the tests of a plugin: the checks of `oldmaid check`, and bots, views and games by hand.

A check that finds a problem raises AssertionError, so it needs no particular test runner.
"""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from oldmaid_core.game.cards import Card
from oldmaid_core.game.chance import stream
from oldmaid_core.game.errors import ConfigError, quoted, warn
from oldmaid_core.game.rule import Rule
from oldmaid_core.game.strategy import Strategy, View, seated
from oldmaid_core.game.variant import Variant
from oldmaid_core.kit.bots import check_class, tables_for
from oldmaid_core.kit.check import check_all
from oldmaid_core.kit.rules import check_rule
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.loading.bots.strategies import load_bots, load_strategy
from oldmaid_core.loading.references import BotClass, Name, Reference
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.variants.file import BASE, read_variant
from oldmaid_core.report.check import Check, exit_status, format_checks

__all__ = ["check", "make_bot", "make_view"]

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
    listed = [variants] if isinstance(variants, str | os.PathLike) else variants
    names = [os.fspath(variant) for variant in listed]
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
        return check_class(Bot.of(thing), tables_for(variants, registry), registry)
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
    registry = Registry()
    if not isinstance(variant, Variant):
        variant = read_variant(Reference(os.fspath(variant)), registry)
    variant.check_players(players)
    _check_seat(seat, players)
    if isinstance(bot, str | os.PathLike):
        first, *others = load_bots([os.fspath(bot)], registry)
        if others:
            raise ConfigError(f"{bot} is several bots. Name one, as in file.py:Class.")
        bot = load_strategy(first, registry)
    return seated(bot, seat, stream(seed, "bot", seat), variant.public_rules(players, rounds))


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


def _cards(cards: Cards) -> tuple[Card, ...]:
    items = cards.replace(",", " ").split() if isinstance(cards, str) else cards
    return tuple(Card.parse(item) if isinstance(item, str) else item for item in items)


def _check_seat(seat: int, players: int) -> None:
    if not 0 <= seat < players:
        raise ConfigError(f"there is no seat {seat} at a table of {players}. Seats count from 0.")
