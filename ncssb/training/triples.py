"""Tokenizing a table of triples for fine-tuning."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sentence_transformers import SentenceTransformer

from ncssb.modeling.embedding import tokenize_for_model
from ncssb.modeling.tokenization import ModelInput, TruncationCounts
from ncssb.storage.schemas import ROLES
from ncssb.training.inputs import list_passages


class TokenizedTriple(NamedTuple):
    """The model inputs of E, E_c and E_i in context, and the ID from `assign_group_ids`."""

    idiomatic: ModelInput
    correct: ModelInput
    incorrect: ModelInput | None
    group_id: int


def tokenize_triples(
    model: SentenceTransformer, table: pl.DataFrame
) -> tuple[list[TokenizedTriple], TruncationCounts]:
    """Tokenize each row of `table`, which has context columns, and count truncated passages."""
    idiomatic, correct, incorrect = (list_passages(table, role) for role in ROLES)
    ids, truncated = tokenize_for_model(model, [*idiomatic, *correct, *incorrect])
    incorrect_ids = (ids[passage] for passage in incorrect)
    columns = (
        [ids[passage] for passage in idiomatic],
        [ids[passage] for passage in correct],
        [None if sentence is None else next(incorrect_ids) for sentence in table["incorrect"]],
        assign_group_ids(table),
    )
    return [TokenizedTriple(*row) for row in zip(*columns, strict=True)], truncated


def assign_group_ids(table: pl.DataFrame) -> list[int]:
    """Return each row's connected component.

    Two rows are connected if they share E or E_c, ignoring case, or if one is an augmented copy of
    the other.
    """
    if table.is_empty():
        return []
    original_ids = table["id"].str.replace(r"~.*$", "")
    keys = pl.concat(
        [original_ids, table["idiomatic"].str.to_lowercase(), table["correct"].str.to_lowercase()]
    )
    row_nodes, idiomatic_nodes, correct_nodes = keys.rank("dense").to_numpy().reshape(3, -1)
    sources, targets = np.tile(row_nodes, 2), np.concatenate([idiomatic_nodes, correct_nodes])
    node_count = int(max(sources.max(), targets.max())) + 1
    graph = coo_array((np.ones(len(sources)), (sources, targets)), shape=(node_count, node_count))
    _, component_ids = connected_components(graph, directed=False)
    return component_ids[row_nodes].tolist()
