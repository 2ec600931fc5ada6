"""Finding the package's data files that a piece of code names in its string constants."""

from collections.abc import Iterator, Set
from functools import cache
from pathlib import Path


def find_data_paths(names: Set[str], directories: list[Path]) -> list[Path]:
    """Return the data files and data directories that are reachable through `names`.

    Args:
        names: The path components that occur in the code's string constants.
        directories: The directories that a path may start from. Subpackages in `names` are
            searched too. Any other directory counts as a whole, since code may list its files.
    """
    return sorted({path for directory in directories for path in _search(names, directory)})


def _search(names: Set[str], directory: Path) -> Iterator[Path]:
    for name in sorted(names & _list_entries(directory)):
        path = directory / name
        if (path / "__init__.py").exists():
            yield from _search(names, path)
        else:
            yield path


@cache
def _list_entries(directory: Path) -> set[str]:
    return {path.name for path in directory.iterdir() if path.suffix != ".py"} - {"__pycache__"}
