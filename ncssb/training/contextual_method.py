"""The contextual encoder as an experiment's method, which needs no network."""

from pathlib import Path

from huggingface_hub import ModelCard
from sentence_transformers import SentenceTransformer

from ncssb.detection.card import write_contextual_card
from ncssb.detection.detector import convert_lexicon
from ncssb.detection.encoder import IdiomReader, attach_idiom_reader
from ncssb.detection.examples import convert_triples
from ncssb.detection.models import DetectorModels
from ncssb.detection.pipeline import DetectionPipeline
from ncssb.detection.supervision import assign_examples
from ncssb.modeling.model_card import ModelCardInfo
from ncssb.training.inputs import TrainingInputs
from ncssb.training.stats import EmptyStats


def attach_detector(
    model: SentenceTransformer,
    inputs: TrainingInputs,
    classifier_directory: Path,
    encoder_directory: Path,
    sense_encoder_directory: Path,
) -> EmptyStats:
    """Make `model` a contextual encoder that also paraphrases literal uses, in place.

    Args:
        model: The base encoder. Its weights do not change.
        inputs: The lexicon, and any examples.
        classifier_directory: The usage classifier.
        encoder_directory: The encoder that the classifier adapts.
        sense_encoder_directory: The encoder that compares a context with senses.
    """
    models = DetectorModels(
        model.device.type, classifier_directory, encoder_directory, sense_encoder_directory
    )
    pipeline = build_study_pipeline(inputs, models)
    attach_idiom_reader(model, IdiomReader(pipeline, paraphrases_literal_uses=True))
    return EmptyStats()


def build_study_pipeline(inputs: TrainingInputs, models: DetectorModels) -> DetectionPipeline:
    """Return the detector of the lexicon and any examples in `inputs`."""
    # `build_pipeline` would download WordNet for an idiom that has no sense.
    entries, examples = assign_examples(
        convert_lexicon(inputs.lexicon),
        [] if inputs.examples is None else convert_triples(inputs.examples),
        DetectionPipeline([], [], models).estimate_probability,
    )
    return DetectionPipeline(entries, examples, models)


def write_experiment_card(
    model_directory: Path, info: ModelCardInfo, model: SentenceTransformer
) -> None:
    """Write the contextual encoder's card, preceded by any notice and the experiment's name."""
    reader = model[-1]
    write_contextual_card(model_directory, info.base, reader.pipeline, reader.span_weight)
    card = ModelCard.load(model_directory / "README.md")
    notice = f"**{info.notice}**\n\n" if info.notice else ""
    origin = f"From the experiment `{info.method}`. It paraphrases literal uses too, for SemEval."
    card.text = f"\n{notice}{origin}\n{card.text}"
    card.save(model_directory / "README.md")
