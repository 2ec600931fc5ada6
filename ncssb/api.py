"""The library's public functions, which `import ncssb` and the command line expose.

Imports that load torch are lazy, so that the functions that use no model start quickly.
"""

import logging
import math
import os
from collections.abc import Sequence
from pathlib import Path

import polars as pl
lazy from sentence_transformers import SentenceTransformer
lazy from tqdm import tqdm

from ncssb.corpus.records import DEFAULT_TEXT_COLUMN
from ncssb.corpus.sentences import list_sentences
from ncssb.corpus.tabulation import tabulate_books, write_book_table
from ncssb.errors import InputError
from ncssb.evaluation.metrics import Scores, score_pairs
from ncssb.mining.bronze import Miner, select_triples
from ncssb.mining.search import SentenceLimits
from ncssb.sources.lexicon import read_lexicon
from ncssb.sources.pairs import read_sts_files
from ncssb.sources.semeval import read_labels, read_pairs, read_submission
from ncssb.storage.atomic import write_atomically
from ncssb.training.distillation.settings import DEFAULT_EPOCHS, DistillationOptions
lazy from ncssb.context.transforms import add_context
lazy from ncssb.detection.books import BookDetector
lazy from ncssb.detection.detector import load_pipeline
lazy from ncssb.detection.models import DetectorModels
lazy from ncssb.evaluation.prediction import predict_similarities
lazy from ncssb.mining.fit import LANGUAGE_MODEL, filter_by_idiom_fit
lazy from ncssb.modeling.embedding import load_encoder
lazy from ncssb.modeling.masked_language_model import MaskedLanguageModel
lazy from ncssb.sources.models import download_model
lazy from ncssb.storage.permissions import apply_umask
lazy from ncssb.training.contextual import teach_contextual_encoder
lazy from ncssb.training.distillation.encoder import distill_encoder
lazy from ncssb.training.inputs import TeachingFiles
lazy from ncssb.training.teaching.static_encoder import teach_static_encoder

logger = logging.getLogger(__name__)

PathLike = str | os.PathLike[str]
Books = PathLike | Sequence[PathLike]


def mine(
    books: Books,
    lexicon: PathLike,
    *,
    min_words: int = SentenceLimits.min_words,
    max_characters: int = SentenceLimits.max_characters,
    text_column: str = DEFAULT_TEXT_COLUMN,
    min_fit: float | None = None,
    device: str = "auto",
) -> pl.DataFrame:
    """Mine Bronze triples: find sentences that contain a sense, and substitute its idiom.

    Args:
        books: One or more files, directories or archives. What is left out is logged by reason.
        lexicon: A table of idioms and their senses, as docs/formats.md describes.
        min_words: The minimum number of words in a sentence.
        max_characters: The maximum number of characters in a sentence.
        text_column: The column or key that contains the text in CSV, JSON and Parquet files.
        min_fit: If set, a triple is kept only if its idiom fits the sentence by this many nats, as
            `roberta-base` scores it. docs/better-data.md has the effect of each value.
        device: `auto`, `cpu` or `cuda`, for that model.

    Returns:
        One row per distinct triple.

    Raises:
        InputError: An input is missing or invalid, or the lexicon has no senses.

    Example:
        >>> triples = ncssb.mine("texts", "idioms.csv")
        >>> triples["idiomatic", "correct", "incorrect"]
    """
    if min_fit is not None and not math.isfinite(min_fit):
        raise InputError(f"min_fit must be a finite number, got {min_fit}.")
    entries = read_lexicon(Path(lexicon))
    if not entries["senses"].list.len().sum():
        raise InputError(f"{lexicon}: lists no senses to search for. Add a column 'sense'.")
    miner = Miner(entries, SentenceLimits(min_words, max_characters))
    with tabulate_books(_list_paths(books), miner.find_matches, text_column) as matches:
        triples, counts = select_triples(matches)
    logger.warning("%s", counts.describe())
    if min_fit is None or triples.is_empty():
        return triples
    language_model = MaskedLanguageModel(download_model(LANGUAGE_MODEL), device)
    return filter_by_idiom_fit(triples, language_model.score_spans, min_fit)


def write_sentences(
    books: Books, output: PathLike, *, text_column: str = DEFAULT_TEXT_COLUMN
) -> None:
    """Split books into sentences, without Project Gutenberg's header and footer.

    Args:
        books: One or more files, directories or archives. What is left out is logged by reason.
        output: The Parquet file to write, with the columns `book`, `position` and `text`.
        text_column: The column or key that contains the text in CSV, JSON and Parquet files.

    Raises:
        InputError: A path is missing, an archive is corrupt, or `output` is an input.
    """
    write_book_table(_list_paths(books), list_sentences, Path(output), text_column=text_column)


