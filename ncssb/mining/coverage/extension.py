"""Triples beyond the paper's, so that every figurative sense has some. See docs/better-data.md."""

from functools import partial
from pathlib import Path

import polars as pl

from ncssb.mining.bronze import merge_bronze
from ncssb.mining.coverage.placement import insert_senses
from ncssb.mining.coverage.search import list_senses, merge_candidates
from ncssb.modeling.devices import choose_device
from ncssb.modeling.loading import load_sentence_transformer
from ncssb.storage.enums import Origin


def extend_bronze(
    bronze: pl.DataFrame,
    natural: pl.DataFrame,
    candidates: pl.DataFrame,
    lexicon: pl.DataFrame,
    sentence_encoder: Path,
    device: str,
    rows_per_sense: int = 24,
) -> pl.DataFrame:
    """Add triples of the origins `PLURAL`, `NATURAL` and `PLACED` to Bronze.

    Args:
        bronze: The mined triples.
        natural: The result of `build_natural_triples`.
        candidates: The concatenated results of `search_shard` for all shards.
        lexicon: A table with the schema `LEXICON`.
        sentence_encoder: The model that matches rare senses to template sentences.
        device: The device for `sentence_encoder`, or "auto".
        rows_per_sense: The row count to which template sentences raise each sense. Natural uses are
            not counted, because their sense is a prediction.

    Returns:
        The rows of `bronze` and the new triples, sorted by ID.
    """
    candidates, device = merge_candidates(candidates), choose_device(device)
    plural, templates = (candidates.filter(origin=o) for o in (Origin.PLURAL, Origin.TEMPLATE))
    counts = pl.concat([bronze, plural]).group_by("idiom", "sense").len()
    rare_senses = (
        list_senses(lexicon)
        .join(counts, on=["idiom", "sense"], how="left", maintain_order="left")
        .with_columns(missing_count=rows_per_sense - pl.col("len").fill_null(0).cast(pl.Int64))
        .filter(pl.col("missing_count") > 0)
    )
    encoder = load_sentence_transformer(sentence_encoder, device)
    embed = partial(encoder.encode, normalize_embeddings=True, show_progress_bar=False)
    extra = merge_bronze(pl.concat([plural, natural, insert_senses(rare_senses, templates, embed)]))
    return pl.concat([bronze, extra.join(bronze, on="id", how="anti")]).sort("id")
