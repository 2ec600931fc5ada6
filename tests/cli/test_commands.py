import json
import os
import subprocess
import sys

import polars as pl
import pytest

from ncssb.cli.main import main
from ncssb.sources.semeval import read_examples
from ncssb.storage.provenance import AnnotatorAgreement
from ncssb.storage.schemas import ROLES
from ncssb.storage.version import __version__
from tests.paths import MINILM, SAMPLE
from tests.tables import make_triples

LEXICON = SAMPLE / "lexicon.csv"


@pytest.fixture
def run_cli(capsys, tmp_path, monkeypatch):
    """Run a command in `tmp_path`, and return its stdout, or its stderr if `status` is not 0."""
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        captured = capsys.readouterr()
        return captured.err if status else captured.out

    return run_command


def test_mine_logs_unreadable_book_and_processes_the_rest(run_cli, tmp_path, caplog):
    (tmp_path / "bad.txt").write_bytes(bytes(range(256)) * 9)
    run_cli("mine", SAMPLE / "books", "bad.txt", "--lexicon", LEXICON, "-o", "b.parquet")
    assert "Skipped bad.txt: unreadable" in caplog.text
    assert pl.read_parquet("b.parquet")["book"].n_unique() == 6


@pytest.mark.parametrize(
    ("books", "message"),
    [("truncated.tar.xz", "truncated.tar.xz: the archive is"), ("absent", "absent: no such")],
)
def test_invalid_input_prints_one_error_line_and_writes_no_output(
    run_cli, tmp_path, books, message
):
    (tmp_path / "truncated.tar.xz").write_bytes(b"\xfd7zXZ\x00\x00")
    error = run_cli(
        "mine", SAMPLE / "books", books, "--lexicon", LEXICON, "-o", "b.parquet", status=1
    )
    assert message in error and error.count("\n") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["truncated.tar.xz"]


def test_score_reports_ambiguous_setting_and_missing_pair(run_cli, tmp_path):
    (tmp_path / "gold.csv").write_text(
        "ID,DataID,Language,sim,otherID\n1,d.EN.sts.1,EN,0.2,\n2,d.EN.sts.2,EN,0.4,\n"
    )
    rows = "ID,Language,Setting,Sim\n1,EN,pre_train,0.1\n2,EN,pre_train,0.9\n1,EN,fine_tune,0.5\n"
    (tmp_path / "s.csv").write_text(rows)
    arguments = ("score", "s.csv", "--gold", "gold.csv", "--json")
    assert "--setting" in run_cli(*arguments, status=1)
    assert "s.csv: has no similarity for 1 pairs, such as ID 2" in run_cli(
        *arguments, "--setting", "fine_tune", status=1
    )
    scores = json.loads(run_cli(*arguments, "--setting", "pre_train"))
    assert scores == {"all": pytest.approx(1), "idiom": None, "sts": pytest.approx(1)}


def test_show_explains_idioms_without_rows(run_cli, tmp_path):
    (tmp_path / "a.txt").write_text("The leader of the band spoke. A rogue.")
    (tmp_path / "l.csv").write_text(
        "idiom,sense\ntop dog,leader\nbad egg,rogue\nnest egg,savings\ncar park,\n"
    )
    run_cli("mine", "a.txt", "--lexicon", "l.csv", "-o", "b.parquet")
    output = run_cli("show", "b.parquet", "--lexicon", "l.csv", "--books", "a.txt")
    assert "The top dog of the band spoke." in output and "1  top dog" in output
    assert "bad egg: 'rogue' occurs only in sentences that are too long or too short" in output
    assert "nest egg: the books never say 'savings'" in output
    assert "car park: the lexicon gives it no sense" in output


def test_show_escapes_unencodable_characters(tmp_path):
    make_triples("The {} left the café.").write_parquet(tmp_path / "b.parquet")
    command = [sys.executable, "-m", "ncssb", "show", tmp_path / "b.parquet"]
    output = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert rb"The top dog left the caf\xe9." in output


def test_export_loads_in_datasets_and_round_trips_as_semeval(run_cli, tmp_path):
    from datasets import load_dataset

    tier = make_triples(
        '=1+1, said the "{}".', {"idiom": "top dog", "idiomatic": "Top dog!", "correct": "Boss!"}
    )
    tier.with_columns(origin=pl.lit("mined")).write_parquet("t.parquet")
    run_cli("export", "t.parquet", "-o", "my set")
    loaded = load_dataset(
        str(tmp_path / "my set"), split="train", cache_dir=str(tmp_path / "cache")
    )
    assert list(loaded["idiomatic"]) == tier["idiomatic"].to_list()
    assert read_examples(tmp_path / "my set/semeval.csv").select(ROLES).equals(tier.select(ROLES))
    assert ',"=' not in (tmp_path / "my set/semeval.csv").read_text()
    assert "Tayyar Madabushi" in (tmp_path / "my set/README.md").read_text()