def score(submission: PathLike, gold: PathLike, *, setting: str | None = None) -> Scores:
    """Compute the official scores of a SemEval submission's English pairs.

    Args:
        submission: A table of `ID`, `Language`, `Setting` and `Sim`.
        gold: The label file.
        setting: `pre_train` or `fine_tune`. Required only if the submission has both.

    Returns:
        The Spearman correlations `all`, `idiom` and `sts`, each None if undefined.

    Raises:
        InputError: A file is invalid, a pair has no similarity, or the setting is ambiguous.
    """
    labels, similarities = read_labels(Path(gold)), read_submission(Path(submission), setting)
    try:
        return score_pairs(labels, similarities)
    except InputError as error:
        raise InputError(f"{submission}: {error}") from error


def evaluate(
    model: PathLike | SentenceTransformer,
    pairs: PathLike,
    gold: PathLike | None = None,
    *,
    sts: PathLike | Sequence[PathLike] = (),
    device: str = "auto",
) -> Scores:
    """Compute a model's official scores on SemEval's English pairs.

    Args:
        model: A model directory, `owner/model`, `owner/model@revision`, or a loaded model, which is
            set to evaluation mode. The vectors that its `encode` gives are scored.
        pairs: A table of `ID`, `MWE1`, `sentence1` and `sentence2`.
        gold: The label file. By default, the labels are derived from `pairs` and `sts`.
        sts: STS Benchmark files with the scores of the pairs that have no idiom. Not with `gold`.
        device: `auto`, `cpu` or `cuda`. A loaded model stays on its own device.

    Returns:
        The Spearman correlations `all`, `idiom` and `sts`, each None if undefined.

    Raises:
        InputError: A file is invalid, the model cannot be loaded, or `device` is unavailable.
    """
    sts_paths = [Path(sts)] if isinstance(sts, str | os.PathLike) else list(map(Path, sts))
    if gold is not None and sts_paths:
        raise InputError(f"{gold}: already has the labels that `sts` would supply. Omit one.")
    labeled_pairs = read_pairs(
        Path(pairs), read_sts_files(sts_paths) if gold is None else Path(gold)
    )
    if isinstance(model, str | os.PathLike):
        model = load_encoder(os.fspath(model), device)
    passages = add_context(labeled_pairs, [], None)
    similarities, truncated = predict_similarities(model.eval(), passages)
    if truncated.target_count:
        logger.warning(
            "Sentences truncated to the model's maximum length: %d.", truncated.target_count
        )
    return score_pairs(labeled_pairs, similarities)


def teach(
    base: PathLike,
    output: PathLike,
    *,
    lexicon: PathLike | None = None,
    examples: PathLike | None = None,
    wordnet: PathLike | None = None,
    span_weight: float | None = None,
    static: bool = False,
    seed: int = 1,
    device: str = "auto",
) -> SentenceTransformer:
    """Save a copy of an encoder that reads idioms correctly, and log what it was taught.

    By default the result is a contextual encoder: it rewrites the figurative uses of idioms, and
    embeds all other text exactly as `base` does. Load it with
    `SentenceTransformer(output, trust_remote_code=True)`.

    Args:
        base: A model directory or hub name. A contextual encoder keeps the idioms that it knows.
        output: The directory to save the model in. It must be absent or empty.
        lexicon: A table of idioms, with or without their senses. By default, the built-in lexicon.
        examples: A table of `idiom, sentence, label`, or a file in SemEval's training format.
        wordnet: NLTK's wordnet.zip, for idioms that nothing else gives a sense. By default,
            NLTK's own copy or a download.
        span_weight: The weight with which the mean embedding of a text's matches is added to the
            text's. By default 0, or that of `base` if it is a contextual encoder.
        static: Whether to train idiom tokens instead. That model loads without ncssb, but cannot
            tell literal uses from figurative ones. It needs `lexicon` or `examples`.
        seed: The seed for training a static encoder.
        device: `auto`, `cpu` or `cuda`.

    Returns:
        The saved model.

    Raises:
        InputError: An input is invalid, no idiom has a sense, or `output` is not empty.
    """
    output_directory = _check_output_directory(output)
    if span_weight is not None and (static or not 0 <= span_weight < math.inf):
        cause = "applies to contextual encoders only" if static else "must be 0 or more"
        raise InputError(f"The span weight {cause}, got {span_weight}.")
    files = TeachingFiles(*(Path(path) if path else None for path in (lexicon, examples, wordnet)))
    with write_atomically(output_directory) as temporary_path:
        if static:
            model = teach_static_encoder(os.fspath(base), files, temporary_path, seed, device)
        else:
            model = teach_contextual_encoder(
                os.fspath(base), files, temporary_path, span_weight, device
            )
        apply_umask(temporary_path)
    return model


