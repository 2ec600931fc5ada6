# Scores, and the report that compares them.

from ncssb.workflow.experiment_jobs import describe_experiment, get_scoring_inputs
from ncssb.workflow.tasks.results import score_experiment, write_report


rule score_experiment:
    input:
        unpack(lambda w: get_scoring_inputs(study, w.experiment)),
    output:
        result=f"{RESULTS}/{{experiment}}.json",
        replicates=f"{WORK}/replicates/{{experiment}}.parquet",
        submissions=[f"{RESULTS}/submissions/{{experiment}}.{split}.csv" for split in study.splits],
    log:
        get_log_path("score_experiment/{experiment}"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(
            score_experiment,
            lambda w: {
                "description": describe_experiment(study, w.experiment),
                "replicate_count": settings.report.replicates,
            },
            untracked_params=lambda w: {
                "description": describe_experiment(study, w.experiment, inspects_encoder=True)
            },
        ),
    shell:
        RUN


rule write_report:
    input:
        results=[f"{RESULTS}/{name}.json" for name in study.list_reported_experiments()],
        replicates=[
            f"{WORK}/replicates/{name}.parquet" for name in study.list_reported_experiments()
        ],
        tiers=[study.get_tier_path(name) for name in study.list_table1_tiers()],
        detection=[f"{RESULTS}/detection.json"] if "detection" in settings.report.exhibits else [],
    output:
        page=f"{RESULTS}/report/index.html",
        summary=f"{RESULTS}/report/summary.csv",
        findings=f"{RESULTS}/report/findings.csv",
        sizes=f"{RESULTS}/report/table1.csv",
        figures=[f"{RESULTS}/report/{name}.png" for name in study.list_figures()],
    log:
        get_log_path("write_report"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(
            write_report,
            {"split": settings.report.split, "exhibits": study.list_figures()},
        ),
    shell:
        RUN
