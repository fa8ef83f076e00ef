"""Answers come back in order, and jobs are taken only as they are needed."""

from itertools import count, islice

from hypothesis import given
from hypothesis import strategies as st

from oldmaid_core.running.supervisor import Pool


class Echo(Pool):
    batch_seconds = 1
    batches_ahead = 3

    def __init__(self, seconds_a_job):
        self.seconds_a_job = seconds_a_job
        self.sizes = []

    def submit(self, jobs):
        self.sizes.append(len(jobs))
        return lambda: (list(jobs), len(jobs) * self.seconds_a_job)

    def close(self):
        pass


@given(st.integers(0, 2000), st.floats(0, 100))
def test_every_job_is_answered_once_and_in_order(jobs, seconds_a_job):
    assert list(Echo(seconds_a_job).run(range(jobs))) == list(range(jobs))


def test_batches_grow_to_fit_their_time():
    pool = Echo(seconds_a_job=1 / 32)
    list(pool.run(range(1000)))
    assert (pool.sizes[0], max(pool.sizes)) == (1, 32)


def test_endless_jobs_are_taken_only_a_little_ahead():
    pool = Echo(seconds_a_job=0)
    list(islice(pool.run(count()), 5000))
    assert sum(pool.sizes) < 6000
