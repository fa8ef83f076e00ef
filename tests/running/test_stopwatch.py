"""What counts as a bot's own time, on a machine whose clock and processor the test controls."""

from types import SimpleNamespace

import psutil
import pytest

from oldmaid_core.running import system
from oldmaid_core.running.process import Stopwatch

INTERVAL = 0.05
ASLEEP, AWAKE, UNKNOWN = True, False, None
"""What the system says of a process. Only Linux knows."""


@pytest.fixture
def seconds_after(monkeypatch):
    """The reading after some spells, each a state, its clock time and its CPU time."""
    machine = SimpleNamespace(clock=0, cpu=7, state=None)
    process = SimpleNamespace(cpu_times=lambda: (machine.cpu, 0))
    monkeypatch.setattr(
        "oldmaid_core.running.process.time", SimpleNamespace(monotonic=lambda: machine.clock)
    )
    monkeypatch.setattr(psutil, "Process", lambda pid: process)
    monkeypatch.setattr(system, "is_asleep", lambda pids: machine.state)

    def seconds_after(spells):
        watch = Stopwatch(INTERVAL)
        for machine.state, clock, cpu in [(AWAKE, 0, 0), *spells]:
            machine.clock += clock
            machine.cpu += cpu
            seconds = watch.read([0])
        return pytest.approx(seconds)

    return seconds_after


@pytest.mark.parametrize("state", [AWAKE, UNKNOWN])
def test_waiting_for_a_busy_processor_is_free(seconds_after, state):
    assert seconds_after(100 * [(state, INTERVAL, INTERVAL / 10)]) == 0.5


@pytest.mark.parametrize("state", [ASLEEP, UNKNOWN])
def test_sleeping_counts_in_full_though_readings_come_late(seconds_after, state):
    assert seconds_after(10 * [(state, 2 * INTERVAL, 0)]) == 1


def test_computing_on_four_cores_counts_no_more_than_the_clock(seconds_after):
    assert seconds_after(20 * [(AWAKE, INTERVAL, 4 * INTERVAL)]) == 1


def test_a_stopped_worker_is_charged_nothing(seconds_after):
    assert seconds_after(100 * [(AWAKE, INTERVAL, 0)]) == 0


def test_a_night_with_the_lid_shut_counts_as_one_late_reading(seconds_after):
    assert seconds_after([(ASLEEP, 8 * 3600, 0)]) == 3 * INTERVAL
