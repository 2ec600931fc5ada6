import polars as pl
import pytest

from ncssb.detection.lexicon import Category, LexiconEntry, load_builtin_lexicon
from ncssb.detection.usage.datasets import TRAINING_SENTENCES
from ncssb.mining.natural import (
    NATURAL_USES,
    classify_candidates,
    find_candidates,
    merge_candidates,
)
from ncssb.mining.prefilter import IdiomPrefilter
from ncssb.text.matching import IdiomMatcher
from tests.keyword_detector import make_pipeline

PIPELINE = make_pipeline(
    LexiconEntry("red tape", ("paperwork",), "crimson ribbon"),
    LexiconEntry("spill the beans", ("reveal the secret",), category=Category.VERB),
    LexiconEntry("apple tree", literal="fruit tree"),
)


def make_sentences(**books):
    rows = [(book, i, text) for book, texts in books.items() for i, text in enumerate(texts)]
    schema = {"book": pl.String, "position": pl.Int64, "text": pl.String}
    return pl.DataFrame(rows, schema, orient="row")


def collect_candidates(batches, cap):
    tables = [find_candidates(batch, PIPELINE, cap) for batch in batches]
    return merge_candidates(pl.concat(tables).lazy(), cap)


def test_cap_keeps_same_distinct_sentences_for_any_sharding():
    books = {
        f"b{b}": [f"Form {n} is red tape." for n in range(5 * b, 5 * b + 12)] for b in range(4)
    }
    sentences = make_sentences(**books, rare=["He spilled the beans.", "An apple tree."])
    expected = collect_candidates([sentences], 5)
    assert dict(expected["idiom"].value_counts().rows()) == {"red tape": 5, "spill the beans": 1}
    assert expected["text"].is_unique().all()
    assert collect_candidates(sentences.partition_by("book")[::-1], 5).equals(expected)


def test_removing_a_book_after_matching_equals_never_reading_it():
    books = {book: [f"{book} {n}: red tape." for n in range(20)] for book in ("kept", "copy")}
    candidates = find_candidates(make_sentences(**books), PIPELINE, 3)
    expected = collect_candidates([make_sentences(kept=books["kept"])], 3)
    assert merge_candidates(candidates.lazy().filter(book="kept"), 3).equals(expected)


def test_candidate_has_neighbors_from_its_own_book_and_first_match():
    texts = ["Before.", "Red tape, and red tape.", "x" * 500 + " red tape"]
    sentences = make_sentences(a=texts, b=["He spills the beans."])
    assert collect_candidates([sentences], 9)["previous", "next", "start", "end"].rows() == [
        (texts[0], texts[2], 0, 8),
        (None, None, 3, 19),
    ]


def test_classification_keeps_literal_uses_and_rewrites_one_match_per_row():
    texts = ["It is literally red tape.", "He spilled the beans on red tape."]
    uses = classify_candidates(collect_candidates([make_sentences(a=texts)], 9), PIPELINE)
    uses = uses.sort("position", "start")
    assert uses["is_figurative", "correct", "incorrect"].rows() == [
        (False, "It is literally paperwork.", "It is literally crimson ribbon."),
        (True, "He revealed the secret on red tape.", None),
        (True, "He spilled the beans on paperwork.", "He spilled the beans on crimson ribbon."),
    ]
    assert uses["rewritten"].to_list() == [texts[0], *["He revealed the secret on paperwork."] * 2]


@pytest.mark.parametrize("texts", [[], ["Nothing here."]])
def test_no_match_gives_empty_table_with_schema(texts):
    uses = classify_candidates(collect_candidates([make_sentences(a=texts)], 9), PIPELINE)
    assert uses.is_empty() and uses.schema == NATURAL_USES


def test_prefilter_passes_every_match_of_builtin_lexicon():
    wordings = [(entry.idiom, *entry.variants) for entry in load_builtin_lexicon()]
    texts = pl.read_csv(TRAINING_SENTENCES)["sentence"].to_list()
    matched = make_sentences(a=list(filter(IdiomMatcher(wordings).find_matches, texts)))
    assert len(matched) > 2_000
    prefilter = IdiomPrefilter(wording for entry in wordings for wording in entry)
    assert prefilter.filter_sentences(matched).equals(matched)


@pytest.mark.parametrize(
    ("wording", "text"),
    [
        ("bete noire", "Her BÊTE-NOIRE."),
        ("red tape", "_Red ta\u00adpe_'s end."),
        ("need not apply", "They needn’t apply."),
        ("can not win", "You can't win."),
        ("b2b", "It is all B2B."),
    ],
)
def test_prefilter_passes_spellings_that_matcher_normalizes(wording, text):
    assert IdiomMatcher([[wording]]).find_matches(text)
    assert len(IdiomPrefilter([wording]).filter_sentences(make_sentences(a=[text]))) == 1


def test_prefilter_discards_sentences_that_lack_a_keyword():
    sentences = make_sentences(a=["The red door.", "A tape measure.", "Bored of tapestry."])
    assert IdiomPrefilter(["red tape"]).filter_sentences(sentences).is_empty()
