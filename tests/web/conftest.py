"""The table as its users start it, on 127.0.0.1."""

import os
import subprocess
import sys

import pytest

from tests.chromium import browser  # noqa: F401


@pytest.fixture
def serve(write):
    """Start `oldmaid play --web`. The process has `links`, and its browser writes to `opened`."""
    started = []
    opener = write("opener", '#!/bin/sh\necho "$1" >opening && mv opening opened\n').absolute()
    opener.chmod(0o755)

    def serve(*options, people=1):
        command = [sys.executable, "-P", "-m", "oldmaid_core", "play", "--web"]
        process = subprocess.Popen(
            [*command, "--people", str(people), *map(str, options)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"BROWSER": str(opener)},
        )
        started.append(process)
        process.links = [process.stdout.readline().strip() for _ in range(people)]
        assert all(process.links), process.stderr.read()
        return process

    yield serve
    for process in started:
        process.kill()
        process.communicate()
