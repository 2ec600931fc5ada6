"""The glossary: definitions of words, from WordNet or from a table that the user supplies."""

from pathlib import Path

import polars as pl

from ncssb.context.glosses import find_phrases, split_words
from ncssb.sources.spreadsheet import Column, read_table
from ncssb.storage.schemas import GLOSSARY, conform_to_schema
lazy from ncssb.sources.wordnet import open_wordnet  # NLTK takes a second to import


def look_up_glosses(table: pl.DataFrame, wordnet: Path) -> pl.DataFrame:
    """Look up every word of the idioms and replacement phrases in `table`.

    Args:
        table: Triples or pairs.
        wordnet: The path of WordNet, as `open_wordnet` accepts it.

    Returns:
        A `GLOSSARY` table with all glosses of each word, in WordNet's order.
    """
    reader = open_wordnet(wordnet)
    phrases = {phrase for column in find_phrases(table).values() for phrase in column}
    words = sorted({word for phrase in phrases for word in split_words(phrase)})
    rows = [(word, [s.definition() for s in dict.fromkeys(reader.synsets(word))]) for word in words]
    return pl.DataFrame(rows, schema=GLOSSARY, orient="row")


def read_glossary(path: Path) -> pl.DataFrame:
    """Read a spreadsheet with the columns `word` and `gloss`, and one row per gloss.

    Returns:
        A `GLOSSARY` table with the glosses of each lowercase word, in file order.

    Raises:
        InputError: The file cannot be read, or a column is missing.
    """
    patterns = {"word": "word", "gloss": "gloss|definition"}
    table = read_table(path, {name: Column(patterns[name], has_phrases=True) for name in patterns})
    words = table.group_by(pl.col("word").str.to_lowercase(), maintain_order=True)
    return conform_to_schema(words.agg(glosses="gloss"), GLOSSARY)
