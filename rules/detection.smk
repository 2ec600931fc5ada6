# Idiom detection: labeled usages, the classifier that learns from them, and its scores.

from ncssb.workflow.detection_jobs import (
    describe_detection,
    get_classifier_path,
    get_evaluation_inputs,
    get_example_inputs,
    list_magpie_paths,
)
from ncssb.workflow.tasks.detection import (
    evaluate_detection,
    import_idiolink,
    import_magpie,
    import_subtask_a,
    select_usage_examples,
    train_usage_classifier,
)


rule import_magpie:
    """Public MAGPIE is one file per idiom, so this job downloads it, not `fetch_file`."""
    input:
        source=lambda _: list_magpie_paths(study),
    output:
        usages=f"{WORK}/usages/magpie.parquet",
    log:
        get_log_path("import_magpie"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(import_magpie, untracked_params={"mirror": settings.mirror}),
    shell:
        RUN


rule import_subtask_a:
    input:
        train=lambda _: sources.get_path("detection.subtask_a.train"),
        dev=lambda _: sources.get_path("detection.subtask_a.dev"),
        dev_labels=lambda _: sources.get_path("detection.subtask_a.dev_labels"),
    output:
        usages=f"{WORK}/usages/subtask_a.parquet",
    log:
        get_log_path("import_subtask_a"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(import_subtask_a),
    shell:
        RUN


rule import_idiolink:
    input:
        query_source=lambda _: sources.get_path("detection.idiolink.queries"),
        document_source=lambda _: sources.get_path("detection.idiolink.documents"),
    output:
        queries=f"{WORK}/retrieval/queries.parquet",
        documents=f"{WORK}/retrieval/documents.parquet",
    log:
        get_log_path("import_idiolink"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(import_idiolink),
    shell:
        RUN


rule select_usage_examples:
    input:
        unpack(lambda _: get_example_inputs(study)),
    output:
        examples=f"{WORK}/usages/examples.json",
    log:
        get_log_path("select_usage_examples"),
    conda:
        ENVIRONMENT
    resources:
        **estimator.estimate_cpu_job(memory_per_mb=50),
    params:
        **bind_task(select_usage_examples),
    shell:
        RUN


rule train_usage_classifier:
    input:
        examples=f"{WORK}/usages/examples.json",
        encoder=study.get_model_path(settings.detection.training.encoder),
    output:
        classifier=directory(get_classifier_path(study)),
    log:
        get_log_path("train_usage_classifier"),
    conda:
        ENVIRONMENT
    threads: estimator.estimate_threads()
    resources:
        **estimator.estimate_gpu_job(minutes_per_mb=10),
    params:
        **bind_task(
            train_usage_classifier,
            settings.detection.training.get_task_params() | {"device": settings.device},
            imports_torch=True,
            uses_gpu=True,
        ),
    shell:
        RUN


rule evaluate_detection:
    input:
        unpack(lambda _: get_evaluation_inputs(study)),
    output:
        result=f"{RESULTS}/detection.json",
    log:
        get_log_path("evaluate_detection"),
    conda:
        ENVIRONMENT
    threads: estimator.estimate_threads()
    resources:
        **estimator.estimate_gpu_job(minutes_per_mb=10),
    params:
        **bind_task(
            evaluate_detection,
            lambda _: {"description": describe_detection(study), "device": settings.device},
            imports_torch=True,
            uses_gpu=True,
        ),
    shell:
        RUN
