"""From text as it was typed to checked values, wherever it was typed."""
