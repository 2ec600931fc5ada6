"""Listing the files of a source, and the reason for each entry that is not read."""

import os
from pathlib import Path

from ncssb.corpus.outputs import is_own_directory
from ncssb.errors import InputError
from ncssb.storage.enums import DropReason

TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown")
RECORD_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".pq")
ARCHIVE_SUFFIXES = (".tar", ".zip", ".tgz", ".txz", ".gz", ".xz", ".bz2")


def list_files(source: Path) -> list[str]:
    """Return `source` if it is a file, or else the sorted paths of the supported files under it.

    Raises:
        InputError: `source` does not exist, or a directory cannot be read.
    """
    return [path for path, drop_reason in list_entries(source) if not drop_reason]


def list_entries(source: Path) -> list[tuple[str, DropReason | None]]:
    """Return the sorted paths under `source`, each with the reason to skip it, or None.

    A hidden directory, or one that ncssb wrote, is a single entry. Symbolic links are followed.

    Raises:
        InputError: `source` does not exist, or a directory cannot be read.
    """
    if not source.exists():
        raise InputError(f"{source}: no such file or directory.")
    if not source.is_dir():
        return [(str(source), None)]
    entries: list[tuple[str, DropReason | None]] = []
    visited = set()
    for directory, subdirectories, names in os.walk(
        source, followlinks=True, onerror=_raise_directory_error
    ):
        subdirectories.sort()
        if (real_path := os.path.realpath(directory)) in visited:  # a cycle, or a second link
            subdirectories.clear()
            continue
        visited.add(real_path)
        if len(visited) > 1 and is_own_directory([*subdirectories, *names]):
            entries.append((directory, DropReason.OWN_OUTPUT))
            subdirectories.clear()
            continue
        hidden = [name for name in subdirectories if name.startswith(".")]
        subdirectories[:] = [name for name in subdirectories if name not in hidden]
        entries += [(f"{directory}/{name}", check_file_name(name)) for name in [*names, *hidden]]
    return sorted(entries)


def check_file_name(name: str) -> DropReason | None:
    """Return the reason to skip the file or archive member `name`, or None if it is supported."""
    base = name.rpartition("/")[2].lower()
    if base.startswith("."):
        return DropReason.HIDDEN
    is_supported = base.endswith((*TEXT_SUFFIXES, *RECORD_SUFFIXES, *ARCHIVE_SUFFIXES))
    return None if is_supported else DropReason.UNSUPPORTED


def _raise_directory_error(error: OSError) -> None:
    raise InputError(f"{error.filename}: the directory cannot be read ({error.strerror}).")
