"""Getting jobs done by a worker, whatever the bots do to it.

No bot is blamed for what the machine, an earlier match or another bot did. So a failure counts
only if it happens again in a fresh process, and a match whose bots may have got in each other's
way is played again with each in a process of its own.
"""

import pickle
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from typing import IO, Any, Self, TypeVar, cast

from oldmaid_core.game.errors import ConfigError, PluginError
from oldmaid_core.loading.bots.bot import FILLER
from oldmaid_core.loading.registry import Registry
from oldmaid_core.running.jobs import CallJob, Done, Fault, Job, Limits, MatchJob, Reply, Request
from oldmaid_core.running.process import ProcessDied, WatchedProcess, is_inside_ours, our_command

T = TypeVar("T")


class Supervisor:
    """Keeps one worker going, and starts another whenever it is lost. Use it in a `with` block."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._worker: WatchedProcess | None = None
        self._lock = threading.Lock()
        self._cancelled = self._is_busy = False
        self._meddlers: frozenset[str] = frozenset()
        self._confirmed: set[tuple[str, str]] = set()

    def run(self, jobs: Sequence[Job]) -> list[Done]:
        """What came of each job. Raises PluginError if something other than a bot fails."""
        self._is_busy = True
        try:
            return self._run(jobs)
        except BaseException:
            self._abandon()  # it may still owe answers
            raise
        finally:
            self._is_busy = False

    def do(self, job: Job) -> Done:
        """What came of one job."""
        return self.run([job])[0]

    def call(self, function: Callable[[Registry], T]) -> T:
        """What a function returns when the worker calls it with its registry."""
        return cast("T", self.do(CallJob(function)).answer)

    def cancel(self) -> None:
        """Make `run` give up at once. Any thread may call this."""
        self._cancelled = True
        if self._is_busy:
            self._kill()

    def stop(self) -> None:
        """End the worker, if there is one."""
        with self._lock:
            worker, self._worker = self._worker, None
        if worker:
            worker.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _run(self, jobs: Sequence[Job]) -> list[Done]:
        done: list[Done] = []
        while rest := jobs[len(done) :]:
            request = Request(rest, self._limits, self._meddlers)
            replies, worker = list(self._attempt(request)), self._worker
            for job, reply in zip(rest, replies, strict=False):
                done.append(self._recover(job, self._settle(request._replace(jobs=[job]), reply)))
                if self._worker is not worker:
                    break  # its later replies are in doubt too
        return done

    def _settle(self, request: Request, reply: Reply) -> Done:
        """Try one job again until it is clear who, if anyone, is to blame."""
        (job,) = request.jobs
        sharing = request.shares_worker(job)
        if self._needs_a_retry(reply, sharing):
            if sharing:
                self.stop()
            (reply,) = self._attempt(request._replace(is_retry=True))
        if sharing and _may_be_anothers_doing(reply, sharing):
            everyone = frozenset(bot.name for bot in job.bots)
            (reply,) = self._attempt(request._replace(meddlers=everyone, is_retry=True))
        if reply.error:
            raise PluginError(reply.error)
        self._meddlers |= reply.meddlers
        for fault in reply.done.faults:
            # A fresh process is slow to start, so the same mistake is believed from here on.
            if fault.kind in ("error", "illegal") and not job.bots[fault.seat].program:
                self._confirmed.add(_gist(fault))
        return reply.done

    def _needs_a_retry(self, reply: Reply, sharing: list[int]) -> bool:
        if reply.waited:
            return False
        if reply.error:
            return reply.died or bool(sharing)
        return any(_gist(fault) not in self._confirmed for fault in reply.done.faults)

    def _recover(self, job: Job, done: Done) -> Done:
        """After a fault, play the match again with a stand-in, if the job asks for that."""
        if not (done.faults and isinstance(job, MatchJob) and job.recover):
            return done
        (fault,), bots = done.faults, list(job.bots)
        if bots[fault.seat] is FILLER:
            raise PluginError(f"A match cannot be played: even a stand-in {fault.problem}.")
        bots[fault.seat] = FILLER
        (again,) = self._run([replace(job, bots=tuple(bots))])
        return replace(again, faults=(fault, *again.faults))

    def _attempt(self, request: Request) -> Iterator[Reply]:
        """A reply for each job, or for as many as the worker lasts."""
        worker, message = self._started(), pickle.dumps(request)
        for job in request.jobs:
            reply, message = _receive(worker, message, job), b""
            if self._cancelled:
                raise CancelledError
            yield reply
            if reply.is_last:
                self._abandon()
                return

    def _started(self) -> WatchedProcess:
        if is_inside_ours():
            raise ConfigError(
                "a bot's file starts a tournament when it is imported. "
                'Put that code under `if __name__ == "__main__":`.'
            )
        with self._lock:
            if self._cancelled:
                raise CancelledError
            self._worker = self._worker or WatchedProcess(our_command("worker"), self._limits)
            return self._worker

    def _abandon(self) -> None:
        self._kill()
        self.stop()

    def _kill(self) -> None:
        with self._lock:
            if self._worker:
                self._worker.kill()


def _gist(fault: Fault) -> tuple[str, str]:
    """The bot and what it did, such as `pick raised IndexError`, without the details."""
    return fault.bot, " ".join(fault.problem.split()[: 2 if fault.kind == "illegal" else 3])


def _may_be_anothers_doing(reply: Reply, sharing: list[int]) -> bool:
    blamed = [fault.seat for fault in reply.done.faults]
    if reply.waited and blamed:
        return False
    return reply.changed or ((reply.died or reply.exhausted) and blamed != sharing)


def _receive(worker: WatchedProcess, message: bytes, job: Job) -> Reply:
    """Send a message, if there is one, and wait for the next reply and its story."""
    story = []
    try:
        while not isinstance(item := worker.exchange(message, _unpickle), Reply):
            message = b""
            if isinstance(item, str):  # a rule or a listener printed it
                with suppress(OSError, UnicodeError):
                    sys.stderr.write(item)
            else:
                story.append(item)
    except ProcessDied as death:
        item = Reply(died=True, waited=death.waited)
        if death.call and job.bots:
            fault = death.fault(job.bots[death.call.seat].name, death.call)
            item = item._replace(done=Done(faults=(fault,)))
        else:
            who = "The match" if death.is_memory else "A rule or a listener"
            item = item._replace(error=f"{who} {death.how}.\n{death.traceback}".rstrip())
    return item._replace(done=replace(item.done, story=tuple(story))) if story else item


def _unpickle(pipe: IO[bytes]) -> Any:
    try:
        return pickle.load(pipe)
    except pickle.UnpicklingError:  # it died in the middle of a message
        raise EOFError from None
