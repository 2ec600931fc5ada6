"""The sizes of a run's inputs: measured if they exist, and otherwise predicted or assumed."""

from functools import cache, cached_property
from pathlib import Path

lazy import polars as pl

from ncssb.errors import InputError
from ncssb.storage.enums import Origin
from ncssb.workflow.estimation.jobs import PendingJob, PendingRun
from ncssb.workflow.estimation.models import find_model_directory, read_model_size
from ncssb.workflow.estimation.rates import ModelSize, Rates, TableSize
lazy from ncssb.corpus.directories import list_files

_SPECIAL_TOKEN_COUNT = 2
_LINE_SUFFIXES = (".csv", ".tsv", ".txt", ".jsonl")


class SizeResolver:
    """The sizes of one run's tables, books and models.

    Attributes:
        assumptions: A sentence for each size that is neither measured nor known.
        predicted: The size of each output of the jobs that have been estimated so far.
        generated_rows: The stories that those jobs generate, by the key of their shared store.
        get_model_size: A cached function from a model's name to its `ModelSize`.
    """

    def __init__(self, run: PendingRun, rates: Rates) -> None:
        self.study, self.config, self.rates = run.study, run.study.config, rates
        self.assumptions: list[str] = []
        self.predicted: dict[str, TableSize] = {}
        self.generated_rows: dict[tuple[str, ...], float] = {}
        self.get_model_size = cache(self._find_model_size)
        self._pending_outputs = {path for job in run.jobs for path in job.outputs}
        self._measure_table = cache(self._read_table_size)

    def add_assumption(self, text: str) -> None:
        """Record `text`, unless it is recorded already."""
        if text not in self.assumptions:
            self.assumptions.append(text)

    def get_input_size(self, job: PendingJob, name: str) -> TableSize:
        """Return the size of the concatenated tables of the input `name`."""
        return concatenate_sizes([self.get_table_size(path) for path in job.inputs[name]])

    def get_table_size(self, path: str) -> TableSize:
        """Return the size of a pending job's output, or of an existing Parquet file."""
        return self.predicted[path] if path in self.predicted else self._measure_table(path)

    def get_source_size(self, key: str, public_key: str | None = None) -> TableSize:
        """Return the size of the source `key`, whose public file is `public_key` or `key`."""
        public = self.rates.tables[public_key or key]
        if (value := self.config.get_setting(key)) == "public":
            return public
        path = self.study.sources.resolve_input(self.study.sources.get_path(key))
        if path.is_file() and path.suffix.lower() in _LINE_SUFFIXES:
            self.add_assumption(
                "A source that is not public has one row per line, and sentences of the same"
                " length as the public one."
            )
            return public.resize(max(0, count_lines(path) - 1))
        self.add_assumption(f"`{key}` ({value}) has {public.rows:,.0f} rows.")
        return public

    @cached_property
    def idiom_count(self) -> float:
        """The number of idioms in the study's lexicon."""
        return self.get_source_size("sources.lexicon").rows

    @cached_property
    def corpus_mb(self) -> float:
        """The megabytes of text in all books."""
        return sum(map(self.get_pack_mb, self.study.sources.packs))

    def get_pack_mb(self, pack: str) -> float:
        """Return the megabytes of text in one source of books."""
        books, source = self.rates.books, self.study.sources.packs[pack]
        pack_path = f"{self.study.work_directory}/packs/{pack}.parquet"
        if pack_path not in self._pending_outputs and Path(pack_path).exists():
            return Path(pack_path).stat().st_size / 1e6 * books.pack_ratio
        if str(source) not in self._pending_outputs and Path(source).exists():
            files = (
                [*map(Path, list_files(Path(source)))] if Path(source).is_dir() else [Path(source)]
            )
            return sum(map(self._estimate_text_mb, files))
        if ebook_lists := self.study.sources.get_ebook_list_paths():
            text = self.study.sources.resolve_input(ebook_lists[0]).read_text(errors="replace")
            self.add_assumption(f"An ebook has {books.mb_per_ebook} MB of text.")
            return books.mb_per_ebook * sum(
                word.isdigit() for line in text.splitlines() for word in line.split("#")[0].split()
            )
        self.add_assumption(
            f"Gutenberg's feed has {books.feed_mb / 1e3:.0f} GB of text, as the size of the"
            " paper's Bronze implies."
        )
        return books.feed_mb

    def _estimate_text_mb(self, path: Path) -> float:
        ratio = self.rates.books.compression_ratios.get(path.suffix.lower(), 1)
        if ratio != 1:
            self.add_assumption(f"Books in {path.suffix} files are compressed {ratio} times.")
        return ratio * path.stat().st_size / 1e6 if path.is_file() else 0

    def _find_model_size(self, name: str) -> ModelSize:
        directory = find_model_directory(name, Path(self.study.get_model_path(name)))
        size = read_model_size(directory) if directory else None
        if size := size or self.rates.models.get(name.partition("@")[0]):
            return size
        self.add_assumption(
            f"The size of {name} is unknown until it is fetched and has a transformer's"
            f" config.json. It is taken to be a bare {self.rates.default_model}."
        )
        return self.rates.models[self.rates.default_model]

    def _read_table_size(self, path: str) -> TableSize:
        try:
            table = pl.scan_parquet(path, glob=False)
            columns = table.collect_schema().names()
            fields = {"rows": pl.len()}
            if text := next((c for c in ("idiomatic", "first", "target") if c in columns), None):
                tokens = pl.col(text).str.len_bytes().mean() / self.rates.text.characters_per_token
                fields["tokens"] = tokens + _SPECIAL_TOKEN_COUNT
            if {"incorrect", "id", "idiom"} <= set(columns):
                has_incorrect = pl.col("incorrect").is_not_null()
                is_gold = pl.col("id").str.starts_with(f"{Origin.GOLD}:")
                fields["incorrect_share"] = has_incorrect.mean()
                fields["triplet_only_share"] = (has_incorrect & is_gold).mean()
                fields["idioms"] = pl.col("idiom").n_unique()
            return TableSize(**table.select(**fields).fill_null(0).collect().row(0, named=True))
        except pl.exceptions.PolarsError as error:
            raise InputError(f"{path}: is not a Parquet table. Delete it to rebuild it.") from error


def concatenate_sizes(sizes: list[TableSize]) -> TableSize:
    """Return the size of the concatenation of tables."""
    if not (row_count := sum(size.rows for size in sizes)):
        return TableSize()
    means = {
        name: sum(getattr(size, name) * size.rows for size in sizes) / row_count
        for name in ("tokens", "incorrect_share", "triplet_only_share")
    }
    return TableSize(rows=row_count, idioms=max(size.idioms for size in sizes), **means)


def count_lines(path: Path) -> int:
    """Return the number of lines that are not blank."""
    with path.open("rb") as file:
        return sum(bool(line.strip()) for line in file)
