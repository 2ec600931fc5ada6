"""Loading a trained usage classifier, and running it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file

from ncssb.detection.usage.inputs import CONFIG_NAME, WEIGHTS_NAME, ClassifierConfig, Usage
from ncssb.detection.usage.network import UsageNetwork
from ncssb.modeling.devices import choose_device, get_training_dtype, inference_context


class UsagePredictions(NamedTuple):
    """For each usage, the calibrated log-odds that it is figurative, and its match's vector."""

    logits: NDArray[np.float32]
    vectors: NDArray[np.float32]


class UsageClassifier:
    """A trained classifier, with its adapter merged into the encoder.

    Args:
        directory: The trained classifier.
        device: `auto`, `cpu` or `cuda`.
        encoder_directory: The pre-trained encoder's files.
        allow_bfloat16: Whether to multiply matrices in bfloat16 on a CPU that is faster in it.
            A probability then differs from float32's by up to about .01, and depends on its batch.
    """

    def __init__(
        self, directory: Path, device: str, encoder_directory: Path, allow_bfloat16: bool = False
    ) -> None:
        self.config = ClassifierConfig.read(directory / CONFIG_NAME)
        self._device = choose_device(device)
        self.network = UsageNetwork(self.config, encoder_directory).eval().requires_grad_(False)
        stored = {name: w.float() for name, w in load_file(directory / WEIGHTS_NAME).items()}
        for name, weight in self.network.named_parameters():
            layer = name.removesuffix(".weight")
            if name in stored:
                weight.copy_(stored[name])
            elif f"{layer}.lora_A.weight" in stored:
                weight.addmm_(stored[f"{layer}.lora_B.weight"], stored[f"{layer}.lora_A.weight"])
        self.network.to(self._device)
        self._uses_bfloat16 = (
            allow_bfloat16 and self._device == "cpu" and get_training_dtype("cpu") == torch.bfloat16
        )
        if self._uses_bfloat16:  # autocast would otherwise convert the weights for every batch
            for module in self.network.encoder.modules():
                if isinstance(module, torch.nn.Linear):
                    module.bfloat16()

    @torch.inference_mode()
    def classify(self, usages: Sequence[Usage]) -> UsagePredictions:
        """Classify `usages` in length-sorted batches."""
        if not usages:
            width = self.network.encoder.config.hidden_size
            return UsagePredictions(np.zeros(0, np.float32), np.zeros((0, width), np.float32))
        with (
            torch.autocast("cpu", torch.bfloat16)
            if self._uses_bfloat16
            else inference_context(self._device)
        ):
            logits, vectors = self.network(self.network.tokenize_usages(usages))
        calibrated = self.config.logit_scale * logits + self.config.logit_bias
        return UsagePredictions(calibrated.cpu().numpy(), vectors.cpu().numpy())
