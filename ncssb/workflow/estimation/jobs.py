"""Asking Snakemake which jobs a run would execute. It overrides private methods of its version."""

import io
from collections.abc import Sequence
from contextlib import redirect_stdout
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any, NamedTuple

import snakemake.api  # it imports snakemake.workflow, which cannot be imported first
from snakemake import cli
from snakemake.exceptions import CliException
from snakemake_interface_common.exceptions import WorkflowError

from ncssb.errors import InputError
from ncssb.workflow.config import read_yaml
from ncssb.workflow.study import Study
from ncssb.workflow.study_directory import build_snakemake_arguments

# Snakemake's options that act in place of a run. Several of them write or delete files.
_ACTION_OPTIONS = (
    "archive cleanup_metadata cleanup_shadow conda_cleanup_envs conda_create_envs_only "
    "container_cleanup_images containerize d3dag dag delete_all_output delete_temp_output "
    "deploy_sources detailed_summary draft_notebook edit_notebook filegraph generate_unit_tests "
    "lint list_changes list_conda_envs list_input_changes list_params_changes list_rules "
    "list_target_rules list_untracked print_compilation report reporter rulegraph summary touch "
    "unlock"
)


class PendingJob(NamedTuple):
    """A job that a run would execute. `inputs` holds the paths of each named input."""

    rule: str
    wildcards: dict[str, str]
    inputs: dict[str, list[str]]
    outputs: list[str]


class PendingRun(NamedTuple):
    """A run that has not started.

    Attributes:
        study: Its study.
        jobs: Its jobs, each after its dependencies.
        is_remote: Whether a cluster runs them.
        directory: The working directory, to which their paths are relative.
    """

    study: Study
    jobs: list[PendingJob]
    is_remote: bool
    directory: Path


def list_pending_jobs(arguments: Sequence[str]) -> PendingRun:
    """Build the job graph of `ncssb run` with `arguments`, and execute nothing.

    Raises:
        InputError: The arguments do not describe a run, or Snakemake cannot build the graph.
    """
    try:
        parser, options = cli.parse_args(build_snakemake_arguments(arguments))
        for name in _ACTION_OPTIONS.split():
            if getattr(options, name):
                raise InputError(f"--{name.replace('_', '-')} runs no jobs to estimate.")
        for path in options.configfile or ():
            read_yaml(Path(path))  # Snakemake would report a missing file with a traceback
        is_remote = options.executor not in (None, "local", "dryrun")
        options.dryrun, options.quiet = True, None
        workflow = _load_workflow(parser, options)
    except (CliException, WorkflowError) as error:
        raise InputError(str(error)) from error
    if "study" not in workflow.globals:
        raise InputError(f"{options.snakefile}: is not the Snakefile of ncssb.")
    pending = {job for job in workflow.dag.needrun_jobs() if job.output}
    # Sorting makes the order, and so the rounding of sums, reproducible.
    graph = {
        job: sorted(pending & set(workflow.dag.dependencies[job]), key=_get_first_output)
        for job in sorted(pending, key=_get_first_output)
    }
    jobs = [_convert_job(job) for job in TopologicalSorter(graph).static_order()]
    return PendingRun(workflow.globals["study"], jobs, is_remote, Path(options.directory or "."))


def _load_workflow(parser: Any, options: Any) -> Any:
    """Start a dry run, and stop it as soon as it has decided which jobs must run."""
    workflows = []
    workflow_class: Any = snakemake.workflow.Workflow
    execute = workflow_class.execute

    def build_dag(workflow: Any, executor_plugin: Any, **_: Any) -> None:
        workflow._executor_plugin = executor_plugin
        workflow._prepare_dag(
            forceall=workflow.dag_settings.forceall,
            ignore_incomplete=workflow.execution_settings.ignore_incomplete,
            lock_warn_only=True,
            nolock=True,
        )
        workflow._build_dag()
        workflows.append(workflow)

    workflow_class.execute = build_dag
    try:
        with redirect_stdout(io.StringIO()) as log:  # a dry run logs to standard output
            cli.args_to_api(options, parser)
    finally:
        workflow_class.execute = execute
    if not workflows:
        raise InputError(
            f"Snakemake could not list the jobs of this run.\n{log.getvalue()}".strip()
        )
    return workflows[0]


def _get_first_output(job: Any) -> str:
    return str(job.output[0])


def _convert_job(job: Any) -> PendingJob:
    inputs = {
        name: list(map(str, [files] if isinstance(files, str) else files))
        for name, files in job.input.items()
    }
    return PendingJob(job.rule.name, dict(job.wildcards.items()), inputs, [*map(str, job.output)])
