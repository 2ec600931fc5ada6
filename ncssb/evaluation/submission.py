"""Writing a submission that SemEval's official scorer accepts."""

from pathlib import Path

import polars as pl

from ncssb.sources.semeval import read_pair_languages

_SETTINGS = ("pre_train", "fine_tune")


def write_submission(
    similarities: pl.DataFrame, pairs_path: Path, setting: str, output_path: Path
) -> None:
    """Write a row for each pair in each setting, with `Sim` empty where there is no prediction.

    The scorer reads every language in both settings, and skips those that have an empty `Sim`.

    Args:
        similarities: The predictions for the English pairs: `id` and `similarity`.
        pairs_path: The split's file in the evaluation format, with the pairs of all languages.
        setting: `pre_train` or `fine_tune`.
        output_path: The CSV file to write.
    """
    predictions = similarities.select(
        ID="id", Language=pl.lit("EN"), Setting=pl.lit(setting), Sim="similarity"
    )
    pairs = read_pair_languages(pairs_path)
    rows = pl.concat(pairs.with_columns(Setting=pl.lit(name)) for name in _SETTINGS)
    rows.join(predictions, on=rows.columns, how="left", maintain_order="left").write_csv(
        output_path
    )
