"""Augmenting triples with copies that have the same edits in all three sentences.

nlpaug's augmenters retokenize the text, can edit the idiom and use global random state. So only its
models are used, at its default edit rate, and this module applies the edits by character offset.
"""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

import polars as pl
from tqdm import tqdm

from ncssb.storage.schemas import ROLES
from ncssb.text.alignment import find_shared_words
from ncssb.text.spans import Span, SpanContext

_EDIT_RATE = 0.3
_MAX_EDITS = 10


class Editor(NamedTuple):
    """The word-level operations of one augmentation.

    Attributes:
        compute_weights: Maps lowercase words to their sampling weights. 0 excludes a word.
        sample_word: Maps a lowercase word and a random number generator to the new word.
        is_insertion: Whether the new word is inserted before the word rather than replacing it.
    """

    compute_weights: Callable[[list[str]], Sequence[float]]
    sample_word: Callable[[str, Random], str]
    is_insertion: bool = False


def compute_uniform_weights(words: list[str]) -> list[float]:
    """Return a sampling weight of 1 for each word."""
    return [1.0] * len(words)


def augment(
    triples: pl.DataFrame,
    model: pl.DataFrame | None,
    make_editor: Callable[..., Editor],
    name: str,
    seed: int,
) -> pl.DataFrame:
    """Append an edited copy of each triple.

    Args:
        triples: The triples to augment.
        model: The fitted word2vec or TF-IDF table, or None if the augmentation needs neither.
        make_editor: Builds the augmentation's `Editor` from `model`.
        name: The augmentation's name, which becomes the `origin` of the copies.
        seed: Combined with each triple's ID, so that its edits do not depend on row order.

    Returns:
        `triples` followed by their copies. A copy's ID is `<original ID>~<name>`.
    """
    editor = make_editor(model)
    rows = triples.select("id", "idiom", *ROLES).rows()
    edited_rows = [
        edit_triple(idiom, sentences, editor, Random(f"{seed} {triple_id}"))
        for triple_id, idiom, *sentences in tqdm(rows, "Augmenting", unit="triple", disable=None)
    ]
    columns = pl.DataFrame(edited_rows, schema=dict.fromkeys(ROLES, pl.String), orient="row")
    copies = triples.with_columns(*columns, id=pl.col("id") + f"~{name}", origin=pl.lit(name))
    return pl.concat([triples, copies])


def edit_triple(
    idiom: str, sentences: Sequence[str | None], editor: Editor, rng: Random
) -> list[str | None]:
    """Apply the same edits to each sentence of a triple, leaving the differing phrase unchanged.

    Args:
        idiom: The triple's idiom.
        sentences: E, E_c and E_i. E_i may be None.
        editor: Selects the words to edit and supplies the new words.
        rng: The random number generator.

    Returns:
        The edited sentences in the same order, with None for a missing E_i.
    """
    texts = [sentence for sentence in sentences if sentence is not None]
    shared_spans = find_shared_words(idiom, *texts)
    words = [texts[0][start:end] for (start, end), *_ in shared_spans]
    weights = editor.compute_weights([word.lower() for word in words])
    edit_count = min(math.ceil(_EDIT_RATE * len(texts[0].split())), _MAX_EDITS)
    # Weighted sampling without replacement: take the smallest exponentially distributed keys.
    keys = sorted((rng.expovariate(weight), i) for i, weight in enumerate(weights) if weight)
    edits = {}
    for _, word_index in keys[:edit_count]:
        word = words[word_index]
        replacement = editor.sample_word(word.lower(), rng)
        if editor.is_insertion:
            replacement = f"{replacement} {word}"
        elif word[0].isupper():
            replacement = replacement[:1].upper() + replacement[1:]
        edits[shared_spans[word_index]] = replacement
    edited_texts = [
        _apply_edits(text, {spans[index]: replacement for spans, replacement in edits.items()})
        for index, text in enumerate(texts)
    ]
    return [*edited_texts, *[None] * (len(sentences) - len(edited_texts))]


def _apply_edits(sentence: str, edits: dict[Span, str]) -> str:
    for span, replacement in sorted(edits.items(), reverse=True):
        sentence = SpanContext.from_span(sentence, span).fill(replacement)
    return sentence
