extends: classic
description: From Japan. A joker is the maid, and every place counts.
deck: {jokers: 1}
removal: none
scoring: finishing_order
