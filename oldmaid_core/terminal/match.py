"""One match between the person at the terminal and some bots, from the welcome to the winner."""

from collections.abc import Sequence
from functools import partial
from typing import TextIO

from oldmaid_core.game.errors import ConfigError
from oldmaid_core.game.match import Match, Seeds
from oldmaid_core.game.variant import Variant
from oldmaid_core.loading.bots.bot import Bot
from oldmaid_core.report.rule_sheet import described, maid_sentence, rule_sections
from oldmaid_core.report.story import Narrator, points_text
from oldmaid_core.report.text import listed, plural, printable
from oldmaid_core.running.faults import FaultError
from oldmaid_core.running.in_process import MatchOptions
from oldmaid_core.running.play import play
from oldmaid_core.terminal.habits import Habits
from oldmaid_core.terminal.human import ORDER_EXAMPLES, Human
from oldmaid_core.terminal.screen import Left, Screen

_YOU = 0


def fitted(bots: Sequence[str], variant: Variant) -> list[str]:
    """These bots, cut short or repeated until they and one person suit the variant."""
    players = variant.nearest_table(len(bots) + 1)
    return [bots[at % len(bots)] for at in range(players - 1)]


def play_at_terminal(
    variant: Variant,
    bots: Sequence[Bot],
    options: MatchOptions,
    display: TextIO,
) -> None:
    """Play until the match is over or the person leaves. They have seat 0."""
    try:
        variant.check_players(len(bots) + 1)
    except ConfigError as error:
        raise ConfigError(f"{error} You are one of them, and each --bot is another.") from None
    table = variant.at(len(bots) + 1)
    options.warn_if_ignored(table)
    screen, habits = Screen.on(display, partial(_rules, table)), Habits()
    names = ["you", *(bot.name for bot in bots)]
    narrator = Narrator(names, you=_YOU, face=screen.look.face, maid_is_wanted=table.maid_is_wanted)
    rounds = None if table.ignores_rounds else options.rounds
    human = Bot.of(partial(Human, screen, narrator, habits, rounds), "you")

    length = f"{plural(rounds, 'round')}, " if rounds else ""
    title = f"Old Maid: {printable(variant.name)}, {length}seed {options.seed}"
    screen.say(screen.look.strong(title), *_welcome(table, narrator))
    try:
        seeds = Seeds.at(options.seed)
        match, _ = play(variant, [human, *bots], options.rounds, seeds)
    except FaultError as error:
        # The person's leaving, or their terminal's failing, is not a fault in a bot.
        if isinstance(error.__cause__, Left):
            screen.say("You leave the table.")
        elif error.fault.seat == _YOU and error.__cause__:
            raise error.__cause__ from None
        else:
            raise
    else:
        result = _places(match, narrator) if table.ranks_by_place else _winners(match, narrator)
        screen.say(screen.look.strong(result))
    screen.say(*habits.verdict())


def _rules(variant: Variant) -> list[str]:
    return [printable(f"{heading}: {text}") for heading, text in rule_sections(variant).items()]


def _welcome(variant: Variant, narrator: Narrator) -> list[str]:
    others = listed(map(narrator.name, range(1, len(narrator.names))))
    goal = described(variant.rules["match"]) if variant.ranks_by_place else "The fewest points win."
    arranges = variant.fan != "shuffled"
    return [
        *filter(None, [printable(" ".join(variant.description.split()))]),
        printable(f"{maid_sentence(variant)} {goal}"),
        f"Starting on your left: {others}. Play goes {variant.direction}.",
        f"To order your fan, {ORDER_EXAMPLES}." if arranges else "Fans are mixed for you.",
        "Enter leaves any choice to chance, ? shows the rules, and q leaves the table.",
    ]


def _winners(match: Match, narrator: Narrator) -> str:
    first, *others = seats = match.winners
    total = match.points[first]
    points = f"{points_text(total)} point{'' if total == 1 else 's'}"
    if not others:
        return f"{narrator.does(first, 'wins')} the match, with {points}."
    return f"The winners, with {points} each: {listed(map(narrator.name, seats))}."


def _places(match: Match, narrator: Narrator) -> str:
    """Who won, and then the others in order, with those who tie side by side."""
    first, *others = (
        [seat for seat, its_place in enumerate(match.places) if its_place == place]
        for place in sorted(set(match.places))
    )
    won = f"The winners: {listed(map(narrator.name, first))}."
    if len(first) == 1:
        won = f"{narrator.does(first[0], 'wins')} the match."
    behind = "; then ".join(listed(map(narrator.name, seats)) for seats in others)
    return f"{won} Next: {behind}." if others else won
