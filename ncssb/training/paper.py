"""The paper's method: one new token per idiom, trained with ranking loss and triplet loss."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Normalize

from ncssb.modeling.embedding_subset import restrict_embeddings_to
from ncssb.modeling.idiom_tokens import add_idiom_tokens
from ncssb.modeling.training_config import ObjectiveConfig, TrainingConfig
from ncssb.modeling.training_loop import train_objectives
from ncssb.training.inputs import TrainingInputs
from ncssb.training.objectives import build_objectives
from ncssb.training.stats import TrainingStats
from ncssb.training.triples import tokenize_triples

_DEFAULT_OBJECTIVE = ObjectiveConfig()


def train_by_paper(
    model: SentenceTransformer,
    inputs: TrainingInputs,
    schedule: TrainingConfig,
    triplet_margin: float,
    objective: ObjectiveConfig = _DEFAULT_OBJECTIVE,
) -> TrainingStats:
    """Add idiom tokens to `model`, and fine-tune it on the ranking loss and the triplet loss.

    Args:
        model: The encoder to train in place.
        inputs: With no triples, the tokens are added but nothing is trained.
        schedule: The hyperparameters.
        triplet_margin: The margin of the triplet loss, in `objective.triplet_distance`.
        objective: How the losses are defined and combined.

    Returns:
        The numbers of steps and of truncated passages, and the loss curves.

    Raises:
        InputError: The losses alternate, and one of them has no rows.
    """
    add_idiom_tokens(model, inputs.idioms)
    triples, truncated = tokenize_triples(model, inputs.triples)
    if not triples:
        return TrainingStats(step_count=0, truncated=truncated)
    objectives = build_objectives(model, inputs.triples, triples, triplet_margin, objective)
    sequences = (ids for t in triples for ids in (t.idiomatic, t.correct, t.incorrect) if ids)
    with (
        restrict_embeddings_to(model, sequences),
        _bypass_normalization(model) if objective.is_euclidean else nullcontext(),
    ):
        losses = train_objectives(
            model, objectives, schedule, inputs.seed, inputs.checkpoint, objective.weight_decay
        )
    return TrainingStats.from_losses(losses, truncated)


@contextmanager
def _bypass_normalization(model: SentenceTransformer) -> Iterator[None]:
    """Temporarily remove a final `Normalize` module, which limits Euclidean distances to 2."""
    name, module = list(model.named_children())[-1]
    if not isinstance(module, Normalize):
        yield
        return
    delattr(model, name)
    try:
        yield
    finally:
        model.add_module(name, module)
