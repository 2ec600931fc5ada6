"""Training the embeddings of idiom tokens in a frozen encoder. See docs/teaching.md."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random

import torch
from sentence_transformers import SentenceTransformer
from torch.nn import functional
from tqdm import tqdm

from ncssb.modeling.devices import training_context
from ncssb.modeling.embedding import embed_in_batches, tokenize_texts
from ncssb.modeling.idiom_tokens import IdiomForm, add_idiom_forms, check_idiom_token_support
from ncssb.modeling.scheduler import create_linear_scheduler
from ncssb.modeling.seeding import seeded_rng
from ncssb.modeling.tokenization import ModelInput
from ncssb.training.stats import TokenTrainingStats
from ncssb.training.teaching.forms import get_wording
from ncssb.training.teaching.inputs import Example, Meanings, Settings
from ncssb.training.teaching.supervision import collect_supervision
from ncssb.training.teaching.training_sets import (
    DistillationExample,
    TokenTrainingSet,
    build_training_sets,
)

_DEFAULT_SETTINGS = Settings()
_WARMUP_STEP_COUNT = 3
_ADAM_BETAS = (0.8, 0.95)  # lower than the defaults, because a run has only a few dozen steps

type _TokenizedExample = tuple[ModelInput, DistillationExample]


def teach_idioms(
    model: SentenceTransformer,
    meanings: Sequence[Meanings],
    examples: Sequence[Example],
    seed: int,
    settings: Settings = _DEFAULT_SETTINGS,
) -> TokenTrainingStats:
    """Make `model` embed a sentence with an idiom as it embeds that sentence with a paraphrase.

    The loss is sum(weight * (1 - cos(embedding, target))) over the distillation examples. The
    embedding of a text that contains none of the idioms does not change.

    Args:
        model: The encoder to modify.
        meanings: Lexicon rows.
        examples: Triples that show the idioms in context.
        seed: The seed for sampling and shuffling.
        settings: The hyperparameters.

    Returns:
        The idioms that got tokens, and the numbers of examples, tokens and steps.

    Raises:
        InputError: `model` does not support idiom tokens, or a sense is longer than its input.
    """
    check_idiom_token_support(model)
    rng = Random(seed)
    supervisions = collect_supervision(meanings, examples, settings.max_examples, rng)
    model.eval()
    training_sets: dict[str, TokenTrainingSet] = {}
    # An idiom that is another's plural sorts later, so its own training set takes precedence.
    for supervision in tqdm(supervisions, "Building training sets", unit="idiom", disable=None):
        training_sets |= build_training_sets(model, supervision, settings, rng)
    with seeded_rng(seed, model.device.type):  # adding tokens consumes random numbers
        ids_by_form = _initialize_tokens(model, training_sets)
    training_sets = {form: training_sets[form] for form in ids_by_form}
    supervisions = [s for s in supervisions if s.idiom in ids_by_form]
    return TokenTrainingStats(
        taught_idioms=[supervision.idiom for supervision in supervisions],
        idiom_count=len(supervisions),
        example_count=sum(len(supervision.usages) for supervision in supervisions),
        token_count=sum(map(len, ids_by_form.values())),
        step_count=_train_tokens(model, training_sets, ids_by_form, settings, rng),
    )


def _initialize_tokens(
    model: SentenceTransformer, training_sets: dict[str, TokenTrainingSet]
) -> dict[str, list[int]]:
    """Add each form's tokens as copies of its `initial_token_ids`.

    Returns:
        The token IDs of the forms that the tokenizer now replaces with them. It omits a form that
        another one takes precedence over, such as "(to) break the ice" beside "break the ice".
    """
    initial_ids = {form: data.initial_token_ids for form, data in training_sets.items()}
    forms = [
        IdiomForm(form, len(ids), is_exact=training_sets[form].is_plural)
        for form, ids in initial_ids.items()
        if ids
    ]
    ids_by_form = add_idiom_forms(model, forms)
    source_ids = [token_id for form in ids_by_form for token_id in initial_ids[form]]
    new_ids = [token_id for ids in ids_by_form.values() for token_id in ids]
    table = _get_embeddings(model).weight
    with torch.no_grad():
        table[new_ids] = table[source_ids]
    return {
        form: ids
        for form, ids in ids_by_form.items()
        if set(ids) <= set(model.tokenizer.encode(get_wording(form)))
    }


def _train_tokens(
    model: SentenceTransformer,
    training_sets: dict[str, TokenTrainingSet],
    ids_by_form: dict[str, list[int]],
    settings: Settings,
    rng: Random,
) -> int:
    """Return the step count, which is fixed: each batch has a slice of every form's examples."""
    training_sets = {form: data for form, data in training_sets.items() if data.examples}
    if not training_sets:
        return 0
    embeddings = _get_embeddings(model)
    std = embeddings.weight.detach().float().std().item()
    rates = {False: settings.learning_rate, True: settings.ambiguous_learning_rate}
    scales = {
        token_id: std * rates[data.is_ambiguous]
        for form, data in training_sets.items()
        for token_id in ids_by_form[form]
    }
    datasets = [_tokenize_examples(model, data.examples) for data in training_sets.values()]
    steps_per_epoch = settings.steps_per_epoch
    step_count = settings.epochs * steps_per_epoch
    with _add_trainable_offsets(embeddings, scales) as offsets:
        optimizer = torch.optim.Adam([offsets], lr=1, betas=_ADAM_BETAS)  # `scales` has the rates
        scheduler = create_linear_scheduler(
            optimizer, step_count, _WARMUP_STEP_COUNT, decay_start_step=0
        )
        for step in tqdm(range(step_count), "Teaching", unit="step", disable=None):
            start = step % steps_per_epoch
            if start == 0:
                datasets = [rng.sample(dataset, len(dataset)) for dataset in datasets]
            batch = [example for dataset in datasets for example in dataset[start::steps_per_epoch]]
            _accumulate_gradients(model, batch, offsets)
            optimizer.step()
            scheduler.step()
            optimizer.zero_grad()
    return step_count


