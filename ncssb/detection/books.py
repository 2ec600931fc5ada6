"""Detecting idioms in the sentences of books, as a table."""

import ctypes
import platform
from collections.abc import Sequence
from dataclasses import astuple
from threading import Lock

import polars as pl
from tqdm import tqdm

from ncssb.corpus.cleaning import Book
from ncssb.corpus.sentences import list_sentences
from ncssb.detection.detections import rewrite_text
from ncssb.detection.detector import IdiomMatch
from ncssb.detection.pipeline import DetectionPipeline
from ncssb.storage.schemas import DETECTIONS

_SENTENCES_PER_CALL = 40_000  # enough matches for full batches of equal length


class BookDetector:
    """Runs a pipeline on batches of books, which may come from several threads.

    Args:
        pipeline: The detector.
        progress: A progress bar that counts sentences.
    """

    def __init__(self, pipeline: DetectionPipeline, progress: tqdm) -> None:
        self._pipeline, self._progress = pipeline, progress
        self._lock = Lock()  # the classifier uses all cores by itself

    def detect_books(self, books: Sequence[Book]) -> pl.DataFrame:
        """Return one row of the schema `DETECTIONS` for each match in `books`."""
        rows = []
        with self._lock:
            for sentences in list_sentences(books).iter_slices(_SENTENCES_PER_CALL):
                detections = self._pipeline.detect(sentences["text"].to_list())
                for row, found in zip(
                    sentences["book", "position", "text"].iter_rows(), detections, strict=True
                ):
                    if found:
                        rewritten = rewrite_text(row[2], found)
                        rows += [
                            (*row, rewritten, *astuple(IdiomMatch.from_detection(d))) for d in found
                        ]
                self._progress.update(len(sentences))
                _release_free_memory()
        return pl.DataFrame(rows, schema=DETECTIONS, orient="row")


def _release_free_memory() -> None:
    """Return free heap pages to the system. Batches of varying shape fragment glibc's heap."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
