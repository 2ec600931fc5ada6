"""The declared schema of each table that passes between stages. docs/formats.md describes them."""

import polars as pl

ROLES = ("idiomatic", "correct", "incorrect")
# A placeholder for the model's separator token, which is substituted during tokenization.
SEPARATOR = "\x1f"


def _declare_string_columns(*names: str) -> dict[str, pl.DataType]:
    return {name: pl.String() for name in names}


LEXICON = pl.Schema({**_declare_string_columns("idiom", "literal"), "senses": pl.List(pl.String)})
CATALOGUE = pl.Schema(
    {
        **_declare_string_columns("book", "file", "sha256"),
        "sketch": pl.List(pl.UInt64),
        **_declare_string_columns("dropped", "pack"),
    }
)
TRIPLES = pl.Schema(
    _declare_string_columns("id", "idiom", "sense", *ROLES, "previous", "next", "book", "origin")
)
RANKING = pl.Schema({**_declare_string_columns("id"), "score": pl.Float64()})
SIMILARITIES = pl.Schema({**_declare_string_columns("first", "second"), "label": pl.Float64()})
PAIRS = pl.Schema(
    {
        **_declare_string_columns("split", "id", "kind", "idiom", "first", "second"),
        "label": pl.Float64(),
        **_declare_string_columns("other"),
    }
)
DETECTIONS = pl.Schema(
    {
        "book": pl.String(),
        "position": pl.Int64(),
        **_declare_string_columns("text", "rewritten"),
        "start": pl.Int64(),
        "end": pl.Int64(),
        **_declare_string_columns("idiom", "sense"),
        "probability": pl.Float64(),
        "is_figurative": pl.Boolean(),
    }
)
USAGES = pl.Schema(
    {
        **_declare_string_columns("split", "idiom", "text"),
        "start": pl.Int64(),
        "end": pl.Int64(),
        "is_figurative": pl.Boolean(),
    }
)
RETRIEVAL_TEXTS = pl.Schema(
    {**_declare_string_columns("text", "idiom"), "is_literal": pl.Boolean()}
)
GLOSSARY = pl.Schema({**_declare_string_columns("word"), "glosses": pl.List(pl.String)})
TFIDF = pl.Schema({**_declare_string_columns("word"), "idf": pl.Float64(), "chance": pl.Float64()})
STORIES = pl.Schema(_declare_string_columns("before", "target", "after"))
INFERENCES = pl.Schema({**STORIES, "inferences": pl.List(pl.String)})


def conform_to_schema(table: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """Return `table` with exactly the columns, order and types of `schema`.

    Missing columns are filled with nulls, and extra columns are dropped.
    """
    missing_columns = [pl.lit(None).alias(name) for name in schema if name not in table.columns]
    filled = table.with_columns(missing_columns) if table.width else pl.DataFrame(schema=schema)
    return filled.select(pl.col(name).cast(dtype) for name, dtype in schema.items())
