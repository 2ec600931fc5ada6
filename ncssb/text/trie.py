"""A trie of patterns, with a lookahead that rules out most positions at which one could start."""

from ncssb.text.function_words import FUNCTION_WORDS
from ncssb.text.gaps import MAX_GAP_TOKENS
from ncssb.text.patterns import Element, Gap, Pattern, Word


class TrieNode:
    """The state after some pattern elements. `patterns` end here, each with its entry's index."""

    __slots__ = ("children", "children_by_token", "gaps", "patterns")

    def __init__(self) -> None:
        self.children: dict[Element, TrieNode] = {}
        self.children_by_token: dict[str, list[TrieNode]] = {}
        self.gaps: list[tuple[Gap, TrieNode]] = []
        self.patterns: list[tuple[int, Pattern]] = []

    def add_child(self, element: Element) -> TrieNode:
        """Return the child for `element`, which is created if it is new."""
        if (child := self.children.get(element)) is None:
            child = self.children[element] = TrieNode()
            if isinstance(element, Gap):
                self.gaps.append((element, child))
            else:
                for form in element.forms:
                    self.children_by_token.setdefault(form, []).append(child)
        return child


class _Lookahead:
    """What must follow the first word of the patterns below `node`.

    Each pattern has one of `keywords` among its next `token_count` tokens, unless `is_optional`.
    """

    __slots__ = ("is_optional", "keywords", "node", "token_count")

    def __init__(self) -> None:
        self.node = TrieNode()
        self.keywords: set[str] = set()
        self.token_count = 0
        self.is_optional = False

    def add_keyword(self, elements: tuple[Element, ...]) -> None:
        """Add the forms of the first content word in `elements`, or else of the last word."""
        keyword, token_count = None, 0
        for element in elements:
            token_count += MAX_GAP_TOKENS[element] if isinstance(element, Gap) else 1
            if isinstance(element, Word):
                keyword = element
                if element.text not in FUNCTION_WORDS:
                    break
        if keyword:
            self.keywords |= keyword.forms
            self.token_count = max(self.token_count, token_count)
        else:
            self.is_optional = True


class PatternTrie:
    """The patterns of a lexicon, indexed by the forms of their first words."""

    def __init__(self) -> None:
        self._lookaheads: dict[Word, _Lookahead] = {}
        self._lookaheads_by_token: dict[str, list[_Lookahead]] = {}

    def add_pattern(self, entry_index: int, pattern: Pattern) -> None:
        """Add one `pattern` of the entry `entry_index`."""
        first, rest = pattern.elements[0], pattern.elements[1:]
        if isinstance(first, Gap):  # a match starts with a word
            return
        if (lookahead := self._lookaheads.get(first)) is None:
            lookahead = self._lookaheads[first] = _Lookahead()
            for form in first.forms:
                self._lookaheads_by_token.setdefault(form, []).append(lookahead)
        lookahead.add_keyword(rest)
        node = lookahead.node
        for element in rest:
            node = node.add_child(element)
        node.patterns.append((entry_index, pattern))

    def list_starts(self, tokens: list[str]) -> list[tuple[int, TrieNode]]:
        """Return each token index at which a match may start, with the node of its first word.

        The result is in order of index. It can have false positives but no false negatives.
        """
        lookaheads = self._lookaheads_by_token
        return [
            (end - 1, lookahead.node)
            for end, token in enumerate(tokens, 1)
            if token in lookaheads
            for lookahead in lookaheads[token]
            if not lookahead.keywords.isdisjoint(tokens[end : end + lookahead.token_count])
            or lookahead.is_optional
        ]
