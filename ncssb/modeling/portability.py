"""Rewriting a saved encoder's configs in the format that other libraries read.

sentence-transformers 6 writes module names and keys that its versions before 5.4 and
text-embeddings-inference reject. It still reads the earlier format.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules

_POOLING_KEYS = {
    "cls": "pooling_mode_cls_token",
    "max": "pooling_mode_max_tokens",
    "mean": "pooling_mode_mean_tokens",
    "mean_sqrt_len_tokens": "pooling_mode_mean_sqrt_len_tokens",
    "weightedmean": "pooling_mode_weightedmean_tokens",
    "lasttoken": "pooling_mode_lasttoken",
}
# Keys that the earlier format lacks, with the values that loading assumes in their absence.
_TRANSFORMER_DEFAULTS = {
    "transformer_task": "feature-extraction",
    "modality_config": {"text": {"method": "forward", "method_output_name": "last_hidden_state"}},
    "module_output_name": "token_embeddings",
}
_DENSE_DEFAULTS = dict.fromkeys(["module_input_name", "module_output_name"], "sentence_embedding")


def write_portable_configs(model: SentenceTransformer, model_directory: Path) -> None:
    """Rewrite the configs that `model.save` wrote to `model_directory`.

    A setting that the earlier format cannot express, such as a chat template, is kept.
    """
    with update_config(model_directory / "modules.json") as entries:
        for entry, module in zip(entries, model, strict=True):
            entry["type"] = _convert_type(entry["type"])
            _rewrite_module_config(module, model_directory / entry["path"])


@contextmanager
def update_config(path: Path) -> Iterator[Any]:
    """Yield the content of the JSON file `path`, and write it back on exit."""
    config = json.loads(path.read_bytes())
    yield config
    path.write_text(json.dumps(config, indent=2), encoding="utf-8")


def _convert_type(class_path: str) -> str:
    name = class_path.rpartition(".")[2]
    is_builtin = class_path.startswith("sentence_transformers.") and hasattr(modules, name)
    return f"sentence_transformers.models.{name}" if is_builtin else class_path


def _rewrite_module_config(module: object, module_directory: Path) -> None:
    if not isinstance(
        module, modules.Transformer | modules.Pooling | modules.Dense | modules.Router
    ):
        return
    with update_config(module_directory / module.config_file_name) as config:
        match module:
            case modules.Transformer():
                _remove_defaults(config, _TRANSFORMER_DEFAULTS)
                config["max_seq_length"] = module.max_seq_length
                config["do_lower_case"] = module.do_lower_case
            case modules.Pooling():
                _convert_pooling_config(config)
            case modules.Dense():
                _remove_defaults(config, _DENSE_DEFAULTS)
            case modules.Router():
                _remove_defaults(config["parameters"], {"route_mappings": {}})
                config["types"] = {key: _convert_type(t) for key, t in config["types"].items()}
                children = {  # routes can share a module
                    name: child
                    for route, names in config["structure"].items()
                    for name, child in zip(names, module.sub_modules[route], strict=True)
                }
                for name, child in children.items():
                    _rewrite_module_config(child, module_directory / name)


def _remove_defaults(config: dict[str, Any], defaults: dict[str, Any]) -> None:
    """Remove all keys of `defaults` or none, since one's default can depend on another."""
    if all(config.get(key) == value for key, value in defaults.items()):
        for key in defaults:
            del config[key]


def _convert_pooling_config(config: dict[str, Any]) -> None:
    config["word_embedding_dimension"] = config.pop("embedding_dimension")
    mode = config["pooling_mode"]
    modes = [mode] if isinstance(mode, str) else mode
    if modes == [name for name in _POOLING_KEYS if name in modes]:  # flags imply this order
        del config["pooling_mode"]
    config |= {key: name in modes for name, key in _POOLING_KEYS.items()}
