# Doubling a data set, with models fitted on the books.

from ncssb.experiments.augmenters import AUGMENTERS
from ncssb.workflow.tasks.augmentation import (
    augment,
    fit_tfidf,
    fit_word2vec,
    read_word2vec,
    sample_corpus,
)


rule sample_corpus:
    input:
        shards=study.get_shard_paths("shards"),
    output:
        corpus=f"{WORK}/augmentation/corpus.parquet",
    log:
        get_log_path("sample_corpus"),
    conda:
        ENVIRONMENT
    resources:
        **estimator.estimate_cpu_job(memory_per_mb=4000),
    params:
        **bind_task(
            sample_corpus,
            {"pack_directory": f"{WORK}/packs", "book_count": settings.augmentation.books},
        ),
    shell:
        RUN


rule fit_tfidf:
    input:
        corpus=f"{WORK}/augmentation/corpus.parquet",
    output:
        model=f"{WORK}/augmentation/tfidf.parquet",
    log:
        get_log_path("fit_tfidf"),
    conda:
        ENVIRONMENT
    resources:
        **estimator.estimate_cpu_job(memory_per_mb=60, minutes_per_mb=0.2),
    params:
        **bind_task(fit_tfidf),
    shell:
        RUN


if settings.sources.word_vectors:

    rule read_word2vec:
        input:
            source=lambda _: sources.get_path("sources.word_vectors"),
        output:
            model=f"{WORK}/augmentation/word2vec.parquet",
        log:
            get_log_path("read_word2vec"),
        localrule: True
        conda:
            ENVIRONMENT
        params:
            **bind_task(read_word2vec),
        shell:
            RUN

else:

    use rule fit_tfidf as fit_word2vec with:
        output:
            model=f"{WORK}/augmentation/word2vec.parquet",
        log:
            get_log_path("fit_word2vec"),
        resources:
            **estimator.estimate_cpu_job(memory_per_mb=60, minutes_per_mb=0.5),
        params:
            **bind_task(
                fit_word2vec,
                {"min_count": settings.augmentation.min_count},
            ),


rule augment:
    input:
        triples=f"{WORK}/data/{{union}}{{holdout}}.parquet",
        model=lambda w: study.get_augmenter_model_paths(w.augmentation),
    output:
        augmented=f"{WORK}/data/{{union}}-{{augmentation}}{{holdout}}.parquet",
    log:
        get_log_path("augment/{union}-{augmentation}{holdout}"),
    wildcard_constraints:
        union="[a-z0-9+]+",
        augmentation="|".join(AUGMENTERS),
    conda:
        ENVIRONMENT
    resources:
        **estimator.estimate_cpu_job(memory_per_mb=30, minutes_per_mb=0.2),
    params:
        **bind_task(
            augment,
            lambda w: {
                "augmenter": AUGMENTERS.create_spec(w.augmentation),
                "seed": settings.augmentation.seed,
            },
        ),
    shell:
        RUN
