"""File permissions of saved models."""

from pathlib import Path


def apply_umask(directory: Path) -> None:
    """Give the files in a newly made `directory` the permissions that the umask allows.

    safetensors writes files that only their owner can read. The directory's own mode tells the
    umask, which cannot be read without changing it for all threads.
    """
    file_mode = directory.stat().st_mode & 0o666
    for path in directory.rglob("*"):
        if path.is_file():
            path.chmod(file_mode)
