"""A real Dask scheduler and two real workers, with every port on 127.0.0.1."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from oldmaid_core import ConfigError, load_variant, run_tournament
from oldmaid_core.game.match import Seeds
from oldmaid_core.loading.bots.bot import FILLER
from oldmaid_core.loading.registry import Registry
from oldmaid_core.loading.settings import Settings
from oldmaid_core.loading.variants.dump import VariantSpec
from oldmaid_core.running import cluster as cluster_module
from oldmaid_core.running.jobs import MatchJob
from oldmaid_core.running.supervisor import LocalPool
from oldmaid_core.tournament.arguments import read_settings
from oldmaid_core.tournament.plan import make_plan
from oldmaid_core.tournament.runner import run_plan
from tests.running.bots import bot, first_faults
from tests.running.processes import is_alive, started, wait_until

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not find_spec("distributed") and not os.environ.get("OLDMAID_FULL_TESTS"),
        reason="needs Dask, from the extra `cluster`",
    ),
]

LOOPBACK = ("--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--no-dashboard")
SMALL = {"bots": ["hider", "random"], "rounds": 2, "repetitions": 2}
DOUBLE = """
from oldmaid_core import Rule, hookimpl
from factors import TWO
class Double(Rule):
    name = "double"
    @hookimpl
    def oldmaid_scoring(self, outcome):
        return [TWO * (position == outcome.loser) for position in range(len(outcome.places))]
