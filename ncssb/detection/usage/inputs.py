"""What the usage classifier reads, and its stored configuration. No torch import."""

import re
import unicodedata
from typing import NamedTuple

from ncssb.storage.records import Record
from ncssb.text.spans import SpanContext

CONFIG_NAME = "classifier.json"
WEIGHTS_NAME = "adapter.safetensors"
LITERAL_FREQUENCIES = ("never", "rarely", "often", "mostly")
"""How often an entry's words are not the idiom, in ordinary text."""

_MAX_CHARACTERS_PER_WORD = 30
_PLAIN_CHARACTERS = str.maketrans("‘’“”", "''\"\"", "_*\u00ad\u200b")


class Usage(NamedTuple):
    """One match of an idiom.

    Attributes:
        context: The matched text, and the text around it.
        sense: The entry's first sense, if it has one.
        literal_frequency: An index into `LITERAL_FREQUENCIES`, if the lexicon gives one.
        is_varied: Whether the match has another determiner or number, or an inserted word.
    """

    context: SpanContext
    sense: str | None = None
    literal_frequency: int | None = None
    is_varied: bool = False


class LabeledUsage(NamedTuple):
    """A training example. `idiom` groups the examples for weighting and for calibration."""

    idiom: str
    usage: Usage
    is_figurative: bool


class ClassifierConfig(Record):
    """The architecture of a usage classifier, and the calibration that was fitted for it.

    Attributes:
        encoder: The pre-trained text encoder, as `name@revision` or a directory.
        layer_count: How many of the encoder's layers run.
        window_words: The words of context on each side of a match.
        reads_sense: Whether the idiom's sense follows the window in the input.
        adapter_rank: The rank of the LoRA update to each linear layer.
        logit_scale: With `logit_bias`, maps the head's output to calibrated log-odds.
    """

    encoder: str
    layer_count: int
    window_words: int
    reads_sense: bool
    adapter_rank: int
    logit_scale: float = 1.0
    logit_bias: float = 0.0


def crop_window(context: SpanContext, word_count: int) -> SpanContext:
    """Return `word_count` words on each side of the span, with plain spaces and punctuation."""
    limit = (word_count + 1) * _MAX_CHARACTERS_PER_WORD
    parts = (context.before[-limit:], context.text, context.after[:limit])
    cleaned = (unicodedata.normalize("NFC", p).translate(_PLAIN_CHARACTERS) for p in parts)
    window = SpanContext(*(re.sub(r"\s+", " ", part) for part in cleaned)).crop(word_count)
    window = window._replace(before=window.before.lstrip(), after=window.after.rstrip())
    # In a line of capitals, case tells nothing about names.
    return SpanContext(*map(str.lower, window)) if window.join().isupper() else window
