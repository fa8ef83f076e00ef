"""Matches for people, at the terminal or in a browser."""
