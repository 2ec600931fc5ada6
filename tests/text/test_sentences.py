import textwrap

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ncssb.text.sentences import split_sentences

SENTENCES = [
    "Mr. Hyde met Dr. Jekyll at St. Paul's.",
    "It was by J. R. R. Tolkien and H. G. Wells.",
    '"Stop!" he said.',
    '"Who is there?" Alice asked.',
    "“It is late.”",
    "So said I.",
    "See No. 5 and vol. II, e.g. Chapter 3.",
    "It cost 3.50 in all (or so).",
    "_Never_ again!",
    "Émile waited... and waited.",
    "What then?",
]


def split_text(text):
    return pl.select(split_sentences(pl.lit(text))).item().to_list()


@given(st.lists(st.sampled_from(SENTENCES), min_size=1), st.integers(8, 80), st.booleans())
def test_split_sentences_inverts_line_wrapping(sentences, width, use_crlf):
    text = textwrap.fill("  ".join(sentences), width, break_long_words=False)
    assert split_text(text.replace("\n", "\r\n") if use_crlf else text) == sentences


@given(st.text(st.sampled_from("AIMraé.!?\"' \n\t_3")))
def test_split_sentences_changes_only_whitespace(text):
    sentences = split_text(text)
    assert " ".join(sentences).split() == text.split()
    assert all(sentence and sentence == " ".join(sentence.split()) for sentence in sentences)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("CHAPTER I\n  \nIt rained", ["CHAPTER I", "It rained"]),
        ("We chose plan B. Then it rained.", ["We chose plan B.", "Then it rained."]),
        ('"Go!" Tom ran off.', ['"Go!"', "Tom ran off."]),
        ("He said no. We left.", ["He said no.", "We left."]),
    ],
)
def test_split_sentences_finds_ambiguous_boundaries(text, expected):
    assert split_text(text) == expected


@pytest.mark.parametrize(
    "sentences",
    [
        "The dam broke.[7][8]|It was rebuilt.{2}|So they say.†|Few believe it.¹²|We do.",
        "Acme Corp. Asia and Lee Bros. Ltd. Japan merged.|They bought Pear Inc.|It failed.",
        "Rent is ninety excl. VAT at 5 p.m. Friday.|We came at 9 a.m.|Tom was out.",
        "Mary I. Holt met Charles I.|Parliament sat.|Ask Cpl. Dunn.",
        "He got grade A.|Teachers smiled.|We flew to the U.S.|Why not?|The U.S. Army came.",
        "“Why me?” Zoë McKay wailed at the door.|“Hush!” Dr. Lee said to her.",
        '"Why?"|Tom said nothing.|"Help!"|Ann called the police.|"Go!"|She shouted it twice.',
        "«Who?» Ann asked.|« Not me. »|»Nor me.«|‹Good.›|We left.",
    ],
)
def test_split_sentences_handles_notes_abbreviations_and_quotations(sentences):
    assert split_text(sentences.replace("|", " ")) == sentences.split("|")
