"""Discarding, with polars, the sentences in which `IdiomMatcher` cannot find a lexicon's idioms."""

from collections.abc import Iterable

import polars as pl

from ncssb.text.patterns import Pattern, Word, compile_entry

_KEYWORD_COUNT = 3
# The matcher also finds these as "n't", "ca", "wo" and "&".
_RESPELLED_TOKENS = frozenset(["not", "can", "will", "and"])
_NEGATION_CLITIC = r"n['’]t(?:[^a-z0-9]|$)"
# The matcher removes accents and invisible characters, so text that has any always passes.
_NORMALIZED_CHARACTER = r"[[\p{L}\p{M}\p{Cf}]&&[^\x00-\x7f]]"


class IdiomPrefilter:
    """Passes the sentences that have the three longest words of some pattern, in any order.

    It can return false positives but no false negatives.

    Args:
        wordings: Every wording of every entry, as `IdiomMatcher` takes them.
    """

    def __init__(self, wordings: Iterable[str]) -> None:
        patterns = {_select_keywords(p) for wording in wordings for p in compile_entry(wording)}
        self._passes_all = () in patterns
        ids = {forms: i for i, forms in enumerate({f for pattern in patterns for f in pattern})}
        self._forms = pl.DataFrame(
            [(form, keyword_id) for forms, keyword_id in ids.items() for form in forms],
            {"form": pl.String, "keyword": pl.UInt32},
            orient="row",
        )
        self._patterns = pl.DataFrame(
            [[ids[forms] for forms in pattern] for pattern in patterns if pattern],
            {f"keyword_{rank}": pl.UInt32 for rank in range(_KEYWORD_COUNT)},
            orient="row",
        )

    def filter_sentences(self, sentences: pl.DataFrame) -> pl.DataFrame:
        """Return the rows of `sentences` whose column `text` may have a match, in order."""
        if self._passes_all:
            return sentences
        text = pl.col("text").str.to_lowercase().str.replace_all(_NEGATION_CLITIC, " ")
        hits = (
            sentences.lazy()
            .select(form=text.str.extract_all("[a-z]+"))
            .with_row_index()
            .explode("form")
            .join(self._forms.lazy(), on="form")
            .select("index", "keyword")
            .collect()
        )
        first, *others = self._patterns.columns
        passed = hits.join(self._patterns, left_on="keyword", right_on=first)
        for column in others:
            passed = passed.join(hits, left_on=["index", column], right_on=hits.columns, how="semi")
        has_keywords = pl.row_index().is_in(passed["index"].implode())
        return sentences.filter(has_keywords | pl.col("text").str.contains(_NORMALIZED_CHARACTER))


def _select_keywords(pattern: Pattern) -> tuple[frozenset[str], ...]:
    """Return the forms of `_KEYWORD_COUNT` words, repeated if there are fewer, or of none."""
    words = [
        element
        for element in pattern.elements
        if isinstance(element, Word)
        and _RESPELLED_TOKENS.isdisjoint(element.forms)
        and all(form.isascii() and form.isalpha() for form in element.forms)
    ]
    forms = [word.forms for word in sorted(words, key=lambda word: -len(word.text))]
    return tuple(forms * _KEYWORD_COUNT)[:_KEYWORD_COUNT]
