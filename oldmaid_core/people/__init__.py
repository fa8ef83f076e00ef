"""What the terminal and the browser table share: a person as a strategy, and their habits."""
