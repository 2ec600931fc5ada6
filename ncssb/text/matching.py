"""Finding the entries of a lexicon in text, in one pass whose time does not depend on its size."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ncssb.text import function_words as words
from ncssb.text.gaps import list_gap_ends
from ncssb.text.inflection import is_plural_noun
from ncssb.text.patterns import Element, Gap, Pattern, Word, compile_entry
from ncssb.text.spans import Span
from ncssb.text.tokens import list_token_spans, split_tokens
from ncssb.text.trie import PatternTrie, TrieNode


class MatchedElement(NamedTuple):
    """A pattern element, with the normalized tokens that it matched and their offsets."""

    element: Element
    tokens: tuple[str, ...]
    span: Span


class PhraseMatch(NamedTuple):
    """An occurrence of the entry `entry_index`. `parts` omits the gaps that matched nothing."""

    start: int
    end: int
    entry_index: int
    pattern: Pattern
    parts: tuple[MatchedElement, ...]

    def list_words(self) -> list[tuple[str, MatchedElement]]:
        """Return each of the entry's words with the part of the text that matched it."""
        return [(p.element.text, p) for p in self.parts if isinstance(p.element, Word)]

    @property
    def is_varied(self) -> bool:
        """Whether the text changes more than the entry's slots and its first word's form."""
        entry_tokens = self.pattern.tokens
        articles = [token for token in entry_tokens[1:] if token in words.ARTICLES]
        for index, (element, tokens, _) in enumerate(self.parts):
            if element in (Gap.MODIFIER, Gap.AUXILIARY, Gap.OPTIONAL_OBJECT):
                return True
            if element is Gap.DETERMINER and tokens[0] not in articles:
                return not (tokens[0] in ("a", "an") and {"a", "an"} & set(articles))
            is_inner_word = isinstance(element, Word) and index > 0 and len(self.parts) > 2
            if (
                is_inner_word
                and tokens[0] not in entry_tokens
                and tokens[0] not in words.FUNCTION_WORDS
            ):
                return True
        return bool(articles) and not any(part.tokens[0] in words.ARTICLES for part in self.parts)


class _Candidate(NamedTuple):
    entry_index: int
    pattern: Pattern
    boundaries: tuple[int, ...]
    """The token index at which each element starts, then the index at which the last one ends."""


class IdiomMatcher:
    """A trie of patterns. docs/detection.md describes the notation and the variation allowed.

    Args:
        entries: For each entry, its wordings as a dictionary writes them.

    Raises:
        PatternError: An entry can never match.

    Example:
        >>> matcher = IdiomMatcher([["pull someone's leg"]])
        >>> [(match.start, match.end) for match in matcher.find_matches("Stop pulling my leg.")]
        [(5, 19)]
    """

    def __init__(self, entries: Iterable[Sequence[str]]) -> None:
        self._trie = PatternTrie()
        for entry_index, wordings in enumerate(entries):
            for wording in wordings:
                for pattern in compile_entry(wording):
                    self._trie.add_pattern(entry_index, pattern)

    def find_matches(self, text: str) -> list[PhraseMatch]:
        """Return the matches in `text`, in order. Of two that overlap, the closer fit is kept."""
        tokens = split_tokens(text)
        candidates: list[_Candidate] = []
        for index, node in self._trie.list_starts(tokens):
            _extend(node, tokens, (index, index + 1), False, candidates)
        if not candidates:
            return []
        spans = list_token_spans(text)
        candidates = [c for c in candidates if not _is_coincidence(c, tokens)]
        return [_build_match(c, tokens, spans) for c in _remove_overlaps(candidates, tokens)]


@lru_cache(maxsize=16_384)
def _compile_matcher(idiom: str) -> IdiomMatcher:
    return IdiomMatcher([[idiom]])


def find_idiom(idiom: str, text: str) -> list[PhraseMatch]:
    """Return the matches of one `idiom` in `text`."""
    return _compile_matcher(idiom).find_matches(text)


def _extend(
    node: TrieNode,
    tokens: list[str],
    boundaries: tuple[int, ...],
    has_modifier: bool,
    candidates: list[_Candidate],
) -> None:
    """Append every match that continues from `node`. A match has at most one modifier."""
    index = boundaries[-1]
    for entry_index, pattern in node.patterns:
        candidates.append(_Candidate(entry_index, pattern, boundaries))
    if index == len(tokens):
        return
    for child in node.children_by_token.get(tokens[index], ()):
        _extend(child, tokens, (*boundaries, index + 1), has_modifier, candidates)
    for gap, child in node.gaps:
        is_spent = has_modifier and gap is Gap.MODIFIER
        for end in (index,) if is_spent else list_gap_ends(gap, tokens, index):
            if end < len(tokens) and (child.gaps or tokens[end] in child.children_by_token):
                is_modified = has_modifier or (gap is Gap.MODIFIER and end > index)
                _extend(child, tokens, (*boundaries, end), is_modified, candidates)
            elif child.patterns and end > index:
                candidates += (_Candidate(*entry, (*boundaries, end)) for entry in child.patterns)


def _is_coincidence(candidate: _Candidate, tokens: list[str]) -> bool:
    """Whether the grammar shows that the entry's words are no phrase here."""
    end = candidate.boundaries[-1]
    if tokens[end - 1] in words.PREPOSITIONS and tokens[end : end + 1] in (["which"], ["whom"]):
        return True  # "the spot on which"
    # A plural may become singular only after an article: "jump to a conclusion", not "do wonder".
    for element, index in zip(candidate.pattern.elements, candidate.boundaries, strict=False):
        if isinstance(element, Word) and element.text.removesuffix("s") == tokens[index]:
            is_singular = tokens[index] != element.text
            follows_article = not words.ARTICLES.isdisjoint(tokens[max(0, index - 3) : index])
            # In "hearts sink" for "heart sinks", it is a verb that agrees with a plural.
            follows_plural = index > candidate.boundaries[0] and is_plural_noun(tokens[index - 1])
            if is_singular and not follows_article and not follows_plural:
                return True
    return False


def _remove_overlaps(candidates: list[_Candidate], tokens: list[str]) -> list[_Candidate]:
    def rank(candidate: _Candidate) -> tuple[int, int, int, int]:
        pattern, (start, *_, end) = candidate.pattern, candidate.boundaries
        word_count = sum(isinstance(element, Word) for element in pattern.elements)
        matched = tokens[start:end]
        unchanged_count = sum(token in matched for token in pattern.tokens)
        return -word_count - unchanged_count, end - start, start, candidate.entry_index

    covered: set[int] = set()
    kept = []
    for candidate in sorted(candidates, key=rank):
        indices = range(candidate.boundaries[0], candidate.boundaries[-1])
        if covered.isdisjoint(indices):
            covered.update(indices)
            kept.append(candidate)
    return sorted(kept, key=lambda candidate: candidate.boundaries)


def _build_match(candidate: _Candidate, tokens: list[str], spans: list[Span]) -> PhraseMatch:
    boundaries = list(candidate.boundaries)
    if tokens[boundaries[0]] == "'s" and candidate.pattern.tokens[0] == "someone's":
        boundaries[0] = max(0, boundaries[0] - 1)
    parts = tuple(
        MatchedElement(element, tuple(tokens[start:end]), (spans[start][0], spans[end - 1][1]))
        for element, start, end in zip(
            candidate.pattern.elements, boundaries, boundaries[1:], strict=False
        )
        if end > start
    )
    start, end = parts[0].span[0], parts[-1].span[1]
    return PhraseMatch(start, end, candidate.entry_index, candidate.pattern, parts)
