"""The models behind a detector, each loaded on first use."""

import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
lazy from sentence_transformers import SentenceTransformer

from ncssb.detection.usage.inputs import CONFIG_NAME, ClassifierConfig
lazy from ncssb.detection.usage.classifier import UsageClassifier
lazy from ncssb.modeling.devices import choose_device, inference_context
lazy from ncssb.modeling.loading import load_sentence_transformer
lazy from ncssb.sources.models import download_model

BUILTIN_CLASSIFIER = Path(__file__).with_name("data") / "classifier"
SENSE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_SUBDIRECTORIES = ("classifier", "classifier_encoder", "sense_encoder")


class DetectorModels:
    """The usage classifier, and the sentence encoder that compares a context with senses.

    Args:
        device: `auto`, `cpu` or `cuda`.
        classifier_directory: A trained classifier. By default, the one in the package.
        encoder_directory: The classifier's pre-trained encoder. By default, it is downloaded.
        sense_encoder_directory: The sentence encoder. By default, `SENSE_ENCODER` is downloaded.
        allow_bfloat16: As for `UsageClassifier`.
    """

    def __init__(
        self,
        device: str = "auto",
        classifier_directory: Path = BUILTIN_CLASSIFIER,
        encoder_directory: Path | None = None,
        sense_encoder_directory: Path | None = None,
        *,
        allow_bfloat16: bool = False,
    ) -> None:
        self.device = device
        self._allow_bfloat16 = allow_bfloat16
        self._classifier_directory = classifier_directory
        self._encoder_directory = encoder_directory
        self._sense_encoder_directory = sense_encoder_directory

    @classmethod
    def open(cls, directory: Path, device: str = "auto") -> DetectorModels:
        """Return the models that `save` wrote to `directory`. They need no network."""
        return cls(device, *(directory / name for name in _SUBDIRECTORIES))

    def save(self, directory: Path) -> None:
        """Copy the files of all three models into `directory`, with the process's umask."""
        sources = (self._classifier_directory, self._find_encoder(), self._find_sense_encoder())
        for source, name in zip(sources, _SUBDIRECTORIES, strict=True):
            for file in source.rglob("[!.]*"):
                target = directory / name / file.relative_to(source)
                if file.is_file() and not (target.exists() and target.samefile(file)):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, target)

    @cached_property
    def classifier(self) -> UsageClassifier:
        """The usage classifier."""
        return UsageClassifier(
            self._classifier_directory, self.device, self._find_encoder(), self._allow_bfloat16
        )

    def embed_texts(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Return the sense encoder's unit vector for each of `texts`."""
        options = {"normalize_embeddings": True, "show_progress_bar": False}
        encoder = self._sense_encoder
        with inference_context(encoder.device.type):
            return np.asarray(encoder.encode(list(texts), **options))

    @cached_property
    def _sense_encoder(self) -> SentenceTransformer:
        return load_sentence_transformer(self._find_sense_encoder(), choose_device(self.device))

    def _find_encoder(self) -> Path:
        config = ClassifierConfig.read(self._classifier_directory / CONFIG_NAME)
        return self._encoder_directory or download_model(config.encoder)

    def _find_sense_encoder(self) -> Path:
        return self._sense_encoder_directory or download_model(SENSE_ENCODER)
