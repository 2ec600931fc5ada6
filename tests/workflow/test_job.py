import os
import signal
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import psutil
import pytest
from pydantic import ValidationError

from ncssb.workflow.forking import client
from ncssb.workflow.forking.dispatcher import serve_jobs
from ncssb.workflow.signatures import Input, Job, Output, bind_job
from tests.paths import ROOT
from tests.polling import has_exited, wait_until

TIMEOUT_SECONDS = 60
TASKS = """
import logging, os, sys, time
from pathlib import Path
from typing import Annotated
from ncssb.errors import InputError
from ncssb.modeling.training_config import Checkpoint
from ncssb.workflow.signatures import Input, JobCheckpoint, Output, SharedStore

def fail_after_writing(result: Output[Path]):
    logging.getLogger("ncssb.example").info("Writing.")
    logging.getLogger("ncssb.example").debug("Omitted.")
    result.write_text("half")
    raise InputError("x.csv: is invalid.")

def import_torch(result: Output[Path]):
    import torch

def resume_or_crash(
    source: Input[Path], result: Output[Path], rate: int,
    saved: Annotated[Checkpoint, JobCheckpoint()],
):
    if not saved.path.exists():
        saved.path.parent.mkdir(exist_ok=True)
        saved.path.write_text(f"{source.read_text()} {rate}")
        os._exit(9)
    result.write_text(saved.path.read_text())

def write_store_path(
    model: Input[Path], table: Input[Path], result: Output[Path],
    cache: Annotated[Path, SharedStore(("model",))],
):
    result.write_text(str(cache))

def describe_process(result: Output[Path]):
    import polars as pl
    state = os.environ.setdefault("LEFT_BY", str(os.getpid()))
    result.write_text(f"{os.getppid()} {pl.thread_pool_size()} {state == str(os.getpid())}")

def write_torch_name(result: Output[Path]):
    was_imported = "sentence_transformers" in sys.modules
    import torch
    result.write_text(f"{was_imported} {torch.cuda.is_available()}")

def block_forever(result: Output[Path]):
    result.write_text("half")
    Path("pid.tmp").write_text(str(os.getpid()))
    Path("pid.tmp").rename("pid")
    time.sleep(1000)

def wait_for_peer(result: Output[Path], name: str, peer: str):
    Path(name).touch()
    while not Path(peer).exists():
        time.sleep(0.01)
    result.write_text(os.environ["CUDA_VISIBLE_DEVICES"])
"""


def make_job(task="example", output="out", **changes):
    defaults = {"inputs": {}, "outputs": {"result": [output]}, "params": {}, "uses_gpu": False}
    defaults |= {"code_fingerprint": "v1", "imports_torch": False, "checkpoint_seconds": 1}
    return Job(task=f"tasks:{task}", state_directory="state", **defaults | changes)


@pytest.fixture(params=["standalone", "forked"])
def socket_path(request):
    with serve_jobs() if request.param == "forked" else nullcontext() as socket_path:
        yield socket_path


only_forked = pytest.mark.parametrize("socket_path", ["forked"], indirect=True)


@pytest.fixture
def start_job(tmp_path, socket_path):
    (tmp_path / "tasks.py").write_text(TASKS)
    environment = {"CUDA_VISIBLE_DEVICES": "4,7", "TMPDIR": str(tmp_path)}
    environment["PYTHONPATH"] = os.pathsep.join([str(tmp_path), str(ROOT)])

    def start_process(*arguments, variables=None, **changes):
        job = make_job(*arguments, **changes)
        command = [sys.executable, "-m", "ncssb.workflow.job", job.model_dump_json(), "log"]
        if socket_path:
            profile = "torch" if job.imports_torch else "light"
            command[:0] = [sys.executable, "-I", "-S", client.__file__, socket_path, profile]
        variables = os.environ | environment | (variables or {})
        return subprocess.Popen(command, cwd=tmp_path, env=variables)

    return start_process


def test_failed_job_logs_info_records_and_error_and_leaves_no_output(start_job, tmp_path):
    assert start_job("fail_after_writing", "out/table").wait() == 1
    assert (tmp_path / "log").read_text() == "Writing.\nError: x.csv: is invalid.\n"
    assert list((tmp_path / "out").iterdir()) == []


def test_gpu_job_cannot_import_torch_without_declaring_it(start_job, tmp_path):
    assert start_job("import_torch", uses_gpu=True).wait() == 1
    assert "requires imports_torch=True" in (tmp_path / "log").read_text()


