"""The error that users see without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """An invalid input or setting. The message names the file or setting, and the cause."""


def format_suggestion(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that names the closest match to `word`, or else all `choices`."""
    choices = list(choices)
    if nearest := get_close_matches(word, choices, n=1):
        return f"Did you mean '{nearest[0]}'?"
    return f"Choose from: {', '.join(choices)}."
