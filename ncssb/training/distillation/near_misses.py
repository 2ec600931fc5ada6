"""Finding sentences that have a word of an idiom but not the idiom."""

from collections.abc import Iterator, Sequence

import polars as pl

from ncssb.detection.lexicon import LexiconEntry
from ncssb.detection.pipeline import DetectionPipeline
from ncssb.text.function_words import FUNCTION_WORDS
from ncssb.text.patterns import Word, compile_entry
from ncssb.text.spans import SpanContext
from ncssb.text.tokens import list_token_spans, split_tokens


class NearMissIndex:
    """The uses of idioms' content words, in the sentences where `pipeline` has no match.

    Args:
        sentences: The sentences to index.
        pipeline: The detector. No model is loaded.
    """

    def __init__(self, sentences: Sequence[str], pipeline: DetectionPipeline) -> None:
        self._sentences, self._matcher = sentences, pipeline.matcher
        keywords = {word for entry in pipeline.entries for word in _list_content_words(entry)}
        forms = {(word.text, form) for word in keywords for form in word.forms}
        schema = {"keyword": pl.String, "form": pl.String}
        self._hits = (
            pl.LazyFrame({"text": sentences}, schema={"text": pl.String})
            .select(form=pl.col("text").str.to_lowercase().str.extract_all(r"\p{L}+"))
            .with_row_index()
            .explode("form")
            .join(pl.LazyFrame(list(forms), schema, orient="row"), on="form")
            .sort("index", "form")
            .collect()
            .partition_by("keyword", as_dict=True)
        )

    def list_keywords(self, entry: LexiconEntry) -> list[str]:
        """Return the content words of `entry`, from the rarest to the most frequent."""
        keywords = [word.text for word in _list_content_words(entry)]
        return sorted(keywords, key=lambda keyword: len(self._hits.get((keyword,), ())))

    def find_contexts(self, keyword: str) -> Iterator[SpanContext]:
        """Yield each use of any form of `keyword`, in the order of the sentences."""
        hits = self._hits.get((keyword,))
        for index, form in () if hits is None else hits["index", "form"].iter_rows():
            text = self._sentences[index]
            tokens = split_tokens(text)
            if form in tokens and not self._matcher.find_matches(text):
                yield SpanContext.from_span(text, list_token_spans(text)[tokens.index(form)])


def _list_content_words(entry: LexiconEntry) -> list[Word]:
    elements = compile_entry(entry.idiom)[0].elements
    return [e for e in elements if isinstance(e, Word) and e.text not in FUNCTION_WORDS]
