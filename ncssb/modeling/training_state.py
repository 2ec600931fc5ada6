"""The optimizers of the training loop, and their checkpoints."""

from pathlib import Path

import torch

from ncssb.modeling.scheduler import create_linear_scheduler
from ncssb.modeling.training_config import TrainingConfig
from ncssb.storage.atomic import write_atomically

_MAX_GRADIENT_NORM = 1.0


class TrainingState:
    """Everything that a step changes, and therefore everything that a checkpoint stores.

    Each objective has its own optimizer and scheduler, and step t belongs to objective
    t mod `objective_count`.

    Attributes:
        losses: The loss of each step. It stays on the device, so that no step waits for a GPU.
    """

    def __init__(
        self,
        parameters: dict[str, torch.nn.Parameter],
        scaler: torch.amp.GradScaler,
        config: TrainingConfig,
        objective_count: int,
        steps_per_objective: int,
        weight_decay: float,
    ) -> None:
        self._parameters, self._scaler = parameters, scaler
        self._optimizers = [
            _create_optimizer(list(parameters.values()), config.learning_rate, weight_decay)
            for _ in range(objective_count)
        ]
        warmup_step_count = max(1, round(config.warmup * steps_per_objective))
        self._schedulers = [
            create_linear_scheduler(
                optimizer, steps_per_objective, warmup_step_count, warmup_step_count
            )
            for optimizer in self._optimizers
        ]
        device = next(iter(parameters.values())).device
        self.losses = torch.zeros(objective_count * steps_per_objective, device=device)

    @property
    def step_count(self) -> int:
        """The number of completed steps."""
        return sum(scheduler.last_epoch for scheduler in self._schedulers)

    def apply_step(self, loss: torch.Tensor) -> None:
        """Record `loss`, and update the parameters with its clipped gradient."""
        self.losses[self.step_count] = loss.detach()
        objective_index = self.step_count % len(self._optimizers)
        optimizer = self._optimizers[objective_index]
        self._scaler.scale(loss).backward()
        self._scaler.unscale_(optimizer)
        torch.nn.utils.clip_grad_norm_(self._parameters.values(), _MAX_GRADIENT_NORM, foreach=True)
        self._scaler.step(optimizer)
        self._scaler.update()
        self._schedulers[objective_index].step()
        optimizer.zero_grad()

    def save(self, path: Path) -> None:
        """Write a checkpoint atomically."""
        state = {
            "parameters": self._parameters,
            "optimizers": [optimizer.state_dict() for optimizer in self._optimizers],
            "schedulers": [scheduler.state_dict() for scheduler in self._schedulers],
            "scaler": self._scaler.state_dict(),
            "losses": self.losses,
        }
        with write_atomically(path) as temporary_path, temporary_path.open("wb") as file:
            torch.save(state, file)

    def load(self, path: Path) -> None:
        """Restore the checkpoint that `save` wrote."""
        state = torch.load(path, map_location=self.losses.device)
        with torch.no_grad():
            for name, parameter in self._parameters.items():
                parameter.copy_(state["parameters"][name])
        for optimizer, saved in zip(self._optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)
        for scheduler, saved in zip(self._schedulers, state["schedulers"], strict=True):
            scheduler.load_state_dict(saved)
        if state["scaler"]:  # empty unless the checkpoint is from a float16 run
            self._scaler.load_state_dict(state["scaler"])
        self.losses = state["losses"]


def _create_optimizer(
    parameters: list[torch.nn.Parameter], learning_rate: float, weight_decay: float
) -> torch.optim.Optimizer:
    """Return AdamW, which equals Adam at a `weight_decay` of 0. Biases and norms do not decay."""
    groups = [
        {"params": [p for p in parameters if p.ndim > 1], "weight_decay": weight_decay},
        {"params": [p for p in parameters if p.ndim <= 1], "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, learning_rate, fused=True)
