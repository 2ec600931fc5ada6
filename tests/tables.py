"""Factories for small test tables."""

import polars as pl

from ncssb.storage.schemas import LEXICON, PAIRS, TRIPLES, conform_to_schema


def make_lexicon(*entries):
    return pl.DataFrame(list(entries), schema=LEXICON, orient="row")


def make_triples(*rows):
    """Each row is a mapping, or a format string for "top dog", "leader" and "best hound"."""

    def expand_row(template):
        phrases = {"idiomatic": "top dog", "correct": "leader", "incorrect": "best hound"}
        return {"idiom": "top dog"} | {
            role: template.format(phrase) for role, phrase in phrases.items()
        }

    expanded = [expand_row(row) if isinstance(row, str) else row for row in rows]
    rows_with_ids = [{"id": f"{index:04}"} | row for index, row in enumerate(expanded)]
    return conform_to_schema(pl.DataFrame(rows_with_ids, infer_schema_length=None), TRIPLES)


def make_pairs(*rows):
    rows_with_ids = [{"split": "dev", "id": str(index)} | row for index, row in enumerate(rows)]
    return conform_to_schema(pl.DataFrame(rows_with_ids, infer_schema_length=None), PAIRS)
