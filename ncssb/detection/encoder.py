"""The contextual encoder: a base model that reads its input with figurative idioms rewritten."""

import inspect
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import torch
from pydantic import Field
from sentence_transformers import SentenceTransformer
from sentence_transformers.base.modules import Module
from sentence_transformers.util import quantize_embeddings
from torch.nn.functional import normalize

from ncssb.detection.detections import rewrite_text
from ncssb.detection.examples import UsageExample
from ncssb.detection.lexicon import LexiconEntry
from ncssb.detection.mixture import expand_text
from ncssb.detection.models import DetectorModels
from ncssb.detection.pipeline import DetectionPipeline
from ncssb.storage.records import Record

_CONFIG_NAME = "idioms.json"
_ENCODE_SIGNATURE = inspect.signature(SentenceTransformer.encode)


class IdiomReaderConfig(Record):
    """What a contextual encoder stores besides its models."""

    format: Literal[1] = 1
    span_weight: float = Field(ge=0, allow_inf_nan=False)
    paraphrases_literal_uses: bool
    entries: list[LexiconEntry]
    examples: list[UsageExample]


class IdiomReader(Module):
    """The last module of a contextual encoder. It stores the detector, and changes no tensor.

    A module sees one batch at a time, after tokenization. So this one makes its model a
    `ContextualEncoder`, which rewrites all texts first. The base model's modules stay as they are.

    Args:
        pipeline: The detector.
        span_weight: The weight of the mean embedding of a text's matches.
        paraphrases_literal_uses: Whether to embed the mean of all paraphrases, the literal one
            too, weighted by probability. SemEval's pairs ask for that.
    """

    def __init__(
        self,
        pipeline: DetectionPipeline,
        span_weight: float = 0.0,
        paraphrases_literal_uses: bool = False,
    ) -> None:
        super().__init__()
        self.pipeline = pipeline
        self.span_weight = span_weight
        self.paraphrases_literal_uses = paraphrases_literal_uses

    def forward(self, features: dict[str, Any], **kwargs: Any) -> dict[str, Any]:
        """Return `features` unchanged."""
        return features

    def on_model_ready(self, model: SentenceTransformer) -> None:
        """Make `model`, which sentence-transformers has just built, a `ContextualEncoder`."""
        model.__class__ = ContextualEncoder

    def save(self, output_path: str, *args: Any, **kwargs: Any) -> None:
        """Write the lexicon, the examples and the detector's models to `output_path`."""
        IdiomReaderConfig(
            span_weight=self.span_weight,
            paraphrases_literal_uses=self.paraphrases_literal_uses,
            entries=self.pipeline.entries,
            examples=self.pipeline.examples,
        ).write(Path(output_path, _CONFIG_NAME))
        self.pipeline.models.save(Path(output_path))

    @classmethod
    def load(cls, model_name_or_path: str, subfolder: str = "", **kwargs: Any) -> Self:
        """Read what `save` wrote, from a local directory or the hub."""
        hub_options = ("token", "cache_folder", "revision", "local_files_only")
        options = {name: kwargs[name] for name in hub_options if name in kwargs}
        directory = Path(cls.load_dir_path(model_name_or_path, subfolder, **options)).absolute()
        config = IdiomReaderConfig.read(directory / _CONFIG_NAME)
        pipeline = DetectionPipeline(
            config.entries, config.examples, DetectorModels.open(directory)
        )
        return cls(pipeline, config.span_weight, config.paraphrases_literal_uses)


class _RewrittenText(str):
    """Marks a text that must not be rewritten a second time."""

    __slots__ = ()


