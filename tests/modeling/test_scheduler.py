import pytest
import torch

from ncssb.modeling.scheduler import create_linear_scheduler


@pytest.mark.parametrize(
    ("warmup_step_count", "decay_start_step", "expected_rates"),
    [
        (2, 2, [6, 12, 12, 9, 6, 3]),
        (3, 0, [4, 20 / 3, 8, 6, 4, 2]),
        (6, 6, [2, 4, 6, 8, 10, 12]),
    ],
)
def test_rates_follow_warmup_and_decay(warmup_step_count, decay_start_step, expected_rates):
    optimizer = torch.optim.SGD([torch.zeros(1)], lr=12)
    scheduler = create_linear_scheduler(optimizer, 6, warmup_step_count, decay_start_step)
    rates = []
    for _ in range(6):
        rates.append(optimizer.param_groups[0]["lr"])
        optimizer.step()
        scheduler.step()
    assert rates == pytest.approx(expected_rates)
