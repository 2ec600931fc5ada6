"""Building an idiom's training sets: sentences with target embeddings from the base encoder."""

import math
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from sentence_transformers import SentenceTransformer

from ncssb.errors import InputError
from ncssb.modeling.devices import training_context
from ncssb.modeling.embedding import embed_sequences, tokenize_texts
from ncssb.text.inflection import pluralize
from ncssb.text.spans import SpanContext
from ncssb.training.teaching.forms import find_plural_form, get_wording, remove_slots
from ncssb.training.teaching.inputs import Settings
from ncssb.training.teaching.supervision import IdiomSupervision

_MAX_PARAPHRASES = 5
_NEGATIVE_WEIGHT_SLOPE = 3.0
_MAX_NEGATIVE_WEIGHT = 1.5

type ParaphraseDistribution = dict[str, float]
"""The probability of each paraphrase of an idiom, in descending order."""


class DistillationExample(NamedTuple):
    """A sentence that contains an idiom, its target embedding, and its weight in the loss."""

    sentence: str
    target: torch.Tensor
    weight: float


class TokenTrainingSet(NamedTuple):
    """The training data for one form of an idiom, singular or plural."""

    initial_token_ids: list[int]
    """The most probable paraphrase's tokens, whose embeddings initialize the form's tokens."""
    examples: list[DistillationExample]
    is_ambiguous: bool
    """Whether the form has usages, and the idiom's usages have different correct paraphrases."""
    is_plural: bool


def build_training_sets(
    model: SentenceTransformer, supervision: IdiomSupervision, settings: Settings, rng: Random
) -> dict[str, TokenTrainingSet]:
    """Build a training set for one idiom, and another for its plural if it has one.

    A template's target is the probability-weighted mean of its embeddings with each paraphrase. A
    usage's target is its embedding with the correct paraphrase.

    Args:
        model: The encoder that computes the targets.
        supervision: The idiom's meanings and usages.
        settings: The hyperparameters.
        rng: Samples the templates.

    Returns:
        The training sets by form. A set has no examples if there is only one paraphrase.

    Raises:
        InputError: The most probable paraphrase is longer than `model`'s input.
    """
    distribution = estimate_paraphrase_distribution(model, supervision, settings)
    idiom, plural = supervision.idiom, find_plural_form(supervision.idiom)
    counts = Counter(usage.correct for usage in supervision.usages)
    training_sets = {}
    for form in filter(None, (idiom, plural)):
        is_plural, wording = form == plural, get_wording(form)
        inflect = pluralize if is_plural else str
        examples = []
        if len(distribution) > 1:
            template_count = settings.template_count // (2 if is_plural else 1)
            templates = rng.sample(_read_templates(), template_count)
            texts = [t.fill(inflect(phrase)) for t in templates for phrase in distribution]
            vectors = _embed_texts(model, texts).unflatten(0, (len(templates), len(distribution)))
            targets = vectors.new_tensor(list(distribution.values())) @ vectors
            examples += [
                DistillationExample(template.fill(wording), target, 1)
                for template, target in zip(templates, targets, strict=True)
            ]
        usages = [u for u in supervision.usages if u.is_plural == is_plural]
        is_ambiguous = len(counts) > 1 and bool(usages)
        if is_ambiguous:
            windows = [
                (u.context.crop(n), u.correct) for u in usages for n in settings.window_sizes
            ]
            targets = _embed_texts(model, [w.fill(inflect(phrase)) for w, phrase in windows])
            for (window, phrase), target in zip(windows, targets, strict=True):
                inverse_frequency = max(counts.values()) / counts[phrase]
                weight = settings.example_weight * inverse_frequency**settings.balance_exponent
                examples.append(DistillationExample(window.fill(wording), target, weight))
        top_paraphrase = remove_slots(inflect(next(iter(distribution))), idiom)
        ids = model.tokenizer(f" {top_paraphrase}", add_special_tokens=False)["input_ids"]
        max_length = model.tokenizer.model_max_length - model.tokenizer.num_special_tokens_to_add()
        if len(ids) > max_length:
            raise InputError(
                f"The sense of '{idiom}' has {len(ids)} tokens, but the encoder reads at most "
                f"{max_length}. Shorten it."
            )
        training_sets[form] = TokenTrainingSet(ids, examples, is_ambiguous, is_plural)
    return training_sets


def estimate_paraphrase_distribution(
    model: SentenceTransformer, supervision: IdiomSupervision, settings: Settings
) -> ParaphraseDistribution:
    """Estimate the context-free probabilities of an idiom's most frequent paraphrases.

    Each usage counts 1 for its correct paraphrase. The lexicon adds pseudo-counts; for an idiom
    with no lexicon row, the incorrect paraphrases do.
    """
    pseudo_counts: dict[str, float] = defaultdict(float)
    if supervision.senses or supervision.literal:
        for phrase, prior in _compute_lexicon_prior(supervision, settings.literal_probability):
            pseudo_counts[phrase] += settings.lexicon_pseudo_count * prior
    else:
        for phrase, weight in _weight_negatives(model, supervision, settings.negative_weight):
            pseudo_counts[phrase] += weight / len(supervision.usages)
    for usage in supervision.usages:
        pseudo_counts[usage.correct] += 1
    phrases = sorted(pseudo_counts, key=pseudo_counts.__getitem__, reverse=True)[:_MAX_PARAPHRASES]
    total = sum(pseudo_counts[phrase] for phrase in phrases)
    return {phrase: pseudo_counts[phrase] / total for phrase in phrases}


def _compute_lexicon_prior(
    supervision: IdiomSupervision, literal_probability: float
) -> list[tuple[str, float]]:
    """Divide the figurative probability among the senses, in inverse proportion to their rank."""
    literal_prior = []
    if supervision.literal:
        literal_prior = [(supervision.literal, literal_probability if supervision.senses else 1)]
    figurative_probability = 1 - sum(probability for _, probability in literal_prior)
    ranked_senses = list(enumerate(supervision.senses, start=1))
    total = sum(1 / rank for rank, _ in ranked_senses)
    sense_prior = [(sense, figurative_probability / rank / total) for rank, sense in ranked_senses]
    return sense_prior + literal_prior


def _weight_negatives(
    model: SentenceTransformer, supervision: IdiomSupervision, base_weight: float
) -> list[tuple[str, float]]:
    """Weight the incorrect paraphrases, which may be correct in other sentences.

    That is most probable if the usage was literal, so the weight grows exponentially with
    cos(idiom, correct) - cos(idiom, incorrect).
    """
    weights = []
    pair_counts = Counter((u.correct, phrase) for u in supervision.usages for phrase in u.incorrect)
    for (correct, incorrect), count in pair_counts.items():
        vectors = _embed_texts(model, [get_wording(supervision.idiom), correct, incorrect])
        idiom_vector, correct_vector, incorrect_vector = vectors
        margin = float(idiom_vector @ (correct_vector - incorrect_vector))
        weight = base_weight * math.exp(_NEGATIVE_WEIGHT_SLOPE * margin)
        weights.append((incorrect, count * min(weight, _MAX_NEGATIVE_WEIGHT)))
    return weights


def _embed_texts(model: SentenceTransformer, texts: list[str]) -> torch.Tensor:
    with torch.no_grad(), training_context(model.device.type, allow_float16=False):
        return embed_sequences(model, tokenize_texts(model, texts))


@cache
def _read_templates() -> list[SpanContext]:
    lines = Path(__file__).with_name("templates.txt").read_text(encoding="utf-8").splitlines()
    return [SpanContext(*line.partition("{}")) for line in lines if not line.startswith("#")]
