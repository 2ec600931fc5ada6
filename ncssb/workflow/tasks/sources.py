"""The tasks of rules/sources.smk."""

from pathlib import Path
from typing import Annotated

from ncssb.workflow.signatures import Input, Output, SharedStore
from ncssb.workflow.tasks.tables import read_table
lazy from ncssb.sources import download, models, semeval
lazy from ncssb.sources import lexicon as lexicon_reader
lazy from ncssb.sources import pairs as pair_reader
lazy from ncssb.storage.enums import Origin


def fetch_file(
    file: Output[Path],
    url: str,
    sha256: str | None,
    mirror_path: str,
    mirror: Path | None,
    partial_directory: Annotated[Path, SharedStore(key_inputs=())],
) -> None:
    """Download `url`, or copy `mirror_path` from `mirror`, and verify `sha256`."""
    download.fetch_file(file, url, sha256, mirror_path, mirror, partial_directory)


def fetch_ebooks(
    ebooks: Input[Path],
    archive: Output[Path],
    rsync: str,
    partial_directory: Annotated[Path, SharedStore(key_inputs=("ebooks",))],
) -> None:
    """Download the ebook numbers in `ebooks` from the rsync module `rsync`."""
    download.fetch_ebooks(archive, ebooks, rsync, partial_directory)


def fetch_model(
    local_directory: Input[Path | None],
    model_directory: Output[Path],
    reference: Output[Path],
    name: str,
) -> None:
    """Copy the model `name` from `local_directory` or the hub, and record its revision."""
    models.fetch_model(model_directory, name, local_directory).write(reference)


def read_lexicon(source: Input[Path], lexicon: Output[Path]) -> None:
    """Convert a lexicon file to Parquet."""
    lexicon_reader.read_lexicon(source).write_parquet(lexicon)


def list_idioms(lexicon: Input[Path], idioms: Output[Path]) -> None:
    """Write the lexicon without its meanings."""
    lexicon_reader.list_idioms(read_table(lexicon)).write_parquet(idioms)


def import_pairs(
    pairs: Input[Path],
    labels: Input[Path | None],
    sts: Input[list[Path]],
    table: Output[Path],
    split: str,
) -> None:
    """Convert a split's pairs to Parquet. Without `labels`, derive them from `pairs` and `sts`."""
    pair_reader.import_pairs(pairs, labels, sts, split).write_parquet(table)


def read_semeval(source: Input[Path], triples: Output[Path]) -> None:
    """Convert SemEval's training data to triples."""
    semeval.read_examples(source).write_parquet(triples)


def read_gold(source: Input[Path], triples: Output[Path]) -> None:
    """Convert the Gold set, whose rows have the correct paraphrase first, to triples."""
    semeval.read_examples(source, True, Origin.GOLD).write_parquet(triples)
