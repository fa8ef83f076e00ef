extends: classic
description: From France. The jack of spades is the only jack in the pack.
removal: {rule: cards, cards: [JC, JD, JH]}
