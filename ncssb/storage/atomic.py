"""Atomic writes of files and directories."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def remove_path(path: Path) -> None:
    """Delete the file, symbolic link or directory tree at `path`, if it exists."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def write_atomically(target: Path) -> Iterator[Path]:
    """Yield a temporary path, and rename it to `target` if the block succeeds.

    The temporary path is on the same file system as `target`. It is deleted if the block raises.
    If `target` is an empty directory, it is filled rather than replaced, since it may be a working
    directory, a mount point or the target of a link.

    Args:
        target: The file or directory to create. Its parent directories are created too.

    Yields:
        A path that does not exist yet, at which the caller creates a file or a directory.

    Raises:
        OSError: `target` is a directory, and it is not empty or the caller created a file.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".partial-{os.getpid()}-"
    is_directory = target.is_dir()
    temporary_path = target / prefix if is_directory else target.with_name(prefix + target.name)
    try:
        yield temporary_path
        if temporary_path.is_file():
            with temporary_path.open("rb") as stream:
                os.fsync(stream.fileno())
        if is_directory:
            _move_entries(temporary_path, target)
        else:
            temporary_path.replace(target)
    finally:
        remove_path(temporary_path)


def _move_entries(temporary_path: Path, target: Path) -> None:
    if list(target.iterdir()) != [temporary_path] or not temporary_path.is_dir():
        code = errno.ENOTEMPTY if temporary_path.is_dir() else errno.EISDIR
        raise OSError(code, os.strerror(code), str(target))
    for entry in list(temporary_path.iterdir()):
        entry.replace(target / entry.name)
