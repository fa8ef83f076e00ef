"""`python -m oldmaid_core`, which is the `oldmaid` command."""

from oldmaid_core.cli.main import main

if __name__ == "__main__":
    main()
