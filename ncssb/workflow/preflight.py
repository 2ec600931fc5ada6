"""The checks of a run's targets and their sources, before any job starts."""

import os
import shlex
import sys
from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path

from ncssb.errors import InputError
from ncssb.experiments.augmenters import AUGMENTERS
from ncssb.experiments.names import Tier
from ncssb.workflow.bundle import BUNDLE
from ncssb.workflow.config import RESERVED_STUDY_NAMES
from ncssb.workflow.dependencies import resolve_dependencies
from ncssb.workflow.detection_jobs import check_detection_sources, needs_detection_sources
from ncssb.workflow.experiment_jobs import get_scoring_inputs
from ncssb.workflow.study import Study


def check_targets(study: Study, targets: Collection[str], uses_conda: bool) -> None:
    """Check that `study` can build Snakemake's `targets`, which are paths or rule names.

    The report's experiments are checked if a target is `all`, or if none is under `results/`.

    Raises:
        InputError: A name is invalid, or a source or a library that it needs is missing.
    """
    paths = [Path(os.path.relpath(target)) for target in sorted(targets)]
    result_paths = [path for path in paths if path.is_relative_to("results")]
    builds_report = "all" in targets or not result_paths
    names = study.list_reported_experiments() if builds_report else []
    for name in names + _list_target_experiments(study, result_paths):
        _check_experiment(study, name, uses_conda)
    if (builds_report and needs_detection_sources(study, [])) or (
        result_paths and needs_detection_sources(study, list(map(str, result_paths)))
    ):
        check_detection_sources(study)


def _list_target_experiments(study: Study, result_paths: list[Path]) -> list[str]:
    names = []
    results = Path(study.results_directory)
    for path in result_paths:
        if path.parent == results and path.suffix == ".json":
            names += [] if path.stem == "detection" else [path.stem]
        elif path.parent == results / "tiers":
            Tier.parse(path.name.partition(".")[0])
        elif path.parent.parent == results / "models":
            names.append(path.parent.name)
        elif _is_result_path(path):
            raise InputError(
                f"{path}: the study '{study.config.study}' writes to {results}/. "
                "Choose another study with --configfile studies/<name>.yaml."
            )
    return names


def _check_experiment(study: Study, name: str, uses_conda: bool) -> None:
    plan = study.get_plan(name)
    augmentation = plan.experiment.data.augmentation
    try:
        get_scoring_inputs(study, name)
        for split in study.splits:
            study.sources.get_pair_inputs(split)
        if resolve_dependencies(plan).classifier_keys:
            check_detection_sources(study)
        if resolve_dependencies(plan).uses_books or augmentation:
            study.sources.get_ebook_list_paths()
            _ = study.sources.packs
        if augmentation and AUGMENTERS[augmentation].fitted_model == "word2vec" and not uses_conda:
            _require_gensim()
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _require_gensim() -> None:
    if not find_spec("gensim"):
        command = shlex.join(["bash", str(BUNDLE / "envs/ncssb.post-deploy.sh"), sys.executable])
        raise InputError(f"word2vec needs gensim. To compile and install it, run: {command}")


def _is_result_path(path: Path) -> bool:
    """Return whether `path` has the form of a result file of any study."""
    parts = path.parent.parts
    is_study_directory = (
        parts[:1] == ("results",) and len(parts) <= 2 and parts[-1] not in RESERVED_STUDY_NAMES
    )
    return is_study_directory and path.suffix == ".json"
