"""Rounds told as stories: a stacked deal, the cards that are drawn, and what everyone saw."""

from functools import partial
from itertools import chain

from oldmaid_core import (
    Card,
    Deal,
    DealerChoice,
    Rule,
    Strategy,
    WentOut,
    hookimpl,
    load_variant,
    play_match,
)
from oldmaid_plugins.rules import RULES
from oldmaid_plugins.rules.removal import Nothing

CLASSIC = load_variant("classic")
STAGES = tuple(CLASSIC.rules)


def cards(text):
    return tuple(map(Card.parse, text.split()))


def stage_hooked(rule):
    """The stage that a rule's one hook is named after."""
    (stage,) = (stage for stage in STAGES if hasattr(rule, f"oldmaid_{stage}"))
    return stage


CLASSIC_RULES = {stage_hooked(rule): rule for rule in reversed(RULES)}
"""The first built-in rule of each stage."""


def variant(*rules, modifiers=(), **settings):
    """`classic` for 2 to 16, with these rules in place of its own. A setting may be a rule too."""

    def written(value):
        return {"rule": value.name, **dict(value)} if isinstance(value, Rule) else value

    settings = {"players": "2-16"} | {stage_hooked(rule): rule for rule in rules} | settings
    plugins = [type(each) for each in (*settings.values(), *modifiers) if isinstance(each, Rule)]
    settings = {key: written(value) for key, value in settings.items()}
    settings["modifiers"] = list(map(written, modifiers))
    return load_variant("classic", settings=settings, plugins=plugins)


class Deck(Rule):
    cards: tuple[Card, ...]

    @hookimpl
    def oldmaid_deck(self):
        return self.cards


class Stacked(Rule):
    hands: tuple[tuple[Card, ...], ...]
    pile: tuple[Card, ...] = ()
    first: int = 0

    @hookimpl
    def oldmaid_deal(self):
        return Deal(self.hands, self.pile, self.first) if self.pile else self.hands


class DealerAt(Rule):
    position: int = 0

    @hookimpl
    def oldmaid_dealer(self, previous):
        return DealerChoice(0 if previous else self.position)


def stacked(hands, *rules, pile="", first=0, **settings):
    """A variant that always deals `hands`, by position and parted by `|`. Seat 0 deals."""
    dealt = [cards(hand) for hand in hands.split("|")]
    deal = Stacked(hands=dealt, pile=cards(pile), first=first)
    fixed = Deck(cards=chain(*dealt, deal.pile)), Nothing(), DealerAt(), deal
    return variant(*fixed, *rules, players=len(dealt), **settings)


class Stubborn(Strategy):
    """Never reorders, and always takes the first card of the first target."""

    def choose_target(self, view):
        return view.targets[0]

    def arrange(self, view):
        return view.hand

    def pick(self, view):
        return 0

    def call_swap(self, view):
        return True


class Scripted(Stubborn):
    """Plays along so that the cards of a script, which the table shares, are drawn in order."""

    def __init__(self, script):
        self.script = script

    def arrange(self, view):
        if not self.script:
            return view.hand
        wanted = self.script.pop(0)
        assert wanted in view.hand, f"seat {view.seat} offers, and does not hold {wanted}"
        return sorted(view.hand, key=lambda card: card != wanted)


def play(game, bots, rounds=1, seed=0):
    """The record of each round."""
    return play_match(game, bots, rounds=None if game.ignores_rounds else rounds, seed=seed).rounds


def story(hands, *rules, draws="", **settings):
    """The record of one round on a stacked deal. After `draws`, the first card is always taken."""
    game, script = stacked(hands, *rules, **settings), list(cards(draws))
    (record,) = play(game, [partial(Scripted, script)] * game.max_players)
    assert not script, "the round ended before its story did"
    return record


def turns(record):
    """Each draw as `drawer<offerer`, in seats."""
    return " ".join(f"{draw.drawer}<{draw.offerer}" for draw in record.draws)


def went_out(record):
    return [event.seat for event in record.of(WentOut)]


def remembering(base=Stubborn):
    """A strategy that plays as `base`, and keeps each `(method, view or event)` in `seen`."""

    def noting(method):
        def call(self, shown):
            self.seen.append((method, shown))
            return getattr(base, method)(self, shown)

        return call

    methods = ("choose_target", "arrange", "raise_card", "pick", "call_swap", "observe")
    members = {method: noting(method) for method in methods}
    return type(
        "Remembering", (base,), members | {"__init__": lambda self: vars(self).update(seen=[])}
    )


def first_shown(game, method, at, base=Stubborn):
    """The first view that seat `at` is given for that method."""
    match = play_match(game, [remembering(base)] * game.max_players, rounds=1)
    return next(shown for asked, shown in match.bots[at].seen if asked == method)
