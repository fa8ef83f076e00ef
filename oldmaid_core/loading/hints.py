"""Error messages that say what to write instead of an unknown key, rule or option."""

import json
from contextlib import suppress
from typing import Any, Literal, get_args, get_origin

from oldmaid_core.game.cards import Card, Rank
from oldmaid_core.game.errors import ConfigError, suggestion
from oldmaid_core.game.hookspecs import STAGES
from oldmaid_core.game.settings import option_fields
from oldmaid_core.loading.plugins import Offer
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.settings import OPTIONS, TOURNAMENT_KEYS, VARIANT_KEYS
from oldmaid_core.reading.problems import Node, missing_space
from oldmaid_core.reading.values import read_value
from oldmaid_core.reading.words import bare, find_word, guess, shown
from oldmaid_core.reading.yaml_writer import write_yaml

_LONGEST_EXAMPLE = 200
_ADVICE = {
    "draw_pile pile stock hand_size": (
        "To deal a number of cards to each player, and leave the rest as a pile, write "
        "`deal: {each: 7}`."
    ),
    "elimination eliminate": "For the loser of each round to drop out, write `match: knockout`.",
    "target_score play_to strikes": "To play to a score, write `match: {rule: until, points: 3}`.",
    "swap shuffle_time": "For hands to move round the table, write `interlude: swap_hands`.",
    "youngest the_youngest": "Write `dealer: {rule: named, who: the youngest}`.",
    "wild wilds wild_card wild_cards": (
        "Wild cards cannot be played here: a card pairs with only one kind of card."
    ),
}
"""What to write, by the words for it in rule books."""
_RECIPES = {
    ("pickup.take_from", "left right"): (
        'With play clockwise, "draw from your left" is `pickup: {rule: draw_onward, take_from: '
        'next}`, and "draw from your right" is `pickup: {rule: draw_onward, take_from: previous}`.'
    ),
    ("pickup.opener", "youngest the_youngest oldest the_oldest eldest"): (
        'The dealer starts, so "the youngest starts" is '
        "`dealer: {rule: named, who: the youngest, then: same}`, with no `opener`."
    ),
}
"""What to write, by an option and the values that rule books suggest for it."""


def not_a_variant_key(settings: Node, registry: Registry, typed: str) -> str:
    """What is wrong with an unknown key among a variant's settings."""
    if problem := _for_a_tournament(typed):
        return problem
    if stage := _stage_with_option(typed, settings.value[typed], registry):
        return (
            f"`{typed}` belongs under `{stage}`. Indent it there; or, with --set, write "
            f"{stage}.{typed}."
        )
    outer, dot, inner = typed.partition(".")
    if dot and find_word(outer, VARIANT_KEYS):
        return f"a key has a dot only in --set. In a file, write `{outer}: {{{inner}: ...}}`."
    advice = _advice(typed) or _as_a_rule(typed, registry) or suggestion(typed, VARIANT_KEYS)
    return f'there is no key "{typed}". {advice}'


def not_a_table_key(settings: Node, registry: Registry, typed: str) -> str:
    """What is wrong with an unknown key in a range of `by_players`."""
    if key := find_word(typed, VARIANT_KEYS):
        return f"`{key}` cannot depend on the number of players. Move it out of `by_players`."
    return not_a_variant_key(settings, registry, typed)


def not_a_tournament_key(typed: str) -> str:
    """What is wrong with an unknown key in a tournament."""
    key = find_word(typed, VARIANT_KEYS)
    if key == "players":
        return "a tournament has no `players`. List them under `bots`, or set `table_size`."
    if key == "description":
        return "a tournament has no `description`. Make it a comment, with #."
    if key:
        return f"`{key}` belongs in a variant file, which a tournament names under `variants`."
    flags = [each.flag.removeprefix("--") for each in OPTIONS.values() if not each.in_file]
    if option := find_word(typed, [*flags, "out", "html", "strict", "format"]):
        return f"`{option}` belongs on the command line, as `oldmaid run --{option}`."
    return f'there is no key "{typed}". {suggestion(typed, TOURNAMENT_KEYS)}'


def not_a_rule(name: Node, kind: str, registry: Registry) -> str | None:
    """The problem of a value that is no rule's name, unless the registry will put it better."""
    if problem := missing_space(name.value):
        return problem
    if example := _as_an_option(name.raw, registry.offers(kind)):
        return f"{shown(name.value)} is not the name of a rule. Write `{example}`."
    if isinstance(name.value, str):
        advice = _advice(name.value)
        return advice and f'there is no rule "{name.value}". {advice}'
    names = suggestion("", (offer.name for offer in registry.offers(kind)))
    return f"a rule's name or its options are needed, not {shown(name.value)}. {names}"


