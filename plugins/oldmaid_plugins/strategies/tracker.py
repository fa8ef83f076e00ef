"""A bot whose only skill is whom it draws from."""

from oldmaid_core import Card, Drew, Event, RoundStarted, Strategy, View
from oldmaid_plugins.strategies.chance import best_index


class Tracker(Strategy):
    """Draws from the biggest hand, unless it has seen the maid pass into that one."""

    name = "tracker"

    def __init__(self) -> None:
        self.last_seen_with: dict[Card, int] = {}

    def observe(self, event: Event) -> None:
        match event:
            case Drew(card=Card() as card, paired=False):
                self.last_seen_with[card] = event.drawer
            case Drew(card=Card() as card):
                self.last_seen_with.pop(card, None)
            case RoundStarted():
                self.last_seen_with.clear()

    def choose_target(self, view: View) -> int:
        holders = {
            seat for card, seat in self.last_seen_with.items() if self.rules.could_be_maid(card)
        }
        wanted = self.rules.maid_is_wanted
        targets = [seat for seat in view.targets if (seat in holders) == wanted] or view.targets
        sizes = [view.hand_sizes[seat] for seat in targets]
        return targets[best_index(sizes, self.rng, highest=True)]
