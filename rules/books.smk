# From raw books to Bronze.

from ncssb.workflow.tasks.books import merge_bronze, mine_shard, pack_books, shard_books


rule pack_books:
    input:
        source=lambda w: sources.get_pack_source(w.pack),
    output:
        pack=f"{WORK}/packs/{{pack}}.parquet",
        catalog=f"{WORK}/catalogues/{{pack}}.parquet",
    log:
        get_log_path("pack_books/{pack}"),
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **estimator.estimate_streaming_job(),
    params:
        **bind_task(
            pack_books, lambda w: {"name": w.pack, "text_column": settings.sources.text_column}
        ),
    shell:
        RUN


checkpoint shard_books:
    """A checkpoint, so that a shard rewritten with the same books is not mined again."""
    input:
        catalogs=lambda _: [f"{WORK}/catalogues/{pack}.parquet" for pack in sources.packs],
        ebooks=lambda _: sources.get_ebook_list_paths(),
    output:
        shards=study.get_shard_paths("shards"),
        catalog=f"{RESULTS}/books.parquet",
        summary=f"{WORK}/books.json",
    log:
        get_log_path("shard_books"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(shard_books),
    shell:
        RUN


rule mine_shard:
    input:
        shard=f"{WORK}/shards/{{shard}}.parquet",
        lexicon=f"{WORK}/lexicon.parquet",
    output:
        mined=f"{WORK}/mined/{{shard}}.parquet",
    log:
        get_log_path("mine_shard/{shard}"),
    conda:
        ENVIRONMENT
    resources:
        **estimator.estimate_cpu_job(minutes_per_mb=200),
    params:
        **bind_task(
            mine_shard,
            {"pack_directory": f"{WORK}/packs", "limits": settings.mining.get_sentence_limits()},
        ),
    shell:
        RUN


rule merge_bronze:
    input:
        mined=study.get_shard_paths("mined"),
    output:
        bronze=study.get_tier_path("bronze"),
    log:
        get_log_path("merge_bronze"),
    conda:
        ENVIRONMENT
    threads: estimator.estimate_threads()
    resources:
        **estimator.estimate_cpu_job(memory_per_mb=12),
    params:
        **bind_task(merge_bronze),
    shell:
        RUN
