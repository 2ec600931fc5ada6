"""Finding the idioms of the evaluation pairs in training data, in any spelling or inflection."""

import logging
from collections.abc import Iterable

import polars as pl

from ncssb.storage.schemas import ROLES
from ncssb.text import function_words
from ncssb.text.entries import PatternError
from ncssb.text.inflection import is_known_word
from ncssb.text.matching import IdiomMatcher
from ncssb.text.normalization import remove_accents
from ncssb.text.patterns import Pattern, Word, compile_entry
from ncssb.text.tokens import split_tokens

logger = logging.getLogger(__name__)

_NEIGHBOR_COLUMNS = ("previous", "next")
_BATCH_ROWS = 200_000
_MIN_WORD_LENGTH = 3


def hold_out_idioms(triples: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """Remove the idioms of the evaluation `pairs` from `triples`.

    Returns:
        The rows whose idiom is not an evaluation idiom and whose sentences contain none. A
        `previous` or `next` sentence that contains one is set to null.
    """
    evaluation_idioms = pairs["idiom"].drop_nulls().unique().sort()
    evaluation_keys = set(map(_build_idiom_key, evaluation_idioms))
    training_idioms = triples["idiom"].drop_nulls().unique().sort()
    respelled = [idiom for idiom in training_idioms if _build_idiom_key(idiom) in evaluation_keys]
    finder = _IdiomFinder([*evaluation_idioms, *respelled])
    is_respelled = pl.col("idiom").is_in(pl.Series(respelled, dtype=pl.String).implode())
    kept = triples.filter(~is_respelled.fill_null(False))
    for column in ("idiom", *ROLES):
        kept = kept.filter(~finder.flag_texts(kept[column]))
    return kept.with_columns(
        pl.when(~finder.flag_texts(kept[name])).then(name).alias(name)
        for name in _NEIGHBOR_COLUMNS
        if name in kept.columns
    )


def _build_idiom_key(idiom: str) -> str:
    """Return the letters and digits of `idiom`, in lower case and without accents."""
    return "".join(filter(str.isalnum, remove_accents(idiom).casefold()))


def _list_spellings(idiom: str) -> set[str]:
    """Return `idiom`, also singular, without apostrophes, and as a closed or open compound."""
    spellings = {idiom, idiom.replace("'", "").replace("’", "")}
    if idiom.endswith("s") and is_known_word(idiom.split()[-1][:-1].lower()):
        spellings.add(idiom[:-1])  # a plural entry does not match its bare singular
    tokens, key = split_tokens(idiom), _build_idiom_key(idiom)
    if len(tokens) == 2 and function_words.FUNCTION_WORDS.isdisjoint(tokens):
        spellings.add(key)
    if len(tokens) == 1:
        indices = range(_MIN_WORD_LENGTH, len(key) - _MIN_WORD_LENGTH + 1)
        splits = ((key[:index], key[index:]) for index in indices)
        spellings.update(" ".join(words) for words in splits if all(map(is_known_word, words)))
    return spellings


class _IdiomFinder:
    """An `IdiomMatcher` behind a prefilter that can return false positives but no false negatives.

    The prefilter passes a text that contains a form of each of a pattern's two longest words.
    """

    def __init__(self, idioms: Iterable[str]) -> None:
        patterns: dict[str, list[Pattern]] = {}
        for spelling in sorted({s for idiom in idioms for s in _list_spellings(idiom)}):
            try:
                patterns[spelling] = compile_entry(spelling)
            except PatternError as error:
                logger.warning("'%s' is held out by name only, because %s.", spelling, error)
        self._matcher = IdiomMatcher([list(patterns)])
        anchors = {_select_anchors(pattern) for group in patterns.values() for pattern in group}
        self._has_prefilter = bool(anchors) and all(anchors)
        self._forms = pl.DataFrame(
            [
                (form, pattern_index, word.text, len(words))
                for pattern_index, words in enumerate(anchors)
                for word in words
                for form in word.forms
            ],
            schema={"form": pl.String, "pattern": pl.Int32, "word": pl.String, "count": pl.Int32},
            orient="row",
        )

    def flag_texts(self, texts: pl.Series) -> pl.Series:
        """Return whether each of `texts` contains an idiom. A null contains none."""
        distinct = texts.drop_nulls().unique().to_frame("text")
        matched = [
            text
            for batch in distinct.iter_slices(_BATCH_ROWS)
            for text in self._prefilter(batch["text"])
            if self._matcher.find_matches(text)
        ]
        return texts.is_in(pl.Series(matched, dtype=pl.String).implode()).fill_null(False)

    def _prefilter(self, texts: pl.Series) -> pl.Series:
        if not self._has_prefilter:
            return texts
        # The matcher's tokenizer folds accents and ignores invisible characters.
        is_unusual = texts.str.contains(r"[[\p{L}\p{M}\p{Cf}]--\p{ASCII}]")
        forms = self._forms["form"].unique().to_list()
        hits = texts.str.extract_many(forms, ascii_case_insensitive=True, overlapping=True)
        indices = (
            hits.to_frame("form")
            .with_row_index()
            .explode("form")
            .with_columns(pl.col("form").str.to_lowercase())
            .join(self._forms, on="form")
            .group_by("index", "pattern")
            .agg(is_complete=pl.col("word").n_unique() == pl.col("count").first())
            .filter("is_complete")["index"]
        )
        return texts.gather(pl.concat([indices, is_unusual.arg_true()]).unique())


def _select_anchors(pattern: Pattern) -> tuple[Word, ...]:
    """Return up to two words of `pattern` whose forms occur literally in every text it matches."""
    words = {
        word.text: word
        for word in pattern.elements
        if isinstance(word, Word)
        and all(map(str.isalpha, word.forms))
        and word.forms.isdisjoint(("and", "can", "not", "will"))  # also "&", "can't" or "won't"
    }
    return tuple(sorted(words.values(), key=lambda word: -len(word.text))[:2])
