"""The inputs and parameters of the rules in rules/detection.smk."""

from pathlib import Path

from ncssb.workflow.bundle import PACKAGE
from ncssb.workflow.schema import DETECTION_SOURCE_KEYS
from ncssb.workflow.sources import make_slug
from ncssb.workflow.study import Study
lazy from ncssb.evaluation.detection_result import DetectionDescription

# The library's constants for these paths are in modules that import numpy or polars.
_BUILTIN_DATA = PACKAGE / "detection" / "data"


def get_classifier_path(study: Study) -> str:
    """Return the output directory of `train_usage_classifier`."""
    return f"{study.results_directory}/models/usage_classifier"


def list_magpie_paths(study: Study) -> list[str]:
    """Return the table that replaces MAGPIE, or no path if `detection.magpie` is `public`."""
    is_public = study.config.detection.magpie == "public"
    return [] if is_public else [study.sources.get_path("detection.magpie")]


def get_selected_classifier(study: Study) -> str:
    """Return the rule input for the classifier that `detection.classifier` selects."""
    if study.config.detection.classifier == "trained":
        return get_classifier_path(study)
    return study.sources.track_path(_BUILTIN_DATA / "classifier")


def get_detector_inputs(study: Study) -> dict[str, str]:
    """Return the rule inputs for the three directories of `DetectorModels`."""
    detection = study.config.detection
    return {
        "classifier": get_selected_classifier(study),
        "classifier_encoder": study.get_model_path(detection.classifier_encoder),
        "sense_encoder": study.get_model_path(detection.sense_encoder),
    }


def get_builtin_lexicon(study: Study) -> str:
    """Return the rule input for the built-in lexicon."""
    return study.sources.track_path(_BUILTIN_DATA / "lexicon.csv")


def needs_detection_sources(study: Study, targets: list[str]) -> bool:
    """Return whether `targets` include an output of these rules. No target stands for `all`."""
    if not targets:
        return "detection" in study.config.report.exhibits
    outputs = (get_classifier_path(study), f"{study.results_directory}/detection.json")
    return any(Path(target) in map(Path, outputs) for target in targets)


def check_detection_sources(study: Study) -> None:
    """Raise InputError if a source in the section `detection` is not set or does not exist."""
    list_magpie_paths(study)
    for key in DETECTION_SOURCE_KEYS:
        if key != "detection.magpie":
            study.sources.get_path(key)


def get_example_inputs(study: Study) -> dict[str, str | list[str]]:
    """Return the inputs of `select_usage_examples`."""
    sentences = _BUILTIN_DATA / "training_sentences.csv"
    uses_sentences = study.config.detection.training.written_sentences
    return {
        **_get_table_inputs(study),
        "pairs": study.pair_paths,
        "written_sentences": [study.sources.track_path(sentences)] if uses_sentences else [],
    }


def get_evaluation_inputs(study: Study) -> dict[str, str | list[str]]:
    """Return the inputs of `evaluate_detection`."""
    detection, recipe = study.config.detection, study.config.training
    encoder_slug = make_slug(recipe.encoder)
    model_names = (recipe.encoder, detection.classifier_encoder, detection.sense_encoder)
    return {
        **_get_table_inputs(study),
        **get_detector_inputs(study),
        "builtin_lexicon": get_builtin_lexicon(study),
        "encoder": f"{study.work_directory}/encoders/{recipe.sts_stage}/{encoder_slug}",
        "model_references": [f"{study.get_model_path(name)}.json" for name in model_names],
    }


def describe_detection(study: Study) -> DetectionDescription:
    """Return the part of detection.json that the config determines."""
    return DetectionDescription(
        study=study.config.study,
        notice=study.sources.format_sample_notice([*DETECTION_SOURCE_KEYS, "sources.lexicon"]),
        classifier=study.config.detection.classifier,
    )


def _get_table_inputs(study: Study) -> dict[str, str]:
    work = study.work_directory
    return {
        "magpie": f"{work}/usages/magpie.parquet",
        "subtask_a": f"{work}/usages/subtask_a.parquet",
        "queries": f"{work}/retrieval/queries.parquet",
        "documents": f"{work}/retrieval/documents.parquet",
        "lexicon": f"{work}/lexicon.parquet",
    }
