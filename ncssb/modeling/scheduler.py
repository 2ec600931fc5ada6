"""The learning-rate scheduler of fine-tuning and teaching."""

from torch.optim import Optimizer
from torch.optim.lr_scheduler import LambdaLR


def create_linear_scheduler(
    optimizer: Optimizer, step_count: int, warmup_step_count: int, decay_start_step: int
) -> LambdaLR:
    """Return a scheduler with linear warm-up and linear decay.

    Unlike with transformers' linear schedule, the first step's rate is not zero, which matters in
    a run of a few dozen steps. At step t, from 0, the optimizer's initial rate is multiplied by

        min(1, (t + 1) / warmup_step_count)
        * min(1, (step_count - t) / (step_count - decay_start_step))

    Args:
        optimizer: The optimizer, with its peak learning rate.
        step_count: The total number of steps.
        warmup_step_count: The number of warm-up steps, at least 1.
        decay_start_step: The last step without decay. Decay may overlap the warm-up.
    """
    decay_step_count = max(1, step_count - decay_start_step)

    def compute_factor(step: int) -> float:
        warmup_factor = min(1, (step + 1) / warmup_step_count)
        return warmup_factor * min(1, (step_count - step) / decay_step_count)

    return LambdaLR(optimizer, compute_factor)
