"""Merging the layers of a study's config, and validating it before any job starts."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_args, get_origin

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ncssb.errors import InputError, format_suggestion
from ncssb.experiments.exhibits import EXHIBITS
from ncssb.workflow.bundle import BUNDLE, CONFIG_NAME
from ncssb.workflow.schema import Config
from ncssb.workflow.sweeps import expand_sweeps

# The default study's subdirectories, which a study of the same name would write into.
RESERVED_STUDY_NAMES = ("logs", "models", "reference", "report", "submissions", "tiers", "work")
# The values of `auto` under `natural`. The sample's classifier never reaches a probability of
# 0.99, and the sample study downloads no language model.
_NATURAL_THRESHOLDS = {"min_probability": 0.99, "min_sense_fit": 2.0}
_SAMPLE_NATURAL_THRESHOLDS = {"min_probability": 0.5, "min_sense_fit": None}


type RawConfig = dict[str, Any]


class LoadedConfig(NamedTuple):
    """A config, its output directory, and the recipes whose `epochs` overrides `epochs_by_name`."""

    config: Config
    results_directory: Path
    recipes_with_epochs: frozenset[str]


def load_config(overrides: Mapping[str, Any], files: Sequence[Path] = ()) -> LoadedConfig:
    """Merge the bundled defaults, the working directory's config and `overrides`, in that order.

    Args:
        overrides: The values from `--configfile` and `--config`.
        files: The config files that `overrides` came from. One in `studies/` names the study.

    Raises:
        InputError: A key is unknown or a value is invalid.
    """
    has_local = Path(CONFIG_NAME).exists() and not Path(CONFIG_NAME).samefile(BUNDLE / CONFIG_NAME)
    local = read_yaml(Path(CONFIG_NAME)) if has_local else {}
    default = merge_configs(_read_bundled_defaults(merge_configs(local, overrides)), local)
    # A study file without a `study` key must not overwrite the default study.
    study_names = [{"study": file.stem} for file in files if file.parent.name == "studies"]
    merged = merge_configs(
        merge_configs(default, study_names[-1] if study_names else {}), overrides
    )
    merged = expand_sweeps(merged)
    try:
        config = Config.model_validate(_expand_short_forms(merged))
    except ValidationError as error:
        file_names = ", ".join(file.name for file in files) or CONFIG_NAME
        errors = sorted(error.errors(), key=lambda details: details["type"] != "extra_forbidden")
        raise InputError(f"{file_names}: {_format_error(errors[0])}") from error
    _check_names(config)
    if config.coverage.language_model:
        logging.getLogger(__name__).warning(
            "`coverage.language_model` has no effect: `detection.classifier` selects natural uses."
        )
    results = Path("results", "" if config.study == default["study"] else config.study)
    with_epochs = (name for name, recipe in merged["recipes"].items() if "epochs" in (recipe or {}))
    return LoadedConfig(config, results, frozenset(with_epochs))


def _read_bundled_defaults(changes: RawConfig) -> RawConfig:
    """A study with a lexicon of its own detects idioms with real data, not with the sample's."""
    defaults = read_yaml(BUNDLE / CONFIG_NAME)
    sources = changes.get("sources")
    if isinstance(sources, Mapping) and sources.get("lexicon", "sample") != "sample":
        real_study = read_yaml(BUNDLE / "studies/laptop.yaml")
        return merge_configs(defaults, {"detection": real_study["detection"]})
    return defaults


def read_yaml(path: Path) -> RawConfig:
    """Read a YAML mapping. Invalid YAML or another top-level type raises InputError."""
    try:
        content = yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.YAMLError as error:
        raise InputError(f"{path}: is not valid YAML ({' '.join(str(error).split())}).") from error
    if not isinstance(content, dict | None):
        raise InputError(f"{path}: must hold `key: value` lines.")
    return content or {}


def merge_configs(base: Mapping[str, Any], changes: Mapping[str, Any]) -> RawConfig:
    """Return `base` with `changes` applied. Nested mappings are merged recursively."""
    merged = dict(base)
    for key, value in changes.items():
        are_mappings = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = merge_configs(base[key], value) if are_mappings else value
    return merged


def _expand_short_forms(config: RawConfig) -> RawConfig:
    """Expand short forms. Values of the wrong type are left for the schema to report."""

    def get_section(name: str) -> RawConfig:
        return config[name] if isinstance(config[name], dict) else {}

    changes: dict[str, Any] = {"recipes": {}}
    for name, recipe in get_section("recipes").items():
        if isinstance(recipe, dict | None):
            changes["recipes"][name] = get_section("training") | (recipe or {})
    if get_section("report").get("exhibits") == "all":
        changes["report"] = {"exhibits": list(EXHIBITS)}
    detection = get_section("detection")
    is_sample = (detection.get("classifier"), detection.get("magpie")) == ("trained", "sample")
    for key, value in (_SAMPLE_NATURAL_THRESHOLDS if is_sample else _NATURAL_THRESHOLDS).items():
        if get_section("natural").get(key) == "auto":
            changes.setdefault("natural", {})[key] = value
    if isinstance(books := get_section("sources").get("books"), str):
        changes["sources"] = {"books": [books]}
    splits = {name: split for name, split in get_section("splits").items() if split is not None}
    return merge_configs(config, changes) | {"splits": splits}


def _format_error(error: ErrorDetails) -> str:
    *parents, key = error["loc"]
    name = ".".join(map(str, error["loc"]))
    if error["type"] != "extra_forbidden":
        return f"the setting '{name}' is invalid. {error['msg']}, but it is {error['input']!r:.80}."
    section_type: Any = Config
    for parent in parents:
        is_mapping = get_origin(section_type) is dict
        section_type = (
            get_args(section_type)[1]
            if is_mapping
            else section_type.model_fields[parent].annotation
        )
    assert issubclass(section_type, BaseModel)
    return f"there is no setting '{name}'. {format_suggestion(str(key), section_type.model_fields)}"


def _check_names(config: Config) -> None:
    if config.study in RESERVED_STUDY_NAMES:
        raise InputError(
            f"A study cannot be called '{config.study}', which is a subdirectory of results/."
        )
    if config.report.split not in config.splits:
        hint = format_suggestion(config.report.split, config.splits)
        raise InputError(f"`report.split` is '{config.report.split}', which is not a split. {hint}")
    for name in config.report.exhibits:
        if name not in EXHIBITS:
            raise InputError(
                f"`report.exhibits` lists '{name}'. {format_suggestion(name, EXHIBITS)}"
            )
