import polars as pl
import pytest
import torch
from transformers import AutoTokenizer, GPT2LMHeadModel

from ncssb.context.generators.paracomet import (
    convert_paracomet,
    encode_story,
    get_special_token_id,
    load_with_special_tokens,
    open_paracomet,
)
from ncssb.context.generators.prompt import open_prompted
from ncssb.context.generators.training import train_generator
from ncssb.context.stories import RELATIONS
from ncssb.errors import InputError
from ncssb.modeling.training_config import TrainingConfig
from ncssb.text.spans import SpanContext
from tests.tables import make_pairs

INFERENCES = {
    "The rain fell.": [
        "a roof",
        "a hat",
        "stay",
        "wait",
        "go in",
        "sleep",
        "wet",
        "cold",
        "drips",
        "runs",
        "sad",
        "slow",
    ],
    "She won the old race.": [
        "to train",
        "shoes",
        "win",
        "lead",
        "rest",
        "eat",
        "glad",
        "proud",
        "pants",
        "smiles",
        "fast",
        "fit",
    ],
    "This is evaluated.": ["leak"] * 12,
}
STORIES = [
    SpanContext("", "The rain fell.", ""),
    SpanContext("It was late.", "She won the old race.", "All went home."),
    SpanContext("", "Nobody spoke of it again.", ""),
]


@pytest.fixture(scope="module")
def model_directory(tiny_gpt2, tmp_path_factory):
    directory = tmp_path_factory.mktemp("generator")
    table = pl.DataFrame(
        {
            "sentence_1": list(INFERENCES),
            "sentence_1_inferences": list(map(str, INFERENCES.values())),
        }
    )
    table.write_csv(directory / "inferences.csv")
    (directory / "atomic.tsv").write_text(
        "PersonX eats @@ xNeed\tfood| none\nPersonX eats @@ oWant\tsome\n"
    )
    evaluation_pairs = make_pairs({"first": "This is evaluated.", "second": "So is this."})
    sources = (directory / "inferences.csv", directory / "atomic.tsv")
    train_generator(
        tiny_gpt2,
        *sources,
        evaluation_pairs,
        directory / "model",
        TrainingConfig(250, 4, 5e-3),
        "auto",
    )
    return directory / "model"


def test_train_generator_fits_inferences_and_excludes_evaluation_sentences(model_directory):
    *generated, excluded = open_paracomet(model_directory, 4, 8, "auto")(
        [SpanContext("", t, "") for t in INFERENCES]
    )
    for inferences, expected in zip(generated, INFERENCES.values(), strict=False):
        assert len(set(inferences) & set(expected)) >= 10
    assert len(excluded) == 12 and "leak" not in excluded


@pytest.mark.parametrize(("beams", "max_tokens"), [(2, 3), (5, 8)])
def test_shared_prefix_beam_search_matches_transformers_generate(
    model_directory, beams, max_tokens
):
    tokenizer, model = (
        AutoTokenizer.from_pretrained(model_directory),
        GPT2LMHeadModel.from_pretrained(model_directory),
    )

    def generate_reference(story, relation):
        prefix = next(
            v for v, relations in encode_story(tokenizer, story).items() if relation in relations
        )
        prompt = torch.tensor([[*prefix, get_special_token_id(tokenizer, relation)]])
        options = {"num_beams": beams, "max_new_tokens": max_tokens, "early_stopping": True}
        output = model.generate(prompt, num_return_sequences=2, **options)[:, prompt.shape[1] :]
        return [text.strip() for text in tokenizer.batch_decode(output, skip_special_tokens=True)]

    expected = [
        [text for r in RELATIONS for text in generate_reference(story, r)] for story in STORIES
    ]
    assert open_paracomet(model_directory, beams, max_tokens, "auto")(STORIES) == expected


def test_encode_story_omits_next_sentence_for_left_context_relations(model_directory):
    tokenizer = AutoTokenizer.from_pretrained(model_directory)
    assert {
        tokenizer.decode(prefix): r for prefix, r in encode_story(tokenizer, STORIES[1]).items()
    } == {
        "It was late. She won the old race.<|sent1|>": ["xNeed", "xIntent", "xAttr"],
        "It was late. She won the old race. All went home.<|sent1|>": [
            "xWant",
            "xReact",
            "xEffect",
        ],
    }


def test_convert_paracomet_loads_released_state_dict_format(tiny_gpt2, model_directory, tmp_path):
    state = GPT2LMHeadModel.from_pretrained(model_directory).state_dict()
    state["transformer.h.0.attn.bias"] = torch.ones(1, 1, 8, 8)
    torch.save({f"module.{name}": value for name, value in state.items()}, tmp_path / "nomem")
    convert_paracomet(tiny_gpt2, tmp_path / "nomem", tmp_path / "model")
    converted, original = (
        open_paracomet(m, 2, 4, "auto") for m in (tmp_path / "model", model_directory)
    )
    assert converted(STORIES) == original(STORIES)
    torch.save(load_with_special_tokens(tiny_gpt2)[0].transformer.state_dict(), tmp_path / "other")
    with pytest.raises(InputError, match="other: is not ParaCOMET's"):
        convert_paracomet(tiny_gpt2, tmp_path / "other", tmp_path / "none")


def test_prompt_generator_fills_template_for_each_relation(model_directory):
    prompt_generator = open_prompted(
        model_directory, "{sentence}<|sent0|><|{relation}|>", {}, 3, 6, "auto"
    )
    narrow_stories = [STORIES[0], STORIES[2]]
    assert prompt_generator(narrow_stories) == open_paracomet(model_directory, 3, 6, "auto")(
        narrow_stories
    )
