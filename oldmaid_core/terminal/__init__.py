"""A seat at the table for a person at a terminal."""
