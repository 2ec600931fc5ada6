"""Reading a model's dimensions from its files, without loading or downloading it."""

import json
from pathlib import Path

lazy from huggingface_hub import try_to_load_from_cache

from ncssb.workflow.estimation.rates import ModelSize

_DEFAULT_MAX_TOKENS = 512


def find_model_directory(name: str, study_copy: Path) -> Path | None:
    """Return a local directory with the model `name`: its own, `study_copy` or the hub's cache."""
    for directory in (Path(name).expanduser(), study_copy):
        if directory.is_dir():
            return directory
    return find_cached_directory(name)


def find_cached_directory(name: str) -> Path | None:
    """Return the directory of `owner/model[@revision]` in the hub's cache, if it has weights."""
    repository, _, revision = name.partition("@")
    try:
        path = try_to_load_from_cache(repository, "config.json", revision=revision or None)
    except ValueError:  # `name` is not a repository ID
        return None
    if not isinstance(path, str):
        return None
    directory = Path(path).parent
    return (
        directory
        if any(f.suffix in (".safetensors", ".bin") for f in directory.iterdir())
        else None
    )


def read_model_size(directory: Path) -> ModelSize | None:
    """Return the size of the model in `directory`, or None if its config does not state one."""
    config = _read_json(directory / "config.json")

    def get_dimension(*keys: str) -> int:
        return next((value for key in keys if isinstance(value := config.get(key), int)), 0)

    layer_count = get_dimension("num_hidden_layers", "n_layer", "n_layers", "num_layers")
    width = get_dimension("hidden_size", "n_embd", "dim", "d_model")
    if not layer_count or not width:
        return None
    max_tokens = _read_json(directory / "sentence_bert_config.json").get("max_seq_length")
    position_count = get_dimension("max_position_embeddings", "n_positions")
    return ModelSize(
        layers=layer_count,
        width=width,
        feed_forward=get_dimension("intermediate_size", "n_inner", "hidden_dim", "d_ff")
        or 4 * width,
        vocabulary=get_dimension("vocab_size"),
        max_tokens=max_tokens or position_count or _DEFAULT_MAX_TOKENS,
        megabytes=measure_megabytes(directory),
        is_bare=not (directory / "modules.json").exists(),
    )


def measure_megabytes(path: Path) -> float:
    """Return the size of a file, or of all files in a directory."""
    files = path.rglob("*") if path.is_dir() else [path]
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6


def _read_json(path: Path) -> dict[str, int]:
    """Return an empty mapping for a missing or invalid file, which the loading job reports."""
    try:
        content = json.loads(path.read_bytes())
    except OSError, ValueError:
        return {}
    return content if isinstance(content, dict) else {}
