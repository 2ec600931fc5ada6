"""The inputs and parameters of the rules that train and score an experiment."""

from pathlib import Path

from ncssb.modeling.model_card import ModelCardInfo
from ncssb.workflow.dependencies import resolve_dependencies
from ncssb.workflow.detection_jobs import get_builtin_lexicon, get_selected_classifier
from ncssb.workflow.plan import Plan
from ncssb.workflow.sources import make_slug
from ncssb.workflow.study import Study
lazy from ncssb.evaluation.result import ExperimentDescription

# Paths by the name of a task's `Input` parameter, for Snakemake's `unpack`.
type RuleInputs = dict[str, str | list[str]]


def get_training_inputs(study: Study, name: str) -> RuleInputs:
    """Return the inputs of `train_and_predict` and `train_model` for the experiment `name`."""
    plan, work = study.get_plan(name), study.work_directory
    dependencies = resolve_dependencies(plan)
    data, context, recipe = plan.experiment.data, plan.experiment.context, plan.recipe
    lexicon_stem = "lexicon" if "lexicon" in recipe.knows else "idioms"
    uses_dictionary = "sources.dictionary" in dependencies.source_keys
    return {
        "encoder": f"{work}/encoders/{recipe.sts_stage}/{make_slug(recipe.encoder)}",
        "triples": f"{work}/framed/{data}{plan.holdout_suffix}_{context}.parquet",
        "pairs": f"{work}/framed/pairs_{context}.parquet",
        "lexicon": f"{work}/{lexicon_stem}.parquet",
        "examples": [f"{work}/examples.parquet"] if "examples" in recipe.knows else [],
        "wordnet": [study.sources.get_path("sources.dictionary")] if uses_dictionary else [],
        "method_sources": [study.sources.get_path(key) for key in plan.method.source_keys],
        "method_models": [study.get_model_path(model) for model in dependencies.method_models]
        + _list_classifier_paths(study, plan),
    }


def get_training_params(study: Study, name: str, seed: str) -> dict[str, object]:
    """Return the tracked parameters of `train_and_predict` and `train_model`."""
    return {"method": study.get_plan(name).method, "seed": int(seed), "device": study.config.device}


def build_model_card(study: Study, name: str) -> ModelCardInfo:
    """Return what the model card of the experiment `name` states besides training statistics."""
    plan = study.get_plan(name)
    notice = _format_sample_notice(study, plan, inspects_encoder=True)
    return ModelCardInfo(base=plan.recipe.encoder, method=name, knew=plan.knowledge, notice=notice)


def get_scoring_inputs(study: Study, name: str) -> RuleInputs:
    """Return the inputs of `score_experiment` for the experiment `name`.

    Raises:
        InputError: A source that the experiment depends on is not set or does not exist.
    """
    plan, work = study.get_plan(name), study.work_directory
    dependencies = resolve_dependencies(plan)
    data = plan.experiment.data
    run_stems = [f"{work}/runs/{name}/seed{seed}" for seed in plan.seeds]
    triples = study.get_table_paths(f"{data}{plan.holdout_suffix}")
    hashed_inputs = [*map(study.sources.get_path, dependencies.source_keys), *study.pair_paths]
    hashed_inputs += _list_classifier_paths(study, plan)
    if dependencies.uses_books:
        hashed_inputs.append(f"{study.results_directory}/books.parquet")

    def get_reference_paths(*models: str | None) -> list[str]:
        return [f"{study.get_model_path(model)}.json" for model in models if model]

    if dependencies.uses_natural:
        detection = study.config.detection
        # Of two inputs named data/lexicon.csv, the result records the later one.
        hashed_inputs = [get_builtin_lexicon(study), *hashed_inputs, get_selected_classifier(study)]
        hashed_inputs += get_reference_paths(detection.classifier_encoder, detection.sense_encoder)
        hashed_inputs += get_reference_paths(*study.config.natural.list_model_names())
    hashed_inputs += get_reference_paths(*dependencies.method_models) + triples
    return {
        "pairs": study.pair_paths,
        "pair_sources": [study.sources.get_path(f"splits.{split}.pairs") for split in study.splits],
        "similarities": [f"{stem}.parquet" for stem in run_stems],
        "runs": [f"{stem}.json" for stem in run_stems],
        "triples": triples,
        "dataset_summary": f"{work}/data/{data.union}{plan.holdout_suffix}.json",
        "hashed_inputs": list(dict.fromkeys(hashed_inputs)),
        "encoder_reference": get_reference_paths(dependencies.encoder),
        "generator_reference": get_reference_paths(dependencies.generator_model),
        "corpus_summary": [f"{work}/books.json"] if dependencies.uses_books else [],
        "agreement": [f"{work}/review.json"] if dependencies.uses_review else [],
    }


def describe_experiment(
    study: Study, name: str, inspects_encoder: bool = False
) -> ExperimentDescription:
    """Return the part of the result of the experiment `name` that the config determines.

    Args:
        study: The study.
        name: The experiment's name.
        inspects_encoder: Whether the notice covers an STS stage that only a bare encoder gets.
            That is known once the model is fetched, so it cannot be part of a fingerprint.
    """
    plan, config = study.get_plan(name), study.config
    settings = {"method": plan.method.name} | plan.method.model_dump(mode="json", exclude={"name"})
    if plan.method.uses_model:
        settings |= plan.recipe.model_dump(include={"sts_stage", "hold_out_idioms"})
    if plan.method.uses_detector:
        settings |= {"classifier": config.detection.classifier}
    if resolve_dependencies(plan).uses_books:
        settings |= {"mining": config.mining.get_sentence_limits()}
    if resolve_dependencies(plan).uses_natural:
        natural = config.natural.model_dump(exclude={"shards"})
        settings |= {"natural": natural | {"classifier": config.detection.classifier}}
    if plan.experiment.data.augmentation:
        settings |= {"augmentation_seed": config.augmentation.seed}
    return ExperimentDescription(
        experiment=name,
        study=config.study,
        notice=_format_sample_notice(study, plan, inspects_encoder),
        knew=plan.knowledge[0],
        knew_all=plan.knowledge,
        setting="pre_train" if plan.knowledge == ["nothing"] else "fine_tune",
        settings=settings,
        generator=plan.generator.model_dump(mode="json") if plan.generator else None,
    )


def _list_classifier_paths(study: Study, plan: Plan) -> list[str]:
    return [get_selected_classifier(study)] if plan.method.uses_detector else []


def _format_sample_notice(study: Study, plan: Plan, inspects_encoder: bool) -> str:
    dependencies = resolve_dependencies(plan)
    keys = dependencies.data_keys
    if inspects_encoder and dependencies.encoder:
        model_directory = Path(study.get_model_path(dependencies.encoder))
        if model_directory.is_dir() and not (model_directory / "modules.json").exists():
            keys.append("sources.sts")
    return study.sources.format_sample_notice(keys)
