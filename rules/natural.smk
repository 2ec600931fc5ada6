# The data set `natural`: the idioms that the books themselves use, classified by the detector.

from ncssb.workflow.detection_jobs import get_detector_inputs
from ncssb.workflow.tasks.natural import (
    classify_uses,
    find_uses,
    merge_uses,
    score_senses,
    select_natural,
)

# No path selects the built-in lexicon.
NATURAL_LEXICON = [f"{WORK}/lexicon.parquet"] if settings.natural.lexicon == "study" else []
NATURAL_MODELS = list(map(study.get_model_path, settings.natural.list_model_names()))


rule find_uses:
    input:
        shard=f"{WORK}/shards/{{shard}}.parquet",
        lexicon=NATURAL_LEXICON,
    output:
        candidates=f"{WORK}/natural/found/{{shard}}.parquet",
    log:
        get_log_path("find_uses/{shard}"),
    conda:
        ENVIRONMENT
    resources:
        **estimator.estimate_streaming_job(),
    params:
        **bind_task(
            find_uses,
            {
                "pack_directory": f"{WORK}/packs",
                "limits": {
                    "min_words": settings.mining.min_words,
                    "max_characters": settings.natural.max_characters,
                },
                "max_rows_per_idiom": settings.natural.max_rows_per_idiom,
            },
        ),
    shell:
        RUN


rule merge_uses:
    input:
        candidates=study.get_shard_paths("natural/found"),
    output:
        merged=f"{WORK}/natural/candidates.parquet",
    log:
        get_log_path("merge_uses"),
    conda:
        ENVIRONMENT
    resources:
        **estimator.estimate_cpu_job(memory_per_mb=12),
    params:
        **bind_task(merge_uses, {"max_rows_per_idiom": settings.natural.max_rows_per_idiom}),
    shell:
        RUN


rule classify_uses:
    input:
        unpack(lambda _: get_detector_inputs(study)),
        candidates=f"{WORK}/natural/candidates.parquet",
        lexicon=NATURAL_LEXICON,
    output:
        uses=f"{WORK}/natural/classified/{{shard}}.parquet",
    log:
        get_log_path("classify_uses/{shard}"),
    conda:
        ENVIRONMENT
    threads: estimator.estimate_threads()
    resources:
        **estimator.estimate_gpu_job(minutes_per_mb=5),
    params:
        **bind_task(
            classify_uses,
            lambda w: {
                "shard_index": int(w.shard),
                "shard_count": settings.natural.shards,
                "device": settings.device,
            },
            imports_torch=True,
            uses_gpu=True,
        ),
    shell:
        RUN


rule score_senses:
    input:
        uses=f"{WORK}/natural/classified/{{shard}}.parquet",
        language_model=NATURAL_MODELS,
    output:
        scored=f"{WORK}/natural/scored/{{shard}}.parquet",
    log:
        get_log_path("score_senses/{shard}"),
    conda:
        ENVIRONMENT
    threads: estimator.estimate_threads()
    resources:
        **estimator.estimate_gpu_job(minutes_per_mb=5),
    params:
        **bind_task(
            score_senses,
            {"min_probability": settings.natural.min_probability, "device": settings.device},
            imports_torch=True,
            uses_gpu=True,
        ),
    shell:
        RUN


rule select_natural:
    input:
        scored=study.get_shard_paths("natural/scored", settings.natural.shards),
    output:
        tier=study.get_tier_path("natural"),
        uses=study.get_tier_path("natural.uses"),
    log:
        get_log_path("select_natural"),
    conda:
        ENVIRONMENT
    resources:
        **estimator.estimate_cpu_job(memory_per_mb=12),
    params:
        **bind_task(
            select_natural,
            settings.natural.model_dump(include={"min_probability", "min_sense_fit"}),
        ),
    shell:
        RUN
