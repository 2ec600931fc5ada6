"""Detect idioms, mine idiom data from books, train sentence encoders, and measure what helps."""

from ncssb.errors import InputError
lazy from ncssb.api import distill, evaluate, mine, score, teach, write_detections, write_sentences
lazy from ncssb.detection.detector import IdiomDetector, IdiomMatch

__all__ = [
    "IdiomDetector",
    "IdiomMatch",
    "InputError",
    "distill",
    "evaluate",
    "mine",
    "score",
    "teach",
    "write_detections",
    "write_sentences",
]
