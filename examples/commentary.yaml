description: The classic game, with a commentator who watches the queens.
plugins: [commentator.py]
