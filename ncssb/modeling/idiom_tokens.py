"""Tokens that represent whole idioms, and saving an encoder so that it keeps them.

The tokenizer's normalizer replaces every form of an idiom with that idiom's tokens. The rules are
stored in `tokenizer.json`, so a saved encoder matches its idioms without this package.
"""

import hashlib
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.base.modules import Transformer
from tokenizers import AddedToken, normalizers
from transformers import PreTrainedModel, PreTrainedTokenizerFast

from ncssb.errors import InputError
from ncssb.modeling.portability import update_config, write_portable_configs
from ncssb.modeling.token_rules.rules import Rule, compile_rules
from ncssb.modeling.token_rules.steps import build_steps, get_regex, remove_steps
from ncssb.text.entries import PatternError, validate_entry
from ncssb.text.normalization import normalize_idiom

_TOKEN_PREFIX = "[idiom"
_FORMS_KEY = "idiom_forms"  # in tokenizer_config.json, so that the rules can be rebuilt


class IdiomForm(NamedTuple):
    """A lexicon entry with `token_count` tokens. If `is_exact`, its words are not inflected."""

    text: str
    token_count: int
    is_exact: bool = False


def add_idiom_tokens(
    model: SentenceTransformer, idioms: Sequence[str], tokens_per_idiom: int = 1
) -> dict[str, list[int]]:
    """Call `add_idiom_forms` with `tokens_per_idiom` tokens for each of `idioms`."""
    return add_idiom_forms(model, [IdiomForm(idiom, tokens_per_idiom) for idiom in idioms])


def add_idiom_forms(model: SentenceTransformer, forms: Sequence[IdiomForm]) -> dict[str, list[int]]:
    """Make `model` tokenize every match of each form as that form's own tokens.

    New embedding rows are sampled from torch's global generator. A token that the model already
    has keeps its row. Of two forms that match at one position, the longer takes precedence, then
    the one that matches as it is written, then the one added later.

    Args:
        model: The encoder to modify. It keeps the forms that it has.
        forms: Spellings that normalize equally share their tokens.

    Returns:
        The token IDs for each form's `text`.

    Raises:
        InputError: `model` does not support idiom tokens, or a form can never match.
        ValueError: A `token_count` is less than 1.
    """
    check_idiom_token_support(model)
    if invalid_counts := [form.token_count for form in forms if form.token_count < 1]:
        raise ValueError(f"token_count must be at least 1, got {invalid_counts[0]}.")
    tokens_by_text = {form.text: _format_tokens(form) for form in forms}
    if not tokens_by_text:
        return {}
    tokenizer = model.tokenizer
    existing_tokens = tokenizer.get_added_vocab()
    all_tokens = dict.fromkeys(token for tokens in tokens_by_text.values() for token in tokens)
    new_tokens = [token for token in all_tokens if token not in existing_tokens]
    _add_normalizer_rules(tokenizer, forms)
    tokenizer.add_tokens([AddedToken(token, normalized=True, lstrip=True) for token in new_tokens])
    _add_embedding_rows(model[0].auto_model, tokenizer.convert_tokens_to_ids(new_tokens))
    return {text: tokenizer.convert_tokens_to_ids(ts) for text, ts in tokens_by_text.items()}


def list_idiom_forms(tokenizer: PreTrainedTokenizerFast) -> list[IdiomForm]:
    """Return the forms that `add_idiom_forms` has added to `tokenizer`, the earliest first."""
    return [IdiomForm(*row) for row in tokenizer.init_kwargs.get(_FORMS_KEY, ())]


def check_idiom_token_support(model: SentenceTransformer) -> None:
    """Raise an `InputError` unless `model` starts with a transformer that has a fast tokenizer."""
    if not isinstance(model[0], Transformer) or not getattr(model.tokenizer, "is_fast", False):
        raise InputError(
            "Idiom tokens need an encoder whose first module is a Transformer with a "
            f"tokenizer.json, got a {type(model[0]).__name__}."
        )


