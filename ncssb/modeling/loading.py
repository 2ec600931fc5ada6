"""Loading pretrained models without downloading kernels."""

import json
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, PreTrainedModel
from transformers.utils import logging as transformers_logging
lazy from sentence_transformers import SentenceTransformer
lazy from sentence_transformers.util import ORIGINAL_TRANSFORMER_MODELS

from ncssb.sources.models import resolve_model

# On a GPU, transformers otherwise downloads compiled kernels from its hub, at no pinned version.
# That fails on a compute node with no network.
_MODEL_OPTIONS = {"use_kernels": False}
_IDIOM_READER = "ncssb.detection.encoder.IdiomReader"


def load_transformer(
    model_class: Any, model_directory: Path, device: str, **options: Any
) -> PreTrainedModel:
    """Load a transformers model in evaluation mode.

    Args:
        model_class: A class with `from_pretrained`, such as `AutoModel`.
        model_directory: The saved model.
        device: `cpu` or `cuda`.
        **options: Further arguments for `from_pretrained`.
    """
    model = model_class.from_pretrained(model_directory, **_MODEL_OPTIONS, **options)
    return model.to(device).eval()


def load_first_layers(
    model_directory: Path, layer_count: int, device: str, dtype: torch.dtype
) -> PreTrainedModel:
    """Load the embeddings and at most `layer_count` layers of a text encoder, without its head."""
    config = AutoConfig.from_pretrained(model_directory)
    config.num_hidden_layers = min(layer_count, config.num_hidden_layers)
    verbosity = transformers_logging.get_verbosity()
    transformers_logging.set_verbosity_error()  # or it lists each weight that is left out
    try:
        return load_transformer(AutoModel, model_directory, device, config=config, dtype=dtype)
    finally:
        transformers_logging.set_verbosity(verbosity)


def load_sentence_transformer(name: str | Path, device: str) -> SentenceTransformer:
    """Load a model directory, `owner/model` or `owner/model@revision` on `cpu` or `cuda`.

    A contextual encoder loads too, since its one extra module is part of this package. No code
    from the model's own files is ever run.

    Raises:
        InputError: `name` is no directory, and cannot be downloaded.
    """
    model_directory = resolve_model(_add_default_owner(str(name)))
    untrusted = {"trust_remote_code": False}
    return SentenceTransformer(
        str(model_directory),
        device=device,
        trust_remote_code=_list_foreign_modules(model_directory) == [_IDIOM_READER],
        model_kwargs=_MODEL_OPTIONS | untrusted,
        config_kwargs={**untrusted},
        processor_kwargs={**untrusted},
    )


def _add_default_owner(name: str) -> str:
    """Expand a short name, such as `all-MiniLM-L6-v2`, as `SentenceTransformer` does."""
    repository = name.partition("@")[0]
    if (
        "/" in repository
        or repository.lower() in ORIGINAL_TRANSFORMER_MODELS
        or Path(name).is_dir()
    ):
        return name
    return f"{SentenceTransformer.default_huggingface_organization}/{name}"


def _list_foreign_modules(model_directory: Path) -> list[str]:
    path = model_directory / "modules.json"
    types = [module["type"] for module in json.loads(path.read_bytes())] if path.is_file() else []
    for router_config in model_directory.rglob("router_config.json") if types else ():
        types += json.loads(router_config.read_bytes())["types"].values()
    return [name for name in types if not name.startswith("sentence_transformers.")]
