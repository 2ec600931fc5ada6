"""Resolving a source setting (a path, `sample` or `public`) to the file that a rule reads."""

import os
import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from snakemake.io import ancient

from ncssb.errors import InputError
from ncssb.sources.catalog import PUBLIC_FILES, PublicFile
from ncssb.storage.hashing import hash_value
from ncssb.workflow.bundle import PACKAGE
from ncssb.workflow.schema import Config
from ncssb.workflow.source_hashing import fingerprint_source

_MARKER_DIRECTORY = Path(".snakemake/ncssb/sources")
_DIGEST_DIRECTORY = Path(".snakemake/ncssb/digests")
_SAMPLE = PACKAGE / "sample"
_FEED = "gutenberg/txt-files.tar.zip"
# For each setting: its sample file, and its key in PUBLIC_FILES.
_BUILTIN_SOURCES: dict[str, tuple[str | None, str | None]] = {
    "sources.lexicon": ("lexicon.csv", "lexicon"),
    "sources.examples": ("train_data.csv", "examples"),
    "sources.gold": ("gold_dataset.csv", "gold"),
    "sources.candidates": ("all_chunks.csv", "candidates"),
    "sources.sts": ("sts.csv", "sts"),
    "sources.glossary": ("glossary.csv", "wordnet"),
    "sources.dictionary": (None, "wordnet"),
    "splits.dev.pairs": ("dev.csv", "dev"),
    "splits.dev.labels": ("dev.gold.csv", "dev-labels"),
    "splits.eval.pairs": ("eval.csv", "eval"),
    "splits.eval.labels": ("eval.gold.csv", None),
    "inference.examples": (None, "gold-inferences"),
    "inference.atomic": (None, "atomic"),
    "detection.magpie": ("usages.csv", None),
    "detection.subtask_a.train": ("subtask_a/train.csv", "subtask-a-train"),
    "detection.subtask_a.dev": ("subtask_a/dev.csv", "subtask-a-dev"),
    "detection.subtask_a.dev_labels": ("subtask_a/dev_gold.csv", "subtask-a-dev-labels"),
    "detection.idiolink.queries": ("retrieval/queries.json", "idiolink-queries"),
    "detection.idiolink.documents": ("retrieval/indexes.json", "idiolink-documents"),
}


def make_slug(name: str) -> str:
    """Return a readable file name that is unique to `name`."""
    readable = re.sub(r"[^A-Za-z0-9]+", "-", Path(name.partition("@")[0]).name).strip("-")
    return f"{readable[:40]}-{hash_value(name)[:6]}"


