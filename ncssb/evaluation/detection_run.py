"""The benchmarks of detection.json: each lexicon and encoder variant on its data."""

from collections.abc import Sequence

import polars as pl
from sentence_transformers import SentenceTransformer

from ncssb.detection.detector import convert_lexicon
from ncssb.detection.encoder import IdiomReader, attach_idiom_reader
from ncssb.detection.lexicon import LexiconEntry, load_builtin_lexicon
from ncssb.detection.models import DetectorModels
from ncssb.detection.pipeline import DetectionPipeline
from ncssb.evaluation.detection import score_detector
from ncssb.evaluation.detection_result import BenchmarkScores, DetectionScores, RetrievalScores
from ncssb.evaluation.retrieval import score_retrieval


def score_benchmarks(
    models: DetectorModels, magpie: pl.DataFrame, subtask_a: pl.DataFrame, lexicon: pl.DataFrame
) -> BenchmarkScores:
    """Score the detector on both benchmarks, with and without its lexicon's knowledge.

    Args:
        models: The classifier to score, and the sense encoder.
        magpie: A `USAGES` table, whose idioms are looked up in the built-in lexicon.
        subtask_a: A `USAGES` table, whose idioms are looked up in `lexicon`.
        lexicon: The study's `LEXICON` table.
    """

    def score_entries(entries: Sequence[LexiconEntry], usages: pl.DataFrame) -> DetectionScores:
        return score_detector(DetectionPipeline(entries, [], models), usages)

    builtin = load_builtin_lexicon()
    without_frequencies = [entry._replace(literal_frequency=None) for entry in builtin]
    bare_entries = [LexiconEntry(idiom) for idiom in subtask_a["idiom"].unique().sort()]
    return BenchmarkScores(
        magpie=score_entries(builtin, magpie),
        magpie_without_frequencies=score_entries(without_frequencies, magpie),
        subtask_a=score_entries(convert_lexicon(lexicon), subtask_a),
        subtask_a_without_lexicon=score_entries(bare_entries, subtask_a),
    )


def score_encoders(
    models: DetectorModels,
    encoder: SentenceTransformer,
    queries: pl.DataFrame,
    documents: pl.DataFrame,
) -> RetrievalScores:
    """Score retrieval with `encoder`, and then as a contextual encoder on the built-in lexicon.

    Args:
        models: The contextual encoder's classifier and sense encoder.
        encoder: The base model. It is made a contextual encoder in place.
        queries: A `RETRIEVAL_TEXTS` table.
        documents: A `RETRIEVAL_TEXTS` table.
    """
    pipeline = DetectionPipeline(load_builtin_lexicon(), [], models)

    def score_contextual(span_weight: float) -> float:
        attach_idiom_reader(encoder, IdiomReader(pipeline, span_weight))
        return score_retrieval(encoder, queries, documents)

    base = score_retrieval(encoder, queries, documents)
    return RetrievalScores(
        query_count=len(queries),
        document_count=len(documents),
        base=base,
        contextual=score_contextual(0.0),
        contextual_span_weight_1=score_contextual(1.0),
    )