def _tokenize_examples(
    model: SentenceTransformer, examples: list[DistillationExample]
) -> list[_TokenizedExample]:
    sequences = tokenize_texts(model, [example.sentence for example in examples])
    return list(zip(sequences, examples, strict=True))


def _accumulate_gradients(
    model: SentenceTransformer, batch: list[_TokenizedExample], offsets: torch.Tensor
) -> None:
    """Backpropagate to `offsets` after each forward pass, which bounds the memory use."""
    micro_batches = embed_in_batches(model, [sequence for sequence, _ in batch])
    while True:
        with training_context(model.device.type, allow_float16=False):  # not the backward pass
            micro_batch = next(micro_batches, None)
        if micro_batch is None:
            return
        indices, vectors = micro_batch
        examples = [batch[index][1] for index in indices]
        targets = torch.stack([example.target for example in examples])
        weights = vectors.new_tensor([example.weight for example in examples])
        loss = weights @ (1 - torch.cosine_similarity(vectors, targets))
        loss.backward(inputs=[offsets])


@contextmanager
def _add_trainable_offsets(
    embeddings: torch.nn.Embedding, scales: dict[int, float]
) -> Iterator[torch.Tensor]:
    """Yield offsets that are multiplied by `scales` and added to those token IDs' embeddings.

    On exit, they are merged into the table. Training the table itself would compute a gradient for
    the whole vocabulary in every batch.
    """
    table, token_ids = embeddings.weight, list(scales)
    # Every other token maps to row 0, whose scale of 0 leaves its embedding unchanged.
    row_indices = torch.zeros(len(table), dtype=torch.long, device=table.device)
    row_indices[token_ids] = torch.arange(1, len(token_ids) + 1, device=table.device)
    row_scales = torch.tensor([0, *scales.values()], device=table.device).unsqueeze(1)
    with torch.no_grad():  # some modules, such as Gemma's, multiply their rows by a constant
        output_scale = (
            embeddings(row_indices.new_tensor(token_ids)).norm() / table[token_ids].norm()
        )
    offsets = torch.zeros(len(row_scales), table.shape[1], device=table.device, requires_grad=True)

    def add_offsets(_: object, inputs: tuple[torch.Tensor], rows: torch.Tensor) -> torch.Tensor:
        scaled_offsets = output_scale * row_scales * offsets
        return rows + functional.embedding(row_indices[inputs[0]], scaled_offsets).to(rows)

    with embeddings.register_forward_hook(add_offsets):
        yield offsets
    with torch.no_grad():
        table[token_ids] += (row_scales * offsets)[1:].to(table)


def _get_embeddings(model: SentenceTransformer) -> torch.nn.Embedding:
    return model[0].auto_model.get_input_embeddings()
