"""Inference context: commonsense inferences as a prefix of the sentence or paragraph."""

import random

import polars as pl

from ncssb.context.stories import INFERENCES_PER_STORY, PER_RELATION, build_generator_inputs
from ncssb.context.transforms import extend_context, get_sentence_columns
from ncssb.storage.schemas import SEPARATOR, STORIES


def add_inferences(
    table: pl.DataFrame, lookup: pl.DataFrame, count: int, variant: str | None, wide: bool
) -> pl.DataFrame:
    """Prepend inferences and a separator to each sentence's context.

    Args:
        table: Triples or pairs with context columns.
        lookup: An `INFERENCES` table with the stories of `table`.
        count: The number of inferences per sentence, from 1 to 12.
        variant: With None, every sentence of a row gets the inferences of the row's first
            sentence, as in the paper. With "each", a sentence gets its own inferences. With
            "shuffled", a row gets those of a different story.
        wide: Whether stories include the previous and next sentences.

    Returns:
        `table` with extended context columns.
    """
    selected = pl.col("inferences").list.gather(select_inference_indices(count))
    text = selected.list.filter(pl.element() != "").list.join(", ")
    prefixes = lookup.sort(STORIES.names()).select(*STORIES, prefix=text + f" {SEPARATOR} ")
    if variant == "shuffled":
        prefixes = prefixes.with_columns(pl.col("prefix").gather(_make_derangement(len(prefixes))))
    columns = get_sentence_columns(table)
    for column in columns:
        stories = build_generator_inputs(table, column if variant == "each" else columns[0], wide)
        joined = stories.join(prefixes, on=STORIES.names(), how="left", maintain_order="left")
        table = extend_context(table, column, before=pl.lit(joined["prefix"]))
    return table


def select_inference_indices(count: int) -> list[int]:
    """Return the ascending indices of `count` of a story's inferences.

    Each relation's top inference is selected before any second one, so `count=5` omits xAttr.
    """
    by_rank = sorted(range(INFERENCES_PER_STORY), key=lambda index: index % PER_RELATION)
    return sorted(by_rank[:count])


def _make_derangement(size: int) -> list[int]:
    cycle = random.Random(0).sample(range(size), size)
    successor = dict(zip(cycle, cycle[1:] + cycle[:1], strict=True))
    return [successor[index] for index in range(size)]
