import os
import re
from pathlib import Path

import pytest
from hypothesis import settings

from tests.paths import MIRROR, SAMPLE

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # test processes run in parallel


@pytest.fixture(scope="session")
def mirror():
    """The directory of real data. Without it, a test is skipped, or fails if CI requires it."""
    if not MIRROR.is_dir():
        reason = f"needs the real data in {MIRROR}, or in the directory that NCSSB_MIRROR names"
        if os.environ.get("CI") and os.environ.get("NCSSB_MIRROR"):
            pytest.fail(reason)
        pytest.skip(reason)
    return MIRROR


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory) -> Path:
    """A cased BERT with random weights, no pooling, and the sample's words as its vocabulary."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    text = " ".join(path.read_text() for path in sorted(SAMPLE.rglob("*.[ct]*")))
    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *sorted(set(re.findall(r"\w+|\S", text))),
    ]
    model_directory = tmp_path_factory.mktemp("tiny") / "bert"
    vocabulary = {word: index for index, word in enumerate(words)}
    BertTokenizer(vocab=vocabulary, do_lower_case=False, model_max_length=64).save_pretrained(
        model_directory
    )
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(words), intermediate_size=64, **sizes)
    BertModel(config).save_pretrained(model_directory)
    return model_directory


@pytest.fixture(scope="session")
def tiny_gpt2(tmp_path_factory) -> Path:
    """A GPT-2 with random weights and a tokenizer trained on the sample."""
    import torch
    from transformers import GPT2Config, GPT2LMHeadModel, GPT2Tokenizer

    texts = [path.read_text() for path in sorted(SAMPLE.glob("books/*"))]
    tokenizer = GPT2Tokenizer().train_new_from_iterator(texts, 600, show_progress=False)
    eos_id = tokenizer.eos_token_id
    torch.manual_seed(0)
    config = GPT2Config(
        vocab_size=len(tokenizer),
        n_embd=48,
        n_layer=2,
        n_head=2,
        eos_token_id=eos_id,
        bos_token_id=eos_id,
    )
    model_directory = tmp_path_factory.mktemp("tiny") / "gpt2"
    tokenizer.save_pretrained(model_directory)
    GPT2LMHeadModel(config).save_pretrained(model_directory)
    return model_directory
