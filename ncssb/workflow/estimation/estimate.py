"""Adding up the costs of a run's pending jobs by stage."""

from contextlib import chdir
from dataclasses import dataclass

from ncssb.errors import InputError
from ncssb.workflow.estimation.calibration import measure_cpu_seconds
from ncssb.workflow.estimation.costs import COST_MODELS
from ncssb.workflow.estimation.jobs import PendingRun
from ncssb.workflow.estimation.rates import Rates, RuleRate, load_rates
from ncssb.workflow.estimation.sizes import SizeResolver
from ncssb.workflow.estimation.work import (
    Calibration,
    Work,
    estimate_cpu_seconds,
    estimate_gpu_seconds,
)
from ncssb.workflow.gpus import list_gpus

_SECONDS_PER_HOUR = 3600
_STARTUP_STAGE = "startup"


@dataclass(frozen=True)
class Cost:
    """The cost of some jobs. A job on a GPU holds one core too, so it counts in both times."""

    jobs: int = 0
    cpu_hours: float = 0
    gpu_hours: float = 0
    disk_gb: float = 0

    def __add__(self, other: Cost) -> Cost:
        return Cost(*(value + getattr(other, name) for name, value in vars(self).items()))


@dataclass(frozen=True)
class Estimate:
    """The cost of a run. `device` runs its models, and `stages` omits stages without a job."""

    study: str
    device: str
    stages: dict[str, Cost]
    total: Cost
    assumptions: list[str]


def estimate_run(run: PendingRun, calibrate: Calibration = measure_cpu_seconds) -> Estimate:
    """Estimate the time and disk of the jobs of `run`.

    Args:
        run: The result of `list_pending_jobs`.
        calibrate: The speed of the CPU. It is called only if a model would run on one.

    Raises:
        InputError: A rule has no cost model, or an existing input cannot be read.
    """
    with chdir(run.directory):
        return _sum_costs(run, load_rates(), calibrate)


def _sum_costs(run: PendingRun, rates: Rates, calibrate: Calibration) -> Estimate:
    sizes, device = SizeResolver(run, rates), _select_device(run)
    stage_names = {rule: stage for stage, rules in rates.stages.items() for rule in rules}
    stages = dict.fromkeys([_STARTUP_STAGE, *rates.stages], Cost())
    uses_models, untimed_rules = False, set()
    for job in run.jobs:
        if job.rule not in COST_MODELS:
            raise InputError(f"The rule {job.rule} has no cost model.")
        work = COST_MODELS[job.rule](job, sizes)
        sizes.predicted |= dict.fromkeys(job.outputs, work.output)
        stage = stage_names[job.rule]
        rate = rates.stages[stage][job.rule]
        stages[stage] += _compute_cost(work, rate, rates, device, run.is_remote, calibrate)
        uses_models = uses_models or bool(work.passes)
        if not rate.is_timed:
            untimed_rules.add(job.rule)
    if untimed_rules:
        sizes.add_assumption(
            f"No job of these rules has been timed: {', '.join(sorted(untimed_rules))}. Their"
            " models are costed by tokens, and the rest of their time is assumed."
        )
    if run.jobs:
        # On one machine, jobs are forked from a process that has imported the libraries.
        imports = 0 if run.is_remote else _get_import_seconds(rates, uses_models)
        seconds = rates.process.snakemake_seconds + imports
        stages[_STARTUP_STAGE] = Cost(cpu_hours=seconds / _SECONDS_PER_HOUR)
    stages = {name: cost for name, cost in stages.items() if cost != Cost()}
    assumptions = [_describe_device(run, rates, device)] * uses_models + sizes.assumptions
    total = sum(stages.values(), Cost())
    return Estimate(run.study.config.study, device, stages, total, assumptions)


def _select_device(run: PendingRun) -> str:
    config = run.study.config
    if config.device != "auto":
        return config.device
    has_gpu = config.scheduler.gpus if run.is_remote else list_gpus()
    return "cuda" if has_gpu else "cpu"


def _get_import_seconds(rates: Rates, imports_torch: bool) -> float:
    return rates.process.import_seconds + imports_torch * rates.process.torch_import_seconds


def _compute_cost(
    work: Work, rate: RuleRate, rates: Rates, device: str, is_remote: bool, calibrate: Calibration
) -> Cost:
    units = work.output.rows if work.units is None else work.units
    seconds = rates.process.scheduling_seconds + rate.seconds + rate.seconds_per_unit * units
    seconds += is_remote * _get_import_seconds(rates, bool(work.passes))
    loaded_mb = sum(model.megabytes for model in {each.model for each in work.passes})
    seconds += loaded_mb * rates.process.load_seconds_per_mb
    uses_gpu = device == "cuda" and bool(work.passes)
    if uses_gpu:
        seconds += rates.gpu.startup_seconds
        seconds += sum(estimate_gpu_seconds(each, rates) for each in work.passes)
    else:
        seconds += sum(estimate_cpu_seconds(each, rates, calibrate) for each in work.passes)
    hours = seconds / _SECONDS_PER_HOUR
    return Cost(
        1, hours, hours * uses_gpu, work.megabytes / 1e3 + rate.bytes_per_unit * units / 1e9
    )


def _describe_device(run: PendingRun, rates: Rates, device: str) -> str:
    if device == "cuda":
        status = "measured" if rates.gpu.is_measured else "partly assumed"
        return f"Models run on GPUs as fast as an {rates.gpu.name}, whose rates are {status}."
    subject = "on compute nodes as fast as this CPU" if run.is_remote else "on this CPU"
    return f"Models run {subject}, which was just timed, with one thread for each job."
