"""The inputs and the interface of commonsense inference generators.

A story is ParaCOMET's term for a generator's input: a target sentence with the sentences before and
after it. In memory it is a `SpanContext`, whose `text` is the target. A neighbor that is missing or
not requested is the empty string, and no field includes the space between sentences.
"""

from collections.abc import Callable, Sequence

import polars as pl

from ncssb.context.transforms import get_neighbor_column, get_sentence_columns
from ncssb.storage.schemas import STORIES, conform_to_schema
from ncssb.text.spans import SpanContext

RELATIONS = ("xNeed", "xIntent", "xWant", "xReact", "xEffect", "xAttr")
PER_RELATION = 2
INFERENCES_PER_STORY = len(RELATIONS) * PER_RELATION

type Generator = Callable[[Sequence[SpanContext]], list[list[str]]]
"""Maps each story to 12 inferences: the top two of each relation, in the order of `RELATIONS`."""


def build_generator_inputs(table: pl.DataFrame, column: str, wide: bool) -> pl.DataFrame:
    """Return a `STORIES` table with one story per row of `table`.

    Args:
        table: Triples or pairs.
        column: The column of target sentences.
        wide: Whether to include the previous and next sentences.
    """
    neighbors = {
        "before": get_neighbor_column(table, "previous"),
        "after": get_neighbor_column(table, "next"),
    }
    stories = table.select(target=column, **(neighbors if wide else {}))
    return conform_to_schema(stories, STORIES).with_columns(pl.col("before", "after").fill_null(""))


def list_stories(table: pl.DataFrame, each: bool, wide: bool) -> pl.DataFrame:
    """Return the distinct stories that `table` needs inferences for, as a sorted `STORIES` table.

    Args:
        table: Triples or pairs.
        each: Whether every sentence is a target, rather than only the first of each row.
        wide: Whether to include the previous and next sentences.
    """
    columns = get_sentence_columns(table)[: None if each else 1]
    stories = pl.concat(build_generator_inputs(table, column, wide) for column in columns)
    return stories.drop_nulls("target").unique().sort(pl.all())
