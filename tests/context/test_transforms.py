from functools import partial

import polars as pl
import pytest

from ncssb.context.generators.table import open_table
from ncssb.context.glossary import look_up_glosses
from ncssb.context.glosses import add_glosses
from ncssb.context.inferences import add_inferences
from ncssb.context.paragraph import add_paragraph
from ncssb.context.stories import list_stories
from ncssb.context.transforms import add_context
from ncssb.errors import InputError
from ncssb.storage.schemas import GLOSSARY, SEPARATOR
from ncssb.text.spans import SpanContext
from tests.tables import make_pairs, make_triples

TRIPLES = make_triples("A {} won.", "The {} lost.").with_columns(
    previous=pl.Series(["Before.", None]), next=pl.lit("After.")
)
PAIRS = make_pairs(
    {"idiom": "top dog", "first": "A top dog won.", "second": "A leader won."},
    {"idiom": "top dog", "first": "A top dog won.", "second": "A best hound won."},
    {"first": "A leader won.", "second": "A best hound won."},
    {"first": "A dog barked.", "second": "It rained."},
)


def get_model_inputs(table, column):
    joined = pl.concat_str(f"{column}_before", column, f"{column}_after")
    return table.select(joined.str.replace_all(SEPARATOR, "|")).to_series().to_list()


def make_inferences(table, each=False, wide=False):
    stories = list_stories(table, each, wide)
    inferences = [
        [f"{(before + target).split()[1]}{n}" for n in range(12)]
        for before, target, _ in stories.rows()
    ]
    return stories.with_columns(inferences=pl.Series(inferences))


def test_add_paragraph_joins_non_null_neighbors():
    assert get_model_inputs(add_context(TRIPLES, [add_paragraph], None), "correct") == [
        "Before. A leader won. After.",
        "The leader lost. After.",
    ]
    assert (
        get_model_inputs(add_context(PAIRS, [add_paragraph], None), "first")
        == PAIRS["first"].to_list()
    )


def test_add_glosses_is_consistent_between_triples_and_pairs():
    entries = [
        ("dog", ["d1", "d2", "d3"]),
        ("top", ["t1"]),
        ("leader", ["l1"]),
        ("hound", ["h1"]),
        ("won", ["w"]),
    ]
    glossary = pl.DataFrame(entries, schema=GLOSSARY, orient="row")
    training, evaluation = (
        add_context(t, [partial(add_glosses, count=2)], glossary) for t in (TRIPLES, PAIRS)
    )
    idiomatic, correct, incorrect = (
        get_model_inputs(training, role)[0] for role in ("idiomatic", "correct", "incorrect")
    )
    assert (idiomatic, correct, incorrect) == (
        "A top dog won. | t1; d1; d2",
        "A leader won. | l1",
        "A best hound won. | h1",
    )
    assert get_model_inputs(evaluation, "first") == [idiomatic, idiomatic, correct, "A dog barked."]
    assert get_model_inputs(evaluation, "second") == [correct, incorrect, incorrect, "It rained."]


def test_look_up_glosses_reads_wordnet(mirror):
    glossary = dict(look_up_glosses(TRIPLES, mirror / "nltk_data/corpora/wordnet.zip").rows())
    assert set(glossary) == {"top", "dog", "leader", "best", "hound"}
    assert "Canis" in glossary["dog"][0]


@pytest.mark.parametrize(("variant", "word"), [(None, "top"), ("each", "leader")])
def test_count_five_selects_top_inference_of_first_five_relations(variant, word):
    step = partial(add_inferences, count=5, variant=variant, wide=False)
    expected = ", ".join(f"{word}{n}" for n in (0, 2, 4, 6, 8)) + " | A leader won."
    for table, column in ((TRIPLES, "correct"), (PAIRS, "second")):
        assert (
            get_model_inputs(
                add_context(table, [step], make_inferences(table, each=bool(variant))), column
            )[0]
            == expected
        )


def test_shuffled_variant_is_a_derangement():
    step = partial(add_inferences, count=1, variant="shuffled", wide=False)
    with_context = add_context(PAIRS[1:], [step], make_inferences(PAIRS))
    prefixes = [text.split("0")[0] for text in with_context["second_before"]]
    assert sorted(prefixes) == ["dog", "leader", "top"]
    assert all(a != b for a, b in zip(prefixes, ["top", "leader", "dog"], strict=True))


def test_wide_stories_include_neighbors():
    assert list_stories(TRIPLES, False, True).rows() == [
        ("", "The top dog lost.", "After."),
        ("Before.", "A top dog won.", "After."),
    ]


def test_table_generator_error_names_missing_story(tmp_path):
    (tmp_path / "i.csv").write_text(f'target,inferences\nIt rained.,"{list("abcdefghijkl")}"\n')
    generator = open_table(tmp_path / "i.csv")
    assert generator([SpanContext("", "It rained.", "")]) == [list("abcdefghijkl")]
    with pytest.raises(InputError, match=r"i\.csv: has no inferences for .*It snowed"):
        generator([SpanContext("", "It snowed.", "")])
