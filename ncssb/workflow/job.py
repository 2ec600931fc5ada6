"""The job runner: `python -m ncssb.workflow.job JOB_JSON LOG`.

It binds a `Job` to its task's signature, makes the outputs atomic, and owns the process-wide
settings: logging, the GPU, and whether torch can be imported.
"""

import logging
import os
import sys
import traceback
from collections.abc import Iterable
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TextIO

from ncssb.errors import InputError
from ncssb.storage.atomic import remove_path, write_atomically
from ncssb.storage.hashing import hash_path, hash_value
from ncssb.storage.locks import hold_lock
from ncssb.workflow.gpus import claim_gpu
from ncssb.workflow.signatures import (
    Job,
    JobCheckpoint,
    OutputFiles,
    SharedStore,
    bind_job,
    inspect_task,
)

# Environment variables rather than calls, so that the runner need not import these libraries.
_LIBRARY_ENVIRONMENT = {"HF_HUB_DISABLE_PROGRESS_BARS": "1", "TRANSFORMERS_VERBOSITY": "error"}


def run_job(job: Job) -> None:
    """Call the task of `job`. Its outputs are renamed to their final paths only if it returns."""
    output_digest = hash_value(job.model_dump(mode="json")["outputs"])[:16]
    job_directory = job.state_directory / "jobs" / output_digest
    with ExitStack() as stack:
        # A job that is still running after Snakemake was killed must end before its rerun starts.
        stack.enter_context(hold_lock(job_directory.with_suffix(".lock")))
        configure_libraries(job.imports_torch)
        if job.uses_gpu:
            stack.enter_context(claim_gpu())
        task = resolve_name(job.task)
        arguments = bind_job(task, job)
        with ExitStack() as outputs:
            for name, (value_type, marker) in inspect_task(task).items():
                match marker:
                    case OutputFiles() if arguments.get(name):
                        arguments[name] = _open_output(arguments[name], outputs)
                    case JobCheckpoint():
                        path = _prepare_checkpoint_path(job, job_directory)
                        arguments[name] = value_type(path, job.checkpoint_seconds)
                    case SharedStore(key_inputs):
                        digest = _hash_job(job, key_inputs)
                        arguments[name] = job.state_directory / "stores" / digest
            task(**arguments)
        remove_path(job_directory)


def configure_libraries(imports_torch: bool) -> None:
    """Apply the process-wide settings that must precede the import of any library."""
    for name, value in _LIBRARY_ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    if not imports_torch:
        sys.meta_path.insert(0, _TorchImportBlocker())


class _TorchImportBlocker:
    """spaCy and nlpaug import torch if it is installed, which adds seconds to a light job."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name in ("torch", "transformers"):
            message = f"Importing {name} requires imports_torch=True in the rule."
            raise ModuleNotFoundError(message, name=name)


def _hash_job(job: Job, input_names: Iterable[str]) -> str:
    contents = {name: [hash_path(path) for path in job.inputs[name]] for name in input_names}
    return hash_value([job.code_fingerprint, job.params, contents])[:16]


def _prepare_checkpoint_path(job: Job, job_directory: Path) -> Path:
    path = job_directory / f"{_hash_job(job, job.inputs)}.pt"
    for stale_path in set(job_directory.glob("*")) - {path}:
        remove_path(stale_path)
    return path


def _open_output(target: Path | list[Path], stack: ExitStack) -> Any:
    """Return a temporary path for each target, which `stack` renames when it exits normally."""
    if isinstance(target, list):
        return [_open_output(path, stack) for path in target]
    for stale_path in target.parent.glob(f".partial-*-{target.name}"):
        if stale_path.name.split("-", 2)[2] == target.name:
            remove_path(stale_path)
    # The previous holder of the job lock may have written it after Snakemake deleted it.
    remove_path(target)
    return stack.enter_context(write_atomically(target))


def _configure_logging(log: TextIO) -> None:
    logger = logging.getLogger("ncssb")
    logger.setLevel(logging.INFO)
    logger.addHandler(logging.StreamHandler(log))
    logger.propagate = False


def main(job_json: str, log_path: str) -> int:
    """Run a serialized `Job` and return the exit status. Errors go to the log and stderr."""
    job = Job.model_validate_json(job_json)
    with Path(log_path).open("w", encoding="utf-8", buffering=1) as log, redirect_stdout(log):
        _configure_logging(log)
        try:
            run_job(job)
        except (InputError, OSError) as error:
            message = f"Error: {error}"
        except KeyboardInterrupt:
            return 130
        except Exception:
            message = traceback.format_exc()
        else:
            return 0
        print(message, file=sys.stderr)
        print(message, file=log)
    return 1


if __name__ == "__main__":
    exit_status = main(*sys.argv[1:])
    sys.stdout.flush()
    os._exit(exit_status)  # torch's finalization takes a second, and every file is closed
