"""Training the usage classifier: a LoRA adapter and a head on a frozen encoder."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random
from zlib import crc32

import numpy as np
import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import save_file
from sklearn.linear_model import LogisticRegression
from torch.nn.functional import binary_cross_entropy_with_logits

from ncssb.detection.usage.classifier import UsageClassifier
from ncssb.detection.usage.inputs import (
    CONFIG_NAME,
    WEIGHTS_NAME,
    ClassifierConfig,
    LabeledUsage,
    Usage,
)
from ncssb.detection.usage.network import EncodedUsage, UsageNetwork
from ncssb.modeling.devices import choose_device
from ncssb.modeling.training_config import Checkpoint, TrainingConfig
from ncssb.modeling.training_loop import run_training_loop

_CALIBRATION_MODULUS = 16  # one idiom in this many is held out for calibration
_FEATURE_DROPOUT = 0.3  # users' lexicons may give no sense and no literal frequency


def train_usage_classifier(
    examples: Sequence[LabeledUsage],
    config: ClassifierConfig,
    encoder_directory: Path,
    schedule: TrainingConfig,
    output_directory: Path,
    device: str,
    checkpoint: Checkpoint | None = None,
    max_examples_per_label: int = 1_000,
    balance: float = 0.5,
    seed: int = 0,
) -> None:
    """Train a classifier, calibrate it on held-out idioms, and save it in `output_directory`.

    Args:
        examples: The labeled usages.
        config: The architecture.
        encoder_directory: The files of `config.encoder`.
        schedule: Epochs, batch size and learning rate.
        output_directory: Is created, and receives the adapter and its configuration.
        device: `auto`, `cpu` or `cuda`.
        checkpoint: Where to save the training state, and resume from.
        max_examples_per_label: How many examples of one idiom and label to sample for training.
        balance: An example's weight is its idiom's count of that label to the power -`balance`,
            so that the classifier gains little by memorizing an idiom's usual label.
        seed: Fixes the initial weights, the order of examples and dropout.
    """
    held_out = [e for e in examples if crc32(e.idiom.encode()) % _CALIBRATION_MODULUS == 0]
    held_out_idioms = {example.idiom for example in held_out}
    random = Random(seed)
    training = []
    counts: Counter[tuple[str, bool]] = Counter()
    for example in random.sample(examples, len(examples)):
        key = (example.idiom, example.is_figurative)
        # The few idioms that have a literal reading teach more than those that have none.
        is_never_literal = example.usage.literal_frequency == 0 and example.is_figurative
        limit = max_examples_per_label // 4 if is_never_literal else max_examples_per_label
        if example.idiom not in held_out_idioms and counts[key] < limit:
            counts[key] += 1
            training.append(example)

    torch.manual_seed(seed)
    network = UsageNetwork(config, encoder_directory)
    rank = config.adapter_rank
    adapter = LoraConfig(r=rank, lora_alpha=rank, target_modules="all-linear")
    inject_adapter_in_model(adapter, network.encoder)
    network.to(choose_device(device))

    encoded = network.tokenize_usages([_drop_features(e.usage, random) for e in training])
    weights = np.array([counts[e.idiom, e.is_figurative] ** -balance for e in training])
    labels = (float(example.is_figurative) for example in training)
    rows = list(zip(encoded, labels, (weights / weights.mean()).tolist(), strict=True))

    def compute_loss(batch: list[tuple[EncodedUsage, float, float]]) -> torch.Tensor:
        logits, _ = network([usage for usage, _, _ in batch])
        targets, row_weights = logits.new_tensor([row[1:] for row in batch]).T
        return binary_cross_entropy_with_logits(logits, targets, row_weights)

    run_training_loop(network, rows, compute_loss, schedule, seed, checkpoint)

    output_directory.mkdir(parents=True, exist_ok=True)
    trained = {
        name.replace(".default", ""): weight.detach().half().cpu()
        for name, weight in network.named_parameters()
        if weight.requires_grad
    }
    save_file(trained, output_directory / WEIGHTS_NAME)
    config.write(output_directory / CONFIG_NAME)
    if len({example.is_figurative for example in held_out}) == 2:
        classifier = UsageClassifier(output_directory, device, encoder_directory)
        _calibrate(classifier, held_out).write(output_directory / CONFIG_NAME)


def _drop_features(usage: Usage, random: Random) -> Usage:
    if random.random() < _FEATURE_DROPOUT:
        usage = usage._replace(literal_frequency=None)
    return usage._replace(sense=None) if random.random() < _FEATURE_DROPOUT / 2 else usage


def _calibrate(classifier: UsageClassifier, examples: Sequence[LabeledUsage]) -> ClassifierConfig:
    """Platt scaling. Frequent idioms are weighted down, so that a few do not set the bias."""
    logits = classifier.classify([example.usage for example in examples]).logits
    counts = Counter(example.idiom for example in examples)
    regression = LogisticRegression().fit(
        logits[:, None],
        [example.is_figurative for example in examples],
        [counts[example.idiom] ** -0.5 for example in examples],
    )
    scale, bias = float(regression.coef_[0, 0]), float(regression.intercept_[0])
    return classifier.config.model_copy(update={"logit_scale": scale, "logit_bias": bias})
