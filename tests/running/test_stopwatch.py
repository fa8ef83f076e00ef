"""What counts as a bot's own time, on a machine whose clock and processor the test controls."""

from types import SimpleNamespace

import psutil
import pytest

from oldmaid_core.running import stopwatch

INTERVAL = 0.05


@pytest.fixture
def seconds_after(monkeypatch):
    """The reading after some spells, each a status, its clock time and its CPU time."""
    machine = SimpleNamespace(clock=0, cpu=7, status=None)
    process = SimpleNamespace(status=lambda: machine.status, cpu_times=lambda: (machine.cpu, 0))
    monkeypatch.setattr(stopwatch, "time", SimpleNamespace(monotonic=lambda: machine.clock))
    monkeypatch.setattr(psutil, "Process", lambda pid: process)

    def seconds_after(spells):
        watch = stopwatch.Stopwatch(0, INTERVAL)
        for machine.status, clock, cpu in [(psutil.STATUS_RUNNING, 0, 0), *spells]:
            machine.clock += clock
            machine.cpu += cpu
            seconds = watch.read()
        return pytest.approx(seconds)

    return seconds_after


def test_waiting_for_a_busy_processor_is_free(seconds_after):
    assert seconds_after(100 * [(psutil.STATUS_RUNNING, INTERVAL, INTERVAL / 10)]) == 0.5


def test_sleeping_counts_in_full_though_readings_come_late(seconds_after):
    assert seconds_after(10 * [(psutil.STATUS_SLEEPING, 2 * INTERVAL, 0)]) == 1


def test_a_stopped_worker_is_charged_nothing(seconds_after):
    assert seconds_after(100 * [(psutil.STATUS_STOPPED, INTERVAL, 0)]) == 0


def test_a_night_with_the_lid_shut_counts_as_one_late_reading(seconds_after):
    assert seconds_after([(psutil.STATUS_SLEEPING, 8 * 3600, 0)]) == 3 * INTERVAL
