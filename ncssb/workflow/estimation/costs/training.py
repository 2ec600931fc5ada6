"""The cost models of the STS stage and of each training method."""

import math
from collections.abc import Callable
from typing import NamedTuple

from ncssb.training.distillation.settings import choose_uses_per_idiom
from ncssb.workflow.estimation.costs.context import estimate_context_tokens
from ncssb.workflow.estimation.costs.detection import list_detector_passes
from ncssb.workflow.estimation.jobs import PendingJob
from ncssb.workflow.estimation.rates import ModelSize, TableSize
from ncssb.workflow.estimation.sizes import SizeResolver, concatenate_sizes
from ncssb.workflow.estimation.work import ModelPass, Work
from ncssb.workflow.schema import Recipe, Schedule


class RunSize(NamedTuple):
    """The inputs of one run. The `tokens` of `triples` include their context."""

    recipe: Recipe
    model: ModelSize
    triples: TableSize
    examples: TableSize
    pair_count: float


def _build_training_pass(
    model: ModelSize, schedule: Schedule, row_count: float, sentences_per_row: float, tokens: float
) -> ModelPass:
    total_tokens = schedule.epochs * row_count * sentences_per_row * tokens
    steps = schedule.epochs * math.ceil(row_count / schedule.batch_size)
    return ModelPass(model, "training", total_tokens, steps)


def _list_paper_passes(run: RunSize, sizes: SizeResolver) -> list[ModelPass]:
    triples, recipe = run.triples, run.recipe
    if not recipe.alternate_losses:
        sentence_count = 2 + triples.incorrect_share
        return [
            _build_training_pass(run.model, recipe, triples.rows, sentence_count, triples.tokens)
        ]
    # An epoch is as long as the shorter data set. A ranking row has 2 sentences, a triplet 3.
    row_count = triples.rows * min(1 - triples.triplet_only_share, triples.incorrect_share)
    return [
        _build_training_pass(run.model, recipe, row_count, sentence_count, triples.tokens)
        for sentence_count in (2, 3)
    ]


def _list_cosine_passes(run: RunSize, sizes: SizeResolver) -> list[ModelPass]:
    triples = run.triples
    incorrect_count = triples.rows * triples.incorrect_share
    pair_count = triples.rows + incorrect_count
    return [
        ModelPass(run.model, "inference", 2 * incorrect_count * triples.tokens),
        _build_training_pass(run.model, run.recipe, pair_count, 2, triples.tokens),
    ]


def _list_teaching_passes(run: RunSize, sizes: SizeResolver) -> list[ModelPass]:
    methods, examples = sizes.rates.methods, concatenate_sizes([run.triples, run.examples])
    knows_all = bool({"lexicon", "dictionary"} & set(run.recipe.knows))
    idiom_count = max(examples.idioms, sizes.idiom_count * knows_all)
    example_count = min(examples.rows, methods.teaching_examples_per_idiom * examples.idioms)
    tokens = idiom_count * methods.teaching_tokens_per_idiom
    tokens += example_count * methods.teaching_tokens_per_example
    return [ModelPass(run.model, "training", tokens)]


def _list_contextual_passes(run: RunSize, sizes: SizeResolver) -> list[ModelPass]:
    use_count = run.pair_count * sizes.rates.text.idiom_uses_per_pair + run.examples.rows
    return list_detector_passes(use_count, sizes)


def _list_distillation_passes(run: RunSize, sizes: SizeResolver) -> list[ModelPass]:
    methods = sizes.rates.methods
    cap = choose_uses_per_idiom(max(1, round(sizes.idiom_count)))
    use_count = min(run.triples.rows, cap * run.triples.idioms) + run.examples.rows
    example_count = sizes.idiom_count * cap * methods.distillation_examples_per_use
    tokens = methods.distillation_tokens
    return [
        *list_detector_passes(use_count, sizes),
        # The teacher embeds a target and a contrast for each example.
        ModelPass(run.model, "inference", 2 * example_count * tokens),
        _build_training_pass(run.model, run.recipe, example_count, 1, tokens),
    ]


# The work of each `EncoderMethod` besides embedding the evaluation pairs.
METHOD_MODELS: dict[str, Callable[[RunSize, SizeResolver], list[ModelPass]]] = {
    "paper": _list_paper_passes,
    "cosine": _list_cosine_passes,
    "teach": _list_teaching_passes,
    "contextual": _list_contextual_passes,
    "distill": _list_distillation_passes,
    "untouched": lambda run, sizes: [],
}


def _prepare_encoder(job: PendingJob, sizes: SizeResolver) -> Work:
    model = sizes.get_model_size(sizes.study.model_names[job.wildcards["model"]])
    if not model.is_bare and job.wildcards["stage"] != "always":
        return Work(units=model.megabytes)
    sts = sizes.get_input_size(job, "sts")
    training = _build_training_pass(model, sizes.config.sts_schedule, sts.rows, 2, sts.tokens)
    return Work(units=model.megabytes, passes=[training])


def _train_encoder(job: PendingJob, sizes: SizeResolver) -> Work:
    plan, text = sizes.study.get_plan(job.wildcards["experiment"]), sizes.rates.text
    model = sizes.get_model_size(plan.recipe.encoder)

    def add_context(table: TableSize, is_pairs: bool) -> TableSize:
        tokens = table.tokens + estimate_context_tokens(plan.experiment.context, text, is_pairs)
        return table.model_copy(update={"tokens": min(tokens, model.max_tokens)})

    triples = add_context(sizes.get_input_size(job, "triples"), is_pairs=False)
    pairs = add_context(sizes.get_input_size(job, "pairs"), is_pairs=True)
    predicts = job.rule == "train_and_predict"
    pair_count = pairs.rows * predicts
    run = RunSize(plan.recipe, model, triples, sizes.get_input_size(job, "examples"), pair_count)
    pair_tokens = pair_count * text.distinct_sentences_per_pair * pairs.tokens
    passes = METHOD_MODELS[plan.method.name](run, sizes)
    passes.append(ModelPass(model, "inference", pair_tokens))
    saves_model = sizes.config.keep_models or not predicts
    return Work(
        units=triples.rows + pair_count, passes=passes, megabytes=model.megabytes * saves_model
    )


COST_MODELS = {
    "prepare_encoder": _prepare_encoder,
    "train_and_predict": _train_encoder,
    "train_model": _train_encoder,
}
