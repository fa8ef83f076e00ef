extends: classic
description: From Japan. Nobody knows which card was taken out, and every place counts.
removal: random
scoring: finishing_order
