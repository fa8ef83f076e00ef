extends: classic
description: From Brazil. Nobody knows which card was taken out, and the most pairs win.
removal: random
pickup: {rule: draw_onward, opener: 1}
scoring: most_pairs
