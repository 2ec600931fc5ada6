"""The annotations of task parameters, and the binding of a job to a task's signature."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeAliasType, get_args, get_origin

from pydantic import JsonValue, TypeAdapter

from ncssb.storage.records import Record

type Task = Callable[..., None]


@dataclass(frozen=True)
class InputFiles:
    """Marks a parameter that receives the rule's input of the same name."""


@dataclass(frozen=True)
class OutputFiles:
    """Marks a parameter that receives temporary paths for the rule's output of the same name."""


@dataclass(frozen=True)
class JobCheckpoint:
    """Marks a parameter whose type is constructed from a path and a save interval in seconds.

    The file survives a kill, and only a job with equal code, parameters and inputs receives it.
    """


@dataclass(frozen=True)
class SharedStore:
    """Marks a parameter that receives a persistent directory, which concurrent jobs may share.

    Jobs share it if their code, their parameters and the content of `key_inputs` are equal.
    """

    key_inputs: tuple[str, ...]


type Marker = InputFiles | OutputFiles | JobCheckpoint | SharedStore
# T is `Path`, `Path | None` or `list[Path]`.
type Input[T] = Annotated[T, InputFiles()]
type Output[T] = Annotated[T, OutputFiles()]


class Job(Record):
    """One call of a task, as the runner's command line holds it.

    Attributes:
        task: The task function, as `module:name`.
        code_fingerprint: The digest of the code that the call uses.
        imports_torch: Whether the job may import torch and transformers.
        uses_gpu: Whether the job claims one of the machine's GPUs.
        state_directory: The directory of job locks, checkpoints and shared stores.
    """

    task: str
    inputs: dict[str, list[Path]]
    outputs: dict[str, list[Path]]
    params: dict[str, JsonValue]
    code_fingerprint: str
    imports_torch: bool
    uses_gpu: bool
    state_directory: Path
    checkpoint_seconds: float


class TaskParameter(NamedTuple):
    """A parameter's type, and its marker. A parameter without a marker is a setting."""

    value_type: Any
    marker: Marker | None


def inspect_task(task: Task) -> dict[str, TaskParameter]:
    """Return the parameters of `task` by name. This resolves the lazy imports in annotations."""
    parameters = inspect.signature(task).parameters
    return {name: _parse_annotation(value.annotation) for name, value in parameters.items()}


def _parse_annotation(annotation: Any) -> TaskParameter:
    if isinstance(alias := get_origin(annotation), TypeAliasType):
        annotation = alias.__value__[get_args(annotation)]
    if get_origin(annotation) is Annotated:
        value_type, marker, *_ = get_args(annotation)
        if isinstance(marker, Marker.__value__):
            return TaskParameter(value_type, marker)
    return TaskParameter(annotation, None)


def bind_job(task: Task, job: Job) -> dict[str, Any]:
    """Convert the inputs, outputs and parameters of `job` to keyword arguments of `task`.

    Returns:
        Every argument except checkpoints and shared stores, which the runner adds.

    Raises:
        TypeError: A name is missing, unknown or of the wrong kind, or a file count is wrong.
        pydantic.ValidationError: A value does not have its parameter's type.
    """
    parameters = inspect_task(task)
    arguments = {}
    for kind, marker, values in (
        ("input", InputFiles(), job.inputs),
        ("output", OutputFiles(), job.outputs),
        ("setting", None, job.params),
    ):
        for name, value in values.items():
            if name not in parameters or parameters[name].marker != marker:
                raise TypeError(f"{job.task} has no {kind} parameter '{name}'.")
            value_type = parameters[name].value_type
            argument = _unwrap_paths(name, value, value_type) if marker else value
            arguments[name] = TypeAdapter(value_type).validate_python(argument)
    state_arguments = {
        name: None
        for name, (_, marker) in parameters.items()
        if isinstance(marker, JobCheckpoint | SharedStore)
    }
    inspect.signature(task).bind(**arguments, **state_arguments)
    return arguments


def _unwrap_paths(name: str, paths: Any, value_type: Any) -> list[Path] | Path | None:
    if get_origin(value_type) is list:
        return paths
    if len(paths) > 1:
        raise TypeError(f"The parameter '{name}' takes one path, got {len(paths)}.")
    return paths[0] if paths else None
