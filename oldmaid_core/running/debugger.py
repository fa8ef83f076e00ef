"""A match played again on the user's own terminal, to open the debugger at a bot's exception."""

import io
import os
import pdb
import pickle
import subprocess
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path

from oldmaid_core.running.faults import FaultError
from oldmaid_core.running.jobs import MatchJob
from oldmaid_core.running.play import play
from oldmaid_core.running.process import our_command
from oldmaid_core.running.watch import new_watch


def debug(job: MatchJob) -> None:
    """Return when the user leaves the debugger. It takes a new process to pin the hash seed."""
    python = our_command("debugger")
    with tempfile.TemporaryDirectory() as folder:
        parcel = Path(folder, "job.pickle")
        parcel.write_bytes(pickle.dumps(job))
        with subprocess.Popen([*python.words, parcel], env=python.environment) as child:
            while child.returncode is None:
                with suppress(KeyboardInterrupt):  # Ctrl-C is for the debugger
                    child.wait()


def main() -> None:
    """Play the job that is in the file of the last argument, as far as its exception."""
    job: MatchJob = pickle.loads(Path(sys.argv[-1]).read_bytes())
    terminal, sys.stdin = sys.stdin, io.StringIO()
    try:
        with (
            open(os.devnull, "w", encoding="utf-8") as nowhere,
            redirect_stdout(nowhere),
            redirect_stderr(nowhere),
        ):
            variant, watch = job.variant.build(), new_watch()
            play(variant, job.bots, job.rounds, job.seeds, watch=watch)
    except FaultError as error:
        sys.stdin = terminal
        pdb.post_mortem((error.__cause__ or error).__traceback__)
    else:
        print("The bot did not raise this time, so its play is not repeatable.", file=sys.stderr)
