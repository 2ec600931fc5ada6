"""Loss functions. An embedding argument has one unit vector per row, unless stated otherwise."""

import torch
from torch.nn.functional import cross_entropy, pairwise_distance, relu

_LOGIT_SCALE = 20.0


def compute_ranking_loss(
    idiomatic: torch.Tensor, correct: torch.Tensor, group_ids: torch.Tensor
) -> torch.Tensor:
    """Return the multiple negatives ranking loss, with the other rows' E_c as negatives.

        loss = -mean_i log softmax_j(20 cos(idiomatic[i], correct[j]))[i]

    For two rows with identical embeddings, the loss is log 2, or 0 if they are in one group.

    Args:
        idiomatic: The embeddings of E.
        correct: The embeddings of E_c.
        group_ids: Rows with equal IDs, such as a sentence and its augmented copy, are false
            negatives for each other, and are masked in each other's softmax.
    """
    row_indices = torch.arange(len(group_ids), device=group_ids.device)
    is_false_negative = (group_ids[:, None] == group_ids) & (row_indices[:, None] != row_indices)
    with torch.autocast(group_ids.device.type, enabled=False):
        logits = _LOGIT_SCALE * idiomatic @ correct.T
    return cross_entropy(logits.masked_fill(is_false_negative, -torch.inf), row_indices)


def compute_triplet_loss(
    idiomatic: torch.Tensor, correct: torch.Tensor, incorrect: torch.Tensor, margin: float
) -> torch.Tensor:
    """Return the triplet loss with cosine distance, or 0 if there are no rows.

        loss = mean max(0, cos(idiomatic, incorrect) - cos(idiomatic, correct) + margin)

    With a margin of 0.1, cos(E, E_c) = 0.9 and cos(E, E_i) = 0.85, the loss is 0.05.
    """
    row_losses = relu((idiomatic * (incorrect - correct)).sum(1) + margin)
    return row_losses.sum() / max(1, len(row_losses))


def compute_euclidean_triplet_loss(
    idiomatic: torch.Tensor, correct: torch.Tensor, incorrect: torch.Tensor, margin: float
) -> torch.Tensor:
    """Return the triplet loss on vectors of any length, or 0 if there are no rows.

    loss = mean max(0, |idiomatic - correct| - |idiomatic - incorrect| + margin)
    """
    gaps = pairwise_distance(idiomatic, correct) - pairwise_distance(idiomatic, incorrect)
    return relu(gaps + margin).sum() / max(1, len(gaps))


def compute_cosine_loss(
    first: torch.Tensor, second: torch.Tensor, labels: torch.Tensor
) -> torch.Tensor:
    """Return the mean squared error of the pairs' cosine similarities.

    loss = mean (cos(first, second) - labels)^2
    """
    return ((first * second).sum(1) - labels).square().mean()
