"""How long a worker has spent on one call, leaving out the time that was not its own."""

import time

_LATEST_READING = 3
"""Intervals. A longer gap between readings means that we were suspended ourselves."""


class Stopwatch:
    """Is read about once an interval. Computing counts as CPU time and sleeping as clock time.

    So a suspended laptop costs a bot nothing, and nor does waiting for a busy processor.
    """

    def __init__(self, pid: int, interval: float) -> None:
        self._pid = pid
        self._interval = interval
        self._read_at = time.monotonic()
        self._cpu: float | None = None
        self._seconds = 0.0

    @property
    def is_due(self) -> bool:
        """Whether an interval has passed since the last reading."""
        return time.monotonic() > self._read_at + self._interval

    def read(self) -> float:
        """The seconds that count, since this stopwatch was made."""
        import psutil  # slow to import, and by now we are only waiting

        now = time.monotonic()
        gap, self._read_at = min(now - self._read_at, _LATEST_READING * self._interval), now
        try:
            process = psutil.Process(self._pid)
            status, cpu = process.status(), sum(process.cpu_times()[:2])
        except psutil.Error:
            status, cpu = psutil.STATUS_SLEEPING, 0
        if status == psutil.STATUS_RUNNING:
            self._seconds += 0 if self._cpu is None else cpu - self._cpu
        elif status not in (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP):
            self._seconds += gap
        self._cpu = cpu
        return self._seconds
