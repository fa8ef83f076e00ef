"""From names, paths and globs to named bots, and to the classes that play them."""
