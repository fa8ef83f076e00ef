"""Other people's Python: installed packages, and files given by path."""
