"""The cost models of glosses and generated inferences, and the tokens that a context adds."""

import math
from itertools import pairwise

from ncssb.experiments.names import Context, Data
from ncssb.workflow.estimation.costs.data import build_copy_model, estimate_constant
from ncssb.workflow.estimation.jobs import PendingJob
from ncssb.workflow.estimation.rates import TextRates
from ncssb.workflow.estimation.sizes import SizeResolver
from ncssb.workflow.estimation.work import RELATION_COUNT, ModelPass, Work, count_generated_tokens
from ncssb.workflow.plan import HOLDOUT_SUFFIX


def estimate_context_tokens(context: Context, text: TextRates, is_pairs: bool) -> float:
    """Return the tokens that `context` adds to a sentence of triples, or of evaluation pairs."""
    tokens = text.tokens_per_inference * context.inferences
    if context.paragraph and not is_pairs:  # pairs have no neighbors
        tokens += text.paragraph_tokens
    glossed_share = text.glossed_pair_share if is_pairs else 1
    points = [(0, 0.0), *sorted(text.tokens_by_gloss_count.items())]
    for (start_count, start_tokens), (end_count, end_tokens) in pairwise(points):
        share = (context.glosses - start_count) / (end_count - start_count)
        tokens += glossed_share * min(1, max(0, share)) * (end_tokens - start_tokens)
    return tokens


def _train_generator(job: PendingJob, sizes: SizeResolver) -> Work:
    inference = sizes.config.inference
    sequences = sizes.rates.tables["generator_sequences"]
    if {inference.examples, inference.atomic} != {"public"}:
        sizes.add_assumption("The generator's training data has the size of the public data.")
    model = sizes.get_model_size(inference.model)
    tokens = sequences.rows * sequences.tokens * inference.schedule.epochs
    # Only the tokens that have a label pass the output layer.
    output_weights = sizes.rates.methods.generator_label_share * model.width * model.vocabulary
    tokens *= 1 + output_weights / model.weight_count
    steps = inference.schedule.epochs * math.ceil(sequences.rows / inference.schedule.batch_size)
    passes = [ModelPass(model, "training", tokens, steps)]
    return Work(passes=passes, megabytes=model.megabytes)


def _convert_paracomet(job: PendingJob, sizes: SizeResolver) -> Work:
    return Work(units=sizes.get_model_size(sizes.config.inference.model).megabytes)


def _list_stories(job: PendingJob, sizes: SizeResolver) -> Work:
    table, text = sizes.get_input_size(job, "table"), sizes.rates.text
    is_each = "each" in job.wildcards["scope"]
    if job.wildcards["table"] == "pairs":
        stories_per_row = text.distinct_sentences_per_pair if is_each else text.stories_per_pair
    else:
        stories_per_row = 2 + table.incorrect_share if is_each else 1
    return Work(table.resize(table.rows * stories_per_row))


def _count_new_stories(job: PendingJob, story_count: float, sizes: SizeResolver) -> float:
    """Jobs share a store, and the top rows of a ranking include those of every smaller tier."""
    family = job.wildcards["table"]
    if family != "pairs" and not family.endswith(HOLDOUT_SUFFIX):
        data = Data.parse(family)
        if len(data.tiers) == 1 and not data.tiers[0].control and not data.augmentation:
            family = data.tiers[0].kind
    key = (family, job.wildcards["scope"], job.wildcards["shard"])
    stored_count = sizes.generated_rows.get(key, 0)
    sizes.generated_rows[key] = max(stored_count, story_count)
    return max(0, story_count - stored_count)


def _generate_inferences(job: PendingJob, sizes: SizeResolver) -> Work:
    inference, stories = sizes.config.inference, sizes.get_input_size(job, "stories")
    shard = stories.resize(stories.rows / inference.shards)
    if not sizes.config.create_generator().uses_model:
        return Work(shard)
    model = sizes.get_model_size(inference.model)
    story_count = _count_new_stories(job, shard.rows, sizes)
    is_wide = "wide" in job.wildcards["scope"]
    story_tokens = stories.tokens + is_wide * sizes.rates.text.paragraph_tokens
    # ParaCOMET's relations share a prefix, or two in a wide story. A prompt is read for each.
    prefix_count = RELATION_COUNT if inference.generator == "prompt" else 1 + is_wide
    generated_tokens = story_count * count_generated_tokens(inference.beams, inference.max_tokens)
    passes = [
        ModelPass(model, "inference", story_count * prefix_count * story_tokens),
        ModelPass(model, "generation", generated_tokens),
    ]
    return Work(shard, passes=passes)


COST_MODELS = {
    "read_glossary": estimate_constant,
    "look_up_glosses": build_copy_model("table"),
    "train_generator": _train_generator,
    "convert_paracomet": _convert_paracomet,
    "list_stories": _list_stories,
    "generate_inferences": _generate_inferences,
    "add_context": build_copy_model("table"),
}
