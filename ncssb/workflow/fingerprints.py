"""Fingerprints of the code that a job uses, which Snakemake does not track.

A library module counts as a whole. In the packages of tasks and specs, which refer to the entire
library, only the top-level definitions that are reachable by name count.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ncssb.storage.hashing import hash_path, hash_value
from ncssb.workflow.data_files import find_data_paths
from ncssb.workflow.libraries import get_library_versions
from ncssb.workflow.syntax import Statement, summarize_source

_PACKAGE = Path(__file__).parents[1]
_PER_DEFINITION_PACKAGES = ("ncssb.workflow.tasks.", "ncssb.experiments.")
_hash_data = cache(hash_path)


class _CodeUnit(NamedTuple):
    """The digest of a module or a definition, and the qualified names that it refers to."""

    digest: str
    references: list[str]


def fingerprint_code(names: Iterable[str], cache_directory: Path | None = None) -> str:
    """Hash the given code and all code that it refers to.

    The digest covers syntax trees, the data files that they name, and the versions of the
    libraries that they use. Comments, docstrings and layout do not affect it.

    Args:
        names: Qualified names of modules or of top-level definitions.
        cache_directory: Where to keep the analysis of each source file between runs.
    """
    digests: dict[str, str] = {}
    pending, visited = list(names), set()
    while pending:
        if (name := pending.pop()) in visited:
            continue
        visited.add(name)
        parent, _, attribute = name.rpartition(".")
        if source := _find_source(name):
            digests[name], references = _analyze_module(source, cache_directory)
            pending += [*references, parent]
        elif name.startswith(_PER_DEFINITION_PACKAGES) and _find_source(parent):
            digests[name], references = _analyze_definition(parent, attribute, cache_directory)
            pending += references
        elif name.startswith("ncssb."):
            pending.append(parent)
        else:
            digests |= get_library_versions(name.partition(".")[0])
    return hash_value(digests)[:16]


@cache
def _find_source(module: str) -> Path | None:
    if not module.startswith("ncssb."):  # `ncssb` itself only exports the API, which no job calls
        return None
    path = _PACKAGE.joinpath(*module.split(".")[1:])
    return next((p for p in (path / "__init__.py", path.with_suffix(".py")) if p.is_file()), None)


@cache
def _analyze_module(source: Path, cache_directory: Path | None) -> _CodeUnit:
    return _combine_statements(summarize_source(source, cache_directory), source.parent)


def _combine_statements(statements: Sequence[Statement], directory: Path) -> _CodeUnit:
    loaded_packages = [name for statement in statements for name in statement.loaded_packages]
    directories = [directory]
    if any("__file__" in statement.used_names for statement in statements):
        directories += [path for path in directory.parents if path.is_relative_to(_PACKAGE)]
    for root, *parts in (name.split(".") for name in loaded_packages):
        if root == "ncssb" and _PACKAGE.joinpath(*parts).is_dir():
            directories.append(_PACKAGE.joinpath(*parts))
    names = {name for statement in statements for name in statement.path_components}
    data_digests = list(map(_hash_data, find_data_paths(names, directories)))
    return _CodeUnit(
        hash_value([[statement.digest for statement in statements], data_digests]),
        loaded_packages + [name for statement in statements for name in statement.imports],
    )


@cache
def _analyze_definition(module: str, name: str, cache_directory: Path | None) -> _CodeUnit:
    """Analyze the statements that bind `name`, and those that bind no name and so always count."""
    source = _find_source(module)
    assert source is not None
    targets: defaultdict[str, list[str]] = defaultdict(list)
    statements = []
    for statement in summarize_source(source, cache_directory):
        for local_name, target in statement.import_bindings:
            targets[local_name].append(target)
        if statement.defined_name:
            targets[statement.defined_name].append(f"{module}.{statement.defined_name}")
        if statement.defined_name in (name, None) and not statement.import_bindings:
            statements.append(statement)
    digest, imports = _combine_statements(statements, source.parent)
    used_names = {used for statement in statements for used in statement.used_names}
    if all(statement.defined_name != name for statement in statements):  # a re-export
        used_names.add(name)
    bindings = {used: targets[used] for used in sorted(used_names) if used in targets}
    references = [target for bound in bindings.values() for target in bound]
    return _CodeUnit(hash_value([digest, bindings]), imports + references)
