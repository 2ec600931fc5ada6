from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ncssb.text.gaps import MAX_GAP_TOKENS, list_gap_ends
from ncssb.text.matching import IdiomMatcher
from ncssb.text.patterns import Gap, compile_entry
from ncssb.text.trie import PatternTrie

ENTRIES = [
    "take someone for a ride",
    "pull someone's leg",
    "turn the tables",
    "in the red",
    "give up",
    "high and dry",
    "scapegoat",
]
GAP_PHRASES = ["the", "old", "very", "man's", "all of", "them all", "of", "has been", ",", "not"]


@cache
def make_matcher(has_lookahead):
    matcher = IdiomMatcher([entry] for entry in ENTRIES)
    for lookahead in matcher._trie._lookaheads.values():
        lookahead.is_optional |= not has_lookahead
    return matcher


@given(st.sampled_from(ENTRIES), st.data())
def test_lookahead_changes_no_match(entry, data):
    insertions = st.lists(st.sampled_from(GAP_PHRASES), max_size=3)
    words = [word for word in entry.split() if not word.startswith("someone")]
    text = " ".join(part for word in words for part in (*data.draw(insertions), word))
    assert make_matcher(True).find_matches(text) == make_matcher(False).find_matches(text)


@pytest.mark.parametrize("gap", Gap)
@given(phrases=st.lists(st.sampled_from(GAP_PHRASES), min_size=1, max_size=9))
def test_gap_length_is_within_its_bound(gap, phrases):
    tokens = ["take", *" ".join(phrases).replace("'s", " 's").split()]
    assert all(end - 1 <= MAX_GAP_TOKENS[gap] for end in list_gap_ends(gap, tokens, 1))


def test_longest_object_is_within_the_lookahead():
    text = "They took some more men of them all for a really long ride."
    assert [text[m.start : m.end] for m in make_matcher(True).find_matches(text)] == [text[5:-1]]


def test_first_word_without_a_keyword_after_it_is_no_start():
    trie = PatternTrie()
    for pattern in compile_entry("in the red"):
        trie.add_pattern(0, pattern)
    tokens = ["in", "the", "garden", "he", "was", "in", "the", "red"]
    assert [index for index, _ in trie.list_starts(tokens)] == [5]
