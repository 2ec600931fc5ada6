# Better data: more triples for the idioms that Bronze misses, ranked by quality and balanced.

from ncssb.workflow.plan import HOLDOUT_SUFFIX
from ncssb.workflow.tasks.ranker import (
    balance_ranking,
    extend_bronze,
    fit_quality_ranker,
    hold_out_candidates,
    rank_shard,
    read_candidates,
    search_shard,
)


use rule mine_shard as search_shard with:
    output:
        candidates=f"{WORK}/finds/{{shard}}.parquet",
    log:
        get_log_path("search_shard/{shard}"),
    resources:
        **estimator.estimate_cpu_job(minutes_per_mb=600),
    params:
        **bind_task(
            search_shard,
            {"pack_directory": f"{WORK}/packs", "limits": settings.mining.get_sentence_limits()},
        ),


rule extend_bronze:
    input:
        bronze=study.get_tier_path("bronze"),
        natural=study.get_tier_path("natural"),
        candidates=study.get_shard_paths("finds"),
        lexicon=f"{WORK}/lexicon.parquet",
        sentence_encoder=study.get_model_path(settings.coverage.sentence_encoder),
    output:
        extended=study.get_tier_path("extended"),
    log:
        get_log_path("extend_bronze"),
    conda:
        ENVIRONMENT
    threads: estimator.estimate_threads()
    resources:
        **estimator.estimate_gpu_job(minutes_per_mb=0.1),
    params:
        **bind_task(extend_bronze, {"device": settings.device}, imports_torch=True, uses_gpu=True),
    shell:
        RUN


rule read_candidates:
    input:
        gold=lambda _: sources.get_path("sources.gold"),
        candidates=lambda _: sources.get_path("sources.candidates"),
    output:
        labeled=f"{WORK}/candidates.parquet",
    log:
        get_log_path("read_candidates"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(read_candidates),
    shell:
        RUN


rule hold_out_candidates:
    input:
        candidates=f"{WORK}/candidates.parquet",
        pairs=study.pair_paths,
    output:
        selected=f"{WORK}/candidates{HOLDOUT_SUFFIX}.parquet",
    log:
        get_log_path("hold_out_candidates"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(hold_out_candidates),
    shell:
        RUN


rule fit_quality_ranker:
    input:
        candidates=f"{WORK}/candidates{{holdout}}.parquet",
        model=study.get_model_path(settings.ranker.model),
    output:
        ranker=f"{WORK}/ranker{{holdout}}.json",
    log:
        get_log_path("fit_quality_ranker{holdout}"),
    conda:
        ENVIRONMENT
    threads: estimator.estimate_threads()
    resources:
        **estimator.estimate_gpu_job(minutes_per_mb=5),
    params:
        **bind_task(
            fit_quality_ranker, {"device": settings.device}, imports_torch=True, uses_gpu=True
        ),
    shell:
        RUN


rule rank_shard:
    input:
        triples=study.get_tier_path("extended", "{holdout}"),
        ranker=f"{WORK}/ranker{{holdout}}.json",
        model=study.get_model_path(settings.ranker.model),
    output:
        ranking=f"{WORK}/quality{{holdout}}/{{shard}}.parquet",
    log:
        get_log_path("rank_shard/{shard}{holdout}"),
    conda:
        ENVIRONMENT
    threads: estimator.estimate_threads()
    resources:
        **estimator.estimate_gpu_job(minutes_per_mb=0.5),
    params:
        **bind_task(
            rank_shard,
            lambda w: {
                "shard_index": int(w.shard),
                "shard_count": settings.ranker.shards,
                "device": settings.device,
            },
            imports_torch=True,
            uses_gpu=True,
        ),
    shell:
        RUN


rule balance_ranking:
    input:
        triples=study.get_tier_path("extended", "{holdout}"),
        ranking=study.get_shard_paths("quality{holdout}", settings.ranker.shards),
    output:
        balanced=f"{WORK}/rankings/ranked{{holdout}}.parquet",
    log:
        get_log_path("balance_ranking{holdout}"),
    conda:
        ENVIRONMENT
    resources:
        **estimator.estimate_cpu_job(memory_per_mb=12),
    params:
        **bind_task(balance_ranking),
    shell:
        RUN
