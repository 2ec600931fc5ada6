"""Opening WordNet through NLTK, from its zip file."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nltk.data
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from ncssb.errors import InputError
from ncssb.sources.catalog import PUBLIC_FILES
from ncssb.sources.download import fetch_file
from ncssb.storage.atomic import write_atomically


@contextmanager
def _add_to_data_path(directory: Path) -> Iterator[None]:
    """Add `directory` to `nltk.data.path` for one block. NLTK reads only from that list."""
    nltk.data.path.append(str(directory))
    try:
        yield
    finally:
        nltk.data.path.pop()


class _EnglishWordNet(WordNetCorpusReader):
    def __init__(self, archive: Path) -> None:
        self._directory = archive.parent
        with _add_to_data_path(self._directory):
            super().__init__(nltk.data.ZipFilePathPointer(str(archive), "wordnet/"), None)

    def open(self, file: str) -> nltk.data.SeekableUnicodeStreamReader:
        """Load one file of the archive into memory. The reader calls this on first use."""
        with _add_to_data_path(self._directory):
            return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        """Skip the mapping for other languages, which needs a second, installed WordNet."""


def open_wordnet(archive: Path) -> WordNetCorpusReader:
    """Return a reader for `archive`, which is NLTK's `wordnet.zip`.

    Raises:
        InputError: `archive` is missing or is not that file.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            return _EnglishWordNet(archive.resolve())
    except (OSError, zipfile.BadZipFile) as error:
        raise InputError(f"{archive}: is not NLTK's wordnet.zip ({error}).") from error


def find_wordnet() -> Path:
    """Return the path of NLTK's `wordnet.zip`, downloading it to `~/nltk_data` if it is missing.

    Raises:
        InputError: WordNet is not installed and the download failed.
    """
    candidates = [Path(directory, "corpora/wordnet.zip") for directory in nltk.data.path]
    if installed := next((path for path in candidates if path.is_file()), None):
        return installed
    target, public = Path.home() / "nltk_data/corpora/wordnet.zip", PUBLIC_FILES["wordnet"]
    try:
        with write_atomically(target) as temporary_path:
            fetch_file(temporary_path, public.url, public.sha256, public.path)
    except InputError as error:
        raise InputError(
            f"Idioms without a sense need WordNet, and {public.url} could not be downloaded. "
            "Fetch it elsewhere and pass it as --wordnet, or set NLTK_DATA."
        ) from error
    return target
