"""Adjustments to Snakemake's scheduler. They use private names of its pinned version."""

import heapq
import os
import threading
from collections import defaultdict
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

import psutil
import snakemake.api  # it imports snakemake.workflow, which cannot be imported first
from snakemake.scheduling.job_scheduler import JobScheduler

from ncssb.workflow.gpus import list_gpus


def register_local_resources(workflow: Any, uses_gpus: bool) -> None:
    """Cap `--cores` at the CPU count, and default `mem_mb` and `gpu` to this machine's."""
    resources = workflow.global_resources
    cpu_count = os.process_cpu_count()
    if cpu_count and (resources["_cores"].value or 0) > cpu_count:
        workflow.register_resource("_cores", cpu_count)
    if "mem_mb" not in resources:
        workflow.register_resource("mem_mb", psutil.virtual_memory().total // 10**6)
    if uses_gpus and "gpu" not in resources and (gpus := list_gpus()):
        workflow.register_resource("gpu", len(gpus))


class _Scheduler(JobScheduler):
    _has_timer = False

    def job_selector(self, jobs: Collection[Any]) -> Any:
        """Select among as many jobs of each rule as there are free cores.

        The base class examines the files of every ready job each time, which takes quadratic time.
        """
        jobs_by_rule = defaultdict(list)
        for job in jobs:
            jobs_by_rule[job.name].append(job)
        limit = max(1, self.resources["_cores"])
        groups = (heapq.nlargest(limit, group, key=_rank_job) for group in jobs_by_rule.values())
        return super().job_selector([job for group in groups for job in group])

    def _schedule_reevalutation(self, delay: int) -> None:
        """Keep one timer at most. Otherwise each finished job adds an endless chain of timers."""

        def wake_scheduler() -> None:
            self._has_timer = False
            self._open_jobs.release()

        if not self._has_timer:
            self._has_timer = True
            timer = threading.Timer(delay, wake_scheduler)
            timer.daemon = True  # the process need not wait for it at exit
            timer.start()


@cache
def _rank_job(job: Any) -> tuple[int, int]:
    """Return the order of Snakemake's greedy selector: by priority, then by input size."""
    return job.priority, sum(path.stat().st_size for path in map(Path, job.input) if path.exists())


def install_scheduler() -> None:
    """Make Snakemake use the adjusted scheduler from now on."""
    vars(snakemake.workflow).update(JobScheduler=_Scheduler)
