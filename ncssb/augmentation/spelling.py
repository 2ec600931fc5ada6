"""Replacing words with misspellings from nlpaug's dictionary."""

from functools import cache
from importlib.resources import files

from nlpaug.model.word_dict import Spelling

from ncssb.augmentation.edits import Editor


def misspell(model: None) -> Editor:
    """Return an editor that replaces a word with one of its known misspellings.

    Args:
        model: Unused. Every editor factory takes a fitted model.
    """
    dictionary = Spelling(str(files("nlpaug") / "res/word/spelling/spelling_en.txt"))

    @cache
    def get_misspellings(word: str) -> list[str]:
        # Sorted, because nlpaug's order comes from a set and differs between processes.
        return sorted(v for v in dictionary.predict(word) or [] if v and v.lower() != word)

    return Editor(
        compute_weights=lambda words: [float(bool(get_misspellings(word))) for word in words],
        sample_word=lambda word, rng: rng.choice(get_misspellings(word)),
    )
