"""Advisory file locks that a killed process cannot leave behind."""

import errno
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from filelock import FileLock

logger = logging.getLogger(__name__)
_UNSUPPORTED_ERRNOS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)


@contextmanager
def hold_lock(path: Path, blocking: bool = True) -> Iterator[None]:
    """Hold an exclusive `flock` on `path`, which is created if necessary.

    On a file system without `flock`, this logs a warning and holds nothing: a marker file would
    outlive a killed process and block every retry. Some file systems also lock within one node
    only, so callers must not depend on the lock for the integrity of their files.

    Raises:
        filelock.Timeout: `blocking` is false, and another process or thread holds the lock.
    """
    lock = FileLock(path, fallback_to_soft=False, thread_local=False)
    try:
        lock.acquire(blocking=blocking)
    except OSError as error:
        if error.errno not in _UNSUPPORTED_ERRNOS:
            raise
        _warn_once(path.parent)
    try:
        yield
    finally:
        lock.release()


@cache
def _warn_once(directory: Path) -> None:
    logger.warning("%s: the file system has no flock, so nothing here is locked.", directory)
