"""The cost models of the detector, and of the tiers that a model selects or ranks."""

from ncssb.workflow.estimation.costs.data import (
    build_source_model,
    estimate_constant,
)
from ncssb.workflow.estimation.jobs import PendingJob
from ncssb.workflow.estimation.sizes import SizeResolver
from ncssb.workflow.estimation.work import ModelPass, Work

# As in ncssb.ranking.quality, which imports torch. A row's prototypes are shared with other rows.
RANKER_LAYER_COUNT = 6
_RANKER_SENTENCES_PER_ROW = 2
# A quarter of the classified uses are scored, each with one masked input per token of its sense.
_SENSE_FIT_TOKENS_PER_USE = 20


def list_detector_passes(use_count: float, sizes: SizeResolver) -> list[ModelPass]:
    """Return the work of classifying `use_count` matches and of choosing their senses."""
    detection = sizes.config.detection
    classifier = sizes.get_model_size(detection.classifier_encoder)
    if detection.classifier == "trained":
        classifier = classifier.keep_layers(detection.training.layer_count)
    tokens = use_count * sizes.rates.methods.usage_tokens
    sense_encoder = sizes.get_model_size(detection.sense_encoder)
    return [ModelPass(model, "inference", tokens) for model in (classifier, sense_encoder)]


def _count_natural_candidates(sizes: SizeResolver) -> float:
    rates, natural = sizes.rates, sizes.config.natural
    is_builtin = natural.lexicon == "builtin"
    idiom_count = rates.tables["builtin_lexicon"].rows if is_builtin else sizes.idiom_count
    lexicon_scale = idiom_count / rates.tables["sources.lexicon"].rows
    candidates = rates.tables["natural_candidates"]
    row_count = candidates.rows * sizes.corpus_mb / rates.books.laptop_mb
    return lexicon_scale * min(row_count, candidates.idioms * natural.max_rows_per_idiom)


def _find_uses(job: PendingJob, sizes: SizeResolver) -> Work:
    return Work(units=sizes.corpus_mb / sizes.config.mining.shards)


def _merge_uses(job: PendingJob, sizes: SizeResolver) -> Work:
    return Work(sizes.rates.tables["natural_candidates"].resize(_count_natural_candidates(sizes)))


def _classify_uses(job: PendingJob, sizes: SizeResolver) -> Work:
    candidates = sizes.get_input_size(job, "candidates")
    shard = candidates.resize(candidates.rows / sizes.config.natural.shards)
    return Work(shard, passes=list_detector_passes(shard.rows, sizes))


def _score_senses(job: PendingJob, sizes: SizeResolver) -> Work:
    uses = sizes.get_input_size(job, "uses")
    tokens = uses.rows * _SENSE_FIT_TOKENS_PER_USE
    models = map(sizes.get_model_size, sizes.config.natural.list_model_names())
    return Work(uses, passes=[ModelPass(model, "inference", tokens) for model in models])


def _select_natural(job: PendingJob, sizes: SizeResolver) -> Work:
    tables = sizes.rates.tables
    kept_share = tables["natural"].rows / tables["natural_candidates"].rows
    return Work(tables["natural"].resize(kept_share * sizes.get_input_size(job, "scored").rows))


def _extend_bronze(job: PendingJob, sizes: SizeResolver) -> Work:
    tables, bronze = sizes.rates.tables, sizes.get_input_size(job, "bronze")
    lexicon_scale = sizes.idiom_count / tables["sources.lexicon"].rows
    row_count = bronze.rows * (1 + tables["plural"].rows / tables["bronze"].rows)
    row_count += sizes.get_input_size(job, "natural").rows + lexicon_scale * tables["placed"].rows
    counts = {"rows": row_count, "idioms": lexicon_scale * tables["placed"].idioms}
    encoder = sizes.get_model_size(sizes.config.coverage.sentence_encoder)
    tokens = sizes.idiom_count * sizes.rates.methods.extension_tokens_per_idiom
    return Work(bronze.model_copy(update=counts), passes=[ModelPass(encoder, "inference", tokens)])


def _build_ranker_pass(row_count: float, tokens: float, sizes: SizeResolver) -> ModelPass:
    model = sizes.get_model_size(sizes.config.ranker.model).keep_layers(RANKER_LAYER_COUNT)
    return ModelPass(model, "half_inference", row_count * _RANKER_SENTENCES_PER_ROW * tokens)


def _fit_quality_ranker(job: PendingJob, sizes: SizeResolver) -> Work:
    candidates = sizes.get_input_size(job, "candidates")
    passes = [_build_ranker_pass(candidates.rows, candidates.tokens, sizes)]
    return Work(units=candidates.rows, passes=passes)


def _rank_shard(job: PendingJob, sizes: SizeResolver) -> Work:
    triples = sizes.get_input_size(job, "triples")
    shard = triples.resize(triples.rows / sizes.config.ranker.shards)
    return Work(shard, passes=[_build_ranker_pass(shard.rows, shard.tokens, sizes)])


def _select_usage_examples(job: PendingJob, sizes: SizeResolver) -> Work:
    return Work(units=sizes.get_source_size("detection.magpie").rows)


def _train_usage_classifier(job: PendingJob, sizes: SizeResolver) -> Work:
    training, methods = sizes.config.detection.training, sizes.rates.methods
    example_count = (
        sizes.get_source_size("detection.magpie").rows * methods.classifier_example_share
    )
    tokens = example_count * training.schedule.epochs * methods.usage_tokens
    model = sizes.get_model_size(training.encoder).keep_layers(training.layer_count)
    return Work(units=1, passes=[ModelPass(model, "training", tokens)])


def _evaluate_detection(job: PendingJob, sizes: SizeResolver) -> Work:
    tables, methods = sizes.rates.tables, sizes.rates.methods
    scale = sizes.get_input_size(job, "magpie").rows / tables["detection.magpie"].rows
    passes = list_detector_passes(scale * methods.detection_usages, sizes)
    # Retrieval embeds each text for the base encoder and for two span weights.
    tokens = 3 * scale * tables["retrieval"].rows * tables["retrieval"].tokens
    encoder = sizes.get_model_size(sizes.config.training.encoder)
    return Work(units=1, passes=[*passes, ModelPass(encoder, "inference", tokens)])


COST_MODELS = {
    "find_uses": _find_uses,
    "merge_uses": _merge_uses,
    "classify_uses": _classify_uses,
    "score_senses": _score_senses,
    "select_natural": _select_natural,
    "extend_bronze": _extend_bronze,
    "fit_quality_ranker": _fit_quality_ranker,
    "rank_shard": _rank_shard,
    "import_magpie": build_source_model("detection.magpie"),
    "import_subtask_a": estimate_constant,
    "import_idiolink": estimate_constant,
    "select_usage_examples": _select_usage_examples,
    "train_usage_classifier": _train_usage_classifier,
    "evaluate_detection": _evaluate_detection,
}
