"""Training only the embedding rows that the data uses. mBERT's table has 92 million weights."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import torch
from sentence_transformers import SentenceTransformer
from torch.nn import functional

from ncssb.modeling.model_inputs import accepts_token_ids
from ncssb.modeling.tokenization import ModelInput


class _EmbeddingSubset(torch.nn.Module):
    """A copy of some rows of an embedding table, indexed by their original token IDs."""

    row_indices: torch.Tensor

    def __init__(self, table: torch.nn.Embedding, token_ids: torch.Tensor) -> None:
        super().__init__()
        self.weight = torch.nn.Parameter(table.weight.detach()[token_ids])
        # The padding token maps to row 0, which is harmless because padding is masked.
        row_indices = torch.zeros(table.num_embeddings, dtype=torch.long, device=token_ids.device)
        row_indices[token_ids] = torch.arange(len(token_ids), device=token_ids.device)
        self.register_buffer("row_indices", row_indices, persistent=False)

    def forward(self, token_ids: torch.Tensor) -> torch.Tensor:
        return functional.embedding(self.row_indices[token_ids], self.weight)


@contextmanager
def restrict_embeddings_to(
    model: SentenceTransformer, sequences: Iterable[ModelInput]
) -> Iterator[None]:
    """Temporarily replace `model`'s embedding table with the rows that `sequences` use.

    On exit, the trained rows are copied back. The result equals training the whole table, since
    Adam does not update a row whose gradient is always zero.
    """
    if not accepts_token_ids(model):  # `sequences` are texts
        yield
        return
    transformer = model[0].auto_model
    table = transformer.get_input_embeddings()
    if type(table) is not torch.nn.Embedding:  # a subclass may scale its output
        yield
        return
    token_ids = torch.tensor(sorted(set().union(*sequences)), device=model.device)
    subset = _EmbeddingSubset(table, token_ids)
    transformer.set_input_embeddings(subset)
    try:
        yield
    finally:
        with torch.no_grad():
            table.weight[token_ids] = subset.weight
        transformer.set_input_embeddings(table)
