import pytest
from transformers import AutoTokenizer

from ncssb.modeling.tokenization import tokenize_passages
from ncssb.storage.schemas import SEPARATOR
from ncssb.text.spans import SpanContext


@pytest.mark.parametrize(
    ("before", "target", "after", "expected_text", "expected_counts"),
    [
        ("and " * 20, "the end", "", "and and and and the end", (1, 0)),
        ("", "the end", f" {SEPARATOR}" + " so" * 20, "the end [SEP] so so so", (1, 0)),
        ("and " * 20, "the end", " so" * 20, "and and the end so so", (1, 0)),
        ("and " * 20, "the end", " so", "and and and the end so", (1, 0)),
        ("and ", "the " * 9, " so", "the the the the the the", (1, 1)),
        ("and ", "the end", "", "and the end", (0, 0)),
    ],
)
def test_context_is_truncated_before_target(
    tiny_encoder, before, target, after, expected_text, expected_counts
):
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder)
    passage = SpanContext(before, target, after)
    ids, truncated = tokenize_passages(tokenizer, [passage], max_length=8)
    tokens = tokenizer.convert_ids_to_tokens(ids[passage])
    assert tokens == ["[CLS]", *expected_text.split(), "[SEP]"]
    assert (truncated.context_count, truncated.target_count) == expected_counts


@pytest.mark.parametrize(
    ("passage", "expected_text"),
    [
        (SpanContext("and " * 20, "the end", ""), "so , and and the end"),
        (SpanContext("", "the " * 20, ""), "so , the the the the"),
    ],
)
def test_prompt_is_kept_when_passage_is_truncated(tiny_encoder, passage, expected_text):
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder)
    ids, _ = tokenize_passages(tokenizer, [passage], max_length=8, prompt="so, ")
    assert tokenizer.convert_ids_to_tokens(ids[passage])[1:-1] == expected_text.split()
