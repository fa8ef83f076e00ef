"""Many matches and what they prove: schedule, runner, standings, duel and results file."""
