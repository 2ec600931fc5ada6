"""After any interruption, rerunning the command gives an uninterrupted run's tables and scores."""

import io
import os
import random
import shutil
import signal
import subprocess
import tarfile
import time
import zipfile

import pytest

from tests.paths import SAMPLE
from tests.project import Project
from tests.server import serve

pytestmark = pytest.mark.system

NAME = "silver20_paracomet12"
TARGET = f"results/{NAME}.json"
SETTINGS = {"training": {"epochs": 30}, "scheduler": {"checkpoint_seconds": 0.2}}


@pytest.fixture(scope="module")
def reference_project(tmp_path_factory, tiny_encoder, tiny_gpt2):
    project = Project(
        tmp_path_factory.mktemp("reference_project"), tiny_encoder, tiny_gpt2, **SETTINGS
    )
    project.run_snakemake(TARGET)
    return project


@pytest.fixture
def project(tmp_path, tiny_encoder, tiny_gpt2):
    return Project(tmp_path / "project", tiny_encoder, tiny_gpt2, **SETTINGS)


def assert_rerun_matches(reference_project, project):
    project.run_snakemake(TARGET)
    assert project.read_result(NAME)["scores"] == reference_project.read_result(NAME)["scores"]
    assert project.read_tables() == reference_project.read_tables()
    assert not [path for path in project.directory.rglob(".partial-*") if "state" not in path.parts]


def test_run_recovers_from_twenty_random_kills(reference_project, project):
    rng, kill_count = random.Random(0), 0
    while kill_count < 20:
        process = project.start_snakemake(TARGET, start_new_session=True)
        # Each kill falls a random time after the start of one of the next few jobs.
        starts = (line for line in process.stdout if "jobid:" in line and "Finished" not in line)
        if all(next(starts, None) for _ in range(rng.randint(1, 4))):
            time.sleep(rng.choice([0.4, 1, 9]) * rng.random())
        if process.poll() is None:
            send_signal = rng.choice(
                [os.killpg, os.killpg, os.kill]
            )  # the last leaves its jobs running
            send_signal(process.pid, signal.SIGINT if kill_count % 5 == 0 else signal.SIGKILL)
            kill_count += 1
        if process.wait() == 0:
            assert_rerun_matches(reference_project, project)
            shutil.rmtree(project.directory / "results")
    assert_rerun_matches(reference_project, project)


def test_run_recovers_from_a_full_disk(reference_project, project):
    (results := project.directory / "results").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", results], check=True)
    try:
        assert "No space left" in project.run_snakemake(TARGET, expect_success=False)
        subprocess.run(["mount", "-o", "remount,size=100m", results], check=True)
        assert_rerun_matches(reference_project, project)
    finally:
        subprocess.run(["umount", results], check=True)


def test_run_recovers_from_a_truncated_download(reference_project, project):
    tar, feed = io.BytesIO(), io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w") as archive:
        archive.add(SAMPLE / "books", "cache/epub")
    with zipfile.ZipFile(feed, "w") as archive:
        archive.writestr("txt-files.tar", tar.getvalue())
    with serve(feed.getvalue(), ["truncated", 404]) as (url, _):
        project.update_config(sources={"books": ["gutenberg"]}, gutenberg={"feed": url})
        assert "could not be downloaded" in project.run_snakemake(TARGET, expect_success=False)
        assert not list(project.directory.rglob("*txt-files*.zip"))
        project.run_snakemake(TARGET)
    assert project.read_result(NAME)["scores"] == reference_project.read_result(NAME)["scores"]
    tables = project.read_tables()
    assert all(
        tables[name] == rows
        for name, rows in reference_project.read_tables().items()
        if "tiers" in name or "runs" in name
    )
