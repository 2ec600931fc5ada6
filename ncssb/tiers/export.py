"""Exporting triples for other tools: SemEval's CSV format, and a data set with its card."""

from pathlib import Path

import polars as pl
lazy from huggingface_hub import DatasetCard, DatasetCardData

from ncssb.corpus.outputs import OUTPUT_METADATA
from ncssb.errors import InputError
from ncssb.sources.catalog import PUBLIC_FILES
from ncssb.storage.atomic import write_atomically
from ncssb.storage.enums import Origin

_CARD_TEMPLATE = """\
---
{metadata}
---

# Idiom triples

    {name}: {row_count:,} triples of {idiom_count} idioms, made with ncssb

The three sentences of a triple differ in one phrase. `idiomatic` has the idiom, `correct` its
sense, and `incorrect`, which may be null, its literal meaning. Load them with
`datasets.load_dataset("path/to/this/directory")`. `semeval.csv` has the same triples in the
training format of SemEval 2022 Task 2.

| `origin` | Rows | How they were made |
| --- | --- | --- |
{origins}

## Credits

The method is that of "Is Less More? Quality, Quantity and Context in Idiom Processing with Natural
Language Models" (arXiv 2405.08497). A numeric `book` is a Project Gutenberg ebook number. Where
the public sources were used, their credits and licences apply:

{credits}

Rows made from ncssb's sample data are model-written. Evaluation sentences are removed from a tier
when it is trained on, not here.
"""
_ORIGIN_DESCRIPTIONS = {
    Origin.MINED: "A sense in a book's sentence was swapped by program. Nobody checked them.",
    Origin.PLURAL: "As mined, from a sense's plural.",
    Origin.NATURAL: "A book uses the idiom. Models judged it figurative and chose the sense.",
    Origin.PLACED: "A model chose a book's sentence to put the sense in.",
    Origin.GOLD: "Imported from the Gold set.",
    Origin.SEMEVAL: "Imported from examples in SemEval's format.",
    Origin.REVIEWED: "Mined, then accepted in a review.",
}


def export_triples(triples: pl.DataFrame, name: str, output_directory: Path) -> None:
    """Write `triples.parquet`, `semeval.csv` and a data set card, `README.md`.

    Args:
        triples: A table with the schema `TRIPLES`.
        name: The data set's name in the card.
        output_directory: The directory to create.

    Raises:
        InputError: `output_directory` exists and is not an empty directory.
    """
    if output_directory.exists() and (
        not output_directory.is_dir() or any(output_directory.iterdir())
    ):
        raise InputError(f"{output_directory}: already exists. Choose a new directory.")
    with write_atomically(output_directory) as temporary_directory:
        temporary_directory.mkdir()
        triples.write_parquet(temporary_directory / "triples.parquet", metadata=OUTPUT_METADATA)
        # Excel reads a CSV file as UTF-8 only if it has a byte-order mark.
        convert_to_semeval(triples).write_csv(temporary_directory / "semeval.csv", include_bom=True)
        _build_card(triples, name).save(temporary_directory / "README.md")


def _build_card(triples: pl.DataFrame, name: str) -> DatasetCard:
    metadata = DatasetCardData(
        language=["en"],
        task_categories=["sentence-similarity"],
        configs=[{"config_name": "default", "data_files": "triples.parquet"}],
    )
    origin_rows = (
        f"| {origin} | {count:,} | {_ORIGIN_DESCRIPTIONS.get(origin, 'An augmented copy.')} |"
        for origin, count in triples.group_by("origin").len().sort("origin").rows()
    )
    sources = (PUBLIC_FILES[key] for key in ("lexicon", "examples", "gold"))
    content = _CARD_TEMPLATE.format(
        metadata=metadata.to_yaml(),
        name=" ".join(name.split()),
        row_count=len(triples),
        idiom_count=triples["idiom"].n_unique(),
        origins="\n".join(origin_rows),
        credits="\n".join(f"- {source.credit} ({source.license})" for source in sources),
    )
    return DatasetCard(content)


def convert_to_semeval(triples: pl.DataFrame) -> pl.DataFrame:
    """Return `triples` in SemEval's training format: rows for (E, E_c) and any (E, E_i)."""

    def build_pairs(
        table: pl.DataFrame, second: str, sim: str, alternatives: list[pl.Expr]
    ) -> pl.DataFrame:
        return table.select(
            "index",
            ID=pl.col("id") + f".{second}",
            MWE1="idiom",
            MWE2=pl.lit("None"),
            Language=pl.lit("EN"),
            sentence_1="idiomatic",
            sentence_2=second,
            sim=pl.lit(sim),
            alternative_1=alternatives[0],
            alternative_2=alternatives[1],
        )

    indexed = triples.with_row_index()
    correct_pairs = build_pairs(indexed, "correct", "1", [pl.lit(None, pl.String)] * 2)
    incorrect_pairs = build_pairs(
        indexed.drop_nulls("incorrect"),
        "incorrect",
        "None",
        [pl.col("correct"), pl.col("incorrect")],
    )
    table = (
        pl.concat([correct_pairs, incorrect_pairs]).sort("index", maintain_order=True).drop("index")
    )
    # A leading space stops a spreadsheet from reading the cell as a formula; readers strip it.
    return table.with_columns(pl.all().str.replace(r"^([=+\-@])", " $1"))
