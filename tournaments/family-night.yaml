# Hands are mixed before each offer, so this is pure luck, and the standings say so.
name: family-night
variants: [family]
bots: [random, sorter, keeper, hider]
rounds: 5
