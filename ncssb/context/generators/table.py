"""Precomputed inferences, in the format of the authors' released files."""

import ast
from collections.abc import Sequence
from pathlib import Path

from ncssb.context.stories import INFERENCES_PER_STORY, Generator
from ncssb.errors import InputError
from ncssb.sources.spreadsheet import Column, optional, read_table
from ncssb.text.spans import SpanContext

_COLUMNS = {
    "before": optional("before|sentenceprevious"),
    "target": Column("target|sentence1"),
    "after": optional("after|sentencenext"),
    "inferences": Column("(sentence1)?inferences"),
}


def read_inferences(path: Path) -> dict[SpanContext, list[str]]:
    """Return the inferences of each story in the spreadsheet at `path`.

    Raises:
        InputError: A column is missing, or a row's inferences are not a Python list of 12 strings.
    """
    inferences_by_story = {}
    for row_number, before, target, after, text in read_table(path, _COLUMNS).rows():
        try:
            inferences = [item.strip() for item in ast.literal_eval(text)]
        except ValueError, SyntaxError, TypeError, AttributeError:
            inferences = []
        if len(inferences) != INFERENCES_PER_STORY:
            raise InputError(
                f"{path}, row {row_number}: the inferences are not a list of "
                f"{INFERENCES_PER_STORY} strings."
            )
        inferences_by_story[SpanContext(before or "", target, after or "")] = inferences
    return inferences_by_story


def open_table(path: Path) -> Generator:
    """Return a generator that looks up stories in the spreadsheet at `path`.

    Raises:
        InputError: The file is invalid. The generator also raises it for a missing story.
    """
    inferences_by_story = read_inferences(path)

    def look_up_inferences(stories: Sequence[SpanContext]) -> list[list[str]]:
        if missing := next((story for story in stories if story not in inferences_by_story), None):
            raise InputError(
                f"{path}: has no inferences for {tuple(missing)}. The required stories are listed "
                "in work/stories in the study's output directory."
            )
        return [inferences_by_story[story] for story in stories]

    return look_up_inferences
