"""Generating inferences once per distinct story, with a cache that all data sets share."""

import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path
from zlib import crc32

import polars as pl

from ncssb.context.store import InferenceStore
from ncssb.context.stories import Generator
from ncssb.storage.schemas import STORIES
from ncssb.text.spans import SpanContext

logger = logging.getLogger(__name__)


def generate_inferences(
    stories: pl.DataFrame,
    model: Path,
    open_generator: Callable[[Path], Generator],
    shard_index: int,
    shard_count: int,
    store_directory: Path,
) -> pl.DataFrame:
    """Return the stories of one shard with their inferences.

    Args:
        stories: A `STORIES` table. A story's shard is a hash of its target sentence.
        model: The path that is passed to `open_generator`.
        open_generator: Loads the generator. It is called only if a story is not in the store.
        shard_index: The shard to process, from 0 to `shard_count - 1`.
        shard_count: The number of shards.
        store_directory: The `InferenceStore` of this generator and shard. It keeps every
            generated inference, so a killed job resumes from it.

    Returns:
        An `INFERENCES` table, in the order of `stories`.
    """
    mask = [crc32(text.encode()) % shard_count == shard_index for text in stories["target"]]
    shard_stories = stories.filter(pl.Series(mask, dtype=pl.Boolean))
    get_generator = cache(open_generator)

    def generate_batch(batch: pl.DataFrame) -> pl.DataFrame:
        logger.info("Generating for %d of %d stories.", len(batch), len(shard_stories))
        inferences = get_generator(model)([SpanContext(*row) for row in batch.rows()])
        return batch.with_columns(inferences=pl.Series(inferences, dtype=pl.List(pl.String)))

    by_length = shard_stories.sort(pl.concat_str(pl.all()).str.len_bytes(), maintain_order=True)
    generated = InferenceStore(store_directory).fetch_inferences(by_length, generate_batch)
    return shard_stories.join(generated, on=STORIES.names(), maintain_order="left")
