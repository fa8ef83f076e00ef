"""The chances of each position under blind play."""
