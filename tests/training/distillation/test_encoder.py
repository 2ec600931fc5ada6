import logging
import os
import stat

import pytest
import torch
from huggingface_hub import constants
from sentence_transformers import SentenceTransformer

import ncssb
from ncssb.cli.main import main
from ncssb.modeling.embedding import load_encoder
from ncssb.modeling.training_config import TrainingConfig
from ncssb.modeling.training_state import TrainingState
from ncssb.training.distillation import encoder
from ncssb.training.distillation.method import train_by_distillation
from ncssb.training.inputs import TrainingInputs
from tests.keyword_detector import KeywordModels
from tests.tables import make_lexicon, make_triples

SUBJECTS = ("The clerk", "My aunt", "A farmer", "The mayor", "Her friend", "The doctor")
BOOK = " ".join(
    f"{subject} said that it was {adverb} red tape. {subject} went home in the rain."
    for subject in SUBJECTS
    for adverb in ("all", "literally")
)


@pytest.fixture(autouse=True)
def arguments(tmp_path, monkeypatch, tiny_encoder):
    """The arguments of `ncssb.distill`, for a book and a lexicon in the working directory."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("ncssb.detection.detector.DetectorModels", KeywordModels)
    (tmp_path / "book.txt").write_text(BOOK)
    (tmp_path / "idioms.csv").write_text("idiom,sense\nred tape,paperwork\nwet blanket,killjoy\n")
    yield {"books": "book.txt", "base": tiny_encoder, "lexicon": "idioms.csv", "epochs": 1}
    logging.getLogger("ncssb").handlers = []
    logging.getLogger("ncssb").setLevel(logging.NOTSET)


def interrupt_training(monkeypatch, arguments):
    """Run `ncssb.distill` into the directory "resumed" until its third checkpoint is saved."""
    save = TrainingState.save

    def save_and_interrupt(state, path):
        save(state, path)
        if state.step_count == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(encoder, "CHECKPOINT_SECONDS", 0)
        patch.setattr(TrainingState, "save", save_and_interrupt)
        ncssb.distill(output="resumed", **arguments)


def test_command_saves_plain_model_and_lists_missing_idioms(tmp_path, tiny_encoder, capsys):
    previous_umask = os.umask(0o027)
    try:
        command = "distill book.txt --lexicon idioms.csv --epochs 1 -o model --base"
        assert main([*command.split(), str(tiny_encoder)]) == 0
    finally:
        os.umask(previous_umask)
    output = capsys.readouterr().out
    assert "template sentences: 1\n  wet blanket\n" in output
    assert "Sampled 12 uses. Distilling takes" in output
    assert "figurative uses: 6\n    literal uses: 6" in (tmp_path / "model/README.md").read_text()
    files = [path for path in (tmp_path / "model").rglob("*") if path.is_file()]
    assert {stat.S_IMODE(path.stat().st_mode) for path in files} == {0o640}
    assert not any(path.is_file() for path in (tmp_path / "cache").rglob("*"))
    student, base = SentenceTransformer("model"), load_encoder(tiny_encoder)
    assert student.tokenizer.get_vocab() == base.tokenizer.get_vocab()
    assert not torch.allclose(
        *(m.encode("red tape", convert_to_tensor=True) for m in (student, base))
    )


def test_resumed_run_skips_finished_work_and_gives_equal_weights(
    tmp_path, monkeypatch, arguments, caplog
):
    caplog.set_level(logging.INFO, "ncssb")
    expected = ncssb.distill(output="whole", **arguments).state_dict()
    interrupt_training(monkeypatch, arguments)
    assert not (tmp_path / "resumed").exists()
    for name in ("scan_books", "classify_candidates", "compute_teacher_vectors"):
        monkeypatch.setattr(encoder, name, lambda *_, **__: pytest.fail("Work was repeated."))
    resumed = ncssb.distill(output="resumed", **arguments).state_dict()
    assert "Resuming after step 3 " in caplog.text
    assert all(torch.equal(resumed[name], expected[name]) for name in expected)


@pytest.mark.parametrize("name", ["book.txt", "idioms.csv"])
def test_changed_input_does_not_resume(tmp_path, monkeypatch, arguments, caplog, name):
    caplog.set_level(logging.INFO, "ncssb")
    interrupt_training(monkeypatch, arguments)
    text = (tmp_path / name).read_text()
    (tmp_path / name).write_text(text.replace("mayor", "major").replace("killjoy", "bore"))
    ncssb.distill(output="resumed", **arguments)
    assert "Resuming after" not in caplog.text


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"output": "book.txt"}, "book.txt: already exists"),
        ({"books": "absent"}, "absent: no such"),
        ({"epochs": 0}, "epochs must be 1 or more, got 0"),
        ({"uses_per_idiom": 0}, "uses_per_idiom must be 1 or more, got 0"),
        ({"lexicon": "literal.csv"}, "literal.csv: no idiom has a figurative sense"),
    ],
)
def test_invalid_input_writes_nothing(tmp_path, arguments, overrides, message):
    (tmp_path / "literal.csv").write_text("idiom,literal\napple tree,fruit tree\n")
    with pytest.raises(ncssb.InputError, match=message):
        ncssb.distill(**arguments | {"output": "model"} | overrides)
    assert {path.name for path in tmp_path.iterdir()} == {"book.txt", "idioms.csv", "literal.csv"}
    assert (tmp_path / "book.txt").read_text() == BOOK


def test_method_learns_figurative_reading_and_keeps_literal_one(tiny_encoder):
    figurative, literal = "It was all red tape.", "It was literally red tape."
    triples = make_triples({"idiomatic": figurative}, {"idiomatic": literal})
    inputs = TrainingInputs(triples, make_lexicon(("red tape", None, ["paperwork"])), seed=1)
    base, student = load_encoder(tiny_encoder), load_encoder(tiny_encoder)
    stats = train_by_distillation(student, inputs, TrainingConfig(20, 32, 3e-3), KeywordModels())
    assert (stats.idiom_count, stats.use_count, stats.template_idioms) == (1, 2, [])

    def is_read_figuratively(text):
        readings = base.encode([text, text.replace("red tape", "paperwork")])
        return bool(base.similarity(student.encode([text]), readings).argmax())

    assert is_read_figuratively(figurative)
    assert not is_read_figuratively(literal)
