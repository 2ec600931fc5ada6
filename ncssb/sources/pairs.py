"""The evaluation pairs, with probes for two metrics that the task's own score does not include.

*Preference accuracy*: is E more similar to E_c than to E_i?
*Sense accuracy*: is E more similar to E_c than to a distractor, which is the same sentence with
another idiom's sense?

Each probe is a pair whose `other` is the ID of the pair that it is compared with.
"""

from pathlib import Path
from zlib import crc32

import polars as pl

from ncssb.sources.semeval import read_pairs, read_similarities, validate_pair_idioms
from ncssb.storage.enums import PairKind
from ncssb.storage.schemas import PAIRS, SIMILARITIES, conform_to_schema
from ncssb.text.alignment import find_replacement_span
from ncssb.text.substitution import replace_spans


def import_pairs(pairs: Path, labels: Path | None, sts: list[Path], split: str) -> pl.DataFrame:
    """Read one split's evaluation pairs and add their probes.

    Args:
        pairs: A file in SemEval's evaluation format.
        labels: Its label file. If it is None, the labels are derived from `pairs` and `sts`.
        sts: STS Benchmark files, which supply the scores of the pairs without an idiom.
        split: The value for the column `split`.

    Returns:
        A table with the schema `PAIRS`.

    Raises:
        InputError: A file is malformed, a label is missing, or an idiom can never match.
    """
    validate_pair_idioms(pairs)
    return add_probes(read_pairs(pairs, labels or read_sts_files(sts), split))


def read_sts_files(paths: list[Path]) -> pl.DataFrame:
    """Read any number of STS Benchmark files into one `SIMILARITIES` table."""
    return pl.concat([pl.DataFrame(schema=SIMILARITIES), *map(read_similarities, paths)])


def add_probes(pairs: pl.DataFrame) -> pl.DataFrame:
    """Append probes to one split's `pairs`.

    Each pair (E, E_i) gets the preference probe (E, E_c), and each pair (E, E_c) a distractor.
    """
    with_idiom = pairs.filter(pl.col("kind") == PairKind.IDIOM).drop_nulls("idiom")
    helpers = pairs.select(other="id", correct="first")
    preferences = with_idiom.join(helpers, on="other", maintain_order="left").select(
        "split", "idiom", "first", second="correct", other="id", kind=pl.lit(PairKind.PREFERENCE)
    )
    probes = pl.concat(
        [
            conform_to_schema(preferences, PAIRS),
            _make_distractors(with_idiom.filter(pl.col("label") == 1)),
        ]
    )
    return pl.concat([pairs, probes.with_columns(id=pl.format("{}:{}", "kind", "other"))])


def _make_distractors(paraphrases: pl.DataFrame) -> pl.DataFrame:
    located = [
        (row, span)
        for row in paraphrases.iter_rows(named=True)
        if (span := find_replacement_span(row["first"], row["second"], row["idiom"]))
    ]
    senses = sorted({(row["idiom"], row["second"][s:e].lower()) for row, (s, e) in located})
    distractors = []
    for row, span in located:
        own_senses = {sense for idiom, sense in senses if idiom == row["idiom"]}
        if other_senses := [sense for _, sense in senses if sense not in own_senses]:
            sense = other_senses[crc32(row["first"].encode()) % len(other_senses)]
            second = replace_spans(row["second"], [(span, sense)])
            distractors.append(
                row | {"kind": PairKind.DISTRACTOR, "second": second, "other": row["id"]}
            )
    return pl.DataFrame(distractors, schema=PAIRS).with_columns(label=pl.lit(None, pl.Float64))
