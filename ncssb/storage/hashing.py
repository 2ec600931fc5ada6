"""SHA-256 digests of files, directories and settings."""

import hashlib
import json
from pathlib import Path


def hash_path(path: Path) -> str:
    """Return the hex digest of a file, or of the names and contents of a directory's files.

    In a directory, files whose names start with a dot are ignored.
    """
    if path.is_dir():
        files = (file for file in path.rglob("[!.]*") if file.is_file())
        return hash_value({file.relative_to(path).as_posix(): hash_path(file) for file in files})
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def hash_value(value: object) -> str:
    """Return the hex digest of a JSON-serializable `value`, regardless of its key order."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
