"""An on-disk cache of generated inferences, which several jobs can write concurrently.

A job claims a batch of stories by listing them in a claim file and holding that file's lock. A
killed job releases its lock, which makes its claim stale. The directory's lock is held only while
reading and claiming.

The locks only prevent duplicate work. Where they hold within one node or not at all, any file can
vanish at any time, but a part is deleted only after its rows have been written to another.
"""

import errno
import time
from collections.abc import Callable
from pathlib import Path
from uuid import uuid4

import polars as pl
from filelock import Timeout
from tqdm import tqdm

from ncssb.storage.atomic import write_atomically
from ncssb.storage.locks import hold_lock
from ncssb.storage.schemas import INFERENCES, STORIES

_KEY_COLUMNS = STORIES.names()
_STORIES_PER_BATCH = 256
_POLL_INTERVAL_SECONDS = 0.2


class InferenceStore:
    """One job's handle on the cache in `directory`, for one call of `fetch_inferences`."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._lock_path = directory / ".lock"
        self._claim_path = directory / f"claim-{uuid4().hex}.parquet"
        self._part_paths: set[Path] = set()
        self._cached = pl.DataFrame(schema=INFERENCES)
        self._distinct_count = 0

    def fetch_inferences(
        self, stories: pl.DataFrame, generate_batch: Callable[[pl.DataFrame], pl.DataFrame]
    ) -> pl.DataFrame:
        """Return `stories` with their inferences, generating those that are not cached.

        Blocks until the stories that other jobs have claimed are cached too.

        Args:
            stories: A `STORIES` table.
            generate_batch: Maps a `STORIES` table to an `INFERENCES` table. It receives, in order,
                batches of the stories that are neither cached nor claimed by another job.
        """
        missing = stories
        with (
            hold_lock(self._claim_path.with_suffix(".lock")),
            tqdm(desc="Inferring", total=len(stories), disable=None) as progress,
        ):
            while len(missing):
                missing, batch = self._claim_batch(missing)
                progress.update(len(stories) - len(missing) - progress.n)
                if len(batch):
                    self._write_part(generate_batch(batch))
                elif len(missing):
                    time.sleep(_POLL_INTERVAL_SECONDS)
        self._compact_parts()
        return stories.join(self._cached, on=_KEY_COLUMNS, maintain_order="left")

    def _claim_batch(self, stories: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Return the stories that are still missing, and the batch of them that this job claims."""
        with hold_lock(self._lock_path):
            missing = _exclude_stories(stories, self._read_new_parts())
            batch = _exclude_stories(missing, self._read_claims()).head(_STORIES_PER_BATCH)
            _write_table(batch, self._claim_path)
        return missing, batch

    def _read_new_parts(self) -> pl.DataFrame:
        """Add the parts that this job has not read to its cache, and return their rows."""
        parts, has_vanished = [self._cached.clear()], True
        while has_vanished:  # a part that was compacted after the listing is in a newer part
            has_vanished = False
            for path in sorted(set(self._directory.glob("part-*.parquet")) - self._part_paths):
                self._part_paths.add(path)
                if (part := _read_table(path)) is None:
                    has_vanished = True
                else:
                    parts.append(part)
        new_rows = pl.concat(parts)
        self._cached = pl.concat([self._cached, new_rows])
        if len(self._cached) > 2 * self._distinct_count:  # compacted parts repeat earlier rows
            self._remove_duplicates()
        return new_rows

    def _remove_duplicates(self) -> None:
        self._cached = self._cached.unique(_KEY_COLUMNS, keep="first")
        self._distinct_count = len(self._cached)

    def _read_claims(self) -> pl.DataFrame:
        """Return the stories that other jobs have claimed, and delete stale claims."""
        claims = [pl.DataFrame(schema=STORIES)]
        for path in self._directory.glob("claim-*.parquet"):
            try:
                with hold_lock(path.with_suffix(".lock"), blocking=False):
                    path.unlink(missing_ok=True)
                    path.with_suffix(".lock").unlink(missing_ok=True)
            except Timeout:
                if path != self._claim_path and (claim := _read_table(path)) is not None:
                    claims.append(claim)
        return pl.concat(claims)

    def _write_part(self, inferences: pl.DataFrame) -> None:
        _write_table(inferences, self._directory / f"part-{uuid4().hex}.parquet")

    def _compact_parts(self) -> None:
        with hold_lock(self._lock_path):
            self._read_claims()
            self._read_new_parts()
            self._remove_duplicates()
            if len(self._part_paths) > 1:
                self._write_part(self._cached)
                for path in self._part_paths:
                    path.unlink(missing_ok=True)


def _read_table(path: Path) -> pl.DataFrame | None:
    """Return the table at `path`, or None if another job has deleted it."""
    try:
        return pl.read_parquet(path.read_bytes())
    except OSError as error:
        if error.errno not in (errno.ENOENT, errno.ESTALE):
            raise
        return None


def _exclude_stories(stories: pl.DataFrame, excluded: pl.DataFrame) -> pl.DataFrame:
    return stories.join(excluded, on=_KEY_COLUMNS, how="anti", maintain_order="left")


def _write_table(table: pl.DataFrame, path: Path) -> None:
    with write_atomically(path) as temporary_path:
        table.write_parquet(temporary_path)