def save_encoder(model: SentenceTransformer, output_directory: Path) -> None:
    """Save `model` so that `SentenceTransformer` loads it with its idioms. Writes no model card."""
    model.save(str(output_directory), create_model_card=False)
    write_portable_configs(model, output_directory)
    # A model's own tokenizer class rebuilds its normalizer on loading, which drops the idiom
    # rules. The generic class reads tokenizer.json unchanged.
    if isinstance(model[0], Transformer) and getattr(model.tokenizer, "is_fast", False):
        with update_config(output_directory / "tokenizer_config.json") as config:
            config["tokenizer_class"] = "PreTrainedTokenizerFast"
            config["model_input_names"] = model.tokenizer.model_input_names


def _format_tokens(form: IdiomForm) -> list[str]:
    """Return token strings that no idiom's rule matches."""
    key = normalize_idiom(form.text)
    if not any(map(str.isalnum, key)):
        raise InputError(f"The idiom '{form.text}' has no letters or digits.")
    digest = hashlib.sha256(key.encode()).hexdigest()[:10]
    return [f"{_TOKEN_PREFIX}{len(key):03}x{digest}x{index}]" for index in range(form.token_count)]


def _add_normalizer_rules(tokenizer: PreTrainedTokenizerFast, forms: Sequence[IdiomForm]) -> None:
    """Rebuild the rules for the tokenizer's forms and `forms`, before its own normalizers."""
    backend = tokenizer.backend_tokenizer
    stored_forms = list_idiom_forms(tokenizer)
    other_steps = []
    for step in remove_steps(_list_normalizer_steps(backend.normalizer)):
        if form := _parse_legacy_step(step):
            stored_forms.append(form)
        else:
            other_steps.append(step)
    forms_by_key: dict[str, IdiomForm] = {}
    for form in reversed([*stored_forms, *forms]):
        forms_by_key.setdefault(normalize_idiom(form.text), form)
    steps = build_steps(_compile_forms(forms_by_key.values()))
    backend.normalizer = normalizers.Sequence(steps + other_steps)
    tokenizer.init_kwargs[_FORMS_KEY] = [list(form) for form in reversed(forms_by_key.values())]


def _compile_forms(forms: Iterable[IdiomForm]) -> list[Rule]:
    rules = []
    for form in forms:
        try:
            rules += compile_rules(form.text, "".join(_format_tokens(form)), form.is_exact)
        except PatternError as error:
            raise InputError(f"The idiom '{form.text}' can never match: {error}.") from error
    return rules


def _parse_legacy_step(step: normalizers.Normalizer) -> IdiomForm | None:
    """Recover the form of a stored model that has one `Replace` step for each."""
    if not isinstance(step, normalizers.Replace) or not step.content.startswith(_TOKEN_PREFIX):
        return None
    # The expression is (?<!...)(?i:spelling|...)(?!...), and the tokens have one spelling's hash.
    spellings = get_regex(step).rpartition(")(?!")[0].partition("(?i:")[2]
    for spelling in spellings.replace(r"[\s\-‐‑]+", " ").replace("['’]", "'").split("|"):
        form = IdiomForm(re.sub(r"\\(.)", r"\1", spelling), step.content.count(_TOKEN_PREFIX))
        with suppress(PatternError):  # a step that cannot be converted is kept as it is
            validate_entry(form.text)
            if "".join(_format_tokens(form)) == step.content:
                return form
    return None


def _list_normalizer_steps(
    normalizer: normalizers.Normalizer | None,
) -> list[normalizers.Normalizer]:
    if isinstance(normalizer, normalizers.Sequence):
        return [normalizer[index] for index in range(len(normalizer))]
    return [] if normalizer is None else [normalizer]


def _add_embedding_rows(transformer: PreTrainedModel, token_ids: list[int]) -> None:
    if not token_ids:
        return
    # Some models pad their embedding table, and so already have rows for the new IDs.
    if max(token_ids) >= transformer.get_input_embeddings().num_embeddings:
        transformer.resize_token_embeddings(max(token_ids) + 1, mean_resizing=False)
    table = transformer.get_input_embeddings().weight
    std = getattr(transformer.config, "initializer_range", 0.02)
    with torch.no_grad():
        table[token_ids] = (std * torch.randn(len(token_ids), table.shape[1])).to(table)
