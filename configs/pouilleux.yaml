extends: classic
description: From France. Pairs match in colour too, which leaves the jack of spades.
removal: {rule: cards, cards: [JC]}
pairing: rank_and_colour
pickup: {rule: draw_onward, opener: fewest_cards}
