extends: classic
description: A house rule for a large table. Two packs are shuffled together.
players: {min: 2, max: 16}
deck: {packs: 2}
