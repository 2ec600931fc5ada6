"""The command `ncssb estimate`, whose arguments are Snakemake's."""

import json
import textwrap
from collections.abc import Sequence
from dataclasses import asdict

lazy from ncssb.workflow.estimation.estimate import Cost, Estimate, estimate_run
lazy from ncssb.workflow.estimation.jobs import list_pending_jobs

_LINE_WIDTH = 100


def run_estimate(arguments: Sequence[str]) -> None:
    """Print the cost of `ncssb run` with `arguments`, as JSON if they include `--json`."""
    estimate = estimate_run(list_pending_jobs([a for a in arguments if a != "--json"]))
    print(json.dumps(asdict(estimate)) if "--json" in arguments else format_estimate(estimate))


def format_estimate(estimate: Estimate) -> str:
    """Return a table of the stages and their total, followed by the assumptions."""
    if not estimate.stages:
        return f"The study '{estimate.study}' has no job to run for these targets."
    lines = [f"{'Stage':<14}{'Jobs':>6}{'CPU hours':>11}{'GPU hours':>11}{'Disk GB':>10}"]
    lines += [_format_row(name, cost) for name, cost in estimate.stages.items()]
    lines.append(_format_row("total", estimate.total))
    if estimate.assumptions:
        lines += ["", "Assumptions:"]
    for text in estimate.assumptions:
        lines += textwrap.wrap(
            text, _LINE_WIDTH, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False
        )
    return "\n".join(lines)


def _format_row(name: str, cost: Cost) -> str:
    cpu, gpu, disk = map(_format_amount, (cost.cpu_hours, cost.gpu_hours, cost.disk_gb))
    return f"{name:<14}{cost.jobs or '-':>6}{cpu:>11}{gpu:>11}{disk:>10}"


def _format_amount(value: float) -> str:
    if value < 0.01:
        return "<0.01" if value else "-"
    return f"{value:,.{2 if value < 1 else 1 if value < 10 else 0}f}"