def not_an_option(typed: str, node: Node, offer: Offer, registry: Registry) -> str:
    """The problem of a key that is not an option of the chosen rule."""
    problem = f'{offer.kind}: "{typed}" is not an option of the rule "{offer.name}".'
    if recipe := recipe_for(f"{offer.kind}.{typed}", node.value[typed].raw):
        return problem + recipe
    others = registry.offers(offer.kind)
    if owners := [each.name for each in others if find_word(typed, option_fields(each.item))]:
        example = _example(owners[0], {typed: node.value[typed].raw})
        names = " and ".join(f'"{name}"' for name in owners)
        return f"{problem} It belongs to {names}: write `{example}`."
    if advice := _for_a_tournament(typed) or _advice(typed):
        return f"{problem} {advice}"
    if offer.kind == "deal" and find_word(typed, ["cards"]):
        return f"{problem} {_advice('hand_size')} To deal several at a time, use `packet`."
    if named := registry.matches(offer.kind, typed):
        return f"{problem} It is a rule: write `rule: {named[0].name}`, with its options beside it."
    if stage := _stage_with_option(typed, node.value[typed], registry):
        return f"{problem} It belongs under `{stage}`."
    if key := find_word(typed, set(VARIANT_KEYS) - {"name"}):
        return f"{problem} `{key}` starts at the margin, with no indentation."
    return f"{problem} {suggestion(typed, ['rule', *option_fields(offer.item)])}"


def recipe_for(key: str, typed: object) -> str:
    """What to write instead of a value that an option has refused, if there is a recipe."""
    recipes = (
        f" {text}"
        for (option, words), text in _RECIPES.items()
        if option == key and isinstance(typed, str) and find_word(typed, words.split())
    )
    return next(recipes, "")


def _for_a_tournament(typed: str) -> str | None:
    key = find_word(typed, set(TOURNAMENT_KEYS) - set(VARIANT_KEYS))
    if key is None:
        return None
    for_odds = " or `oldmaid odds --match-rounds`" if key == "rounds" else ""
    return (
        f"`{key}` is not a setting of a variant. It belongs in a tournament file, or on the "
        f"command line as `oldmaid run {OPTIONS[key].flag}`{for_odds}."
    )


def _advice(typed: str) -> str | None:
    return next((text for words, text in _ADVICE.items() if find_word(typed, words.split())), None)


def _as_a_rule(typed: str, registry: Registry) -> str | None:
    for stage in STAGES:
        for offer in registry.matches(stage, typed):
            return f"It is a rule: write `{stage}: {offer.name}`."
    return None


def _as_an_option(raw: object, offers: list[Offer]) -> str | None:
    """`QC` as `{rule: cards, cards: [QC]}`: the first option whose kind of value this is."""
    if raw is None or len(repr(raw)) > _LONGEST_EXAMPLE:
        return None
    for offer in offers:
        for key, name in option_fields(offer.item).items():
            annotation = offer.item.model_fields[name].annotation
            if _is_telling(annotation):
                with suppress(ConfigError):
                    if value := read_value(raw, annotation):
                        is_list = isinstance(value, tuple | list)
                        return _example(
                            offer.name, {key: [*map(str, value)] if is_list else str(value)}
                        )
    return None


def _is_telling(annotation: Any) -> bool:
    """Whether an option takes so few values that one which fits was surely meant for it."""
    if get_origin(annotation) in (tuple, list):
        return get_args(annotation)[:1] in ((Card,), (Rank,))
    return annotation in (Card, Rank) or get_origin(annotation) is Literal


def _example(rule: str, options: dict[str, object]) -> str:
    if len(repr(options)) > _LONGEST_EXAMPLE:
        return f"rule: {rule}"
    with suppress(ConfigError):
        options = guess(options)
    plain = json.loads(json.dumps(bare(options), default=str))
    return write_yaml({"rule": rule, **plain}, inline=True)


def _stage_with_option(typed: str, value: Node, registry: Registry) -> str | None:
    """The first stage in which some rule has an option of this name that would take this value."""
    for stage in STAGES:
        for offer in registry.offers(stage):
            fields = option_fields(offer.item)
            if key := find_word(typed, fields):
                with suppress(ConfigError):
                    read_value(value.raw, offer.item.model_fields[fields[key]].annotation)
                    return stage
    return None
