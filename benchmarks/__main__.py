"""`python -m benchmarks [NAME...]` measures targets, and exits with 1 if any is missed."""

import sys
from importlib import import_module

import click

SPEED = ("speed", "scale", "pages", "check")
OTHERS = ("limits", "isolation", "odds", "duel", "coverage", "ladder", "rl", "by_name")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice([*SPEED, *OTHERS]))
def main(names: tuple[str, ...]) -> None:
    """Run the named benchmarks, or else those of speed and scale."""
    held = []
    for name in names or SPEED:
        print(f"\n{name}\n", flush=True)
        held.append(import_module(f"benchmarks.{name}").main())
    sys.exit(0 if all(held) else 1)


if __name__ == "__main__":
    main()
