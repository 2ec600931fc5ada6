"""Making a static encoder, which has trained idiom tokens, from a user's files."""

import logging
from dataclasses import replace
from pathlib import Path

import polars as pl
from sentence_transformers import SentenceTransformer

from ncssb.detection.encoder import get_idiom_reader
from ncssb.detection.lexicon import find_builtin_entry
from ncssb.errors import InputError
from ncssb.modeling.embedding import load_encoder
from ncssb.modeling.idiom_tokens import check_idiom_token_support, list_idiom_forms, save_encoder
from ncssb.modeling.model_card import ModelCardInfo, write_model_card
from ncssb.sources.lexicon import read_lexicon
from ncssb.sources.semeval import read_example_rows
from ncssb.sources.spreadsheet import optional, read_table
from ncssb.storage.schemas import LEXICON, TRIPLES
from ncssb.training.inputs import TeachingFiles, TrainingInputs
from ncssb.training.teaching.method import list_undefined_idioms, train_by_teaching
lazy from ncssb.sources.wordnet import find_wordnet

logger = logging.getLogger(__name__)

_MAX_LOGGED_IDIOMS = 20


def teach_static_encoder(
    base: str, files: TeachingFiles, output_directory: Path, seed: int, device: str
) -> SentenceTransformer:
    """Add idiom tokens to the encoder `base`, train them, and save it in `output_directory`.

    A lexicon row with no meaning and no example takes the built-in lexicon's senses, or else
    WordNet's.

    Raises:
        InputError: `files` has neither a lexicon nor examples, the examples have no paraphrases,
            `base` is contextual or does not support idiom tokens, or no idiom has a meaning.
    """
    if not files.lexicon and not files.examples:
        raise InputError("A static encoder needs a lexicon, examples, or both.")
    entries = read_lexicon(files.lexicon) if files.lexicon else pl.DataFrame(schema=LEXICON)
    triples = _read_triples(files.examples) if files.examples else pl.DataFrame(schema=TRIPLES)
    inputs = TrainingInputs(triples, entries, seed)
    builtin_senses = {
        idiom: entry.senses
        for idiom in list_undefined_idioms(inputs)
        if (entry := find_builtin_entry(idiom))
    }
    rows = [(i, literal, builtin_senses.get(i, senses)) for i, literal, senses in entries.rows()]
    inputs = replace(inputs, lexicon=pl.DataFrame(rows, schema=LEXICON, orient="row"))
    if list_undefined_idioms(inputs):
        inputs = replace(inputs, wordnet=files.wordnet or find_wordnet())

    model = load_encoder(base, device)
    if get_idiom_reader(model):
        raise InputError(
            f"{base}: is a contextual encoder, which rewrites idioms before it tokenizes. Omit "
            "--static, or give its base model."
        )
    check_idiom_token_support(model)
    base_idioms = [form.text for form in list_idiom_forms(model.tokenizer) if not form.is_exact]
    stats = train_by_teaching(model, inputs)
    if stats.skipped_idioms:
        logger.warning(
            "%s: these idioms were not taught: %s. Each needs a sense or an example that "
            "paraphrases it, and a wording that no other row has.",
            files.lexicon or files.examples,
            ", ".join(stats.skipped_idioms),
        )
    sources = [*stats.sources, *["built-in lexicon (model-written)"] * bool(builtin_senses)]
    card = ModelCardInfo(base=base, method="teach", knew=sources)
    save_encoder(model, output_directory)
    details = stats.model_dump(exclude={"sources"}) | {
        "taught": sorted({*base_idioms, *stats.taught_idioms})
    }
    write_model_card(output_directory, card, details, seed)

    lines = [f"Taught {stats.idiom_count:,} idioms, with {stats.example_count:,} examples."]
    lines += [f"  {idiom}" for idiom in stats.taught_idioms[:_MAX_LOGGED_IDIOMS]]
    if stats.idiom_count > _MAX_LOGGED_IDIOMS:
        lines.append(f"  and {stats.idiom_count - _MAX_LOGGED_IDIOMS:,} more, listed in README.md")
    logger.info("%s", "\n".join(lines))
    return model


def _read_triples(path: Path) -> pl.DataFrame:
    table = read_table(path, {"label": optional("label|usage"), "pair": optional("sentence2")})
    if table["label"].count() and not table["pair"].count():
        raise InputError(
            f"{path}: has labels, but a static encoder learns from paraphrases. Omit --static, or "
            "give examples in SemEval's training format (MWE1, sentence_1, sentence_2, sim)."
        )
    return read_example_rows(path)
