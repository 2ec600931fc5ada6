"""The cost models of downloads, books, tiers, augmentation and results."""

from collections.abc import Callable
from pathlib import Path

from ncssb.workflow.estimation.jobs import PendingJob
from ncssb.workflow.estimation.models import find_cached_directory
from ncssb.workflow.estimation.sizes import SizeResolver
from ncssb.workflow.estimation.work import Work


def estimate_constant(job: PendingJob, sizes: SizeResolver) -> Work:
    """The model of a job whose cost hardly depends on its input."""
    return Work(units=1)


def build_source_model(key: str) -> Callable[[PendingJob, SizeResolver], Work]:
    """Return the model of a job that converts the source `key` to a table."""
    return lambda job, sizes: Work(sizes.get_source_size(key))


def build_copy_model(input_name: str) -> Callable[[PendingJob, SizeResolver], Work]:
    """Return the model of a job whose output has the rows of its input `input_name`."""
    return lambda job, sizes: Work(sizes.get_input_size(job, input_name))


def _fetch_file(job: PendingJob, sizes: SizeResolver) -> Work:
    path = job.wildcards["path"]
    if path.startswith("gutenberg/"):
        megabytes = sizes.get_pack_mb("gutenberg") / sizes.rates.books.compression_ratios[".zip"]
    else:
        megabytes = sizes.rates.download_mb[path]
    return Work(units=megabytes, megabytes=megabytes)


def _fetch_ebooks(job: PendingJob, sizes: SizeResolver) -> Work:
    return Work(units=sizes.get_pack_mb("gutenberg"))


def _fetch_model(job: PendingJob, sizes: SizeResolver) -> Work:
    name = sizes.study.model_names[job.wildcards["model"]]
    is_local = Path(name).expanduser().is_dir() or find_cached_directory(name)
    # A download fills the hub's cache as well as the study's directory.
    return Work(units=sizes.get_model_size(name).megabytes * (1 if is_local else 2))


def _import_pairs(job: PendingJob, sizes: SizeResolver) -> Work:
    return Work(sizes.get_source_size(f"splits.{job.wildcards['split']}.pairs", "pairs"))


def _import_review(job: PendingJob, sizes: SizeResolver) -> Work:
    return Work(sizes.get_source_size("sources.review", "sources.gold"))


def _pack_books(job: PendingJob, sizes: SizeResolver) -> Work:
    return Work(units=sizes.get_pack_mb(job.wildcards["pack"]))


def _shard_books(job: PendingJob, sizes: SizeResolver) -> Work:
    return Work(units=sizes.corpus_mb)


def _mine_shard(job: PendingJob, sizes: SizeResolver) -> Work:
    rates, shard_count = sizes.rates, sizes.config.mining.shards
    bronze = rates.tables["bronze"]
    lexicon_scale = sizes.idiom_count / rates.tables["sources.lexicon"].rows
    row_count = bronze.rows * lexicon_scale * sizes.corpus_mb / rates.books.laptop_mb
    if "sample" in sizes.study.sources.packs:  # its books are written to contain the senses
        row_count += rates.books.sample_bronze_rows
    sources = sizes.config.sources
    if (sources.lexicon, *sources.books) not in (("public", "gutenberg"), ("sample", "sample")):
        sizes.add_assumption(
            f"Bronze has {row_count:,.0f} rows, as if idioms and senses were as frequent as the"
            " public lexicon's are in Gutenberg's books. For a closer estimate, first build"
            f" {sizes.study.get_tier_path('bronze')}."
        )
    counts = {"rows": row_count / shard_count, "idioms": bronze.idioms * lexicon_scale}
    return Work(bronze.model_copy(update=counts), units=sizes.corpus_mb / shard_count)


def _search_shard(job: PendingJob, sizes: SizeResolver) -> Work:
    return Work(units=sizes.corpus_mb / sizes.config.mining.shards)


