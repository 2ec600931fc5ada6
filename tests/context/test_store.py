import errno
import fcntl
import multiprocessing
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ncssb.context.generation import generate_inferences
from ncssb.context.stories import list_stories
from tests.tables import make_triples

TIMEOUT_SECONDS = 60


def repeat_targets(stories):
    return [[story.text] * 12 for story in stories]


def run_generation(store_directory, numbers, generate_batch):
    stories = list_stories(make_triples(*(f"{n} {{}}" for n in numbers)), False, False)
    result = generate_inferences(
        stories, store_directory, lambda _: generate_batch, 0, 1, store_directory
    )
    assert result["target"].equals(stories["target"])
    assert result["inferences"].list.first().equals(result["target"], check_names=False)


def test_each_story_is_generated_once_across_data_sets_and_interrupts(tmp_path):
    requested_stories, pending_errors = [], [KeyboardInterrupt]

    def generate_batch(stories):
        if requested_stories and pending_errors:
            raise pending_errors.pop()
        requested_stories.extend(stories)
        return repeat_targets(stories)

    with pytest.raises(KeyboardInterrupt):
        run_generation(tmp_path, range(300), generate_batch)
    for count in (300, 10, 320):
        run_generation(tmp_path, range(count), generate_batch)
    assert len(requested_stories) == len(set(requested_stories)) == 320
    assert len(list(tmp_path.glob("[!.]*"))) == 1


def test_concurrent_jobs_partition_overlapping_stories(tmp_path):
    requested_stories, barrier = [], threading.Barrier(3, timeout=TIMEOUT_SECONDS)

    def run_job(numbers):
        pending_barriers = [barrier]

        def generate_batch(stories):
            if pending_barriers:
                pending_barriers.pop().wait()
            requested_stories.extend(stories)
            return repeat_targets(stories)

        run_generation(tmp_path, numbers, generate_batch)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(run_job, [range(900), range(900), range(300, 1200)]))
    assert len(requested_stories) == len(set(requested_stories)) == 1200


def test_jobs_whose_locks_do_not_exclude_each_other_all_finish(tmp_path, monkeypatch):
    """As on different nodes, one job deletes the claim and the listed parts of another."""
    monkeypatch.setattr(fcntl, "flock", lambda *_: None)
    for numbers in (range(5), range(5, 10)):
        run_generation(tmp_path / "other", numbers, repeat_targets)
        shutil.move(*(tmp_path / "other").glob("part-*"), tmp_path)
    list_paths, interruptions = Path.glob, {"part-*.parquet", "claim-*.parquet"}

    def list_paths_then_run_other_job(directory, pattern):
        paths = list(list_paths(directory, pattern))
        if paths and pattern in interruptions:
            interruptions.remove(pattern)
            with ThreadPoolExecutor(1) as pool:
                pool.submit(run_generation, tmp_path, range(20), repeat_targets).result()
        return paths

    monkeypatch.setattr(Path, "glob", list_paths_then_run_other_job)
    run_generation(tmp_path, range(600), repeat_targets)
    assert not interruptions
    run_generation(tmp_path, range(600), None)


@pytest.mark.parametrize("error_number", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_without_flock_the_files_of_a_killed_job_block_no_retry(
    tmp_path, monkeypatch, caplog, error_number
):
    def raise_unsupported(*_):
        raise OSError(error_number, "flock")

    def copy_directory(stories):
        shutil.copytree(tmp_path / "running", tmp_path / "killed")
        return repeat_targets(stories)

    monkeypatch.setattr(fcntl, "flock", raise_unsupported)
    run_generation(tmp_path / "running", range(5), copy_directory)
    run_generation(tmp_path / "killed", range(5), repeat_targets)
    assert "has no flock" in caplog.text


def run_blocked_generation(store_directory, started):
    run_generation(store_directory, range(10), lambda _: (started.set(), threading.Event().wait()))


def test_stale_claim_of_killed_job_is_reclaimed(tmp_path):
    spawn_context, batch_sizes = multiprocessing.get_context("spawn"), []
    started = spawn_context.Event()
    worker_process = spawn_context.Process(
        target=run_blocked_generation, args=(tmp_path, started), daemon=True
    )
    worker_process.start()
    assert started.wait(TIMEOUT_SECONDS)

    def generate_batch(stories):
        batch_sizes.append(len(stories))
        worker_process.kill()
        return repeat_targets(stories)

    run_generation(tmp_path, range(13), generate_batch)
    assert batch_sizes == [3, 10]


def test_duplicate_rows_from_interrupted_compaction_are_removed(tmp_path):
    run_generation(tmp_path, range(5), repeat_targets)
    shutil.copy(*tmp_path.glob("part-*"), tmp_path / "part-copy.parquet")
    run_generation(tmp_path, range(5), None)
