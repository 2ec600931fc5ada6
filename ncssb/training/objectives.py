"""The objectives of the paper's method: one joint loss, or the authors' two alternating losses."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl
import torch
from sentence_transformers import SentenceTransformer
from torch.nn import functional

from ncssb.errors import InputError
from ncssb.modeling.embedding import embed_sequences
from ncssb.modeling.training_config import ObjectiveConfig
from ncssb.modeling.training_loop import Objective
from ncssb.storage.enums import Origin
from ncssb.training.losses import (
    compute_euclidean_triplet_loss,
    compute_ranking_loss,
    compute_triplet_loss,
)
from ncssb.training.triples import TokenizedTriple


def build_objectives(
    model: SentenceTransformer,
    table: pl.DataFrame,
    triples: list[TokenizedTriple],
    triplet_margin: float,
    config: ObjectiveConfig,
) -> list[Objective[TokenizedTriple]]:
    """Return the objective `joint`, or `ranking` and `triplet` if `config.alternate_losses` is set.

    Args:
        model: The encoder.
        table: The training triples.
        triples: The tokenized rows of `table`.
        triplet_margin: The margin of the triplet loss, in `config.triplet_distance`.
        config: The variant of the objective.

    Raises:
        InputError: The losses alternate, and one of them has no rows.
    """
    losses = _BatchLosses(model, triplet_margin, config)
    if not config.alternate_losses:
        return [Objective("joint", triples, losses.compute_joint_loss)]
    # The authors' ranking loss reads the rows with sim = 1. Their files have one for every triple,
    # except in Gold, where 856 of the 867 triples with an E_i have none.
    is_gold = table["id"].str.starts_with(f"{Origin.GOLD}:")
    pairs = [t for t, gold in zip(triples, is_gold, strict=True) if not (gold and t.incorrect)]
    objectives = [
        Objective("ranking", pairs, losses.compute_ranking_loss),
        Objective("triplet", [t for t in triples if t.incorrect], losses.compute_triplet_loss),
    ]
    for objective in objectives:
        if not objective.examples:
            raise InputError(
                f"alternate_losses=true requires rows for both losses, but none of the "
                f"{len(triples)} triples is for the {objective.name} loss."
            )
    return objectives


@dataclass(frozen=True)
class _BatchLosses:
    model: SentenceTransformer
    triplet_margin: float
    config: ObjectiveConfig

    def compute_joint_loss(self, batch: list[TokenizedTriple]) -> torch.Tensor:
        # Rows that have an E_i go first, so that a slice aligns them with its embeddings.
        batch = sorted(batch, key=lambda triple: triple.incorrect is None)
        idiomatic, correct, incorrect = self._embed_roles(batch)
        triplet_count = len(incorrect)
        return self._score_ranking(batch, idiomatic, correct) + self._score_triplets(
            idiomatic[:triplet_count], correct[:triplet_count], incorrect
        )

    def compute_ranking_loss(self, batch: list[TokenizedTriple]) -> torch.Tensor:
        idiomatic, correct, _ = self._embed_roles([t._replace(incorrect=None) for t in batch])
        return self._score_ranking(batch, idiomatic, correct)

    def compute_triplet_loss(self, batch: list[TokenizedTriple]) -> torch.Tensor:
        return self._score_triplets(*self._embed_roles(batch))

    def _embed_roles(self, batch: list[TokenizedTriple]) -> Sequence[torch.Tensor]:
        """Return the embeddings of E, E_c and E_i. They are unit vectors for cosine distance."""
        incorrect_ids = [triple.incorrect for triple in batch if triple.incorrect]
        sequences = [*(t.idiomatic for t in batch), *(t.correct for t in batch), *incorrect_ids]
        vectors = embed_sequences(self.model, sequences, normalize=not self.config.is_euclidean)
        return vectors.split([len(batch), len(batch), len(incorrect_ids)])

    def _score_ranking(
        self, batch: list[TokenizedTriple], idiomatic: torch.Tensor, correct: torch.Tensor
    ) -> torch.Tensor:
        if self.config.is_euclidean:
            idiomatic, correct = functional.normalize(idiomatic), functional.normalize(correct)
        group_ids = [
            triple.group_id if self.config.mask_duplicates else index
            for index, triple in enumerate(batch)
        ]
        return compute_ranking_loss(
            idiomatic, correct, torch.tensor(group_ids, device=self.model.device)
        )

    def _score_triplets(
        self, idiomatic: torch.Tensor, correct: torch.Tensor, incorrect: torch.Tensor
    ) -> torch.Tensor:
        loss = compute_euclidean_triplet_loss if self.config.is_euclidean else compute_triplet_loss
        return loss(idiomatic, correct, incorrect, self.triplet_margin)
