# Fetching and reading the study's sources. Only these rules use the network.

from ncssb.workflow.tasks.sources import (
    fetch_ebooks,
    fetch_file,
    fetch_model,
    import_pairs,
    list_idioms,
    read_gold,
    read_lexicon,
    read_semeval,
)


rule fetch_file:
    output:
        file=f"{WORK}/sources/{{path}}",
    log:
        get_log_path("fetch_file/{path}"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(
            fetch_file,
            lambda w: sources.get_download_params(w.path),
            untracked_params={"mirror": settings.mirror},
            is_download=True,
        ),
    shell:
        RUN


rule fetch_ebooks:
    input:
        ebooks=lambda _: sources.get_ebook_list_paths(),
    output:
        archive=f"{WORK}/ebooks.tar",
    log:
        get_log_path("fetch_ebooks"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(fetch_ebooks, {"rsync": settings.gutenberg.rsync}, is_download=True),
    shell:
        RUN


rule fetch_model:
    input:
        local_directory=lambda w: study.get_local_model_paths(w.model),
    output:
        model_directory=directory(f"{WORK}/models/{{model}}"),
        reference=f"{WORK}/models/{{model}}.json",
    log:
        get_log_path("fetch_model/{model}"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(fetch_model, lambda w: {"name": study.model_names[w.model]}),
    shell:
        RUN


rule read_lexicon:
    input:
        source=lambda _: sources.get_path("sources.lexicon"),
    output:
        lexicon=f"{WORK}/lexicon.parquet",
    log:
        get_log_path("read_lexicon"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(read_lexicon),
    shell:
        RUN


rule list_idioms:
    """The lexicon without its meanings, for recipes that may not know them."""
    input:
        lexicon=f"{WORK}/lexicon.parquet",
    output:
        idioms=f"{WORK}/idioms.parquet",
    log:
        get_log_path("list_idioms"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(list_idioms),
    shell:
        RUN


rule import_pairs:
    input:
        unpack(lambda w: sources.get_pair_inputs(w.split)),
    output:
        table=f"{WORK}/pairs/{{split}}.parquet",
    log:
        get_log_path("import_pairs/{split}"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(import_pairs, lambda w: {"split": w.split}),
    shell:
        RUN


rule read_semeval:
    input:
        source=lambda _: sources.get_path("sources.examples"),
    output:
        triples=study.get_tier_path("semeval"),
    log:
        get_log_path("read_semeval"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(read_semeval),
    shell:
        RUN


use rule read_semeval as read_gold with:
    input:
        source=lambda _: sources.get_path("sources.gold"),
    output:
        triples=study.get_tier_path("gold"),
    log:
        get_log_path("read_gold"),
    params:
        **bind_task(read_gold),
