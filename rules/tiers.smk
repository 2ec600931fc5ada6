# The data sets: ranked tiers, random controls, a new Gold set, and unions of them.

from ncssb.experiments.datasets import CONTROLS, RANKED_KINDS, UNRANKED_KINDS
from ncssb.experiments.names import PERCENT_PATTERN
from ncssb.workflow.plan import HOLDOUT_SUFFIX
from ncssb.workflow.tasks.tiers import (
    draw_control,
    hold_out_idioms,
    import_review,
    rank_by_word_overlap,
    select_data,
    take_top,
    take_top_at_size,
)


rule rank_by_word_overlap:
    input:
        triples=study.get_tier_path("bronze", "{holdout}"),
        examples=f"{WORK}/data/semeval{{holdout}}.parquet",
    output:
        ranking=f"{WORK}/rankings/silver{{holdout}}.parquet",
    log:
        get_log_path("rank_by_word_overlap{holdout}"),
    conda:
        ENVIRONMENT
    threads: estimator.estimate_threads()
    resources:
        **estimator.estimate_cpu_job(memory_per_mb=8),
    params:
        **bind_task(rank_by_word_overlap),
    shell:
        RUN


rule take_top:
    input:
        triples=lambda w: study.get_ranked_pool_path(w.ranker, w.holdout),
        ranking=f"{WORK}/rankings/{{ranker}}{{holdout}}.parquet",
        bronze=study.get_tier_path("bronze", "{holdout}"),
    output:
        tier=study.get_tier_path("{ranker}{percent}", "{holdout}"),
    log:
        get_log_path("take_top/{ranker}{percent}{holdout}"),
    wildcard_constraints:
        ranker="|".join(RANKED_KINDS),
        percent=PERCENT_PATTERN,
    conda:
        ENVIRONMENT
    resources:
        **estimator.estimate_cpu_job(memory_per_mb=8),
    params:
        **bind_task(take_top, lambda w: {"percent": int(w.percent)}),
    shell:
        RUN


rule take_top_at_size:
    input:
        triples=lambda w: study.get_ranked_pool_path(w.ranker, w.holdout),
        ranking=f"{WORK}/rankings/{{ranker}}{{holdout}}.parquet",
        reference=study.get_tier_path("{tier}", "{holdout}"),
    output:
        tier=study.get_tier_path("{ranker}{tier}", "{holdout}"),
    log:
        get_log_path("take_top_at_size/{ranker}{tier}{holdout}"),
    wildcard_constraints:
        ranker="|".join(RANKED_KINDS),
        tier="|".join(UNRANKED_KINDS),
    conda:
        ENVIRONMENT
    resources:
        **estimator.estimate_cpu_job(memory_per_mb=8),
    params:
        **bind_task(take_top_at_size, lambda w: {"name": w.ranker + w.tier}),
    shell:
        RUN


rule draw_control:
    input:
        bronze=study.get_tier_path("bronze", "{holdout}"),
        reference=study.get_tier_path("{tier}", "{holdout}"),
    output:
        tier=study.get_tier_path("{control}{tier}", "{holdout}"),
    log:
        get_log_path("draw_control/{control}{tier}{holdout}"),
    wildcard_constraints:
        control="|".join(CONTROLS),
        tier="[a-z0-9]+",
    conda:
        ENVIRONMENT
    resources:
        **estimator.estimate_cpu_job(memory_per_mb=12),
    params:
        **bind_task(
            draw_control,
            lambda w: {"control": CONTROLS.create_spec(w.control), "name": w.control + w.tier},
        ),
    shell:
        RUN


rule import_review:
    input:
        review_directory=lambda _: sources.get_path("sources.review"),
    output:
        triples=study.get_tier_path("newgold"),
        agreement=f"{WORK}/review.json",
    log:
        get_log_path("import_review"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(import_review),
    shell:
        RUN


rule hold_out_idioms:
    input:
        triples=study.get_tier_path("{tier}"),
        pairs=study.pair_paths,
    output:
        tier=study.get_tier_path("{tier}", HOLDOUT_SUFFIX),
    log:
        get_log_path("hold_out_idioms/{tier}"),
    wildcard_constraints:
        tier="|".join(UNRANKED_KINDS),
    conda:
        ENVIRONMENT
    resources:
        **estimator.estimate_cpu_job(memory_per_mb=8),
    params:
        **bind_task(hold_out_idioms),
    shell:
        RUN


rule select_data:
    input:
        tiers=lambda w: study.get_union_paths(w.union, w.holdout),
        pairs=study.pair_paths,
    output:
        data=f"{WORK}/data/{{union}}{{holdout}}.parquet",
        summary=f"{WORK}/data/{{union}}{{holdout}}.json",
    log:
        get_log_path("select_data/{union}{holdout}"),
    wildcard_constraints:
        union="[a-z0-9+]+",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(select_data, lambda w: {"name": w.union}),
    shell:
        RUN
