import threading
from types import SimpleNamespace

import snakemake.api  # importing snakemake.workflow first is circular
from snakemake.scheduling.job_scheduler import JobScheduler

from ncssb.workflow.scheduling import install_scheduler


def make_scheduler(**attributes):
    install_scheduler()
    scheduler = object.__new__(snakemake.workflow.JobScheduler)
    vars(scheduler).update(attributes)
    return scheduler


def test_scheduler_has_one_timer_at_a_time(monkeypatch):
    callbacks, semaphore = [], threading.Semaphore(0)
    timer = SimpleNamespace(start=lambda: None)
    monkeypatch.setattr(threading, "Timer", lambda _, callback: callbacks.append(callback) or timer)
    scheduler = make_scheduler(_open_jobs=semaphore)
    for expected_count in (1, 2):
        for _ in range(5):
            scheduler._schedule_reevalutation(1)
        assert len(callbacks) == expected_count
        callbacks[-1]()
        assert semaphore.acquire(blocking=False)


class FakeJob:
    def __init__(self, name, priority, path):
        self.name, self.priority, self.input = name, priority, [path]


def test_selector_sees_the_first_jobs_of_each_rule_by_priority_and_size(tmp_path, monkeypatch):
    monkeypatch.setattr(JobScheduler, "job_selector", lambda _, jobs: jobs)
    for size in range(9):
        (tmp_path / str(size)).write_bytes(bytes(size))
    jobs = [FakeJob("mine", int(size == 3), tmp_path / str(size)) for size in range(9)]
    jobs.append(FakeJob("score", 0, tmp_path / "0"))
    candidates = make_scheduler(resources={"_cores": 2}).job_selector(jobs)
    assert candidates == [jobs[3], jobs[8], jobs[9]]