def _take_top(job: PendingJob, sizes: SizeResolver) -> Work:
    pool = sizes.get_input_size(job, "triples")
    if "percent" in job.wildcards:
        row_count = sizes.get_input_size(job, "bronze").rows * int(job.wildcards["percent"]) / 100
    else:
        row_count = sizes.get_input_size(job, "reference").rows
    tier = pool.resize(min(row_count, pool.rows))
    if job.wildcards["ranker"] == "silver" and pool.rows:  # word overlap favors short sentences
        scale = (tier.rows / pool.rows) ** sizes.rates.text.silver_length_exponent
        tier = tier.model_copy(update={"tokens": scale * tier.tokens})
    return Work(tier)


def _draw_control(job: PendingJob, sizes: SizeResolver) -> Work:
    bronze = sizes.get_input_size(job, "bronze")
    return Work(bronze.resize(sizes.get_input_size(job, "reference").rows))


def _hold_out_idioms(job: PendingJob, sizes: SizeResolver) -> Work:
    tables, size = sizes.rates.tables, sizes.get_input_size(job, "triples")
    return Work(size.resize(size.rows * tables["bronze.heldout"].rows / tables["bronze"].rows))


def _sample_corpus(job: PendingJob, sizes: SizeResolver) -> Work:
    sample_mb = sizes.config.augmentation.books * sizes.rates.books.mb_per_ebook
    return Work(units=min(sizes.corpus_mb, sample_mb))


def _read_word2vec(job: PendingJob, sizes: SizeResolver) -> Work:
    path = sizes.study.sources.resolve_input(job.inputs["source"][0])
    return Work(units=path.stat().st_size / 1e6)


def _augment(job: PendingJob, sizes: SizeResolver) -> Work:
    triples = sizes.get_input_size(job, "triples")
    return Work(triples.resize(2 * triples.rows))


def _score_experiment(job: PendingJob, sizes: SizeResolver) -> Work:
    pair_count = sizes.get_input_size(job, "pairs").rows
    score_count = len(job.inputs["similarities"]) * sizes.config.report.replicates
    return Work(units=pair_count * score_count)


def _predict_by_rule(job: PendingJob, sizes: SizeResolver) -> Work:
    return Work(units=sizes.get_input_size(job, "pairs").rows)


def _write_report(job: PendingJob, sizes: SizeResolver) -> Work:
    return Work(units=len(sizes.study.list_figures()))


COST_MODELS = {
    "fetch_file": _fetch_file,
    "fetch_ebooks": _fetch_ebooks,
    "fetch_model": _fetch_model,
    "read_lexicon": build_source_model("sources.lexicon"),
    "list_idioms": build_copy_model("lexicon"),
    "import_pairs": _import_pairs,
    "read_semeval": build_source_model("sources.examples"),
    "read_gold": build_source_model("sources.gold"),
    "import_review": _import_review,
    "select_sts": build_source_model("sources.sts"),
    "select_examples": build_source_model("sources.examples"),
    "read_candidates": build_source_model("sources.candidates"),
    "hold_out_candidates": build_copy_model("candidates"),
    "pack_books": _pack_books,
    "shard_books": _shard_books,
    "mine_shard": _mine_shard,
    "search_shard": _search_shard,
    "merge_bronze": build_copy_model("mined"),
    "rank_by_word_overlap": build_copy_model("triples"),
    "balance_ranking": build_copy_model("triples"),
    "take_top": _take_top,
    "take_top_at_size": _take_top,
    "draw_control": _draw_control,
    "hold_out_idioms": _hold_out_idioms,
    "select_data": build_copy_model("tiers"),
    "sample_corpus": _sample_corpus,
    "fit_tfidf": _sample_corpus,
    "fit_word2vec": _sample_corpus,
    "read_word2vec": _read_word2vec,
    "augment": _augment,
    "predict_by_rule": _predict_by_rule,
    "score_experiment": _score_experiment,
    "write_report": _write_report,
}
