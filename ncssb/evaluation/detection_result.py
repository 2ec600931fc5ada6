"""The records of detection.json, which docs/formats.md describes. No torch import."""

from typing import Literal

from ncssb.detection.usage.inputs import ClassifierConfig
from ncssb.storage.provenance import ModelReference
from ncssb.storage.records import Record


class DetectionScores(Record):
    """A detector's scores on one set of labeled sentences.

    Attributes:
        sentence_count: The number of sentences.
        idiom_count: The number of distinct idioms.
        match_recall: The share of figurative uses that the matcher finds.
        macro_f1: The mean of the F1 scores of the figurative and the literal class.
        auc: The area under the ROC curve.
        brier: The mean squared error of the probabilities.
        calibration_error: The expected calibration error, over ten bins of equal width.
    """

    sentence_count: int
    idiom_count: int
    match_recall: float | None
    macro_f1: float
    auc: float | None
    brier: float
    calibration_error: float


class BenchmarkScores(Record):
    """A detector's scores on each dev set.

    Attributes:
        magpie: On MAGPIE, with the built-in lexicon.
        magpie_without_frequencies: The same, with no literal frequency in any entry.
        subtask_a: On SemEval's Subtask A, with the study's lexicon.
        subtask_a_without_lexicon: The same, with entries that hold the idiom alone.
    """

    magpie: DetectionScores
    magpie_without_frequencies: DetectionScores
    subtask_a: DetectionScores
    subtask_a_without_lexicon: DetectionScores


class RetrievalScores(Record):
    """The mean nDCG@10 of three encoders.

    Attributes:
        query_count: The number of queries.
        document_count: The number of documents.
        base: The study's encoder.
        contextual: Its contextual encoder, with the built-in lexicon.
        contextual_span_weight_1: The same, with a span weight of 1.
    """

    query_count: int
    document_count: int
    base: float
    contextual: float
    contextual_span_weight_1: float


class ModelReferences(Record):
    """The base model of retrieval, the encoder that the classifier adapts, and that of senses."""

    encoder: ModelReference
    classifier_encoder: ModelReference
    sense_encoder: ModelReference


class DetectionDescription(Record):
    """The part of detection.json that the configuration determines.

    Attributes:
        format: The version of the file's layout.
        study: The study's name.
        notice: A warning if sample data was used, and otherwise empty.
        classifier: Whether the package's classifier or the study's own was scored.
    """

    format: Literal[1] = 1
    study: str
    notice: str
    classifier: Literal["builtin", "trained"]


class DetectionResult(DetectionDescription):
    """The scores of detection and retrieval, and their provenance.

    Attributes:
        inputs: The SHA-256 of each table, of the built-in lexicon and of the classifier.
        device: The name of the processor that ran the models.
    """

    detection: BenchmarkScores
    retrieval: RetrievalScores
    classifier_config: ClassifierConfig
    models: ModelReferences
    inputs: dict[str, str]
    device: str
