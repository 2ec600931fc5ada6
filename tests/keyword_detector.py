"""Detector models without weights: a use is literal if its context has the word "literally"."""

import numpy as np

from ncssb.detection.models import DetectorModels
from ncssb.detection.pipeline import DetectionPipeline
from ncssb.detection.usage.classifier import UsagePredictions


class KeywordClassifier:
    def classify(self, usages):
        logits = [-9.0 if "literally" in usage.context.join() else 9.0 for usage in usages]
        return UsagePredictions(np.array(logits), np.zeros((len(usages), 1)))


class KeywordModels(DetectorModels):
    classifier = KeywordClassifier()

    def embed_texts(self, texts):
        return np.zeros((len(texts), 1), np.float32)


def make_pipeline(*entries):
    return DetectionPipeline(entries, [], KeywordModels("cpu"))
