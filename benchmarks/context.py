"""The inputs that the stages share: books, sentences and study directories."""

import json
import os
import tarfile
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

lazy import polars as pl

from benchmarks.harness import NCSSB, ROOT, Timing, count_bytes, measure_command
from ncssb.sources.catalog import PUBLIC_FILES


@dataclass
class BenchmarkContext:
    """The mirror of the public data, a directory for intermediate files, and an older checkout."""

    mirror: Path
    temporary_directory: Path
    baseline: Path | None = None

    def get_public_path(self, name: str) -> Path:
        """Return the mirror's copy of `PUBLIC_FILES[name]`."""
        return self.mirror / PUBLIC_FILES[name].path

    @cached_property
    def book_directories(self) -> dict[str, Path]:
        """Directories with 10% and 100% of the mirror's books, keyed by formatted size."""
        large = self.temporary_directory / "books"
        for archive in sorted(self.mirror.glob("gutenberg/*.tar.xz")):
            with tarfile.open(archive) as tar:
                tar.extractall(large, filter="data")
        small = self.link_files(sorted(large.iterdir())[::10])
        return {f"{count_bytes(path) / 1e6:.0f} MB": path for path in (small, large)}

    def select_books(self, count: int) -> Path:
        """Return a new directory with `count` books, evenly spaced among the mirror's."""
        books = sorted([*self.book_directories.values()][-1].iterdir())
        return self.link_files(books[:: len(books) // count][:count])

    def link_files(self, paths: Sequence[Path]) -> Path:
        """Return a new directory with a hard link to each of `paths`."""
        directory = Path(tempfile.mkdtemp(dir=self.temporary_directory))
        for path in paths:
            os.link(path, directory / path.name)
        return directory

    def write_sentences(self, count: int) -> Path:
        """Return a JSON file of `count` random sentences from 100 books."""
        table = self.temporary_directory / "sentences.parquet"
        if not table.exists():
            measure_command([*NCSSB, "sentences", self.select_books(100), "-o", table])
        path = self.temporary_directory / f"sentences{count}.json"
        path.write_text(json.dumps(pl.read_parquet(table)["text"].sample(count, seed=1).to_list()))
        return path

    def create_study(self, checkout: Path = ROOT) -> Path:
        """Return a new directory in which `checkout` has started the sample study."""
        directory = Path(tempfile.mkdtemp(dir=self.temporary_directory))
        measure_command([*NCSSB, "init", directory], cwd=directory, checkout=checkout)
        return directory

    def build_laptop_files(self, *paths: str) -> list[Path]:
        """Return the absolute `paths` in results/laptop, after building any that are missing."""
        targets = [Path("results/laptop", path) for path in paths]
        if missing := [target for target in targets if not (ROOT / target).exists()]:
            study = ["--configfile", "studies/laptop.yaml", "--config", f"mirror={self.mirror}"]
            measure_command([*NCSSB, "run", *missing, *study])
        return [ROOT / target for target in targets]

    def measure_workflow(
        self,
        target: str,
        config: Mapping[str, object],
        existing_files: Mapping[str, Path],
        *options: str,
    ) -> Timing:
        """Time building `target` in a new study, with `existing_files` linked into its results."""
        directory = self.create_study()
        (directory / "workflow_config.yaml").write_text(json.dumps(config, default=str))
        for name, path in existing_files.items():
            (directory / "results" / name).parent.mkdir(parents=True, exist_ok=True)
            (directory / "results" / name).symlink_to(path)
        return measure_command([*NCSSB, "run", f"results/{target}", *options], cwd=directory)
