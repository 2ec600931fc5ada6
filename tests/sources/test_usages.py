"""The readers of labeled usages and of retrieval texts."""

import hashlib
import json

import pytest

from ncssb.errors import InputError
from ncssb.sources.catalog import MAGPIE, PUBLIC_FILES
from ncssb.sources.idiolink import read_retrieval_texts
from ncssb.sources.magpie import fetch_magpie
from ncssb.sources.semeval.usages import read_subtask_a
from ncssb.sources.usage_table import read_usage_table
from ncssb.storage.hashing import hash_path
from tests.server import serve

MAGPIE_FILE = (
    b"He did n't spill the beans .\t0 0 0 1 0 1 0\tspill the beans\tfigurative\tidentical\t\n"
    b"A well - aimed kick spilled the beans.\t0 0 0 0 0 1 0 1\tspill the beans\tliteral\tx\t\n"
)
USAGE_HEADER = "idiom,sentence,label,split\n"
TRAINING_ROW = "red tape,Cut the red tape.,figurative,train\n"


def write_file(path, text):
    path.write_text(text, encoding="utf-8")
    return path


@pytest.fixture
def file_list(tmp_path):
    digest = hashlib.sha256(MAGPIE_FILE).hexdigest()
    return write_file(tmp_path / "files.txt", f"# number split digest\n7 dev {digest}\n")


def test_magpie_is_downloaded_and_detokenized(file_list):
    with serve(MAGPIE_FILE) as (url, requests):
        usages = fetch_magpie(None, url, file_list)
    assert len(requests) == 1
    assert usages.rows() == [
        ("dev", "spill the beans", "He didn't spill the beans.", 10, 25, True),
        ("dev", "spill the beans", "A well-aimed kick spilled the beans.", 18, 35, False),
    ]


def test_changed_magpie_file_is_rejected(file_list):
    with (
        serve(MAGPIE_FILE.replace(b"literal", b"figurative")) as (url, _),
        pytest.raises(InputError, match=r"7\.tsv is missing, or lacks the checksum"),
    ):
        fetch_magpie(None, url, file_list)


def test_mirror_without_magpie_names_the_archive(tmp_path, file_list):
    with serve(MAGPIE_FILE) as (url, requests), pytest.raises(InputError, match=MAGPIE.path):
        fetch_magpie(tmp_path, url, file_list)
    assert not requests


def test_real_magpie_has_disjoint_training_and_dev_idioms(mirror):
    with serve(b"") as (url, requests):
        usages = fetch_magpie(mirror, url)
    training, dev = (set(usages.filter(split=split)["idiom"]) for split in ("train", "dev"))
    assert not requests and len(usages) == pytest.approx(40_019, abs=40)
    assert training and dev and not training & dev


def test_subtask_a_joins_labels_by_id_and_keeps_english(tmp_path):
    sentences = "ID,Language,MWE,Target\n1,EN,red tape,A.\n2,PT,pão duro,B.\n3,EN,old hand,C.\n"
    labels = write_file(tmp_path / "gold.csv", "ID,Language,Label\n3,EN,0\n2,PT,0\n1,EN,1\n")
    assert read_subtask_a(write_file(tmp_path / "dev.csv", sentences), labels).rows() == [
        ("dev", "red tape", "A.", None, None, False),
        ("dev", "old hand", "C.", None, None, True),
    ]


def test_subtask_a_rejects_an_unknown_label(tmp_path):
    path = write_file(tmp_path / "train.csv", "MWE,Target,Label\nred tape,A.,0\nred tape,B.,2\n")
    with pytest.raises(InputError, match="row 3: its label is 2, but must be 0 or 1"):
        read_subtask_a(path)


def test_only_the_usage_literal_is_literal_in_idiolink(tmp_path):
    usages = ["literal", "idiomatic", "simplification", "sense"]
    items = [{"sentence": usage, "idiom": "red tape", "usage": usage} for usage in usages]
    texts = read_retrieval_texts(write_file(tmp_path / "indexes.json", json.dumps(items)))
    assert texts.rows() == [(usage, "red tape", usage == "literal") for usage in usages]


def test_idiolink_error_names_the_item_and_key(tmp_path):
    path = write_file(tmp_path / "queries.json", '[{"sentence": "A.", "idiom": "red tape"}]')
    with pytest.raises(InputError, match=r"queries\.json: .*\(0\.usage: Field required\)"):
        read_retrieval_texts(path)


def test_pinned_digests_are_those_of_the_real_files(mirror):
    files = [f for name, f in PUBLIC_FILES.items() if name.startswith(("subtask-a", "idiolink"))]
    assert len(files) == 5
    assert [hash_path(mirror / file.path) for file in files] == [file.sha256 for file in files]


def test_usage_table_locates_inflected_idioms(tmp_path):
    text = f"{USAGE_HEADER}{TRAINING_ROW}break the ice,Tugs broke the ice.,Literal,dev\n"
    assert read_usage_table(write_file(tmp_path / "usages.csv", text)).rows() == [
        ("train", "red tape", "Cut the red tape.", 8, 16, True),
        ("dev", "break the ice", "Tugs broke the ice.", 5, 18, False),
    ]


@pytest.mark.parametrize(
    "row, expected",
    [
        ("old hand,An old hand.,yes,dev", "row 3: the label is 'yes', but must be figurative or"),
        ("old hand,An old hand.,literal,test", "row 3: the split is 'test', but must be train or"),
        ("old hand,A new foot.,literal,dev", "row 3: the sentence lacks 'old hand'"),
        ("old hand,An old hand.,literal,train", "has no rows whose split is dev"),
    ],
)
def test_usage_table_error_names_the_cause(tmp_path, row, expected):
    with pytest.raises(InputError, match=expected):
        read_usage_table(write_file(tmp_path / "usages.csv", USAGE_HEADER + TRAINING_ROW + row))
