import re
import textwrap

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ncssb.corpus.archives import RawText, read_texts
from ncssb.corpus.cleaning import clean_book
from ncssb.corpus.sentences import list_sentences
from ncssb.mining.bronze import Miner, merge_bronze
from ncssb.mining.search import SentenceLimits
from ncssb.sources.lexicon import read_lexicon
from tests.tables import make_lexicon

LEXICON = make_lexicon(
    ("role model", "example of a function", ["inspiration"]),
    ("eager beaver", "restless beaver", ["hard worker"]),
    ("grandfather clock", "granddad clock", ["clock"]),
    ("café (c++) society", None, ["smart set", "élite's club"]),
    ("same thing", "twin", ["twin"]),
)


def mine_texts(*texts, limits=SentenceLimits(1, 149)):  # noqa: B008
    books = [clean_book(RawText(f"{i}.txt", text.encode())) for i, text in enumerate(texts)]
    return Miner(LEXICON, limits).mine(books)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She was an inspiration.", "She was a role model."),
        ("A hard\r\n      worker came.", "An eager beaver came."),
        ("Inspiration, (inspiration)--_inspiration_!", "Role model, (role model)--_role model_!"),
        ("AN INSPIRATION TO US", "A ROLE MODEL TO US"),
        ('Such a "Hard Worker" too', 'Such an "Eager Beaver" too'),
        ("The e\u0301lite's club met.", "The café c++ society met."),
        ("She was an inspi\u00adration.", "She was a role model."),
        ("The ÉLITE’S CLUB met.", "The CAFÉ C++ SOCIETY met."),
        (
            "The clock's hands in Havana clock.",
            "The grandfather clock's hands in Havana grandfather clock.",
        ),
    ],
)
def test_miner_substitutes_idiom_with_case_and_article(text, expected):
    assert mine_texts(text)["idiomatic"].to_list() == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "At six o'clock the clockwork clock-tower had inspirations.",
        "The grandfather clock struck.",
        "The hard--worker came.",
        "It was hard.\n\nWorker bees flew.",
        "He has a twin.",
    ],
)
def test_miner_skips_partial_matches_and_equal_sentences(text):
    assert mine_texts(text).is_empty()


@given(st.integers(8, 60), st.integers(0, 9))
def test_miner_ignores_wrapping_and_indentation(width, indent):
    text = "It was dark. Mr. Lee was a hard worker in the smart set. Nobody came."
    wrapped = textwrap.indent(textwrap.fill(text, width), " " * indent)
    assert len(mine_texts(text)) == 2
    assert mine_texts(wrapped).equals(mine_texts(text))


def test_context_sentences_cross_paragraphs_but_not_books():
    matches = mine_texts(
        "One. Two.\n\n\n\nThe clock ran.\n\nThree. Four.", "The clock stood.", "Five."
    )
    assert matches["previous", "next"].rows() == [("Two.", "Three."), (None, None)]


def test_default_sentence_limits_are_inclusive():
    texts = [
        "The clock ran on.",
        "The clock ran on well.",
        *(f"The clock ran on {'o' * n}." for n in (131, 132)),
    ]
    assert mine_texts(*texts, limits=SentenceLimits())["correct"].str.len_chars().to_list() == [
        22,
        149,
    ]


def test_merge_bronze_deduplicates_regardless_of_row_order():
    mined = mine_texts("First. The clock ran.", "Second. The clock ran.")
    assert merge_bronze(mined)["previous"].to_list() == ["First."]
    assert merge_bronze(mined.reverse()).equals(merge_bronze(mined))


def test_prefilter_has_no_false_negatives_on_real_books(mirror):
    entries = read_lexicon(next((mirror / "lexicon").glob("*.csv")))
    books = [clean_book(raw) for raw in read_texts(mirror / "gutenberg/forms")]
    books = [book._replace(body=book.body.replace("\u00ad".encode(), b"")) for book in books]
    senses = "|".join(re.escape(sense) for sense in entries["senses"].explode().drop_nulls())
    sense_regex = re.compile(rf"(?i)(?<!\S)(?:{senses})[ .,;!?]")
    all_sentences = list_sentences(books).with_columns(previous=pl.col("text").shift(1))
    expected = {
        text
        for text in all_sentences["text"]
        if len(text) < 150 and len(text.split()) > 4 and sense_regex.search(text)
    }
    mined = Miner(entries, SentenceLimits()).mine(books)
    assert len(expected) > 100 and expected <= set(mined["correct"])
    assert set(mined["correct", "previous"].drop_nulls().rows()) <= set(
        all_sentences["text", "previous"].rows()
    )
