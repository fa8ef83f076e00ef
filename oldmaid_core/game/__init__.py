"""The game itself: cards, rules, a round and a match. Nothing here reads or writes a file."""
