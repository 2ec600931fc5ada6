# Training. A run compares the evaluation pairs itself, so its model need not be kept.

from ncssb.workflow.experiment_jobs import (
    build_model_card,
    get_training_inputs,
    get_training_params,
)
from ncssb.workflow.tasks.training import (
    predict_by_rule,
    prepare_encoder,
    select_examples,
    select_sts,
    train_and_predict,
    train_model,
)

SAVED_MODEL = {"model_directory": directory(f"{RESULTS}/models/{{experiment}}/seed{{seed}}")}


rule select_sts:
    input:
        source=lambda _: sources.get_path("sources.sts"),
        pairs=study.pair_paths,
    output:
        selected=f"{WORK}/sts.parquet",
    log:
        get_log_path("select_sts"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(select_sts),
    shell:
        RUN


rule select_examples:
    input:
        source=lambda _: sources.get_path("sources.examples"),
        pairs=study.pair_paths,
    output:
        selected=f"{WORK}/examples.parquet",
    log:
        get_log_path("select_examples"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(select_examples),
    shell:
        RUN


rule prepare_encoder:
    """The STS stage, which all runs on one encoder share."""
    input:
        base=f"{WORK}/models/{{model}}",
        sts=[f"{WORK}/sts.parquet"] if settings.sources.sts else [],
    output:
        encoder=directory(f"{WORK}/encoders/{{stage}}/{{model}}"),
    log:
        get_log_path("prepare_encoder/{stage}/{model}"),
    conda:
        ENVIRONMENT
    threads: estimator.estimate_threads()
    resources:
        **estimator.estimate_gpu_job(minutes_per_mb=60),
    params:
        **bind_task(
            prepare_encoder,
            lambda w: {
                "always": w.stage == "always",
                "schedule": settings.sts_schedule,
                "device": settings.device,
            },
            imports_torch=True,
            uses_gpu=True,
        ),
    shell:
        RUN


rule train_and_predict:
    input:
        unpack(lambda w: get_training_inputs(study, w.experiment)),
    output:
        **(SAVED_MODEL if settings.keep_models else {}),
        similarities=f"{WORK}/runs/{{experiment}}/seed{{seed}}.parquet",
        run_record=f"{WORK}/runs/{{experiment}}/seed{{seed}}.json",
    log:
        get_log_path("train_and_predict/{experiment}/seed{seed}"),
    conda:
        ENVIRONMENT
    threads: estimator.estimate_threads()
    resources:
        **estimator.estimate_gpu_job(minutes_per_mb=15),
    params:
        **bind_task(
            train_and_predict,
            lambda w: get_training_params(study, w.experiment, w.seed),
            untracked_params=lambda w: {"card": build_model_card(study, w.experiment)},
            imports_torch=True,
            uses_gpu=True,
        ),
    shell:
        RUN


if not settings.keep_models:

    # Repeats the run when a model directory is requested as a target.
    use rule train_and_predict as train_model with:
        output:
            **SAVED_MODEL,
        log:
            get_log_path("train_model/{experiment}/seed{seed}"),
        params:
            **bind_task(
                train_model,
                lambda w: get_training_params(study, w.experiment, w.seed),
                untracked_params=lambda w: {"card": build_model_card(study, w.experiment)},
                imports_torch=True,
                uses_gpu=True,
            ),


rule predict_by_rule:
    input:
        pairs=study.pair_paths,
        lexicon=f"{WORK}/lexicon.parquet",
    output:
        similarities=f"{WORK}/runs/{{experiment}}/seed{{seed}}.parquet",
        run_record=f"{WORK}/runs/{{experiment}}/seed{{seed}}.json",
    log:
        get_log_path("predict_by_rule/{experiment}/seed{seed}"),
    wildcard_constraints:
        experiment=study.build_baseline_pattern(),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(
            predict_by_rule,
            lambda w: {"method": study.get_plan(w.experiment).method},
        ),
    shell:
        RUN


ruleorder: predict_by_rule > train_and_predict
