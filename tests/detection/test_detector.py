"""The shipped classifier, on model-written sentences that it was not trained on."""

import subprocess
import sys

import polars as pl
import pytest

import ncssb
from ncssb.cli.main import main
from ncssb.detection.examples import UsageExample, read_usage_examples
from tests.paths import SAMPLE


@pytest.mark.parametrize(
    ("text", "idiom", "is_figurative"),
    [
        ("She tied the box with red tape.", "red tape", False),
        ("The permit was held up by red tape.", "red tape", True),
        ("tensions in the Red Sea", "in the red", False),
        ("The airline has been in the red since 2020.", "in the red", True),
        ("I kept asking about it in my dreams.", "in your dreams", False),
        ("He spilled the beans", "spill the beans", True),
        ("Those forms are pains in the neck.", "pain in the neck", True),
        ("You must be pulling my leg.", "pull someone's leg", True),
        ("Her joke broke the ice at the meeting.", "break the ice", True),
        ("The ship's steel bow broke the ice on the frozen river.", "break the ice", False),
    ],
)
def test_usage_follows_the_context(detector, text, idiom, is_figurative):
    [[match]] = detector.detect([text])
    assert (match.idiom, match.is_figurative) == (idiom, is_figurative)
    assert (match.probability >= 0.5) == is_figurative


def test_rewrite_changes_figurative_uses_alone(detector):
    literal = "She tied the box with red tape."
    assert detector.rewrite([f"{literal}\n\nThen he spilled the beans.", literal, ""]) == [
        f"{literal}\n\nThen he revealed the secret.",
        literal,
        "",
    ]


@pytest.mark.parametrize(
    "row",
    ["red tape,,bureaucracy", "red tape,red ribbon,excessive bureaucracy", "red tape,,paperwork"],
)
def test_literal_use_stays_literal_with_a_users_own_entry(write_table, row):
    texts = ["She tied the box with red tape.", "The permit was held up by red tape."]
    found = ncssb.IdiomDetector(write_table(f"idiom,literal,sense\n{row}\n")).detect(texts)
    assert [match.is_figurative for [match] in found] == [False, True]


def test_one_string_is_not_taken_for_a_list_of_characters(detector):
    with pytest.raises(TypeError, match="list of strings"):
        detector.detect("He spilled the beans.")


def test_sense_follows_the_context(write_table):
    lexicon = write_table("idiom,sense\nbig hitter,powerful baseball batter; major investor\n")
    texts = [
        "The big hitter struck three home runs in the ninth inning.",
        "A big hitter from Wall Street bought shares in the hedge fund.",
    ]
    senses = [match.sense for [match] in ncssb.IdiomDetector(lexicon).detect(texts)]
    assert senses == ["powerful baseball batter", "major investor"]


def test_compound_with_a_literal_meaning_alone_is_never_figurative(write_table):
    lexicon = write_table("idiom,literal,sense\nred tape,scarlet ribbon,\n")
    [[match]] = ncssb.IdiomDetector(lexicon).detect(["The permit was held up by red tape."])
    assert (match.probability, match.sense) == (0, None)


def test_examples_correct_the_classifier_on_jargon(write_table):
    lexicon = write_table("idiom,sense\nwater the plants,restart the servers\n")
    rows = [
        ("Ops will water the plants in the data center after the deploy.", "figurative"),
        ("We watered the plants and the database came back online.", "figurative"),
        ("Water the plants if the cluster stops answering requests.", "figurative"),
        ("She waters the plants on the balcony every morning.", "literal"),
        ("The gardener watered the plants with a hose.", "literal"),
    ]
    lines = "".join(f"water the plants,{sentence},{label}\n" for sentence, label in rows)
    examples = write_table(f"idiom,sentence,label\n{lines}", "examples.csv")
    texts = [
        "Latency is up, so water the plants in the staging cluster.",
        "I water the plants in the garden with a can.",
    ]
    before, after = (
        [match.is_figurative for [match] in ncssb.IdiomDetector(lexicon, path).detect(texts)]
        for path in (None, examples)
    )
    assert (before, after) == ([False, False], [True, False])


def test_both_semeval_formats_are_read_as_examples(write_table):
    subtask_a = write_table("MWE,Target,Label\ntop dog,A top dog won.,0\ntop dog,Top Dog Inc.,1\n")
    assert [example.is_figurative for example in read_usage_examples(subtask_a)] == [True, False]
    triples = "MWE1,sentence_1,sentence_2,sim\ntop dog,Top dogs met.,Big bosses met.,1\n"
    assert read_usage_examples(write_table(triples)) == [
        UsageExample("top dog", "Top dogs met.", None, "big boss")
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("top dog,A top dog won.,1", "row 2: the label is '1', but must be figurative or literal"),
        ("(top dog,A top dog won.,literal", "row 2: '.top dog' can never match"),
        ("top dog,A cat won.,literal", "row 2: the sentence lacks 'top dog'"),
    ],
)
def test_invalid_example_names_its_row(write_table, row, message):
    with pytest.raises(ncssb.InputError, match=message):
        read_usage_examples(write_table(f"idiom,sentence,label\n{row}\n"))


def test_detect_command_writes_one_row_per_match(tmp_path):
    (book := tmp_path / "a.txt").write_text("It rained. Tom spilled the\nbeans. No more.")
    assert main(["detect", str(book), "-o", str(tmp_path / "d.parquet")]) == 0
    assert pl.read_parquet(tmp_path / "d.parquet").drop("probability").to_dicts() == [
        {
            "book": "a.txt",
            "position": 1,
            "text": "Tom spilled the beans.",
            "rewritten": "Tom revealed the secret.",
            "start": 4,
            "end": 21,
            "idiom": "spill the beans",
            "sense": "reveal the secret",
            "is_figurative": True,
        }
    ]


def test_matches_in_books_equal_the_detectors_within_rounding(detector, tmp_path):
    texts = [
        "She tied the box with red tape.",
        "The permit was held up by red tape for months.",
        "A joke broke the ice at the meeting.",
        "The ship broke the ice in the harbor.",
    ]
    (book := tmp_path / "a.txt").write_text("\n\n".join(texts))
    ncssb.write_detections(book, tmp_path / "d.parquet")
    table = pl.read_parquet(tmp_path / "d.parquet")
    expected = [match for matches in detector.detect(texts) for match in matches]
    assert table["rewritten"].to_list() == detector.rewrite(texts)
    assert table["probability"].to_list() == pytest.approx(
        [match.probability for match in expected], abs=0.02
    )


def test_detect_command_prints_matches_of_a_users_lexicon(capsys):
    arguments = ["--lexicon", str(SAMPLE / "lexicon.csv"), "--text", "She is an old hand at this."]
    assert main(["detect", *arguments]) == 0
    assert "old hand: figurative" in capsys.readouterr().out


def test_detect_process_writes_nothing_to_standard_error(detector):
    text = "He spilled the beans."
    [expected] = detector.rewrite([text])  # also downloads the model, which may print
    command = [sys.executable, "-m", "ncssb", "detect", "--text", text]
    process = subprocess.run(command, capture_output=True, text=True, check=True)
    assert expected in process.stdout
    assert process.stderr == ""
