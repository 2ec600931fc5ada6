"""What fingerprints need from the syntax tree of a source file, cached by the file's content."""

import ast
import hashlib
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ncssb.storage.hashing import hash_value

# Functions that load the code or data of the package that their first argument names.
_LOADER_NAMES = ("distribution", "files", "import_module")


class Statement(NamedTuple):
    """A top-level statement. Comments, docstrings and layout affect none of its fields.

    Attributes:
        digest: The hash of its syntax tree.
        defined_name: The name that it defines, if it is a definition or a simple assignment.
        import_bindings: For an import statement, the local names and their qualified names.
        imports: The qualified names that it imports, at any depth.
        loaded_packages: The packages that it passes to one of `_LOADER_NAMES`.
        used_names: The names that it reads.
        path_components: The parts of its string constants, split at slashes.
    """

    digest: str
    defined_name: str | None
    import_bindings: list[list[str]]
    imports: list[str]
    loaded_packages: list[str]
    used_names: list[str]
    path_components: list[str]


@cache
def summarize_source(source: Path, cache_directory: Path | None) -> list[Statement]:
    """Return the top-level statements of the Python file `source`."""
    content = source.read_bytes()
    if cache_directory is None:
        return _parse_statements(content)
    cache_path = cache_directory / hashlib.sha256(_hash_parser() + content).hexdigest()[:32]
    with suppress(FileNotFoundError, json.JSONDecodeError):  # a kill can truncate an entry
        return [Statement(*fields) for fields in json.loads(cache_path.read_bytes())]
    statements = _parse_statements(content)
    cache_directory.mkdir(parents=True, exist_ok=True)
    cache_path.write_text(json.dumps(statements))
    return statements


@cache
def _hash_parser() -> bytes:
    return hashlib.sha256(Path(__file__).read_bytes() + sys.version.encode()).digest()


def _parse_statements(content: bytes) -> list[Statement]:
    return [_summarize(node) for node in ast.parse(content).body if not _is_docstring(node)]


def _summarize(statement: ast.stmt) -> Statement:
    _remove_docstrings(statement)
    imports, loaded_packages, path_components = [], [], set()
    for node in ast.walk(statement):
        match node:
            case ast.Constant(value=str(text)):
                path_components.update(text.split("/"))
            case ast.Import() | ast.ImportFrom():
                imports += [target for _, target in _list_bindings(node)]
            case ast.Call(
                func=ast.Name(id=function) | ast.Attribute(attr=function),
                args=[ast.Constant(value=str(name)), *_],
            ) if function in _LOADER_NAMES:
                loaded_packages.append(name.replace("-", "_"))
    return Statement(
        digest=hash_value(ast.unparse(statement)),
        defined_name=_get_defined_name(statement),
        import_bindings=_list_bindings(statement),
        imports=imports,
        loaded_packages=loaded_packages,
        used_names=sorted(set(_find_used_names(statement))),
        path_components=sorted(path_components),
    )


def _remove_docstrings(statement: ast.stmt) -> None:
    if isinstance(body := getattr(statement, "body", None), list):
        body[:] = [child for child in body if not _is_docstring(child)]
        for child in body:
            _remove_docstrings(child)


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _list_bindings(node: ast.stmt) -> list[list[str]]:
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return []
    prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
    return [[a.asname or a.name.partition(".")[0], prefix + a.name] for a in node.names]


def _get_defined_name(statement: ast.stmt) -> str | None:
    match statement:
        case (
            ast.FunctionDef(name=name)
            | ast.ClassDef(name=name)
            | ast.TypeAlias(name=ast.Name(id=name))
            | ast.AnnAssign(target=ast.Name(id=name))
            | ast.Assign(targets=[ast.Name(id=name)])
        ):
            return name
    return None


def _find_used_names(node: ast.AST) -> Iterator[str]:
    """Yield the names that `node` reads, except in function annotations and registries.

    Both can refer to every spec of a kind, whereas a job runs only the spec in its parameters.
    """
    match node:
        case ast.Name(id=name):
            yield name
        case ast.arg() | ast.Call(func=ast.Name(id="SpecRegistry")):
            return
        case _:
            for child in ast.iter_child_nodes(node):
                if child is not getattr(node, "returns", None):
                    yield from _find_used_names(child)
