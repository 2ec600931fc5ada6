"""Fingerprints of the content of source files, with a cache of per-file digests."""

import json
import os
from pathlib import Path

from ncssb.storage.atomic import write_atomically
from ncssb.storage.hashing import hash_path, hash_value
lazy from ncssb.corpus.directories import list_files


def fingerprint_source(source: Path, cache_directory: Path, is_corpus: bool = False) -> str:
    """Hash the content of a file or directory.

    A file is read again only if its size, modification time or change time differs. Unlike the
    modification time, the change time cannot be set.

    Args:
        source: The file or directory.
        cache_directory: The directory of cached digests.
        is_corpus: Whether to hash only the files that the corpus reader lists.
    """
    cache_path = cache_directory / f"{hash_value(str(source))[:16]}.json"
    cached = json.loads(cache_path.read_bytes()) if cache_path.exists() else {}
    if not source.is_dir():
        files = [str(source)]
    elif is_corpus:
        files = list_files(source)
    else:
        files = [str(path) for path in source.rglob("[!.~]*") if path.is_file()]
    current = {}
    for file in files:
        name = file.removeprefix(str(source))
        try:
            status = os.stat(file)  # noqa: PTH116 (a Path for each of 40,000 books is slow)
            key = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
            cached_key, digest = cached.get(name, (None, None))
            current[name] = [key, digest if cached_key == key else hash_path(Path(file))]
        except OSError:  # the job that reads the file reports the error
            current[name] = ["", "unreadable"]
    if current != cached:
        with write_atomically(cache_path) as temporary_path:
            temporary_path.write_text(json.dumps(current))
    return hash_value({name: digest for name, (_, digest) in current.items()})[:16]
