"""Inserting the senses that are rare in books into template sentences."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import polars as pl

from ncssb.mining.bronze import compute_triple_id
from ncssb.storage.enums import Origin
from ncssb.storage.schemas import TRIPLES
from ncssb.text.inflection import find_head_noun, is_plural
from ncssb.text.substitution import compile_phrase_regex, substitute

type EmbeddingFunction = Callable[[list[str]], np.ndarray]

_CANDIDATES_PER_ROW = 3  # the size of the shortlist, relative to the number of missing rows


def insert_senses(
    rare_senses: pl.DataFrame, templates: pl.DataFrame, embed: EmbeddingFunction
) -> pl.DataFrame:
    """Make triples by replacing the noun of a template sentence with a rare sense.

    The shortlist has the templates whose nouns are most similar to the sense and to its head word,
    as "tale" is to "exaggerated story". It is ranked by the similarity of both noun and sentence.

    Args:
        rare_senses: The columns `idiom`, `literal`, `sense` and `missing_count`.
        templates: Triples of the origin `TEMPLATE`.
        embed: A function that returns one unit vector for each text.

    Returns:
        Up to `missing_count` triples of the origin `PLACED` for each sense.
    """
    if rare_senses.is_empty() or templates.is_empty():
        return pl.DataFrame(schema=TRIPLES)
    nouns = templates.group_by("sense").len().sort("sense")
    noun_vectors = embed(nouns["sense"].to_list())
    noun_is_plural = np.array([is_plural(noun) for noun in nouns["sense"]])
    rows = []
    for entry in rare_senses.iter_rows(named=True):
        sense = entry["sense"]
        sense_vector, head_vector = embed([sense, sense[slice(*find_head_noun(sense))]])
        # A noun of different grammatical number would break article or verb agreement.
        number_mismatch = noun_is_plural != is_plural(sense)
        nearest = nouns.with_columns(
            similarity=noun_vectors @ (sense_vector + head_vector) - 2 * number_mismatch
        ).sort("similarity", descending=True, maintain_order=True)
        is_shortlisted = (
            pl.col("len").cum_sum() - pl.col("len") < _CANDIDATES_PER_ROW * entry["missing_count"]
        )
        shortlist = templates.join(
            nearest.filter(is_shortlisted), on="sense", maintain_order="left"
        )
        score = pl.col("similarity") + pl.Series(
            embed(shortlist["correct"].to_list()) @ sense_vector
        )
        best = shortlist.sort(score, descending=True, maintain_order=True).limit(
            entry["missing_count"]
        )
        rows += [_fill_template(entry, template) for template in best.iter_rows(named=True)]
    return pl.DataFrame(rows, schema=TRIPLES, orient="row")


def _fill_template(entry: Mapping[str, Any], template: Mapping[str, Any]) -> tuple[str | None, ...]:
    matches = list(compile_phrase_regex(template["sense"]).finditer(template["correct"]))
    sentences = [
        phrase and substitute(template["correct"], matches, phrase)
        for phrase in (entry["idiom"], entry["sense"], entry["literal"])
    ]
    triple_id = compute_triple_id(*sentences)
    context = (template["previous"], template["next"], template["book"])
    return (triple_id, entry["idiom"], entry["sense"], *sentences, *context, Origin.PLACED)
