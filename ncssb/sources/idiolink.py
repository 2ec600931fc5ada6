"""Reading IdioLink, a benchmark of retrieval by an expression's meaning."""

from pathlib import Path
from typing import Literal

import polars as pl
from pydantic import BaseModel, TypeAdapter, ValidationError

from ncssb.errors import InputError
from ncssb.storage.schemas import RETRIEVAL_TEXTS


class _Item(BaseModel):
    sentence: str
    idiom: str
    usage: Literal["literal", "idiomatic", "simplification", "sense"]


def read_retrieval_texts(path: Path) -> pl.DataFrame:
    """Read `queries.json` or `indexes.json`.

    A document is relevant to a query if both its `idiom` and its `is_literal` equal the query's.

    Returns:
        A table with the schema `RETRIEVAL_TEXTS`.

    Raises:
        InputError: The file is not a JSON list of items with a sentence, an idiom and a usage.
    """
    try:
        items = TypeAdapter(list[_Item]).validate_json(path.read_bytes())
    except ValidationError as error:
        first_error = error.errors()[0]
        location = ".".join(map(str, first_error["loc"])) or "the file"
        raise InputError(
            f"{path}: is not in IdioLink's format ({location}: {first_error['msg']})."
        ) from error
    rows = [(item.sentence, item.idiom, item.usage == "literal") for item in items]
    return pl.DataFrame(rows, schema=RETRIEVAL_TEXTS, orient="row")
