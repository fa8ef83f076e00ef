"""Jobs on a Dask cluster. Each task supervises a worker of its own, exactly as a local run does."""

import asyncio
import logging
import pickle
import platform
import ssl
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from importlib import import_module
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

from oldmaid_core.game.errors import ConfigError, OldMaidError, summarise
from oldmaid_core.game.hookspecs import PROJECT
from oldmaid_core.loading.settings import Limits
from oldmaid_core.running.jobs import BEHAVIOUR, Job
from oldmaid_core.running.supervisor import Batch, Pool, Supervisor

_PATIENCE = 5
"""Seconds for the scheduler to answer, and again for a first worker to appear."""
_TLS = "DASK_DISTRIBUTED__COMM__TLS__"


class ClusterPool(Pool):
    """The cluster at an address, or `local`: one on 127.0.0.1 that lasts as long as this pool."""

    batches_ahead = 1

    def __init__(self, address: str, workers: int, limits: Limits) -> None:
        if not address.strip():
            raise ConfigError("--cluster takes a scheduler's address, or `local`.")
        try:
            distributed: Any = import_module("distributed")
        except ImportError:
            raise ConfigError(
                "--cluster needs Dask, which comes with the extra `cluster`. In oldmaid's folder, "
                "run: pip install '.[cluster]'  (or, anywhere: pip install 'dask[distributed]')"
            ) from None
        self.batch_seconds = 30 if limits.isolate else 3  # each batch starts its own processes
        self._limits = limits
        self._address = address
        with ExitStack() as stack:
            for logger in map(logging.getLogger, ("distributed", "distributed.client")):
                stack.callback(logger.setLevel, logger.level)
                logger.setLevel(logging.CRITICAL)
            target = address
            if address == "local":
                target = stack.enter_context(_local(distributed, workers))
            else:
                _check_dask(address, _scheduler_versions(distributed, address))
            mismatch = distributed.versions.VersionMismatchWarning  # we check what matters
            with warnings.catch_warnings(action="ignore", category=mismatch):
                self._client = self._asking(
                    distributed.Client, target, timeout=_PATIENCE, set_as_default=False
                )
            stack.callback(self._client.close)
            self._check_versions()
            self._stack = stack.pop_all()

    def submit(self, jobs: Sequence[Job]) -> Callable[[], Batch]:
        threads = sum(self._asking(self._client.nthreads).values())  # workers may join at any time
        self.batches_ahead = 2 * max(1, threads)
        # Pickled here, since Dask would otherwise search the jobs for tasks of its own.
        parcel = pickle.dumps((jobs, self._limits))
        future = self._asking(self._client.submit, run_parcel, parcel, release(), pure=False)
        return lambda: self._asking(future.result)

    def close(self) -> None:
        with suppress(OSError):
            self._stack.close()

    def _asking(self, request: Callable[..., Any], *arguments: object, **options: object) -> Any:
        try:
            return request(*arguments, **options)
        except OldMaidError:
            raise
        except Exception as error:
            raise OldMaidError(
                f"The cluster at {self._address} failed: {summarise(error)}"
            ) from None

    def _check_versions(self) -> None:
        """Refuse a cluster that would not play as we do, or could not understand us."""
        where = f"--cluster: {self._address}"
        try:
            self._client.wait_for_workers(1, timeout=_PATIENCE)
        except OSError:
            raise ConfigError(f"{where} has no workers. Start one with `dask worker`.") from None
        for versions in self._asking(self._client.get_versions)["workers"].values():
            _check_dask(self._address, versions)
        try:
            releases = self._client.run(release)
        except Exception as error:
            raise ConfigError(
                f"{where} has a worker that cannot run {release()} ({summarise(error)}). "
                "Install the same version on every machine."
            ) from None
        for theirs in releases.values():
            _check_same("a worker", theirs, release())


def release() -> str:
    """All that must be the same on two machines for a seed to play the same."""
    python = ".".join(platform.python_version_tuple()[:2])
    return f"{PROJECT} version {version(PROJECT)} (behaviour {BEHAVIOUR}) on Python {python}"


def run_parcel(parcel: bytes, clients_release: str) -> Batch:
    """The task that runs on the cluster. It leaves no process behind."""
    _check_same("a worker", release(), clients_release)  # this worker may have joined in mid-run
    jobs, limits = pickle.loads(parcel)
    worker = import_module("distributed").get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    with closing(Supervisor(limits)) as supervisor, ThreadPoolExecutor(1) as thread:
        batch = thread.submit(supervisor.run, jobs)
        # Dask cannot stop a task that has begun. It only marks it, when its client has gone.
        while not wait([batch], timeout=0.2).done:
            if task.state == "cancelled" or worker.status.name in ("closing", "closed"):
                supervisor.cancel()
        return batch.result()


def _check_same(where: str, theirs: str, ours: str) -> None:
    if theirs != ours:
        raise ConfigError(
            f"--cluster: {where} has {theirs}, and this machine has {ours}. "
            "Install the same version on every machine."
        )


def _check_dask(address: str, versions: Any) -> None:
    theirs, ours = versions["packages"]["distributed"], version("distributed")
    _check_same(address, f"Dask {theirs}", f"Dask {ours}")


def _scheduler_versions(distributed: Any, address: str) -> Any:
    """Asked without a Client, which cannot connect to another version, or give up on silence."""

    async def ask() -> Any:
        security = distributed.Security().get_connection_args("client")
        async with (
            asyncio.timeout(_PATIENCE),
            distributed.rpc(address, connection_args=security) as scheduler,
        ):
            return await scheduler.versions()

    try:
        with ThreadPoolExecutor(1) as thread:  # a notebook's own thread already runs a loop
            return thread.submit(asyncio.run, ask()).result()
    except Exception as error:
        raise _not_connected(address, error) from None


def _not_connected(address: str, error: Exception) -> ConfigError:
    if _speaks_tls(address):
        return ConfigError(
            f"--cluster: the scheduler at {address} wants TLS. Start its address with tls://, and "
            f"name your files in {_TLS}CA_FILE, {_TLS}CLIENT__CERT and {_TLS}CLIENT__KEY."
        )
    return ConfigError(
        f"--cluster: no Dask scheduler answers at {address} ({summarise(error)}). "
        "Give the address that `dask scheduler` prints, not its dashboard's."
    )


def _speaks_tls(address: str) -> bool:
    with suppress(OSError, ValueError):
        parts = urlsplit("//" + address.rpartition("://")[2])
        if parts.hostname and parts.port:
            return bool(ssl.get_server_certificate((parts.hostname, parts.port), timeout=_PATIENCE))
    return False


def _local(distributed: Any, workers: int) -> Any:
    # Threads are enough, since the bots run in processes of their own.
    return distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=workers,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",  # None would open its usual port for status pages
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.CRITICAL,
    )
