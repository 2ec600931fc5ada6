import logging

import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoTokenizer, Gemma3TextConfig, Gemma3TextModel

import ncssb
from ncssb.detection.lexicon import find_builtin_entry
from ncssb.errors import InputError
from ncssb.modeling.embedding import embed_sequences, load_encoder, tokenize_texts
from ncssb.training.inputs import TrainingInputs
from ncssb.training.teaching import token_training
from ncssb.training.teaching.method import train_by_teaching
from tests.tables import make_lexicon, make_triples

LONG_SENSE = "the end of the day and the end of the night and the end of it"


@pytest.fixture
def teach(tiny_encoder, tmp_path):
    def teach_static(base=tiny_encoder, **tables):
        for name, text in tables.items():
            (tmp_path / f"{name}.csv").write_text(text)
        paths = {name: tmp_path / f"{name}.csv" for name in tables}
        ncssb.teach(base, tmp_path / "model", static=True, device="cpu", **paths)
        return SentenceTransformer(str(tmp_path / "model"), device="cpu")

    return teach_static


@pytest.mark.parametrize(
    ("row", "text", "paraphrase"),
    [
        ("(to) break the ice,talk", "He broke the ice.", "He talk."),
        ("give someone the boot,leave someone", "He gave her the boot.", "He leave her."),
        ("top dog,person in charge", "The top dogs left.", "The people in charge left."),
        (f"top dog,{LONG_SENSE}", "top dog", LONG_SENSE),
        ("spill the beans,", "spilled the beans", find_builtin_entry("spill the beans").senses[0]),
    ],
)
def test_form_embeds_as_its_whole_sense(teach, row, text, paraphrase):
    model = teach(lexicon=f"idiom,sense\n{row}\n")
    np.testing.assert_allclose(*model.encode([text, paraphrase]), atol=1e-5)


def test_log_and_card_list_only_idioms_that_got_tokens(teach, tmp_path, caplog):
    with caplog.at_level(logging.INFO, logger="ncssb"):
        teach(
            lexicon="idiom,sense\nbreak the ice,talk\n(to) break the ice,begin\n",
            examples="MWE1,sentence_1,sentence_2,sim\ntop dog,No idiom.,None either.,1\n",
        )
    assert "Taught 1 idioms, with 0 examples.\n  break the ice" in caplog.text
    assert "not taught: (to) break the ice, top dog." in caplog.text
    card = "".join((tmp_path / "model/README.md").read_text().split())
    assert '"taught":["breaktheice"]' in card


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"examples": "idiom,sentence,label\ntop dog,A top dog.,literal\n"}, "Omit --static"),
        ({"lexicon": f"idiom,sense\ntop dog,{'the end ' * 40}\n"}, "has 80 tokens"),
        ({"examples": "MWE1,sentence_1,sentence_2,sim\ntop dog,a,b,1\n"}, "No meaning is known"),
    ],
)
def test_invalid_input_raises_input_error(teach, tables, message):
    with pytest.raises(InputError, match=message):
        teach(**tables)


def test_contextual_base_raises_input_error(teach, tiny_encoder, monkeypatch):
    monkeypatch.setattr("ncssb.training.teaching.static_encoder.get_idiom_reader", bool)
    with pytest.raises(InputError, match="is a contextual encoder"):
        teach(lexicon="idiom,sense\ntop dog,leader\n")


def test_recipe_does_not_read_builtin_lexicon(tiny_encoder):
    lexicon = make_lexicon(("spill the beans", None, []), ("top dog", None, ["leader"]))
    inputs = TrainingInputs(make_triples(), lexicon, 1)
    stats = train_by_teaching(load_encoder(tiny_encoder), inputs)
    assert stats.skipped_idioms == ["spill the beans"]


def test_offsets_of_scaled_embeddings_are_merged_as_trained(tiny_encoder, tmp_path, monkeypatch):
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder)
    sizes = {"hidden_size": 64, "intermediate_size": 16, "head_dim": 8, "num_hidden_layers": 1}
    torch.manual_seed(0)
    Gemma3TextModel(Gemma3TextConfig(vocab_size=len(tokenizer), **sizes)).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    model = load_encoder(tmp_path, "cpu")
    accumulate_gradients, history = token_training._accumulate_gradients, []

    def embed_idiom():
        return embed_sequences(model, tokenize_texts(model, ["top dog"]))[0].detach()

    def record_vector(*arguments):
        history.append(embed_idiom())
        accumulate_gradients(*arguments)

    monkeypatch.setattr(token_training, "_accumulate_gradients", record_vector)
    lexicon = make_lexicon(("top dog", None, ["leader", "end"]))
    train_by_teaching(model, TrainingInputs(make_triples(), lexicon, 1))
    assert history[-1] @ embed_idiom() > 0.999 > history[-1] @ history[0]
