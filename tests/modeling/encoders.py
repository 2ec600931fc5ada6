"""Tiny encoders, one for each setting that changes what `encode` computes."""

import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules
from transformers import AutoTokenizer

PROMPTS = {"query": "the end of it, "}
CHAT_TEMPLATE = "{% for m in messages %}[CLS] he said {{ m['content'] }} [SEP] so {% endfor %}"
TOKEN_ID_KINDS = ["plain", "prompt", "truncate_dim", "lower_case", "dense"]
TEXT_KINDS = ["chat_template", "exclude_prompt", "left_padding", "router", "static"]


def save_tiny_encoder(kind, base_directory, model_directory):
    """Save an encoder of this `kind` that is built on the BERT in `base_directory`."""
    torch.manual_seed(0)
    processor_kwargs = {
        "chat_template": {"chat_template": CHAT_TEMPLATE},
        "left_padding": {"padding_side": "left"},
    }.get(kind, {})
    transformer = modules.Transformer(
        str(base_directory), do_lower_case=kind == "lower_case", processor_kwargs=processor_kwargs
    )
    layers = [transformer, modules.Pooling(32, include_prompt=kind != "exclude_prompt")]
    static = modules.StaticEmbedding(
        AutoTokenizer.from_pretrained(base_directory), embedding_dim=32
    )
    if kind == "dense":
        layers += [modules.Dense(32, 8), modules.Normalize()]
    elif kind == "router":
        layers = [modules.Router.for_query_document([static], layers)]
    elif kind == "static":
        layers = [static]
    SentenceTransformer(
        modules=layers,
        prompts=dict(PROMPTS),
        default_prompt_name="query" if "prompt" in kind or kind == "static" else None,
        truncate_dim=8 if kind == "truncate_dim" else None,
    ).save(str(model_directory), create_model_card=False)
    return model_directory
