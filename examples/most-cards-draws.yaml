description: Whoever holds the most cards draws next.
plugins: [most_cards_draws.py]
pickup: most_cards_draws
