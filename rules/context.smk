# The context that is added to each sentence. The table `pairs` is the evaluation pairs.

from ncssb.experiments.contexts import list_context_steps
from ncssb.experiments.names import Context
from ncssb.workflow.tasks.context import (
    add_context,
    convert_paracomet,
    generate_inferences,
    list_stories,
    look_up_glosses,
    read_glossary,
    train_generator,
)

GENERATOR = settings.create_generator()


rule read_glossary:
    input:
        source=lambda _: sources.get_path("sources.glossary"),
    output:
        glossary=f"{WORK}/glossary.parquet",
    log:
        get_log_path("read_glossary"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(read_glossary),
    shell:
        RUN


rule look_up_glosses:
    input:
        table=lambda w: study.get_table_paths(w.table),
        wordnet=lambda _: sources.get_path("sources.glossary"),
    output:
        glossary=f"{WORK}/glossaries/{{table}}.parquet",
    log:
        get_log_path("look_up_glosses/{table}"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(look_up_glosses),
    shell:
        RUN


rule train_generator:
    input:
        base=study.get_model_path(settings.inference.model),
        inferences=lambda _: sources.get_path("inference.examples"),
        atomic=lambda _: sources.get_path("inference.atomic"),
        pairs=study.pair_paths,
    output:
        generator=directory(f"{WORK}/generators/trained"),
    log:
        get_log_path("train_generator"),
    conda:
        ENVIRONMENT
    threads: estimator.estimate_threads()
    resources:
        **estimator.estimate_gpu_job(minutes_per_mb=15),
    params:
        **bind_task(
            train_generator,
            {"schedule": settings.inference.schedule, "device": settings.device},
            imports_torch=True,
            uses_gpu=True,
        ),
    shell:
        RUN


rule convert_paracomet:
    input:
        base=study.get_model_path(settings.inference.model),
        weights=lambda _: sources.get_path("inference.file"),
    output:
        generator=directory(f"{WORK}/generators/paracomet"),
    log:
        get_log_path("convert_paracomet"),
    conda:
        ENVIRONMENT
    resources:
        **estimator.estimate_cpu_job(memory_per_mb=4),
    params:
        **bind_task(convert_paracomet, imports_torch=True),
    shell:
        RUN


rule list_stories:
    input:
        table=lambda w: study.get_table_paths(w.table),
    output:
        stories=f"{WORK}/stories/{{table}}_{{scope}}.parquet",
    log:
        get_log_path("list_stories/{table}_{scope}"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(
            list_stories,
            lambda w: {"each": "each" in w.scope, "wide": "wide" in w.scope},
        ),
    shell:
        RUN


rule generate_inferences:
    input:
        stories=f"{WORK}/stories/{{table}}_{{scope}}.parquet",
        model=lambda _: study.get_generator_path(),
    output:
        inferences=f"{WORK}/inferences/{{table}}_{{scope}}/{{shard}}.parquet",
    log:
        get_log_path("generate_inferences/{table}_{scope}/{shard}"),
    conda:
        ENVIRONMENT
    threads: estimator.estimate_threads(threshold_mb=0.02)
    resources:
        **(
            estimator.estimate_gpu_job(minutes_per_mb=20)
            if GENERATOR.uses_model
            else estimator.estimate_cpu_job(memory_per_mb=20)
        ),
    params:
        **bind_task(
            generate_inferences,
            lambda w: {
                "generator": GENERATOR,
                "shard_index": int(w.shard),
                "shard_count": settings.inference.shards,
            },
            imports_torch=GENERATOR.uses_model,
            uses_gpu=GENERATOR.uses_model,
        ),
    shell:
        RUN


rule add_context:
    input:
        table=lambda w: study.get_table_paths(w.table),
        lookup=lambda w: study.get_lookup_paths(w.table, w.context),
    output:
        transformed=f"{WORK}/framed/{{table}}_{{context}}.parquet",
    log:
        get_log_path("add_context/{table}_{context}"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **bind_task(
            add_context,
            lambda w: {"steps": list_context_steps(Context.parse(w.context))},
        ),
    shell:
        RUN
