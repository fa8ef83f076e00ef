"""Getting jobs done by workers, whatever the bots do to them, with the results in order.

No bot is blamed for what the machine, an earlier match or another bot did. So after any trouble the
job is done once more, with each bot in a fresh process of its own, and that result counts.
"""

import os
import pickle
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from functools import partial
from io import StringIO
from itertools import islice
from queue import LifoQueue
from typing import IO, Any, TypeVar

from oldmaid_core.game.errors import ConfigError, PluginError
from oldmaid_core.loading.bots.bot import FILLER
from oldmaid_core.loading.settings import Limits
from oldmaid_core.running.faults import Fault
from oldmaid_core.running.jobs import Job, JobResult, MatchJob, Reply, Request
from oldmaid_core.running.process import INSIDE_OURS, ProcessDied, WatchedProcess, our_command

T = TypeVar("T")
Batch = tuple[list[JobResult], float]
"""What came of some jobs, and the seconds that they took."""

_MOST_JOBS = 200


class Supervisor:
    """Keeps one worker going, and starts another whenever it is lost."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._worker: WatchedProcess | None = None
        self._lock = threading.Lock()
        self._cancelled = self._is_busy = False
        self._apart: frozenset[tuple[str, str]] = frozenset()
        self._confirmed: set[object] = set()

    def run(self, jobs: Sequence[Job]) -> Batch:
        """What came of each job. Raises PluginError if something other than a bot fails."""
        self._is_busy, began = True, time.monotonic()
        try:
            return self._run(jobs), time.monotonic() - began
        except BaseException:
            self.close(kill=True)  # it may still owe answers
            raise
        finally:
            self._is_busy = False

    def do(self, job: Job) -> JobResult:
        """What came of one job."""
        (result,), _ = self.run([job])
        return result

    def cancel(self) -> None:
        """Make `run` give up at once. Any thread may call this."""
        with self._lock:
            self._cancelled = True
            if self._is_busy and self._worker:
                self._worker.kill()

    def close(self, *, kill: bool = False) -> None:
        """End the worker, if there is one."""
        with self._lock:
            worker, self._worker = self._worker, None
        if worker:
            worker.close(kill=kill)

    def _run(self, jobs: Sequence[Job]) -> list[JobResult]:
        results: list[JobResult] = []
        while rest := jobs[len(results) :]:
            for job, reply, printed in self._attempt(Request(rest, self._limits, self._apart)):
                if not self._counts(job, reply):
                    reply, printed = self._retry(job, reply)
                with suppress(OSError, UnicodeError):
                    sys.stderr.write(printed)
                if reply.error:
                    raise PluginError(reply.error)
                results.append(self._recover(job, reply.result))
        return results

    def _counts(self, job: Job, reply: Reply) -> bool:
        """Fresh processes are slow to start, so a mistake that has been confirmed is believed."""
        keys = {_fault_key(job, fault) for fault in reply.result.faults}
        return not reply.error and keys <= self._confirmed

    def _retry(self, job: Job, first: Reply) -> tuple[Reply, str]:
        if not self._limits.isolate:  # or no bot has been in the worker
            self.close()
        ((_, reply, printed),) = self._attempt(Request([job], self._limits, self._apart, True))
        for fault in reply.result.faults:
            if fault.kind in ("error", "illegal") and not job.bots[fault.seat].program:
                self._confirmed.add(_fault_key(job, fault))
        # So that no later match is played twice: those who disturbed others, or were disturbed.
        cleared = () if reply.is_trouble else first.result.faults
        self._apart |= reply.meddlers | {job.bots[fault.seat].identity for fault in cleared}
        return reply, printed

    def _recover(self, job: Job, result: JobResult) -> JobResult:
        """After a fault, play the match again with a stand-in, if the job asks for that."""
        if not (result.faults and isinstance(job, MatchJob) and job.recover):
            return result
        (fault,), bots = result.faults, list(job.bots)
        if bots[fault.seat] is FILLER:
            raise PluginError(f"A match cannot be played: even a stand-in {fault.problem}.")
        bots[fault.seat] = FILLER
        (again,) = self._run([replace(job, bots=tuple(bots))])
        return replace(again, faults=(fault, *again.faults))

    def _attempt(self, request: Request) -> Iterator[tuple[Job, Reply, str]]:
        """As far as the first trouble: each job, its reply, and what the plugins printed."""
        worker, message = self.start(), pickle.dumps(request)
        for job in request.jobs:
            reply, printed = self._receive(worker, message, job)
            if self._cancelled:
                raise CancelledError
            if reply.error:
                self.close(kill=True)
            yield job, reply, printed
            if reply.is_trouble:
                return
            message = b""

    def _receive(self, worker: WatchedProcess, message: bytes, job: Job) -> tuple[Reply, str]:
        story, printed, read = [], StringIO(), partial(_unpickle, worker.output)
        try:
            while not isinstance(reply := worker.exchange(message, read), Reply):
                message = b""
                if isinstance(reply, str):
                    printed.write(reply)
                else:
                    story.append(reply)
        except ProcessDied as death:
            self.close(kill=True)
            if death.call and job.bots:
                fault = death.fault(job.bots[death.call.seat].name, death.call)
                reply = Reply(JobResult(faults=(fault,)))
            else:
                who = "The match" if death.is_memory else "A rule or a listener"
                reply = Reply(error=f"{who} {death.how}.\n{death.traceback}".rstrip())
        return reply._replace(result=replace(reply.result, story=tuple(story))), printed.getvalue()

    def start(self) -> WatchedProcess:
        """The worker, which is started if there is none. This does not wait for it."""
        if INSIDE_OURS in os.environ:
            raise ConfigError(
                "a bot's file starts a tournament when it is imported. "
                'Put that code under `if __name__ == "__main__":`.'
            )
        with self._lock:
            if self._cancelled:
                raise CancelledError
            self._worker = self._worker or WatchedProcess(
                our_command("worker", "main"), self._limits
            )
            return self._worker


def _fault_key(job: Job, fault: Fault) -> object:
    """The bot and what it did, such as `pick raised IndexError`, without the details."""
    words = fault.problem.split()[: 2 if fault.kind == "illegal" else 3]
    return job.bots[fault.seat].identity, fault.kind, *words


def _unpickle(pipe: IO[bytes]) -> Any:
    try:
        return pickle.load(pipe)
    except pickle.UnpicklingError:  # it died in the middle of a message
        raise EOFError from None


class Pool(ABC):
    """Somewhere to send jobs."""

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
        return partial(result_of, self._threads.submit(self._run_batch, jobs))

    def close(self) -> None:
        for supervisor in self._supervisors:
            supervisor.cancel()
        self._threads.shutdown(cancel_futures=True)
        for supervisor in self._supervisors:
            supervisor.close()

    def _run_batch(self, jobs: Sequence[Job]) -> Batch:
        supervisor = self._idle.get()
        try:
            return supervisor.run(jobs)
        finally:
            self._idle.put(supervisor)


def result_of(future: Future[T]) -> T:
    """Wait for it."""
    while not wait([future], timeout=0.2).done:  # on Windows, Ctrl-C cannot end a wait
        pass
    return future.result()
