"""The tasks of rules/ranker.smk."""

from pathlib import Path

from ncssb.workflow.signatures import Input, Output
from ncssb.workflow.tasks.tables import read_table, scan_table
lazy from ncssb.mining.coverage import extension, search
lazy from ncssb.mining.search import SentenceLimits
lazy from ncssb.ranking import balancing
lazy from ncssb.ranking.quality import ranker as quality
lazy from ncssb.sources import semeval
lazy from ncssb.tiers import holdout


def search_shard(
    shard: Input[Path],
    lexicon: Input[Path],
    candidates: Output[Path],
    pack_directory: Path,
    limits: SentenceLimits,
) -> None:
    """Find one shard's candidate sentences for extending Bronze."""
    table = search.search_shard(read_table(shard), read_table(lexicon), pack_directory, limits)
    table.write_parquet(candidates)


def extend_bronze(
    bronze: Input[Path],
    natural: Input[Path],
    candidates: Input[list[Path]],
    lexicon: Input[Path],
    sentence_encoder: Input[Path],
    extended: Output[Path],
    device: str,
) -> None:
    """Add triples for the senses that `bronze` covers poorly."""
    tables = read_table(bronze), read_table(natural), read_table(candidates), read_table(lexicon)
    table = extension.extend_bronze(*tables, sentence_encoder, device)
    table.write_parquet(extended)


def read_candidates(gold: Input[Path], candidates: Input[Path], labeled: Output[Path]) -> None:
    """Label each of `candidates` by whether it is in `gold`."""
    semeval.read_candidates(gold, candidates).write_parquet(labeled)


def hold_out_candidates(
    candidates: Input[Path], pairs: Input[list[Path]], selected: Output[Path]
) -> None:
    """Remove the idioms of the evaluation pairs from the labeled `candidates`."""
    holdout.hold_out_idioms(read_table(candidates), read_table(pairs)).write_parquet(selected)


def fit_quality_ranker(
    candidates: Input[Path], model: Input[Path], ranker: Output[Path], device: str
) -> None:
    """Fit the quality ranker on the labeled `candidates`."""
    quality.fit_quality_ranker(read_table(candidates), model, device).write(ranker)


def rank_shard(
    triples: Input[Path],
    ranker: Input[Path],
    model: Input[Path],
    ranking: Output[Path],
    shard_index: int,
    shard_count: int,
    device: str,
) -> None:
    """Score one shard of `triples` with the quality ranker."""
    fitted = quality.QualityRanker.read(ranker)
    scores = quality.rank_shard(
        scan_table(triples), fitted, model, shard_index, shard_count, device
    )
    scores.write_parquet(ranking)


def balance_ranking(
    triples: Input[Path], ranking: Input[list[Path]], balanced: Output[Path]
) -> None:
    """Merge the shards' scores, and discount them so that no sense dominates."""
    balancing.balance_ranking(read_table(triples), read_table(ranking)).write_parquet(balanced)
