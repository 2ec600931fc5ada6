import pytest

from ncssb.errors import InputError
from ncssb.sources.pairs import add_probes, import_pairs
from ncssb.sources.semeval import read_example_rows
from ncssb.storage.enums import PairKind
from ncssb.text.alignment import find_replacement_span
from tests.tables import make_pairs


def test_distractor_has_the_article_of_its_sense():
    rows = [
        ("top dog", "He is a top dog.", "He is a leader."),
        ("old hand", "She is an old hand.", "She is an expert."),
    ]
    pairs = make_pairs(
        *({"idiom": i, "first": a, "second": b, "kind": "idiom", "label": 1.0} for i, a, b in rows)
    )
    distractors = add_probes(pairs).filter(kind=PairKind.DISTRACTOR)
    assert distractors["second"].to_list() == ["He is an expert.", "She is a leader."]


def test_inflected_idiom_identifies_the_idiomatic_sentence(tmp_path):
    idiom, idiomatic, correct = "pull someone's leg", "He pulled my leg.", "He teased me."
    path = tmp_path / "examples.csv"
    path.write_text(f"MWE1,sentence_1,sentence_2,sim\n{idiom},{correct},{idiomatic},1\n")
    assert read_example_rows(path)["idiomatic", "correct"].rows() == [(idiomatic, correct)]
    assert correct[slice(*find_replacement_span(idiomatic, correct, idiom))] == "teased me"


@pytest.mark.parametrize(
    "read_file", [read_example_rows, lambda path: import_pairs(path, None, [], "dev")]
)
def test_unmatchable_idiom_raises_input_error_with_its_row(tmp_path, read_file):
    path = tmp_path / "rows.csv"
    path.write_text("ID,MWE1,sentence1,sentence2,sim\n1,top dog,a,b,1\n2,big (fish,a,b,1\n")
    with pytest.raises(InputError, match=r"rows.csv, row 3: 'big \(fish' can never match"):
        read_file(path)