"""


def hosts_of(process):
    return {each.laddr.ip for each in process.net_connections() if each.status == "LISTEN"}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    card, log = folder / "scheduler.json", folder / "log"
    with ExitStack() as stack:
        output = stack.enter_context(log.open("a"))

        def dask(*arguments):
            options = {"cwd": folder, "stdout": output, "stderr": subprocess.STDOUT}
            arguments = (*arguments, f"--scheduler-file={card}", *LOOPBACK)
            return stack.enter_context(started(*arguments, module="dask", **options))

        def add_worker():
            return dask("worker", "--no-nanny", "--nthreads=1", "--local-directory=.")

        everyone = [dask("scheduler", "--port=0"), add_worker(), add_worker()]
        wait_until(lambda: log.read_text().count("Registered to") == 2 or not is_alive(everyone[0]))
        assert all(hosts_of(process) == {"127.0.0.1"} for process in everyone), log.read_text()
        address = json.loads(card.read_text())["address"]
        yield SimpleNamespace(
            address=address, workers=everyone[1:], folder=folder, add_worker=add_worker
        )


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr(cluster_module, "_PATIENCE", 60)


def test_another_version_on_the_cluster_is_refused(cluster, patient, monkeypatch):
    monkeypatch.setattr(cluster_module, "BEHAVIOUR", 0)
    with pytest.raises(ConfigError, match=r"a worker has .* this machine has .*behaviour 0"):
        run_tournament(cluster=cluster.address, **SMALL)


def test_another_version_of_dask_is_refused(cluster, patient, monkeypatch):
    monkeypatch.setattr(cluster_module, "version", lambda package: "2024.8.0")
    with pytest.raises(ConfigError, match=r"has Dask 20.* this machine has Dask 2024\.8\.0"):
        run_tournament(cluster=cluster.address, **SMALL)


@pytest.mark.parametrize("where", ["remote", "local"])
def test_ctrl_c_ends_the_bots_on_the_cluster(cluster, write, where):
    note = Path("pid").absolute()
    write(
        "stuck.py",
        bot(f"print(os.getpid(), file=open('{note}', 'w'), flush=True); time.sleep(999)"),
    )
    address = cluster.address if where == "remote" else "local"
    with started("run", "stuck.py", "--timeout=900", "--isolate", f"--cluster={address}") as run:
        wait_until(lambda: (note.exists() and note.read_text()) or run.poll() is not None)
        stuck = psutil.Process(int(note.read_text()))
        run.send_signal(signal.SIGINT)
        wait_until(lambda: not is_alive(stuck) and run.poll() is not None, seconds=20)
        assert (run.returncode, run.stderr.read()) == (130, "Interrupted.\n")


def test_a_cluster_that_cannot_see_our_files_and_loses_a_worker_gives_the_local_result(
    cluster, patient, write
):
    # It waits only on the cluster, and only until the test has killed the worker that it is on.
    waits = """
    if self.seat == 1 and os.path.exists('hold'):
        os.rename('hold', f'held-by-{os.getppid()}')
        time.sleep(20)
    """
    write("mine/class/waiter.py", bot(waits, "__init__"))
    write("mine/class/hangs.py", bot("time.sleep(999)"))
    write("mine/class/picky.py", bot("assert self.seat != words.ONE", top="import words"))
    write("mine/class/words.py", "ONE = 1")
    write("mine/rules.py", DOUBLE)
    write("mine/factors.py", "TWO = 2")
    bots = tuple(f"mine/class/{name}.py" for name in ("waiter", "hangs", "picky"))
    registry = Registry()
    settings = read_settings(
        registry, bots=bots, plugins=("mine/rules.py",), settings=("scoring=double",),
        rounds=2, repetitions=2, timeout=0.2,
    )  # fmt: skip
    plan = make_plan(settings, registry)
    local = run_plan(plan)
    assert set(first_faults(local)) == {"hangs", "picky"}
    shutil.rmtree("mine")

    (cluster.folder / "hold").touch()
    with ThreadPoolExecutor() as threads:
        plan = replace(plan, settings=replace(settings, cluster=cluster.address))
        remote = threads.submit(run_plan, plan)
        wait_until(lambda: any(cluster.folder.glob("held-by-*")) or remote.done())
        (victim,) = [w for w in cluster.workers if (cluster.folder / f"held-by-{w.pid}").exists()]
        orphans = victim.children(recursive=True)
        victim.kill()
        assert json.dumps(remote.result().to_dict()) == json.dumps(local.to_dict())
    wait_until(lambda: not any(map(is_alive, orphans)))


def test_a_worker_that_joins_late_is_given_its_share(cluster, patient):
    job = MatchJob(VariantSpec.of(load_variant("classic")), (FILLER,) * 3, Seeds.at(0), 5)
    with closing(cluster_module.ClusterPool(cluster.address, 1, Settings().limits)) as pool:
        list(pool.run([job]))
        before = pool.batches_ahead
        cluster.add_worker()
        wait_until(lambda: list(pool.run([job])) and pool.batches_ahead > before)


@pytest.mark.parametrize("scheme", ["tcp", "tls"])
def test_a_scheduler_that_wants_tls_is_named_as_the_cause(write, scheme):
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key -out cert"
    subprocess.run(make.split(), check=True, capture_output=True)
    tls = ("--protocol=tls", "--tls-ca-file=cert", "--tls-cert=cert", "--tls-key=key")
    card = Path("scheduler.json")
    with started(
        "scheduler", "--port=0", f"--scheduler-file={card}", *tls, *LOOPBACK, module="dask"
    ):
        wait_until(lambda: card.exists() and card.read_text().endswith("}"))
        address = json.loads(card.read_text())["address"].replace("tls", scheme)
        with pytest.raises(ConfigError, match="wants TLS"):
            run_tournament(cluster=address, **SMALL)


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_local_cluster_listens_only_on_this_machine_and_gives_the_local_answers(patient):
    jobs = [MatchJob(VariantSpec.of(load_variant("classic")), (FILLER,) * 3, Seeds.at(0), 5)]
    with (
        closing(cluster_module.ClusterPool("local", 1, Settings().limits)) as pool,
        closing(LocalPool(1, Settings().limits)) as local,
    ):
        assert hosts_of(psutil.Process()) == {"127.0.0.1"}
        assert list(pool.run(jobs)) == list(local.run(jobs))


@pytest.mark.parametrize("listens", [False, True], ids=["refused", "silent"])
def test_an_address_that_does_not_answer_is_bad_input(monkeypatch, listens):
    monkeypatch.setattr(cluster_module, "_PATIENCE", 0.5)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listens:
            ours.listen()
        with pytest.raises(ConfigError, match="no Dask scheduler answers at tcp://127"):
            run_tournament(cluster=f"tcp://127.0.0.1:{ours.getsockname()[1]}", **SMALL)


def test_without_dask_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ConfigError, match="pip install"):
        run_tournament(cluster="local", **SMALL)
