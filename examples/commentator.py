"""A listener. It hears every event with nothing hidden, and cannot change the game."""

import sys

from oldmaid_core import Drew, Event, RoundEnded, hookimpl


@hookimpl
def oldmaid_event(event: Event) -> None:
    match event:
        case Drew(drawer=drawer, card=card, paired=False) if card and card.rank == "Q":
            say(f"Seat {drawer} is stuck with {card}.")
        case RoundEnded(loser=loser, maid=maid):
            say(f"Seat {loser} is the old maid, with {maid}.")


def say(remark: str) -> None:
    # Standard output is kept for the command's results.
    print(remark, file=sys.stderr)
