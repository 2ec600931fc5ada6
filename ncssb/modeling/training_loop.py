"""The resumable training loop of encoders and of the inference generator."""

import logging
import math
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch
from tqdm import tqdm

from ncssb.modeling.devices import get_training_dtype, training_context
from ncssb.modeling.seeding import seeded_rng
from ncssb.modeling.training_config import Checkpoint, TrainingConfig
from ncssb.modeling.training_state import TrainingState

logger = logging.getLogger(__name__)

_SEED_STRIDE = 1_000_003  # keeps the step seeds of different runs disjoint
_LOG_INTERVAL_SECONDS = 30.0


class Objective[T](NamedTuple):
    """A named loss with its examples. `compute_loss` runs in `training_context`."""

    name: str
    examples: Sequence[T]
    compute_loss: Callable[[list[T]], torch.Tensor]


def run_training_loop[T](
    model: torch.nn.Module,
    examples: Sequence[T],
    compute_loss: Callable[[list[T]], torch.Tensor],
    config: TrainingConfig,
    seed: int,
    checkpoint: Checkpoint | None = None,
) -> int:
    """Call `train_objectives` with one objective and no weight decay.

    Returns:
        The total number of steps, including those before a resumption.
    """
    objective = Objective("training", examples, compute_loss)
    return len(train_objectives(model, [objective], config, seed, checkpoint)[objective.name])


def train_objectives[T](
    model: torch.nn.Module,
    objectives: Sequence[Objective[T]],
    config: TrainingConfig,
    seed: int,
    checkpoint: Checkpoint | None = None,
    weight_decay: float = 0.0,
) -> dict[str, list[float]]:
    """Train `model` with AdamW, linear warm-up and decay, and gradient clipping.

    A step's batch and dropout masks depend only on `seed` and the step's index, so a resumed run
    produces the same weights as an uninterrupted one. Progress is logged every 30 seconds.

    Args:
        model: Its parameters that require gradients are trained. It ends in evaluation mode.
        objectives: They take alternate steps, each with its own optimizer. An epoch is as long as
            the smallest data set, and a larger one continues in the next epoch.
        config: The hyperparameters.
        seed: The seed for shuffling and dropout.
        checkpoint: Where to save the state periodically, and to resume from if the file exists.
        weight_decay: AdamW's decay of weight matrices.

    Returns:
        By objective name, the loss of each of its steps, including those before a resumption.
    """
    parameters = {name: p for name, p in model.named_parameters() if p.requires_grad}
    device = next(iter(parameters.values())).device.type
    epoch_length = min(math.ceil(len(o.examples) / config.batch_size) for o in objectives)
    steps_per_objective = config.epochs * epoch_length
    rng = np.random.default_rng(seed)
    batches = [
        list(islice(_generate_batches(len(o.examples), config, rng), steps_per_objective))
        for o in objectives
    ]
    scaler = torch.amp.GradScaler(device, enabled=get_training_dtype(device) == torch.float16)
    state = TrainingState(
        parameters, scaler, config, len(objectives), steps_per_objective, weight_decay
    )
    step_count = len(state.losses)
    if checkpoint and checkpoint.path.exists():
        state.load(checkpoint.path)
        logger.info("Resuming after step %d of %d.", state.step_count, step_count)

    model.train()
    progress = _ProgressLogger([objective.name for objective in objectives], state)
    last_save_time = time.monotonic()
    for step in tqdm(range(state.step_count, step_count), "Training", unit="step", disable=None):
        batch_index, objective_index = divmod(step, len(objectives))
        _, examples, compute_loss = objectives[objective_index]
        with seeded_rng(seed * _SEED_STRIDE + step, device), training_context(device):
            loss = compute_loss([examples[i] for i in batches[objective_index][batch_index]])
        state.apply_step(loss)
        progress.log_if_due()
        if checkpoint and time.monotonic() - last_save_time >= checkpoint.every_seconds:
            state.save(checkpoint.path)
            last_save_time = time.monotonic()
    model.eval()
    return {o.name: state.losses[i :: len(objectives)].tolist() for i, o in enumerate(objectives)}


class _ProgressLogger:
    """Logs the step, each objective's mean loss since the last record, and the time remaining."""

    def __init__(self, names: list[str], state: TrainingState) -> None:
        self._names, self._state = names, state
        self._first_step = self._logged_step = state.step_count
        self._start_time = self._logged_time = time.monotonic()

    def log_if_due(self) -> None:
        step, losses, now = self._state.step_count, self._state.losses, time.monotonic()
        stride = len(self._names)
        is_due = step == len(losses) or now - self._logged_time >= _LOG_INTERVAL_SECONDS
        if step % stride or not is_due:
            return
        means = losses.view(-1, stride)[self._logged_step // stride : step // stride].mean(0)
        seconds_per_step = (now - self._start_time) / (step - self._first_step)
        logger.info(
            "Step %d of %d: %s, %s remaining.",
            step,
            len(losses),
            ", ".join(map("{} loss {:.4f}".format, self._names, means.tolist(), strict=True)),
            timedelta(seconds=round(seconds_per_step * (len(losses) - step))),
        )
        self._logged_step, self._logged_time = step, now


def _generate_batches(
    example_count: int, config: TrainingConfig, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    """Yield batches of example indices indefinitely, with a new permutation for each pass."""
    while True:
        permutation = rng.permutation(example_count)
        for start in range(0, example_count, config.batch_size):
            yield permutation[start : start + config.batch_size]
