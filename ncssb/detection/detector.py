"""The public idiom detector."""

import logging
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

lazy import polars as pl

from ncssb.detection.detections import Detection, rewrite_text
from ncssb.detection.examples import UsageExample, read_usage_examples
from ncssb.detection.lexicon import (
    LexiconEntry,
    complete_entry,
    load_builtin_lexicon,
    look_up_senses,
)
from ncssb.detection.models import DetectorModels
from ncssb.detection.pipeline import DetectionPipeline
from ncssb.detection.supervision import assign_examples
from ncssb.errors import InputError
lazy from ncssb.sources.lexicon import read_lexicon
lazy from ncssb.sources.wordnet import find_wordnet, open_wordnet

logger = logging.getLogger(__name__)

type PathLike = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class IdiomMatch:
    """One occurrence of a lexicon entry in a text.

    Attributes:
        start: The offset of the match's first character in the text.
        end: The offset after its last character.
        idiom: The entry, as the lexicon spells it.
        sense: The sense that fits best if the use is figurative. None if the entry has no sense.
        probability: The probability that the use is figurative.
        is_figurative: Whether `probability` is at least one half.
    """

    start: int
    end: int
    idiom: str
    sense: str | None
    probability: float
    is_figurative: bool

    @classmethod
    def from_detection(cls, detection: Detection) -> IdiomMatch:
        """Return the public fields of `detection`."""
        start, end, idiom = detection.match.start, detection.match.end, detection.entry.idiom
        return cls(
            start, end, idiom, detection.sense, detection.probability, detection.is_figurative
        )


class IdiomDetector:
    """Finds idioms in English text, tells figurative uses from literal ones, and rewrites them.

    The models are downloaded and loaded when the first match needs them.

    Args:
        lexicon: A table of idioms and senses, as docs/formats.md describes. None selects the
            built-in lexicon. A row with no sense takes the built-in one, or else WordNet's.
        examples: A table of `idiom, sentence, label`, or a file in SemEval's training format.
        device: `auto`, `cpu` or `cuda`.
        wordnet: NLTK's wordnet.zip. By default, NLTK's own copy or a download.

    Raises:
        InputError: A file is missing or invalid, or an entry can never match.

    Example:
        >>> detector = ncssb.IdiomDetector()
        >>> detector.rewrite(["She spilled the beans about the merger."])
        ['She revealed the secret about the merger.']
    """

    def __init__(
        self,
        lexicon: PathLike | None = None,
        examples: PathLike | None = None,
        device: str = "auto",
        *,
        wordnet: PathLike | None = None,
    ) -> None:
        self.pipeline = load_pipeline(lexicon, examples, DetectorModels(device), wordnet)

    def detect(self, texts: Iterable[str]) -> list[list[IdiomMatch]]:
        """Return the matches in each of `texts`, figurative or not, in order of position."""
        detections = self.pipeline.detect(_list_texts(texts))
        return [list(map(IdiomMatch.from_detection, found)) for found in detections]

    def rewrite(self, texts: Iterable[str]) -> list[str]:
        """Return each of `texts` with its figurative matches replaced by their senses."""
        texts = _list_texts(texts)
        return list(map(rewrite_text, texts, self.pipeline.detect(texts), strict=True))


def convert_lexicon(lexicon: pl.DataFrame) -> list[LexiconEntry]:
    """Return the entries of a `LEXICON` table, completed from the built-in lexicon."""
    return [
        complete_entry(LexiconEntry(idiom, tuple(senses or ()), literal))
        for idiom, literal, senses in lexicon["idiom", "literal", "senses"].rows()
    ]


def load_pipeline(
    lexicon: PathLike | None,
    examples: PathLike | None,
    models: DetectorModels,
    wordnet: PathLike | None,
) -> DetectionPipeline:
    """Return the pipeline for the files that `IdiomDetector` takes.

    Raises:
        InputError: A file is missing or invalid, or an entry can never match.
    """
    entries = convert_lexicon(read_lexicon(Path(lexicon))) if lexicon else load_builtin_lexicon()
    usage_examples = read_usage_examples(Path(examples)) if examples else []
    return build_pipeline(entries, usage_examples, models, wordnet)


def build_pipeline(
    entries: Sequence[LexiconEntry],
    examples: Sequence[UsageExample],
    models: DetectorModels,
    wordnet: PathLike | None = None,
) -> DetectionPipeline:
    """Merge `examples` into `entries`, and take the senses that are still missing from WordNet.

    Idioms that remain without a sense are logged. They are detected, but never rewritten.

    Raises:
        InputError: `wordnet` is not NLTK's wordnet.zip.
    """
    estimate_probability = DetectionPipeline([], [], models).estimate_probability
    entries, examples = assign_examples(entries, examples, estimate_probability)

    def is_undefined(entry: LexiconEntry) -> bool:
        return not entry.senses and not entry.literal

    if any(map(is_undefined, entries)):
        try:
            archive = Path(wordnet) if wordnet else find_wordnet()
        except InputError as error:
            logger.warning("%s", error)
        else:
            reader = open_wordnet(archive)
            entries = [look_up_senses(e, reader) if is_undefined(e) else e for e in entries]
    if undefined := [entry.idiom for entry in entries if is_undefined(entry)]:
        logger.warning(
            "No sense is known for these idioms, so they are detected but never rewritten. "
            "Give them a sense: %s.",
            ", ".join(undefined),
        )
    return DetectionPipeline(entries, examples, models)


def _list_texts(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise TypeError("texts must be a list of strings, not one string. Pass [text].")
    listed = list(texts)
    for index, text in enumerate(listed):
        if not isinstance(text, str):
            raise TypeError(f"texts[{index}] must be a string, got {type(text).__name__}.")
    return listed
