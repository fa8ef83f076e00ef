"""Fixtures for every test: a scratch folder to write in, and the command."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from oldmaid_core.cli.main import main
from oldmaid_core.running.system import all_cores

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since some tests only wait for a timeout."""
    return all_cores() + 1


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Work in an empty folder. `write(name, text)` makes a file there and returns its path."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        is_text = isinstance(content, str)
        path.write_bytes(textwrap.dedent(content).lstrip("\n").encode() if is_text else content)
        return path

    return write


@pytest.fixture
def seconds_to_load(tmp_path_factory, monkeypatch):
    """Shortens the time that a bot has before play, here and in each process that starts."""

    def shorten(seconds):
        folder = tmp_path_factory.mktemp("site")
        (folder / "sitecustomize.py").write_text(
            f"from oldmaid_core.running import process; process.LOADING_SECONDS = {seconds}"
        )
        monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        monkeypatch.setattr("oldmaid_core.running.process.LOADING_SECONDS", seconds)

    return shorten


@pytest.fixture
def oldmaid():
    """Run the command in this process. The result has `exit_code`, `stdout` and `stderr`."""

    def run(*arguments, **options):
        return CliRunner().invoke(
            main, list(map(str, arguments)), catch_exceptions=False, **options
        )

    return run


@pytest.fixture
def oldmaid_process():
    """Run the command in a new process, for what only a real one can show."""

    def run(*arguments, env=None, **options):
        command = [sys.executable, "-P", "-m", "oldmaid_core", *map(str, arguments)]
        options = {"capture_output": True, "text": True, "timeout": 120} | options
        return subprocess.run(command, env=os.environ | (env or {}), check=False, **options)

    return run