def distill(
    books: Books,
    base: PathLike,
    output: PathLike,
    *,
    lexicon: PathLike | None = None,
    examples: PathLike | None = None,
    wordnet: PathLike | None = None,
    uses_per_idiom: int | None = None,
    epochs: int = DEFAULT_EPOCHS,
    seed: int = 1,
    device: str = "auto",
    text_column: str = DEFAULT_TEXT_COLUMN,
) -> SentenceTransformer:
    """Fine-tune a plain encoder to read idioms as the contextual encoder does, and save it.

    The result has the architecture and tokenizer of `base`, and loads with
    `SentenceTransformer(output)`. The expected duration, and the idioms that `books` lack, are
    logged at the level INFO. After an interruption, a call with the same arguments resumes.

    Args:
        books: One or more files, directories or archives, in which to find uses of the idioms.
        base: A model directory or hub name.
        output: The directory to save the model in. It must be absent or empty.
        lexicon: As for `teach`.
        examples: As for `teach`. They adapt the detector that labels the uses.
        wordnet: As for `teach`.
        uses_per_idiom: The maximum number of sentences for each idiom. By default 48, and down
            to 12 for a large lexicon.
        epochs: The number of passes over the examples.
        seed: The seed for sampling and shuffling.
        device: `auto`, `cpu` or `cuda`.
        text_column: The column or key that contains the text in CSV, JSON and Parquet files.

    Returns:
        The saved model.

    Raises:
        InputError: An input is invalid, no idiom has a sense, or `output` is not empty.

    Example:
        >>> ncssb.distill("books", "sentence-transformers/all-MiniLM-L6-v2", "my-encoder")
    """
    output_directory = _check_output_directory(output)
    options = DistillationOptions(uses_per_idiom, epochs, seed, device, text_column)
    files = TeachingFiles(*(Path(path) if path else None for path in (lexicon, examples, wordnet)))
    return distill_encoder(_list_paths(books), os.fspath(base), files, output_directory, options)


def write_detections(
    books: Books,
    output: PathLike,
    *,
    lexicon: PathLike | None = None,
    examples: PathLike | None = None,
    wordnet: PathLike | None = None,
    device: str = "auto",
    text_column: str = DEFAULT_TEXT_COLUMN,
) -> None:
    """Detect idioms in the sentences of books, streaming them in bounded memory.

    On a CPU that is faster in bfloat16, the classifier uses it, so a probability can differ from
    `IdiomDetector`'s by about .01.

    Args:
        books: One or more files, directories or archives.
        output: The Parquet file to write. It has one row per match, with the columns `book`,
            `position`, `text`, `rewritten` and the fields of `IdiomMatch`.
        lexicon: As for `IdiomDetector`.
        examples: As for `IdiomDetector`.
        wordnet: As for `IdiomDetector`.
        device: `auto`, `cpu` or `cuda`.
        text_column: The column or key that contains the text in CSV, JSON and Parquet files.

    Raises:
        InputError: An input is missing or invalid, or `output` is an input.
    """
    models = DetectorModels(device, allow_bfloat16=True)
    pipeline = load_pipeline(lexicon, examples, models, wordnet)
    other_inputs = [Path(path) for path in (lexicon, examples, wordnet) if path]
    with tqdm(desc="Detecting", unit=" sentences", unit_scale=True, disable=None) as progress:
        write_book_table(
            _list_paths(books),
            BookDetector(pipeline, progress).detect_books,
            Path(output),
            text_column=text_column,
            other_inputs=other_inputs,
        )


def _check_output_directory(output: PathLike) -> Path:
    directory = Path(output)
    if directory.is_file() or (directory.exists() and any(directory.iterdir())):
        raise InputError(f"{directory}: already exists. Choose a new output directory.")
    return directory


def _list_paths(books: Books) -> list[Path]:
    return [Path(books)] if isinstance(books, str | os.PathLike) else list(map(Path, books))
