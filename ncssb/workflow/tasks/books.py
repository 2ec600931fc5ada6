"""The tasks of rules/books.smk."""

import logging
from pathlib import Path

from ncssb.workflow.signatures import Input, Output
from ncssb.workflow.tasks.tables import read_table
lazy from ncssb.corpus import sharding
lazy from ncssb.mining import bronze as bronze_mining
lazy from ncssb.mining.search import SentenceLimits


def pack_books(
    source: Input[Path], pack: Output[Path], catalog: Output[Path], name: str, text_column: str
) -> None:
    """Clean the books of `source` into the pack `name`, and list them in `catalog`."""
    sharding.pack_books(source, pack, name, text_column).write_parquet(catalog)


def shard_books(
    catalogs: Input[list[Path]],
    ebooks: Input[Path | None],
    shards: Output[list[Path]],
    catalog: Output[Path],
    summary: Output[Path],
) -> None:
    """Deduplicate the books of all packs, and partition them into `shards`."""
    table, corpus_summary = sharding.shard_books(read_table(catalogs), shards, len(shards), ebooks)
    table.write_parquet(catalog)
    corpus_summary.write(summary)


def mine_shard(
    shard: Input[Path],
    lexicon: Input[Path],
    mined: Output[Path],
    pack_directory: Path,
    limits: SentenceLimits,
) -> None:
    """Mine triples from one shard. The packs are no input, since `shard` has its books' hashes."""
    table, counts = bronze_mining.mine_shard(
        read_table(shard), read_table(lexicon), pack_directory, limits
    )
    logging.getLogger(__name__).info("%s", counts.describe())
    table.write_parquet(mined)


def merge_bronze(mined: Input[list[Path]], bronze: Output[Path]) -> None:
    """Merge the triples of all shards."""
    bronze_mining.merge_bronze(read_table(mined)).write_parquet(bronze)
