from ncssb.workflow.commands import RUN
from ncssb.workflow.workflow_context import WorkflowContext

# Reads workflow_config.yaml, applies `--configfile` and `--config`, and validates the result.
context = WorkflowContext(workflow, config)
study, estimator = context.study, context.resource_estimator
bind_task, get_log_path = context.command_builder.bind_task, study.get_log_path
settings, sources = study.config, study.sources
RESULTS, WORK = study.results_directory, study.work_directory
ENVIRONMENT = "../envs/ncssb.yaml"


wildcard_constraints:
    experiment=r"[a-z0-9+-]+_[a-z0-9-]+(_[a-z0-9-]+)?",
    table=r"[a-z0-9+.-]+",
    holdout=r"(\.heldout)?",
    shard=r"\d+",
    seed=r"\d+",
    model=r"[\w-]+",


include: "rules/sources.smk"
include: "rules/books.smk"
include: "rules/tiers.smk"
include: "rules/natural.smk"
include: "rules/ranker.smk"
include: "rules/augmentation.smk"
include: "rules/context.smk"
include: "rules/training.smk"
include: "rules/detection.smk"
include: "rules/results.smk"


onstart:
    context.acquire_lock()


onsuccess:
    context.print_scores()


onerror:
    context.print_job_errors()


rule all:
    default_target: True
    input:
        f"{RESULTS}/report/index.html",
