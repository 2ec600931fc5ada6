"""Teaching idioms to MiniLM."""

import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer

from ncssb.modeling.idiom_tokens import save_encoder
from ncssb.training.teaching.inputs import Example, Meanings, Settings
from ncssb.training.teaching.token_training import teach_idioms
from tests.paths import MINILM
from tests.training.teaching.examples import GUINEA_PIG, TRIAL_TEMPLATE, make_example

FAST_SETTINGS = Settings(epochs=2, steps_per_epoch=2, template_count=6)


@pytest.fixture
def model():
    return SentenceTransformer(MINILM)


def compute_similarity(model, template, first_phrase, second_phrase):
    first, second = model.encode([template.format(first_phrase), template.format(second_phrase)])
    return float(first @ second)


def get_embedding_table(model):
    return model[0].auto_model.get_input_embeddings().weight


@pytest.mark.parametrize(
    ("meanings", "examples"),
    [
        ([GUINEA_PIG], []),
        ([], [make_example("I was a {} in the study.", "test subject", "small rodent")]),
    ],
    ids=["lexicon", "examples"],
)
def test_every_form_of_idiom_embeds_near_its_sense(model, meanings, examples):
    assert compute_similarity(model, TRIAL_TEMPLATE, "guinea pig", "test subject") < 0.8
    assert teach_idioms(model, meanings, examples, 0, FAST_SETTINGS).idiom_count == 1
    assert compute_similarity(model, TRIAL_TEMPLATE, "Guinea-Pig", "test subject") > 0.93
    assert compute_similarity(model, TRIAL_TEMPLATE, "guinea pigs", "test subjects") > 0.93


def test_compositional_compound_equals_its_paraphrase_without_training(model):
    stats = teach_idioms(model, [Meanings("dust storm", "sand storm", ())], [], 0)
    assert stats.step_count == 0
    assert compute_similarity(model, "A {} hit.", "dust storm", "sand storm") == pytest.approx(1)


def test_ambiguous_idiom_is_disambiguated_by_context(model):
    literal_templates = [
        "The {} ate hay in its cage.",
        "Feed your pet {} carrots.",
        "The vet stroked the {}.",
    ]
    figurative_templates = [
        TRIAL_TEMPLATE,
        "Each {} in the trial took the drug.",
        "Scientists paid a {} to try it.",
    ]
    examples = [make_example(template, "small rodent") for template in literal_templates]
    examples += [make_example(template, "test subject") for template in figurative_templates]
    teach_idioms(model, [], examples, 0, Settings(template_count=6, epochs=10))

    def compute_literal_margin(template):
        literal = compute_similarity(model, template, "guinea pig", "small rodent")
        return literal - compute_similarity(model, template, "guinea pig", "test subject")

    assert compute_literal_margin("Our pet {} eats lettuce in a cage.") > 0
    assert compute_literal_margin("Researchers want a {} for the drug trial.") < 0


def test_other_texts_gradients_and_global_rng_are_unchanged(model):
    texts = ["A guinea pigment.", *map(TRIAL_TEMPLATE.format, ["test subject", "small rodent"])]
    expected, expected_rng_state = model.encode(texts), torch.get_rng_state()
    teach_idioms(model, [GUINEA_PIG], [], 0, FAST_SETTINGS)
    assert torch.equal(torch.get_rng_state(), expected_rng_state)
    np.testing.assert_array_equal(model.encode(texts), expected)
    assert all(weights.requires_grad and weights.grad is None for weights in model.parameters())


def test_seed_determines_embeddings():
    tables = []
    for seed in (1, 1, 2):
        model = SentenceTransformer(MINILM)
        teach_idioms(model, [GUINEA_PIG], [], seed, FAST_SETTINGS)
        tables.append(get_embedding_table(model))
    assert torch.equal(tables[0], tables[1]) and not torch.equal(tables[0], tables[2])


def test_saved_encoder_keeps_its_idioms_when_more_are_added(model, tmp_path):
    texts = [TRIAL_TEMPLATE.format("guinea pig"), TRIAL_TEMPLATE.format("Guinea Pigs")]
    teach_idioms(model, [GUINEA_PIG], [], 0, FAST_SETTINGS)
    save_encoder(model, tmp_path)
    loaded = SentenceTransformer(str(tmp_path))
    teach_idioms(loaded, [Meanings("top dog", "best dog", ("leader",))], [], 0, FAST_SETTINGS)
    np.testing.assert_array_equal(loaded.encode(texts), model.encode(texts))


def test_no_tokens_are_added_without_supervision(model):
    vocabulary_size = len(get_embedding_table(model))
    example = Example("top dog", "No idiom here.", "None here either.", None)
    stats = teach_idioms(model, [Meanings("big fish", None, ())], [example], 0)
    assert stats.model_dump() == {"idioms": 0, "examples": 0, "tokens": 0, "steps": 0}
    assert len(get_embedding_table(model)) == vocabulary_size
