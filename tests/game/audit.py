"""An onlooker who follows a round's events with cards of their own, and objects to any cheating."""

from collections import Counter
from itertools import chain

from oldmaid_core import Dealt, Discarded, Drew, RoundEnded, WentOut


def audit(game, record):
    """Check what must hold of every round, under any built-in rules."""
    keys = {card: game.rules["pairing"].oldmaid_pairing(card).key for card in set(game.pack.deck)}
    hands = {event.seat: list(event.cards) for event in record.of(Dealt)}
    (ended,) = record.of(RoundEnded)
    assert record[-1] is ended
    assert Counter(chain(ended.removed, *hands.values())) == Counter(game.pack.deck)

    def has_pair(cards):
        kinds = [keys[card] for card in cards if keys[card] is not None]
        return len(set(kinds)) < len(kinds)

    out = []
    for event in record:
        match event:
            case Discarded(seat=seat, pairs=pairs, cards=cards):
                assert len(cards) == 2 * pairs > 0
                assert all(has_pair(cards[at : at + 2]) for at in range(0, len(cards), 2))
                for card in cards:
                    hands[seat].remove(card)
            case Drew(offerer=offerer, drawer=drawer, card=card):
                assert not has_pair(hands[offerer])
                assert not has_pair(hands[drawer])
                assert has_pair(chain(*hands.values())), "the round should have ended"
                assert drawer not in (offerer, *out)
                assert sorted(event.fan) == sorted(hands[offerer])
                assert (event.fan[event.index], len(event.fan)) == (card, event.fan_size)
                hands[offerer].remove(card)
                hands[drawer].append(card)
                assert event.paired == has_pair(hands[drawer])
            case WentOut(seat=seat):
                assert not hands[seat]
                assert seat not in out
                out.append(seat)

    left = list(chain(*hands.values()))
    assert not has_pair(left)
    assert ([card for card in left if keys[card] is None] or left) == [ended.maid]
    assert ended.maid in hands[ended.loser]
    assert game.public_rules(len(hands)).could_be_maid(ended.maid)
    if game.rules["go_out"].name == "empty_hand":
        assert sorted(out) == sorted(seat for seat, hand in hands.items() if not hand)