def test_teach_saves_standalone_model_with_dictionary_meaning(run_cli, tmp_path, mirror, caplog):
    from sentence_transformers import SentenceTransformer

    (tmp_path / "l.txt").write_text("idiom\nred tape\nsea cow\nblue wombat\n")
    wordnet = mirror / "nltk_data/corpora/wordnet.zip"
    arguments = (
        "teach",
        "--static",
        "--lexicon",
        "l.txt",
        "--wordnet",
        wordnet,
        "--base",
        MINILM,
        "-o",
        "model",
    )
    run_cli(*arguments)
    assert (
        "blue wombat" in caplog.text and "dictionary" in (tmp_path / "model/README.md").read_text()
    )
    texts = [
        f"{phrase} slowed us down." for phrase in ("Red tape", "Bureaucracy", "Crimson ribbon")
    ]
    idiomatic, correct, incorrect = SentenceTransformer("model").encode(texts)
    assert idiomatic @ correct > idiomatic @ incorrect
    assert "already exists" in run_cli(*arguments, status=1)


def run_in_subprocess(*arguments):
    """Run a command, and return the names of the modules that it imported, and its stderr."""
    code = (
        "import atexit, sys; from ncssb.cli.main import main;"
        "atexit.register(lambda: print(*sys.modules)); sys.exit(main())"
    )
    command = [sys.executable, "-c", code, *arguments]
    process = subprocess.run(command, capture_output=True, text=True, check=True)
    return set(process.stdout.splitlines()[-1].split()), process.stderr


def test_mine_prints_warnings_and_does_not_import_torch(tmp_path):
    (tmp_path / "bad.txt").write_bytes(bytes(range(256)) * 9)
    books = [SAMPLE / "books", tmp_path / "bad.txt"]
    modules, stderr = run_in_subprocess(
        "mine", *books, "--lexicon", LEXICON, "-o", tmp_path / "b.parquet"
    )
    assert "polars" in modules and "torch" not in modules
    assert stderr.count("bad.txt: unreadable") == 1


def test_mine_with_min_fit_drops_an_ungrammatical_substitution(run_cli, tmp_path):
    sentences = [
        "She has broken the record for the fastest mile.",
        "We had to use the stairs, because the elevator was broken again.",
    ]
    (tmp_path / "book.txt").write_text(" ".join(sentences))
    (tmp_path / "idioms.csv").write_text("idiom,sense\non the fritz,broken\n")
    command = ("mine", "book.txt", "--lexicon", "idioms.csv", "-o", "b.parquet")
    run_cli(*command)
    assert sorted(pl.read_parquet("b.parquet")["correct"]) == sentences
    run_cli(*command, "--min-fit", 0)
    assert pl.read_parquet("b.parquet")["correct"].to_list() == sentences[1:]
    assert "finite number, got nan" in run_cli(*command, "--min-fit", "nan", status=1)


def test_evaluate_derives_labels_without_gold(run_cli, tiny_encoder, tmp_path):
    labels = pl.read_csv(SAMPLE / "dev.gold.csv").filter(pl.col("DataID").str.contains(".sts."))
    pairs = pl.read_csv(SAMPLE / "dev.csv")
    sts = pairs.join(labels, on="ID").select("sentence1", "sentence2", 5 * pl.col("sim"))
    sts.write_csv(tmp_path / "sts.csv", include_header=False)
    pairs.join(labels, on="ID", how="anti").write_csv(tmp_path / "idioms.csv")
    command = ("evaluate", tiny_encoder, "--json", "--pairs")
    expected = json.loads(run_cli(*command, SAMPLE / "dev.csv", "--gold", SAMPLE / "dev.gold.csv"))
    assert json.loads(run_cli(*command, SAMPLE / "dev.csv", "--sts", "sts.csv")) == expected
    idiom_scores = json.loads(run_cli(*command, "idioms.csv"))
    assert idiom_scores["idiom"] == pytest.approx(expected["idiom"], abs=0.01)
    assert idiom_scores["sts"] is None
    assert "or STS files" in run_cli(*command, SAMPLE / "dev.csv", status=1)
    assert "Omit one" in run_cli(*command, "idioms.csv", "--gold", "g", "--sts", "s", status=1)


def test_version_needs_no_command(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"ncssb {__version__}\n"


def test_help_imports_no_data_or_model_library():
    modules, _ = run_in_subprocess("--help")
    assert "ncssb.cli.commands" in modules
    assert not modules & {"polars", "pydantic", "snakemake", "torch", "transformers"}


def test_review_compare_prints_stored_keys(run_cli, monkeypatch):
    agreement = AnnotatorAgreement(
        candidate_count=4, disagreement_count=1, agreement=0.75, kappa=None
    )
    monkeypatch.setattr("ncssb.cli.commands.compare_reviews", lambda directory: agreement)
    expected = {"candidates": 4, "disagreements": 1, "agreement": 0.75, "kappa": None}
    assert json.loads(run_cli("review", "compare", "sheets", "--json")) == expected
    assert run_cli("review", "compare", "sheets").splitlines() == [
        "candidates    4",
        "disagreements 1",
        "agreement     0.7500",
        "kappa         undefined",
    ]
