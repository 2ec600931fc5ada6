"""Expanding a recipe that lists several values of a setting into one recipe per combination."""

import re
from collections.abc import Mapping
from itertools import product
from typing import Any

from ncssb.errors import InputError

_LIST_VALUED_KEYS = {"knows"}


def expand_sweeps(config: Mapping[str, Any]) -> dict[str, Any]:
    """Return `config` with each sweep replaced by its recipes, in `report.experiments` too.

    The recipe `long: {epochs: [2, 4]}` becomes `long-2` and `long-4`. Values of the wrong type are
    left for the schema to report.

    Raises:
        InputError: A list of values is empty, or two recipes get the same name.
    """
    recipes, report = config["recipes"], config["report"]
    if not isinstance(recipes, dict):
        return dict(config)
    expanded: dict[str, Any] = {}
    variant_names: dict[str, list[str]] = {}
    for name, recipe in recipes.items():
        for variant_name, variant in _list_variants(name, recipe):
            if variant_name in expanded:
                raise InputError(f"`recipes.{name}`: a second recipe is named '{variant_name}'.")
            expanded[variant_name] = variant
            variant_names.setdefault(name, []).append(variant_name)
    if isinstance(report, dict) and isinstance(report["experiments"], list):
        experiments = [e for n in report["experiments"] for e in _expand_name(n, variant_names)]
        report = report | {"experiments": experiments}
    return {**config, "recipes": expanded, "report": report}


def _list_variants(name: str, recipe: Any) -> list[tuple[str, Any]]:
    if not isinstance(recipe, dict):
        return [(name, recipe)]
    # Keys are sorted, so that reordering the config renames no result.
    keys = sorted((key for key, value in recipe.items() if _is_swept(key, value)), key=str)
    if not keys:
        return [(name, recipe)]
    for key in keys:
        if not recipe[key]:
            raise InputError(f"`recipes.{name}.{key}` is an empty list. A sweep needs a value.")
    return [
        (
            "-".join([str(name), *map(_format_value, values)]),
            recipe | dict(zip(keys, values, strict=True)),
        )
        for values in product(*(recipe[key] for key in keys))
    ]


def _is_swept(key: str, value: Any) -> bool:
    if not isinstance(value, list):
        return False
    return key not in _LIST_VALUED_KEYS or any(isinstance(item, list) for item in value)


def _format_value(value: object) -> str:
    """Return `value` in the characters of a recipe's name: 0.1 becomes `0p1`."""
    text = re.sub(r"(?<=\d)\.(?=\d)", "p", str(value).partition("@")[0].lower())
    return "-".join(re.findall("[a-z0-9]+", text)) or "none"


def _expand_name(name: Any, variant_names: Mapping[str, list[str]]) -> list[Any]:
    match str(name).split("_"):
        case [data, context, recipe] if recipe in variant_names:
            return [f"{data}_{context}_{variant}" for variant in variant_names[recipe]]
    return [name]
