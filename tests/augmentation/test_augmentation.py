import re
from random import Random

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ncssb.augmentation import spelling, tfidf, word2vec
from ncssb.augmentation.edits import Editor, augment, compute_uniform_weights, edit_triple
from tests.paths import SAMPLE
from tests.tables import make_triples

TRIPLES = make_triples(
    "She didn't  think the well-known {} of the town (a _good_ man) came, as a {} may.".replace(
        "{}", "{0}"
    ),
    {
        "idiom": "top dog",
        "idiomatic": "They were the Top Dogs there.",
        "correct": "They were the top people there.",
    },
)


@pytest.fixture(scope="module")
def editors():
    lines = [line for path in SAMPLE.glob("books/*") for line in path.read_text().splitlines()]
    corpus = pl.DataFrame({"words": sorted(re.findall("[a-z]+", line.lower()) for line in lines)})
    tfidf_model, vectors = tfidf.fit_tfidf(corpus), word2vec.fit_word2vec(corpus, min_count=2)
    return {
        "spelling": (None, spelling.misspell),
        "tfidfinsert": (tfidf_model, tfidf.insert_by_tfidf),
        "tfidfreplace": (tfidf_model, tfidf.replace_by_tfidf),
        "word2vecinsert": (vectors, word2vec.insert_by_word2vec),
        "word2vecreplace": (vectors, word2vec.replace_by_word2vec),
    }


@pytest.mark.parametrize(
    "name", ["spelling", "tfidfinsert", "tfidfreplace", "word2vecinsert", "word2vecreplace"]
)
def test_augment_appends_copies_with_the_same_edits_in_each_sentence(editors, name):
    augmented = augment(TRIPLES, *editors[name], name, seed=1)
    assert len(augmented) == 4 and augmented[:2].equals(TRIPLES)
    first, second = augmented[2:].to_dicts()
    assert (
        first["idiomatic"] != TRIPLES["idiomatic"][0] and first["idiomatic"].count("top dog") == 2
    )
    assert first["idiomatic"].replace("top dog", "leader") == first["correct"]
    assert first["idiomatic"].replace("top dog", "best hound") == first["incorrect"]
    assert all(
        fragment in first["idiomatic"] for fragment in ("didn't  ", "well-known", " (", "_ ")
    )
    assert second["idiomatic"].replace("Top Dogs", "top people") == second["correct"]
    assert second["incorrect"] is None
    assert augment(TRIPLES.reverse(), *editors[name], name, seed=1)[3].equals(augmented[2])
    assert not augment(TRIPLES, *editors[name], name, seed=2).equals(augmented)


TEXT = st.lists(st.sampled_from(["dog ", "best ", "the  ", "it's ", "(so), ", "été\t"])).map(
    "".join
)


@given(TEXT, TEXT, st.integers())
def test_removing_insertions_restores_the_original_text(before, after, seed):
    phrases = ["top dog", "leader", "best dog"]
    sentences = [f"{before}{phrase} {after}" for phrase in phrases]
    marker_editor = Editor(compute_uniform_weights, lambda word, rng: "#", is_insertion=True)
    edited = edit_triple("top dog", sentences, marker_editor, Random(seed))
    assert [text.replace("# ", "") for text in edited] == sentences
    prefix, suffix = edited[1].split("leader")
    assert edited == [prefix + phrase + suffix for phrase in phrases]


def test_read_word2vec_reads_text_format(tmp_path):
    (tmp_path / "v.txt").write_text("3 2\nthey 1 0\nwe 1 0.1\nNew_York 0 1\n")
    editor = word2vec.replace_by_word2vec(word2vec.read_word2vec(tmp_path / "v.txt"))
    assert editor.sample_word("they", Random(0)) == "we"
