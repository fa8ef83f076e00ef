"""Many jobs at once, with their answers in order, so that the number of workers never shows."""

import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from itertools import islice
from queue import LifoQueue
from typing import Self

from oldmaid_core.loading.settings import Limits
from oldmaid_core.running.jobs import Job, JobResult
from oldmaid_core.running.supervisor import Supervisor

Batch = tuple[list[JobResult], float]
"""What came of some jobs, and the seconds that they took."""

_MOST_JOBS = 200


class Pool(ABC):
    """Somewhere to send jobs. Use it in a `with` block."""

    batch_seconds: float
    """How long a batch should take, to be worth sending."""
    batches_ahead: int
    """How many may be under way or waiting."""

    @abstractmethod
    def submit(self, jobs: Sequence[Job]) -> Callable[[], Batch]:
        """Start a batch, and return the function that waits for it."""

    @abstractmethod
    def close(self) -> None:
        """Drop what is unfinished, and end every process that this pool started."""

    def run(self, jobs: Iterable[Job]) -> Iterator[JobResult]:
        """What came of each job, in order. Jobs are taken only a little ahead of need."""
        unsent = iter(jobs)
        pending: deque[Callable[[], Batch]] = deque()
        size = 1
        while True:
            while len(pending) < self.batches_ahead and (batch := list(islice(unsent, size))):
                pending.append(self.submit(batch))
            if not pending:
                return
            answers, seconds = pending.popleft()()
            fitting = int(self.batch_seconds * len(answers) / max(seconds, 1e-6))
            size = max(1, min(fitting, 4 * size, _MOST_JOBS))
            yield from answers

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class LocalPool(Pool):
    """Workers on this machine. Each starts when it is first needed."""

    batch_seconds = 0.2

    def __init__(self, workers: int, limits: Limits) -> None:
        self.batches_ahead = 8 * workers
        self._supervisors = [Supervisor(limits) for _ in range(workers)]
        self._threads = ThreadPoolExecutor(workers)
        self._idle: LifoQueue[Supervisor] = LifoQueue()
        for supervisor in self._supervisors:
            self._idle.put(supervisor)

    def submit(self, jobs: Sequence[Job]) -> Callable[[], Batch]:
        return partial(_result, self._threads.submit(self._run_batch, jobs))

    def close(self) -> None:
        for supervisor in self._supervisors:
            supervisor.cancel()
        self._threads.shutdown(cancel_futures=True)
        for supervisor in self._supervisors:
            supervisor.stop()

    def _run_batch(self, jobs: Sequence[Job]) -> Batch:
        supervisor = self._idle.get()
        try:
            return timed_run(supervisor, jobs)
        finally:
            self._idle.put(supervisor)


def _result(future: Future[Batch]) -> Batch:
    while not wait([future], timeout=0.2).done:  # on Windows, Ctrl-C cannot end a wait
        pass
    return future.result()


def timed_run(supervisor: Supervisor, jobs: Sequence[Job]) -> Batch:
    """Have a supervisor do a batch."""
    began = time.monotonic()
    return supervisor.run(jobs), time.monotonic() - began