class SourceResolver:
    """Maps config keys to rule inputs. An unset or missing source raises InputError."""

    def __init__(
        self, config: Config, work_directory: Path, is_dry_run: Callable[[], bool]
    ) -> None:
        self._config, self._work_directory, self._is_dry_run = config, work_directory, is_dry_run
        self._markers: dict[tuple[Path, bool], str] = {}
        self._paths_by_marker: dict[str, Path] = {}

    def get_path(self, key: str) -> str:
        """Return the rule input for a setting such as `sources.gold`."""
        value = self._config.get_setting(key)
        sample, public = _BUILTIN_SOURCES.get(key, (None, None))
        if value is None:
            raise InputError(f"This target needs `{key}`, which is not set.")
        if value == "sample" and sample:
            return self.track_path(_SAMPLE / sample)
        if value == "public" and public:
            return self._get_download_path(public)
        return self.track_path(self._require_path(key, value))

    def _get_download_path(self, name: str) -> str:
        return f"{self._work_directory}/sources/{self._downloads[name].path}"

    def track_path(self, path: Path, is_corpus: bool = False) -> str:
        """Return a marker file that stands for `path`, named by the digest of its content.

        Snakemake reruns a job whose inputs' names change, and `ancient` makes it ignore their
        modification times. So a job reruns exactly when the content changes. The name does not
        depend on the location of the study or of the package, so either can move.
        """
        if (path, is_corpus) not in self._markers:
            content = fingerprint_source(path, _DIGEST_DIRECTORY, is_corpus)
            roots = (root for root in (PACKAGE, Path.cwd()) if path.is_relative_to(root))
            name = str(next(map(path.relative_to, roots), path))
            marker = _MARKER_DIRECTORY / content / make_slug(name)
            if not marker.exists():
                marker.parent.mkdir(parents=True, exist_ok=True)
                marker.write_bytes(os.fsencode(f"{name}\n"))
            self._markers[path, is_corpus] = str(marker)
            self._paths_by_marker[str(marker)] = path.absolute()
        return ancient(self._markers[path, is_corpus])

    def resolve_input(self, rule_input: str | Path) -> Path:
        """Return the source that a marker stands for. Any other path is returned unchanged."""
        return self._paths_by_marker.get(str(rule_input)) or Path(str(rule_input))

    def get_download_params(self, path: str) -> dict[str, str | None]:
        """Return the parameters of `fetch_file` for the file at `path` within a mirror."""
        file = next(file for file in self._downloads.values() if file.path == path)
        return {"url": file.url, "sha256": file.sha256, "mirror_path": path}

    @cached_property
    def _downloads(self) -> dict[str, PublicFile]:
        feed = PublicFile(
            _FEED, self._config.gutenberg.feed, None, "public domain", "Project Gutenberg"
        )
        return PUBLIC_FILES | {"feed": feed}

    def get_pair_inputs(self, split: str) -> dict[str, str | list[str]]:
        """Return a split's pairs with its labels, or with the STS files to derive them from."""
        pairs, key = self.get_path(f"splits.{split}.pairs"), self._config.get_label_key(split)
        value = self._config.get_setting(key)
        if value == "public" and (key == "sources.sts" or split == "eval"):
            # Evaluation pairs come from any split of the STS Benchmark.
            sts = [self._get_download_path(name) for name in ("sts", "sts-dev", "sts-test")]
            return {"pairs": pairs, "labels": [], "sts": sts}
        if key == "sources.sts":
            return {"pairs": pairs, "labels": [], "sts": [self.get_path(key)] if value else []}
        return {"pairs": pairs, "labels": self.get_path(key), "sts": []}

    @cached_property
    def packs(self) -> dict[str, Path | str]:
        """Each source of books by name: a path of the user's, or the output of a rule."""
        packs: dict[str, Path | str] = {}
        for entry in self._config.sources.books:
            if entry == "gutenberg":
                packs |= self._find_gutenberg_packs()
            elif entry == "sample":
                packs["sample"] = _SAMPLE / "books"
            else:
                packs[f"own-{make_slug(entry)}"] = self._require_path("sources.books", entry)
        return packs

    def get_pack_source(self, pack: str) -> str:
        """Return the input of `pack_books` for the key `pack` of `packs`."""
        source = self.packs[pack]
        if isinstance(source, str):
            return source
        if self._is_dry_run() and not (self._work_directory / "packs" / f"{pack}.parquet").exists():
            return ancient(str(source))  # the job runs regardless, so skip hashing the corpus
        return self.track_path(source, is_corpus=True)

    def get_ebook_list_paths(self) -> list[str]:
        """Return the file of ebook numbers, or no path if the books are not selected by number."""
        ebooks = self._config.gutenberg.ebooks
        if ebooks == "all" or "gutenberg" not in self._config.sources.books:
            return []
        if ebooks == "laptop":
            return [self.track_path(PACKAGE / "sources/laptop_ebooks.txt")]
        return [self.get_path("gutenberg.ebooks")]

    def _find_gutenberg_packs(self) -> dict[str, Path | str]:
        mirror, uses_all_ebooks = self._config.mirror, self._config.gutenberg.ebooks == "all"
        if mirror and not uses_all_ebooks:
            directory = Path(mirror, "gutenberg")
            archives = sorted({*directory.glob("*.tar*"), *directory.glob("*.zip")})
            if not archives:
                raise InputError(f"{directory}: the mirror has no archives of books here.")
            return {f"gutenberg-{make_slug(archive.name)}": archive for archive in archives}
        if mirror and Path(mirror, _FEED).exists():
            return {"gutenberg": Path(mirror, _FEED)}
        return {
            "gutenberg": self._get_download_path("feed")
            if uses_all_ebooks
            else f"{self._work_directory}/ebooks.tar"
        }

    def format_sample_notice(self, keys: list[str]) -> str:
        """Return a notice if any of `keys` is set to `sample`, and otherwise an empty string."""
        values = {key: self._config.get_setting(key) for key in keys}
        sample_keys = [
            key for key, v in values.items() if "sample" in (v if isinstance(v, list) else [v])
        ]
        if not sample_keys:
            return ""
        key_list = "" if self._config.study == "sample" else f" ({', '.join(sample_keys)})"
        return f"Made from model-written sample data{key_list}. These scores mean nothing."

    @staticmethod
    def _require_path(key: str, value: str) -> Path:
        if not (path := Path(value).expanduser()).exists():
            raise InputError(f"{value}: no such file or directory, but `{key}` names it.")
        return path
