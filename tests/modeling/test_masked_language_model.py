import pytest
import torch
from transformers import AutoConfig, AutoTokenizer, BertForMaskedLM

from ncssb.errors import InputError
from ncssb.modeling.masked_language_model import MaskedLanguageModel
from ncssb.text.spans import SpanContext


def test_span_score_follows_the_chain_rule(tiny_encoder, tmp_path):
    torch.manual_seed(0)
    config = AutoConfig.from_pretrained(tiny_encoder, initializer_range=0.5)
    model, tokenizer = BertForMaskedLM(config).eval(), AutoTokenizer.from_pretrained(tiny_encoder)
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)

    def score_word(text, position, word):
        logits = model(**tokenizer(text, return_tensors="pt")).logits[0, position]
        return logits.log_softmax(-1)[tokenizer.convert_tokens_to_ids(word)].item()

    two_words = score_word("a [MASK] [MASK] .", 2, "false") + score_word(
        "a false [MASK] .", 3, "clue"
    )
    one_word = score_word("[MASK] left the attic", 1, "Giles")
    contexts = [SpanContext("a ", "false clue", "."), SpanContext("", "Giles", " left the attic")]
    scorer = MaskedLanguageModel(tmp_path, "cpu")
    scores = scorer.score_spans([*contexts, contexts[0]]).tolist()
    assert scores == pytest.approx([two_words, one_word, two_words], abs=1e-3)
    assert scorer.score_spans([]).tolist() == []


@pytest.mark.parametrize("fixture_name", ["tiny_encoder", "tiny_gpt2"])
def test_model_without_a_masked_language_head_is_rejected(request, fixture_name):
    with pytest.raises(InputError, match="not a masked language model"):
        MaskedLanguageModel(request.getfixturevalue(fixture_name), "cpu")
