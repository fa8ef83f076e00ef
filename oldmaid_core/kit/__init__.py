"""For plugin authors: checks and starters."""
