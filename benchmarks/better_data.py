"""Coverage and balance statistics of the laptop study's tiers.

    python -m benchmarks.better_data MIRROR

Tiers that are not in results/laptop/ yet are built first.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from benchmarks.context import BenchmarkContext
from benchmarks.harness import ROOT
from ncssb.mining.coverage.search import list_senses
from ncssb.storage.enums import Origin
from ncssb.tiers.sampling import take_top

PERCENTS = (1, 5, 10)
TOP_SENSE_COUNT = 10
SENSE_KEY = ["idiom", "sense"]


def describe_coverage(extended: pl.DataFrame, lexicon: pl.DataFrame) -> pl.DataFrame:
    counts = {"idioms": pl.col("idiom").n_unique(), "senses": pl.struct(SENSE_KEY).n_unique()}
    parts = [
        extended.group_by("origin").agg(rows=pl.len(), **counts).sort("origin"),
        extended.select(origin=pl.lit("all"), rows=pl.len(), **counts),
        list_senses(lexicon).select(origin=pl.lit("in the lexicon"), **counts),
    ]
    return pl.concat(parts, how="diagonal")


def describe_balance(name: str, triples: pl.DataFrame, quality: pl.DataFrame) -> pl.DataFrame:
    return triples.join(quality, on="id").select(
        rows=pl.lit(name),
        top_sense_share=pl.struct(SENSE_KEY).unique_counts().top_k(TOP_SENSE_COUNT).sum()
        / pl.len(),
        idioms=pl.col("idiom").n_unique(),
        mean_score=pl.col("score").mean(),
        placed_share=(pl.col("origin") == Origin.PLACED).mean(),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mirror", type=Path, help="a directory that holds the public data")
    with TemporaryDirectory() as temporary_directory:
        context = BenchmarkContext(parser.parse_args().mirror.resolve(), Path(temporary_directory))
        tiers = ["bronze", "extended", *(f"ranked{percent}" for percent in PERCENTS)]
        paths = context.build_laptop_files(
            "work/lexicon.parquet", *(f"tiers/{name}.parquet" for name in tiers)
        )
    lexicon, bronze, extended, *ranked = map(pl.read_parquet, paths)
    quality = pl.read_parquet(ROOT / "results/laptop/work/quality")
    subsets = {
        "Bronze": bronze,
        "Bronze with 'half past'": bronze.filter(
            pl.col("idiom") == "memory lane", pl.col("correct").str.contains("(?i)half past")
        ),
        "Top 10% by score alone": take_top(extended, quality, 10, bronze.lazy()),
        **{f"Balanced {percent}%": tier for percent, tier in zip(PERCENTS, ranked, strict=True)},
    }
    labels = pl.read_csv(ROOT / "results/reference/model_labelled_rows.csv")
    with pl.Config(
        tbl_formatting="MARKDOWN",
        tbl_hide_column_data_types=True,
        tbl_hide_dataframe_shape=True,
        float_precision=3,
    ):
        print(
            describe_coverage(extended, lexicon),
            pl.concat(describe_balance(name, rows, quality) for name, rows in subsets.items()),
            labels.group_by("origin", "sample", maintain_order=True).agg(
                pl.sum("right"), total=pl.len()
            ),
            sep="\n\n",
        )


if __name__ == "__main__":
    main()
