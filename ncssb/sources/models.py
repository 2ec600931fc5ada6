"""Copying a model into the study's directory, so that compute nodes need no network."""

import shutil
from pathlib import Path

from huggingface_hub import snapshot_download

from ncssb.errors import InputError
from ncssb.storage.hashing import hash_path
from ncssb.storage.provenance import ModelReference

_MODEL_FILE_PATTERNS = ["*.json", "*.txt", "*.model", "*.jinja", "*.safetensors"]
_IGNORED_PATTERNS = ["onnx/*", "openvino/*", "coreml/*"]


def fetch_model(output_directory: Path, name: str, local: Path | None = None) -> ModelReference:
    """Copy a model from the Hugging Face Hub or from a local directory.

    Args:
        output_directory: The directory to create.
        name: `owner/model` or `owner/model@revision`, or the name to record for `local`.
        local: A model directory to copy instead of downloading `name`.

    Returns:
        The model's name, with its commit hash or, for a local model, its content hash.

    Raises:
        InputError: The download failed, or the source has no model configuration.
    """
    source = local or download_model(name)
    if not any((source / file).exists() for file in ("config.json", "modules.json")):
        raise InputError(f"{name}: has no config.json, so it is not a Hugging Face model.")
    shutil.copytree(source, output_directory, ignore=shutil.ignore_patterns(".*"))
    revision = hash_path(output_directory) if local else source.name
    return ModelReference(name=name if local else name.partition("@")[0], revision=revision)


def resolve_model(name: str | Path) -> Path:
    """Return the local directory `name` if it exists, and otherwise `download_model(name)`."""
    directory = Path(name).expanduser()
    return directory if directory.is_dir() else download_model(str(name))


def download_model(name: str) -> Path:
    """Return the directory of `owner/model` or `owner/model@revision` in the hub's cache.

    Only missing files are downloaded. A cached commit hash needs no request.

    Raises:
        InputError: The download failed.
    """
    repository, _, revision = name.partition("@")

    def download_files(patterns: list[str], revision: str) -> Path:
        return Path(
            snapshot_download(
                repository,
                revision=revision or None,
                allow_patterns=patterns,
                ignore_patterns=_IGNORED_PATTERNS,
            )
        )

    try:
        directory = download_files(_MODEL_FILE_PATTERNS, revision)
        # Each module, such as a Dense layer, has its own weights, which may be a .bin file only.
        module_directories = {directory, *(path.parent for path in directory.rglob("config.json"))}
        weight_patterns = [
            (path.relative_to(directory) / "pytorch_model*.bin").as_posix()
            for path in sorted(module_directories)
            if not any(path.glob("*.safetensors"))
        ]
        if weight_patterns:
            download_files([*_MODEL_FILE_PATTERNS, *weight_patterns], directory.name)
        return directory
    except Exception as error:  # the hub's errors share no base class
        raise InputError(
            f"{name}: is not a local directory, and could not be fetched from Hugging Face "
            f"({type(error).__name__}). Check the name, or download it and give its directory."
        ) from error
