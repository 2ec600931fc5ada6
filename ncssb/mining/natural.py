"""Collecting the uses of a lexicon's idioms in book sentences.

There are three steps, so that rules can run the first and the last on shards: `find_candidates`
matches, `merge_candidates` caps the rows per idiom, and `classify_candidates` runs the classifier.
"""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b

import polars as pl
from tqdm import tqdm

from ncssb.detection.detections import Detection, replace_detections, rewrite_text
from ncssb.detection.pipeline import DetectionPipeline
from ncssb.mining.prefilter import IdiomPrefilter

MAX_CHARACTERS = 400
_ROWS_PER_CALL = 256

USE_CANDIDATES = pl.Schema(
    {
        "book": pl.String(),
        "position": pl.Int64(),
        **{name: pl.String() for name in ("text", "previous", "next", "idiom")},
        "start": pl.Int64(),
        "end": pl.Int64(),
        "priority": pl.UInt64(),
    }
)
"""One row per sentence and idiom. `start` and `end` are the offsets of its first match in `text`.

`priority` is a hash of the idiom and the text. The cap keeps the lowest values.
"""

NATURAL_USES = pl.Schema(
    {
        **USE_CANDIDATES,
        "probability": pl.Float64(),
        "is_figurative": pl.Boolean(),
        **{name: pl.String() for name in ("sense", "correct", "incorrect", "rewritten")},
    }
)
"""A classified candidate.

`correct` has the match replaced by `sense`, also if the use is literal. `incorrect` has it replaced
by the entry's literal paraphrase, or is null. `rewritten` is what a contextual encoder embeds: the
text with all its figurative matches replaced.
"""


def find_candidates(
    sentences: pl.DataFrame,
    pipeline: DetectionPipeline,
    max_rows_per_idiom: int,
    max_characters: int = MAX_CHARACTERS,
) -> pl.DataFrame:
    """Find the sentences that match an idiom which has a sense. No model is loaded.

    The cap applies to each book by itself. So neither the batching of books nor a later removal of
    duplicate books changes the result of `merge_candidates`.

    Args:
        sentences: The result of `list_sentences` for a batch of whole books.
        pipeline: The detector, whose matcher is used.
        max_rows_per_idiom: The cap that `merge_candidates` will apply.
        max_characters: The maximum length of a sentence.

    Returns:
        A table with the schema `USE_CANDIDATES`.
    """
    text = pl.col("text")
    sentences = sentences.select(
        "book",
        "position",
        "text",
        previous=text.shift(1).over("book"),
        next=text.shift(-1).over("book"),
    ).filter(text.str.len_chars() <= max_characters)
    sentences = _build_prefilter(pipeline).filter_sentences(sentences)
    row_indices, matches = [], []
    for row_index, sentence in enumerate(sentences["text"]):
        for match in pipeline.matcher.find_matches(sentence):
            entry = pipeline.entries[match.entry_index]
            if entry.senses:
                priority = compute_priority(f"{entry.idiom}\n{sentence}")
                row_indices.append(row_index)
                matches.append((entry.idiom, match.start, match.end, priority))
    match_schema = {name: USE_CANDIDATES[name] for name in ("idiom", "start", "end", "priority")}
    rows = sentences[row_indices].hstack(pl.DataFrame(matches, match_schema, orient="row"))
    return _cap_rows(rows.lazy().cast(USE_CANDIDATES), ["book", "idiom"], max_rows_per_idiom)


def merge_candidates(candidates: pl.LazyFrame, max_rows_per_idiom: int) -> pl.DataFrame:
    """Keep a pseudo-random sample of distinct sentences for each idiom.

    Args:
        candidates: The concatenated results of `find_candidates`, in any order.
        max_rows_per_idiom: The size of the sample.

    Returns:
        A table with the schema `USE_CANDIDATES`, sorted by `idiom` and `priority`.
    """
    return _cap_rows(candidates, ["idiom"], max_rows_per_idiom)


def classify_candidates(
    candidates: pl.DataFrame, pipeline: DetectionPipeline, show_progress: bool = True
) -> pl.DataFrame:
    """Classify and rewrite each candidate. Literal uses are kept, with `is_figurative` false.

    Args:
        candidates: Any rows of a `USE_CANDIDATES` table.
        pipeline: A detector with the entries that `find_candidates` used.
        show_progress: Whether to show a progress bar if standard error is a terminal.

    Returns:
        A table with the schema `NATURAL_USES`, in the order of `candidates`.
    """
    rows = []
    disable = None if show_progress else True
    with tqdm(total=len(candidates), desc="Classifying", unit="use", disable=disable) as progress:
        for chunk in candidates.select(USE_CANDIDATES.names()).iter_slices(_ROWS_PER_CALL):
            texts = chunk["text"].to_list()
            detections = pipeline.classify(texts, list(map(pipeline.matcher.find_matches, texts)))
            for row, text, start, found in zip(
                chunk.rows(), texts, chunk["start"], detections, strict=True
            ):
                rows.append((*row, *_describe_use(text, start, found)))
            progress.update(len(chunk))
    return pl.DataFrame(rows, NATURAL_USES, orient="row")


def compute_priority(text: str) -> int:
    """Return a 64-bit hash of `text` that is equal on all machines and library versions."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest())


@lru_cache(maxsize=1)
def _build_prefilter(pipeline: DetectionPipeline) -> IdiomPrefilter:
    entries = (entry for entry in pipeline.entries if entry.senses)
    return IdiomPrefilter(w for entry in entries for w in (entry.idiom, *entry.variants))


def _cap_rows(candidates: pl.LazyFrame, keys: Sequence[str], max_rows: int) -> pl.DataFrame:
    return (
        candidates.sort("idiom", "priority", "book", "position", "start")
        .unique([*keys, "priority"], keep="first", maintain_order=True)
        .filter(pl.int_range(pl.len()).over(keys) < max_rows)
        .collect()
    )


def _describe_use(
    text: str, start: int, detections: Sequence[Detection]
) -> tuple[float, bool, str | None, str | None, str | None, str]:
    [use] = [detection for detection in detections if detection.match.start == start]
    correct, incorrect = (
        replace_detections(text, [(use, phrase)]) if phrase else None
        for phrase in (use.sense, use.entry.literal)
    )
    rewritten = rewrite_text(text, detections)
    return use.probability, use.is_figurative, use.sense, correct, incorrect, rewritten
