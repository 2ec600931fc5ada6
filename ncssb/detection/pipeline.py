"""Match, classify and choose a sense: the steps shared by the detector and the encoder."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import batched

import numpy as np

from ncssb.detection.adaptation import IdiomAdapter, UsageFeatures, Vectors, compute_probabilities
from ncssb.detection.detections import Detection, Occurrence
from ncssb.detection.examples import UsageExample
from ncssb.detection.lexicon import LexiconEntry
from ncssb.detection.models import DetectorModels
from ncssb.detection.priors import compare_paraphrases, compute_prior_log_odds
from ncssb.detection.senses import resolve_sense, score_senses
from ncssb.detection.usage.inputs import crop_window
from ncssb.text.matching import IdiomMatcher, PhraseMatch, find_idiom

_TOPIC_WINDOW_WORDS = 20
_USAGES_PER_CALL = 2_048
_MIN_LOG_ODDS_FOR_SENSE = -1.0  # for a clearly literal use, choosing a sense is wasted work


class DetectionPipeline:
    """Finds and classifies the entries of a lexicon. Everything costly happens on first use.

    Args:
        entries: The lexicon.
        examples: Labeled examples, as `assign_examples` returns them.
        models: The usage classifier and the sense encoder.
    """

    def __init__(
        self,
        entries: Sequence[LexiconEntry],
        examples: Sequence[UsageExample],
        models: DetectorModels,
    ) -> None:
        self.entries, self.examples, self.models = list(entries), list(examples), models
        self._examples_by_idiom: defaultdict[str, list[UsageExample]] = defaultdict(list)
        for example in examples:
            self._examples_by_idiom[example.idiom].append(example)
        self._adapters: dict[str, IdiomAdapter | None] = {}
        self._senses: dict[str, tuple[str, ...]] = {}
        self._phrase_vectors: dict[tuple[str, ...], Vectors] = {}

    @cached_property
    def matcher(self) -> IdiomMatcher:
        """The matcher of `entries`."""
        return IdiomMatcher((entry.idiom, *entry.variants) for entry in self.entries)

    def detect(self, texts: Sequence[str]) -> list[list[Detection]]:
        """Return the classified matches of each text, in order."""
        return self.classify(texts, [self.matcher.find_matches(text) for text in texts])

    def classify(
        self, texts: Sequence[str], matches: Sequence[Sequence[PhraseMatch]]
    ) -> list[list[Detection]]:
        """Classify the given `matches` of each text, which `matcher` found."""
        occurrences = [
            [Occurrence(text, match, self.entries[match.entry_index]) for match in text_matches]
            for text, text_matches in zip(texts, matches, strict=True)
        ]
        ambiguous = (o for found in occurrences for o in found if not o.entry.is_compositional)
        chunks = batched(ambiguous, _USAGES_PER_CALL, strict=False)
        detections = (detection for chunk in chunks for detection in self._classify_chunk(chunk))

        def get_detection(occurrence: Occurrence) -> Detection:
            if occurrence.entry.is_compositional:
                return Detection(occurrence.match, occurrence.entry, 0.0, (), ())
            return next(detections)

        return [list(map(get_detection, found)) for found in occurrences]

    def estimate_probability(self, examples: Sequence[UsageExample]) -> float:
        """Return the classifier's mean probability that `examples` are figurative."""
        occurrences = [o for e in examples if (o := _locate_example(e, LexiconEntry(e.idiom)))]
        logits = self._run_classifier(occurrences)[0] if occurrences else np.zeros(1)
        return float(compute_probabilities(logits).mean())

    def _classify_chunk(self, occurrences: Sequence[Occurrence]) -> list[Detection]:
        logits, usage_vectors = self._run_classifier(occurrences)
        adapters = [self._get_adapter(occurrence.entry) for occurrence in occurrences]
        topic_indices = [
            index
            for index, (_, _, entry) in enumerate(occurrences)
            if adapters[index]
            or (len(entry.senses) > 1 and logits[index] > _MIN_LOG_ODDS_FOR_SENSE)
        ]
        topic_vectors = self._embed_contexts([occurrences[index] for index in topic_indices])
        topics = dict(zip(topic_indices, topic_vectors, strict=True))
        detections = []
        for index, (_, match, entry) in enumerate(occurrences):
            logit, senses = logits[[index]], self._get_senses(entry)
            scores: Vectors = -np.arange(len(senses), dtype=float)
            if index in topics and len(senses) > 1:
                scores = score_senses(topics[index], self._embed_phrases(senses))
            if adapter := adapters[index]:
                features = UsageFeatures(logit, usage_vectors[[index]], topics[index][None])
                logit = adapter.adjust_logits(features)
                scores = scores + adapter.score_senses(topics[index], len(senses))
            shares = tuple((np.exp(scores) / np.exp(scores).sum()).tolist())
            probability = float(compute_probabilities(logit)[0])
            detections.append(Detection(match, entry, probability, senses, shares))
        return detections

    def _run_classifier(self, occurrences: Sequence[Occurrence]) -> tuple[Vectors, Vectors]:
        """Return each occurrence's log-odds without examples, and the classifier's vector."""
        predictions = self.models.classifier.classify([o.build_usage() for o in occurrences])
        logits = predictions.logits + [compute_prior_log_odds(*o) for o in occurrences]
        indices = [i for i, o in enumerate(occurrences) if o.entry.literal and o.entry.senses]
        # The idiom's own words are left out, since they would favor the literal meaning.
        vectors = self._embed_contexts([occurrences[index] for index in indices], "...")
        for index, vector in zip(indices, vectors, strict=True):
            entry = occurrences[index].entry
            phrases = self._embed_phrases((entry.literal or "", *self._get_senses(entry)))
            logits[index] += compare_paraphrases(vector, phrases[1:], phrases[0])
        return logits, predictions.vectors

    def _embed_contexts(self, occurrences: Sequence[Occurrence], mask: str = "") -> Vectors:
        windows = [crop_window(o.get_context(), _TOPIC_WINDOW_WORDS) for o in occurrences]
        texts = [window.fill(mask or window.text) for window in windows]
        return self.models.embed_texts(texts) if texts else np.zeros(0)

    def _embed_phrases(self, phrases: tuple[str, ...]) -> Vectors:
        if phrases not in self._phrase_vectors:
            self._phrase_vectors[phrases] = self.models.embed_texts(phrases)
        return self._phrase_vectors[phrases]

    def _get_senses(self, entry: LexiconEntry) -> tuple[str, ...]:
        if entry.idiom not in self._senses:
            seen = frozenset([entry.idiom])
            resolved = (resolve_sense(s, self.entries, self.matcher, seen) for s in entry.senses)
            self._senses[entry.idiom] = tuple(resolved)
        return self._senses[entry.idiom]

    def _get_adapter(self, entry: LexiconEntry) -> IdiomAdapter | None:
        if entry.idiom not in self._adapters:
            self._adapters[entry.idiom] = self._fit_adapter(entry)
        return self._adapters[entry.idiom]

    def _fit_adapter(self, entry: LexiconEntry) -> IdiomAdapter | None:
        examples = self._examples_by_idiom.get(entry.idiom, [])
        located = [(e, o) for e in examples if (o := _locate_example(e, entry))]
        if not located:
            return None
        occurrences = [occurrence for _, occurrence in located]
        sense_indices = {sense: index for index, sense in enumerate(entry.senses)}
        return IdiomAdapter(
            UsageFeatures(*self._run_classifier(occurrences), self._embed_contexts(occurrences)),
            [bool(example.is_figurative) for example, _ in located],
            [sense_indices.get(example.paraphrase or "") for example, _ in located],
        )


def _locate_example(example: UsageExample, entry: LexiconEntry) -> Occurrence | None:
    matches = find_idiom(example.idiom, example.sentence)
    return Occurrence(example.sentence, matches[0], entry) if matches else None