class ContextualEncoder(SentenceTransformer):
    """A `SentenceTransformer` whose last module is an `IdiomReader`."""

    def encode(self, *args: Any, **kwargs: Any) -> Any:
        """Embed texts with their figurative idioms rewritten. Takes the base class's arguments."""
        if "sentences" in kwargs:
            kwargs["inputs"] = kwargs.pop("sentences")
        arguments = _ENCODE_SIGNATURE.bind(self, *args, **kwargs).arguments
        del arguments["self"]
        options = arguments.pop("kwargs", {}) | arguments
        inputs = options.pop("inputs")
        is_single = self.is_singular_input(inputs)
        batch = [inputs] if is_single else list(inputs)
        reader = self[-1]
        is_mixed = reader.span_weight > 0 or reader.paraphrases_literal_uses
        is_pooled = options.get("output_value", "sentence_embedding") == "sentence_embedding"
        if is_mixed and is_pooled and batch:
            embeddings = self._encode_mixtures(batch, options)
        else:
            embeddings = super().encode(self._rewrite(batch), **options)
        return embeddings[0] if is_single else embeddings

    def preprocess(self, inputs: Sequence[Any], *args: Any, **kwargs: Any) -> Any:
        """Tokenize rewritten texts, also for callers that bypass `encode`, such as a trainer."""
        return super().preprocess(self._rewrite(inputs), *args, **kwargs)

    def _get_pipeline(self) -> DetectionPipeline:
        pipeline: DetectionPipeline = self[-1].pipeline
        pipeline.models.device = "cuda" if self.device.type == "cuda" else "cpu"
        return pipeline

    def _rewrite(self, inputs: Sequence[Any]) -> list[Any]:
        rewritten = list(inputs)
        indices = [i for i, item in enumerate(inputs) if _needs_rewriting(item)]
        if indices:
            detections = self._get_pipeline().detect([inputs[index] for index in indices])
            for index, found in zip(indices, detections, strict=True):
                rewritten[index] = _RewrittenText(rewrite_text(inputs[index], found))
        return rewritten

    def _encode_mixtures(self, inputs: list[Any], options: dict[str, Any]) -> Any:
        """Embed each input as a weighted sum of the unit vectors of several texts."""
        reader = self[-1]
        texts = [item if isinstance(item, str) else "" for item in inputs]
        components: list[Any] = []
        rows, weights = [], []
        for row, found in enumerate(self._get_pipeline().detect(texts)):
            mixture = expand_text(
                texts[row], found, reader.span_weight, reader.paraphrases_literal_uses
            )
            for text, weight in mixture.items():
                components.append(
                    _RewrittenText(text) if isinstance(inputs[row], str) else inputs[row]
                )
                rows.append(row)
                weights.append(weight)
        fixed = {"convert_to_tensor": True, "normalize_embeddings": True, "precision": "float32"}
        vectors = super().encode(components, **(options | fixed)).float()
        sums = vectors.new_zeros(len(inputs), vectors.shape[1]).index_add(
            0,
            torch.tensor(rows, device=vectors.device),
            vectors * vectors.new_tensor(weights)[:, None],
        )
        embeddings = normalize(sums)
        if (precision := options.get("precision") or "float32") != "float32":
            embeddings = torch.from_numpy(quantize_embeddings(embeddings, precision))
        if options.get("convert_to_tensor"):
            return embeddings
        return (
            np.asarray(embeddings.cpu())
            if options.get("convert_to_numpy", True)
            else list(embeddings)
        )


def _needs_rewriting(item: object) -> bool:
    return isinstance(item, str) and not isinstance(item, _RewrittenText)


def get_idiom_reader(model: SentenceTransformer) -> IdiomReader | None:
    """Return `model`'s `IdiomReader`, or None if it is no contextual encoder."""
    return model[-1] if isinstance(model[-1], IdiomReader) else None


def attach_idiom_reader(model: SentenceTransformer, reader: IdiomReader) -> None:
    """Make `model` a contextual encoder, in place. `reader` replaces any that it has."""
    if get_idiom_reader(model):
        del model[-1]
    model.add_module(str(len(model)), reader)
    reader.on_model_ready(model)
