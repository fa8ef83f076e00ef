"""The `oldmaid` command group, and the one place where errors become messages and statuses."""

import gc
import sys
from typing import Any

import click

from oldmaid_core.cli import authors, console, tournaments, variants
from oldmaid_core.game import chance
from oldmaid_core.game.errors import OldMaidError

_COMMANDS = (
    *(tournaments.run, variants.odds, tournaments.replay, tournaments.duel, tournaments.report),
    *(variants.play, authors.check, authors.new, variants.list_, variants.show),
)
INTERRUPTED = 130
_ENGINE = "plain Python" if chance.__file__.endswith(".py") else "compiled"


class _Commands(click.Group):
    """Each command imports what it needs only when it runs, so that `--help` is quick."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def main(self, *arguments: Any, **options: Any) -> Any:
        console.replace_closed_streams()
        console.choose_encodings()
        options["windows_expand_args"] = False  # click would expand even a glob in quotes
        try:
            return super().main(*arguments, **options)
        except OSError as error:
            place = error.filename or "The system reported an error"
            console.tell(f"{place}: {error.strerror or error}.")
            sys.exit(OldMaidError.exit_status)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with console.plain_warnings():
                return super().invoke(ctx)
        except OldMaidError as error:
            console.tell(str(error))
            sys.exit(error.exit_status)
        except KeyboardInterrupt as interrupt:
            console.tell(" ".join(["Interrupted.", *getattr(interrupt, "__notes__", ())]))
            sys.exit(INTERRUPTED)


@click.group("oldmaid", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="oldmaid", message=f"oldmaid %(version)s ({_ENGINE})")
def main() -> None:
    """Old Maid: what a house rule does to the odds, and whether a bot is really better."""


for _command in _COMMANDS:
    assert _command.callback
    _command.callback = console.prints_to_stderr()(_command.callback)
    main.add_command(_command)

gc.freeze()  # or the collector goes through all these modules, several times over, on the way out
