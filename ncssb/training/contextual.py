"""Making a contextual encoder. Nothing is trained: the base model gains a detector."""

import logging
from pathlib import Path

from sentence_transformers import SentenceTransformer

from ncssb.detection.card import describe_entry, write_contextual_card
from ncssb.detection.detector import build_pipeline, convert_lexicon
from ncssb.detection.encoder import IdiomReader, attach_idiom_reader, get_idiom_reader
from ncssb.detection.examples import read_usage_examples
from ncssb.detection.lexicon import load_builtin_lexicon, merge_entries
from ncssb.detection.models import DetectorModels
from ncssb.errors import InputError
from ncssb.modeling.devices import choose_device
from ncssb.modeling.loading import load_sentence_transformer
from ncssb.sources.lexicon import read_lexicon
from ncssb.training.inputs import TeachingFiles

logger = logging.getLogger(__name__)

_MAX_LOGGED_IDIOMS = 20


def teach_contextual_encoder(
    base: str, files: TeachingFiles, output_directory: Path, span_weight: float | None, device: str
) -> SentenceTransformer:
    """Add a detector to the encoder `base`, and save it in `output_directory`.

    If `base` is a contextual encoder, its idioms, examples and span weight are kept, and an idiom
    that is given again takes its new senses.

    Raises:
        InputError: A file is invalid, `base` cannot be loaded, or no idiom has a sense.
    """
    entries = convert_lexicon(read_lexicon(files.lexicon)) if files.lexicon else []
    examples = read_usage_examples(files.examples) if files.examples else []
    try:
        model = load_sentence_transformer(base, choose_device(device)).eval()
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise InputError(
            f"{base}: is not a model directory or a reachable model ({cause})"
        ) from error
    previous = get_idiom_reader(model)
    if not files.lexicon and not (previous and (examples or span_weight is not None)):
        entries = merge_entries(
            load_builtin_lexicon(), previous.pipeline.entries if previous else []
        )
    if previous:
        redefined = {entry.idiom for entry in entries} if files.lexicon else set()
        kept = [
            e._replace(paraphrase=None) if e.idiom in redefined else e
            for e in previous.pipeline.examples
        ]
        entries, examples = merge_entries(previous.pipeline.entries, entries), kept + examples
    if span_weight is None:
        span_weight = previous.span_weight if previous else 0.0

    pipeline = build_pipeline(entries, examples, DetectorModels(device), files.wordnet)
    taught = [entry for entry in pipeline.entries if entry.senses]
    if not taught:
        raise InputError(f"{files.lexicon}: no idiom has a figurative sense. Add a column 'sense'.")
    attach_idiom_reader(model, IdiomReader(pipeline, span_weight))
    model.save(str(output_directory), create_model_card=False)
    write_contextual_card(output_directory, base, pipeline, span_weight)

    lines = [f"Taught {len(taught):,} idioms, with {len(pipeline.examples):,} examples."]
    lines += [f"  {describe_entry(entry)}" for entry in taught[:_MAX_LOGGED_IDIOMS]]
    if len(taught) > _MAX_LOGGED_IDIOMS:
        lines.append(f"  and {len(taught) - _MAX_LOGGED_IDIOMS:,} more, listed in README.md")
    logger.info("%s", "\n".join(lines))
    return model
