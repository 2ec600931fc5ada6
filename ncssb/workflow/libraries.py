"""The versions of the third-party libraries that can affect a job's results."""

import sys
from functools import cache
from importlib import metadata
from importlib.util import find_spec

# Libraries for transport, locking, progress and validation. Every other library counts.
_INERT_MODULES = frozenset(
    [
        "filelock",
        "huggingface_hub",
        "psutil",
        "pydantic",
        "pydantic_core",
        "requests",
        "snakemake",
        "tenacity",
        "threadpoolctl",
        "tqdm",
    ]
)
# The libraries whose code or data a library uses on a job's behalf, by module name.
_INDIRECT_MODULES = {
    "bs4": ["soupsieve"],
    "gensim": ["scipy"],
    "matplotlib": ["numpy", "PIL"],
    "nlpaug": ["numpy"],
    "nltk": ["regex"],
    "peft": ["transformers"],
    "scipy": ["numpy"],
    "sentence_transformers": ["transformers"],
    "sklearn": ["scipy"],
    "spacy": ["spacy_lookups_data"],
    "torch": ["numpy"],
    "transformers": ["jinja2", "safetensors", "sentencepiece", "tokenizers", "torch"],
}
# A shortcut only: the general lookup reads the file list of every installed distribution.
_DISTRIBUTION_NAMES = {
    "bs4": "beautifulsoup4",
    "markdown_it": "markdown-it-py",
    "PIL": "pillow",
    "sklearn": "scikit-learn",
    "yaml": "PyYAML",
}


@cache
def get_library_versions(module: str) -> dict[str, str]:
    """Return the installed version of the top-level `module` and of those that it works through.

    The result is empty for the standard library and for libraries that cannot affect results.
    """
    if module in sys.stdlib_module_names or module in _INERT_MODULES or module in ("", "ncssb"):
        return {}
    versions = {module: _get_version(module)}
    for indirect_module in _INDIRECT_MODULES.get(module, []):
        versions |= get_library_versions(indirect_module)
    return versions


def _get_version(module: str) -> str:
    try:
        return metadata.version(_DISTRIBUTION_NAMES.get(module, module.replace("_", "-")))
    except metadata.PackageNotFoundError:
        names = metadata.packages_distributions().get(module, []) if find_spec(module) else []
        return " ".join(sorted(set(map(metadata.version, names))))
