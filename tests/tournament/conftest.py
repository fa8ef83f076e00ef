"""Makes it cheap to run small tournaments hundreds of times."""

from contextlib import chdir, closing

import pytest

from oldmaid_core.running.supervisor import Pool, Supervisor
from oldmaid_core.tournament.plan import Plan


class RememberingPool(Pool):
    """A real worker does each job, but only the first time that it is asked for."""

    batch_seconds, batches_ahead = 1, 1

    def __init__(self, supervisors, home):
        self.asked = []
        self.known = {}
        self.supervisors, self.home = supervisors, home

    def submit(self, jobs):
        self.asked += jobs
        if new := [job for job in jobs if job not in self.known]:
            with chdir(self.home):
                self.known |= zip(new, self.supervisor.run(new)[0], strict=True)
        return lambda: ([self.known[job] for job in jobs], 0)

    def close(self):
        """The worker stays, since starting one takes longer than most of these tests."""

    def open(self, plan):
        limits = plan.settings.limits
        if limits not in self.supervisors:
            self.supervisors[limits] = Supervisor(limits)
        self.supervisor = self.supervisors[limits]
        return self


@pytest.fixture(scope="module")
def supervisors():
    by_limits = {}
    yield by_limits
    for supervisor in by_limits.values():
        supervisor.close()


@pytest.fixture
def pool(monkeypatch, supervisors, tmp_path_factory):
    """Every run of the test uses this pool. `asked` lists the jobs that it has been given."""
    pool = RememberingPool(supervisors, tmp_path_factory.getbasetemp())
    monkeypatch.setattr(Plan, "open_pool", lambda plan: closing(pool.open(plan)))
    return pool


@pytest.fixture(autouse=True)
def _quick_tests_use_that_pool(request):
    if not request.node.get_closest_marker("slow"):
        request.getfixturevalue("pool")
