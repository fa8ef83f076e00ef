extends: classic
description: From Scotland. The loser cuts the pack to learn the forfeit.
removal: {rule: cards, cards: [QC]}
scoring: forfeit
