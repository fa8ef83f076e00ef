"""Speed, memory and strength, measured."""
