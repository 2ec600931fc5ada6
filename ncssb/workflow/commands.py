"""A rule's `params`: the command that runs its task, and the fingerprint that triggers reruns."""

import json
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from ncssb.experiments.specs import Spec
from ncssb.storage.atomic import remove_path
from ncssb.workflow.bundle import PACKAGE
from ncssb.workflow.fingerprints import fingerprint_code
from ncssb.workflow.signatures import Job, Task
from ncssb.workflow.study import Study

RUN = "{params.command} {log:q}"
# The name of the `fingerprint` param in a rule that downloads.
DOWNLOAD_PARAM = "request"
_RUNNER = "ncssb.workflow.job"
_CLIENT_SCRIPT = PACKAGE / "workflow/forking/client.py"
_SYNTAX_CACHE_DIRECTORY = Path(".snakemake/ncssb/syntax")
_fingerprint_code = cache(fingerprint_code)

# Arguments by name, or a function from the wildcards to them.
type Params = Mapping[str, object] | Callable[[Any], Mapping[str, object]] | None


class JobCommandBuilder:
    """Builds the `params` of each rule of one study.

    Attributes:
        socket_path: The socket of the run's fork servers, while its jobs use them.
    """

    def __init__(self, study: Study, uses_conda: bool) -> None:
        self._state_directory = Path(study.work_directory, "state")
        self._config = study.config
        self._resolve_input = study.sources.resolve_input
        self._uses_conda = uses_conda
        self.socket_path: Path | None = None

    def bind_task(
        self,
        task: Task,
        params: Params = None,
        *,
        untracked_params: Params = None,
        imports_torch: bool = False,
        uses_gpu: bool = False,
        is_download: bool = False,
    ) -> dict[str, Callable[..., str]]:
        """Build the `params` of the rule that runs `task`.

        Args:
            task: A function in `ncssb.workflow.tasks` that has the rule's name.
            params: The task's settings. A change reruns the job.
            untracked_params: Settings whose change reruns nothing.
            imports_torch: Whether the job may import torch and transformers.
            uses_gpu: Whether the job claims a GPU, unless the config's `device` is `cpu`.
            is_download: Whether only a change of `params` or of a source's content reruns the
                job. A repeated download may return other data.

        Returns:
            The param functions `fingerprint` and `command`. Snakemake compares only params that
            depend on the wildcards alone, so it compares `fingerprint` and ignores `command`.
        """

        def fingerprint_task(arguments: Mapping[str, object]) -> str:
            if is_download:
                return ""
            roots: list[Any] = [task, *_find_spec_classes(list(arguments.values()))]
            names = (f"{root.__module__}.{root.__name__}" for root in roots)
            return _fingerprint_code(frozenset([_RUNNER, *names]), _SYNTAX_CACHE_DIRECTORY)

        def build_fingerprint(wildcards: Any) -> str:
            arguments = _resolve_params(params, wildcards)
            content = {"params": to_jsonable_python(arguments), "code": fingerprint_task(arguments)}
            return json.dumps(content, sort_keys=True)

        def build_command(wildcards: Any, input: Any, output: Any, threads: int) -> str:
            arguments = _resolve_params(params, wildcards)
            job = Job(
                task=f"{task.__module__}:{task.__name__}",
                inputs=_group_paths(input, self._resolve_input),
                outputs=_group_paths(output, Path),
                params=to_jsonable_python(arguments | _resolve_params(untracked_params, wildcards)),
                code_fingerprint=fingerprint_task(arguments),
                imports_torch=imports_torch,
                uses_gpu=uses_gpu and self._config.device != "cpu",
                state_directory=self._state_directory,
                checkpoint_seconds=self._config.scheduler.checkpoint_seconds,
            )
            limits = [f"POLARS_MAX_THREADS={threads}", f"RAYON_NUM_THREADS={threads}"]
            python = self._build_client_command(imports_torch) + self._build_python_command()
            return shlex.join(["env", *limits, *python, "-m", _RUNNER, job.model_dump_json()])

        fingerprint_name = DOWNLOAD_PARAM if is_download else "fingerprint"
        return {fingerprint_name: build_fingerprint, "command": build_command}

    def _build_client_command(self, imports_torch: bool) -> list[str]:
        if not self.socket_path:
            return []
        profile = "torch" if imports_torch else "light"
        return [sys.executable, "-I", "-S", str(_CLIENT_SCRIPT), str(self.socket_path), profile]

    def _build_python_command(self) -> list[str]:
        if not self._uses_conda:
            return [sys.executable, "-P"]
        # The conda environment has the libraries. A link exposes this package and none beside it.
        link = Path(".snakemake/ncssb/path/ncssb")
        if link.resolve() != PACKAGE.resolve():
            link.parent.mkdir(parents=True, exist_ok=True)
            remove_path(link)
            link.symlink_to(PACKAGE)
        return [f"PYTHONPATH={link.parent}", "python", "-P"]


def _resolve_params(params: Params, wildcards: Any) -> dict[str, object]:
    return dict(params(wildcards) if callable(params) else params or {})


def _find_spec_classes(value: object) -> Iterator[type[Spec]]:
    if isinstance(value, Spec):
        yield type(value)
    elif isinstance(value, list):
        for item in value:
            yield from _find_spec_classes(item)


def _group_paths(files: Any, convert_path: Callable[[str], Path]) -> dict[str, list[Path]]:
    """Group Snakemake's files by name."""
    return {
        name: [convert_path(str(file)) for file in ([group] if isinstance(group, str) else group)]
        for name, group in files.items()
    }
