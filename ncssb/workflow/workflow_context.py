"""The setup between reading the Snakefile and the first job, and the report after a run."""

import sys
import time
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import Any

from filelock import Timeout

from ncssb.errors import InputError
from ncssb.storage.locks import hold_lock
from ncssb.workflow.commands import JobCommandBuilder
from ncssb.workflow.config import load_config
from ncssb.workflow.forking.dispatcher import serve_jobs
from ncssb.workflow.persistence import install_record_policy
from ncssb.workflow.preflight import check_targets
from ncssb.workflow.resources import ResourceEstimator
from ncssb.workflow.scheduling import install_scheduler, register_local_resources
from ncssb.workflow.score_table import format_score_table
from ncssb.workflow.study import Study


class WorkflowContext:
    """The objects that the rules share. Invalid input exits with a message and no traceback.

    Args:
        workflow: Snakemake's workflow object.
        overrides: Snakemake's `config`: the values from `--configfile` and `--config`.
    """

    def __init__(self, workflow: Any, overrides: dict[str, Any]) -> None:
        self._start_time = time.time()
        methods = workflow.deployment_settings.deployment_method
        self._uses_conda = any(method.name == "CONDA" for method in methods)
        try:
            files = [Path(file) for file in workflow.config_settings.configfiles]
            self.study = study = Study(load_config(overrides, files), lambda: workflow.dryrun)
        except InputError as error:
            sys.exit(f"Error: {error}")
        self.command_builder = JobCommandBuilder(study, self._uses_conda)
        self.resource_estimator = ResourceEstimator(
            study.config.scheduler, study.sources.resolve_input
        )
        self._exit_stack = ExitStack()
        install_record_policy()
        install_scheduler()
        if workflow.is_main_process:
            self._hook_dag_preparation(workflow)
            self._hook_execution(workflow)
        if workflow.is_main_process and workflow.resource_settings.nodes is None:
            register_local_resources(workflow, uses_gpus=study.config.device != "cpu")

    def _hook_dag_preparation(self, workflow: Any) -> None:
        """Run the checks once Snakemake has set the targets, which it does after the Snakefile."""
        prepare_dag = workflow._prepare_dag

        def check_and_prepare_dag(*arguments: Any, **options: Any) -> None:
            try:
                check_targets(self.study, workflow.dag_settings.targets, self._uses_conda)
            except InputError as error:  # in an input function, it would print a traceback
                sys.exit(f"Error: {error}")
            prepare_dag(*arguments, **options)
            workflow.persistence.restore_directory_times(Path(self.study.work_directory))

        workflow._prepare_dag = check_and_prepare_dag

    def _hook_execution(self, workflow: Any) -> None:
        """Fork the jobs of a run from servers, if they all run here and in this environment."""
        execute = workflow.execute

        def execute_with_servers(executor_plugin: Any, **options: Any) -> Any:
            executor = executor_plugin.common_settings
            is_deployed = bool(workflow.deployment_settings.deployment_method)
            can_fork = executor.local_exec and not executor.dryrun_exec and not is_deployed
            with serve_jobs() if can_fork else nullcontext() as self.command_builder.socket_path:
                return execute(executor_plugin=executor_plugin, **options)

        workflow.execute = execute_with_servers

    def acquire_lock(self) -> None:
        """Lock the study, including its checkpoints and stores, until the process ends."""
        try:
            lock_path = Path(self.study.work_directory, "lock")
            self._exit_stack.enter_context(hold_lock(lock_path, blocking=False))
        except Timeout:
            directory = self.study.results_directory
            sys.exit(f"Error: {directory}: this study is already running. Wait for it to finish.")

    def print_scores(self) -> None:
        """Print a table of the results that this run wrote, if there are any."""
        paths = Path(self.study.results_directory).glob("*_*.json")
        log_directory = Path(self.study.results_directory, "logs/score_experiment")
        logs = log_directory.glob("*.log")
        names = {log.stem for log in logs if log.stat().st_mtime >= self._start_time}
        if new_paths := [path for path in paths if path.stem in names]:
            print(format_score_table(new_paths, self.study.config.report.split), file=sys.stderr)

    def print_job_errors(self) -> None:
        """Print the error lines of this run's logs, after Snakemake's long failure report."""
        for log in sorted(Path(self.study.results_directory, "logs").rglob("*.log")):
            if log.stat().st_mtime >= self._start_time:
                for line in log.read_text(encoding="utf-8").splitlines():
                    if line.startswith("Error: "):
                        print(line, file=sys.stderr)
