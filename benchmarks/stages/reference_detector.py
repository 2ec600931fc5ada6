"""A detector from stock parts: spaCy's Matcher, then the classifier in a transformers pipeline.

It has the same weights, window and priors as ncssb's. It neither chooses senses nor rewrites text.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from spacy.tokens import Span
from spacy.util import filter_spans
from transformers import Pipeline

from benchmarks.stages.matching import build_spacy_matcher
from ncssb.detection.detections import Occurrence
from ncssb.detection.lexicon import load_builtin_lexicon
from ncssb.detection.models import DetectorModels
from ncssb.detection.priors import compute_prior_log_odds
from ncssb.detection.usage.classifier import UsageClassifier
from ncssb.detection.usage.inputs import Usage
from ncssb.detection.usage.network import EncodedUsage
from ncssb.text.entries import validate_entry
from ncssb.text.matching import MatchedElement, PhraseMatch
from ncssb.text.patterns import Pattern, Word

BATCH_SIZE = 16


class UsagePipeline(Pipeline):
    """Maps each `Usage` to its calibrated log-odds, in float32 and in the order of the input."""

    def __init__(self, classifier: UsageClassifier) -> None:
        self._network, self._config = classifier.network, classifier.config
        encoder = self._network.encoder
        super().__init__(encoder, tokenizer=self._network.tokenizer, device=encoder.device)

    def _sanitize_parameters(self) -> tuple[dict[str, Any], ...]:
        return {}, {}, {}

    def preprocess(self, usage: Usage) -> dict[str, Any]:
        return {"usages": self._network.tokenize_usages([usage])[0]}

    def _forward(self, batch: dict[str, Any]) -> dict[str, torch.Tensor]:
        usages = [EncodedUsage(*fields) for fields in batch["usages"]]  # they arrive as tuples
        return {"logits": self._network.run_batch(usages)[0]}

    def postprocess(self, output: dict[str, torch.Tensor]) -> torch.Tensor:
        return self._config.logit_scale * output["logits"] + self._config.logit_bias


class ReferenceDetector:
    """Finds and classifies the entries of the built-in lexicon."""

    def __init__(self) -> None:
        self._nlp, self._matcher = build_spacy_matcher()
        self._pipeline = UsagePipeline(DetectorModels().classifier)

    def detect(self, texts: Sequence[str]) -> list[list[tuple[PhraseMatch, float]]]:
        """Return the matches in each text, each with its probability of being figurative."""
        occurrences = list(self._find_occurrences(texts))
        usages = [occurrence.build_usage() for _, occurrence in occurrences]
        logits = self._pipeline(usages, batch_size=BATCH_SIZE) if usages else []
        detections: list[list[tuple[PhraseMatch, float]]] = [[] for _ in texts]
        for (index, occurrence), logit in zip(occurrences, logits, strict=True):
            probability = torch.sigmoid(logit + compute_prior_log_odds(*occurrence))
            detections[index].append((occurrence.match, float(probability)))
        return detections

    def _find_occurrences(self, texts: Sequence[str]) -> Iterator[tuple[int, Occurrence]]:
        entries = load_builtin_lexicon()
        for index, document in enumerate(self._nlp.pipe(map(str.lower, texts))):
            for span in filter_spans(self._matcher(document, as_spans=True)):
                match = _convert_span(span)
                yield index, Occurrence(texts[index], match, entries[match.entry_index])


def _convert_span(span: Span) -> PhraseMatch:
    entry_index = int(span.label_)
    parts = tuple(
        MatchedElement(Word(t.lemma_, frozenset()), (t.text,), (t.idx, t.idx + len(t)))
        for t in span
    )
    tokens = validate_entry(load_builtin_lexicon()[entry_index].idiom)[0]
    pattern = Pattern(tokens, tuple(part.element for part in parts))
    return PhraseMatch(span.start_char, span.end_char, entry_index, pattern, parts)