def test_checkpoint_is_reused_only_for_equal_params_inputs_and_code(start_job, tmp_path):
    def run_job(rate, content, code="v1"):
        (tmp_path / "source").write_text(content)
        options = {"params": {"rate": rate}, "inputs": {"source": ["source"]}}
        return start_job("resume_or_crash", code_fingerprint=code, **options).wait()

    cases = [(1, "a"), (2, "a"), (2, "b"), (2, "b", "v2"), (2, "b", "v2")]
    assert [run_job(*case) == 0 for case in cases] == [False] * 4 + [True]
    assert (tmp_path / "out").read_text() == "b 2"
    assert not list(tmp_path.rglob("*.pt"))


def test_store_depends_only_on_its_key_inputs(start_job, tmp_path):
    def get_store_path(model, table):
        inputs = {"model": [model], "table": [table]}
        assert start_job("write_store_path", inputs=inputs).wait() == 0
        return (tmp_path / "out").read_text()

    for name in "ab":
        (tmp_path / name).write_text(name)
    assert get_store_path("a", "a") == get_store_path("a", "b") != get_store_path("b", "b")


def test_concurrent_jobs_get_different_gpus(start_job, tmp_path):
    processes = [
        start_job(
            "wait_for_peer", f"{name}.txt", params={"name": name, "peer": peer}, uses_gpu=True
        )
        for name, peer in ("ab", "ba")
    ]
    assert [process.wait(TIMEOUT_SECONDS) for process in processes] == [0, 0]
    assert {(tmp_path / f"{name}.txt").read_text() for name in "ab"} == {"4", "7"}


@only_forked
def test_forked_jobs_share_a_server_but_no_state_or_thread_count(start_job, tmp_path, socket_path):
    def describe_process(thread_count):
        variables = {"POLARS_MAX_THREADS": thread_count}
        assert start_job("describe_process", variables=variables).wait() == 0
        return (tmp_path / "out").read_text().split()

    first, second, third = map(describe_process, "113")
    assert first == second and int(first[0]) != os.getpid()
    assert (second[1:], third[1:]) == (["1", "True"], ["3", "True"])
    assert socket_path.parent.stat().st_mode & 0o077 == 0


@only_forked
@pytest.mark.parametrize(
    ("has_gpu_after_fork", "expected"), [(True, "True True"), (False, "False True")]
)
def test_job_runs_standalone_if_a_forked_one_would_lose_the_gpu(
    start_job, tmp_path, has_gpu_after_fork, expected
):
    (tmp_path / "torch.py").write_text(
        "import os\nimporter_pid = os.getpid()\nclass cuda:\n"
        f"    is_available = lambda: {has_gpu_after_fork} or os.getpid() == importer_pid"
    )
    for name in ("transformers", "sentence_transformers"):
        (tmp_path / f"{name}.py").touch()
    assert start_job("write_torch_name", imports_torch=True).wait() == 0
    assert (tmp_path / "out").read_text() == expected


@only_forked
@pytest.mark.parametrize("victim", ["client", "worker", "server", "all"])
def test_signal_ends_the_job_and_later_jobs_still_run(start_job, tmp_path, victim):
    process = start_job("block_forever")
    wait_until((tmp_path / "pid").exists)
    worker = psutil.Process(int((tmp_path / "pid").read_text()))
    processes = {"client": process, "worker": worker, "server": worker.parent()}
    if victim == "all":  # as Ctrl-C does
        for receiver in processes.values():
            receiver.send_signal(signal.SIGINT)
        assert process.wait(TIMEOUT_SECONDS) == 130 and not list(tmp_path.glob(".partial-*"))
    else:
        processes[victim].kill()
        assert process.wait(TIMEOUT_SECONDS) != 0
    wait_until(lambda: has_exited(worker))
    assert start_job("describe_process").wait() == 0


def copy_rows(source: Input[Path], result: Output[Path], row_count: int): ...


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"inputs": {"table": ["a"]}}, TypeError, "no input parameter 'table'"),
        ({"inputs": {"source": ["a", "b"]}}, TypeError, "takes one path, got 2"),
        ({"inputs": {"source": []}}, ValidationError, "not a valid path"),
        ({"outputs": {"source": ["a"]}}, TypeError, "no output parameter 'source'"),
        ({"params": {}}, TypeError, "missing a required argument: 'row_count'"),
        ({"params": {"row_count": "many"}}, ValidationError, "valid integer"),
    ],
)
def test_bind_job_rejects_a_mismatch(changes, error, message):
    valid = {"inputs": {"source": ["a"]}, "params": {"row_count": 1}}
    with pytest.raises(error, match=message):
        bind_job(copy_rows, make_job(**valid | changes))
