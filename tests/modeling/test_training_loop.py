import pytest
import torch

from ncssb.modeling import devices, training_loop
from ncssb.modeling.training_config import Checkpoint, TrainingConfig


@pytest.mark.parametrize(
    "dtypes", [(torch.float32, torch.float16), (torch.float16, torch.bfloat16)], ids=str
)
def test_checkpoint_from_another_precision_resumes(tmp_path, monkeypatch, dtypes):
    model, batches = torch.nn.Linear(2, 1), []

    def compute_loss(batch):
        batches.append(batch)
        if len(batches) == 3:
            raise KeyboardInterrupt
        return 1e-3 * model(torch.ones(2)).float().square().sum()

    def train(dtype):
        for module in (devices, training_loop):
            monkeypatch.setattr(module, "get_training_dtype", lambda _: dtype)
        config, checkpoint = TrainingConfig(1, 1, 0.01), Checkpoint(tmp_path / "state.pt", 0)
        return training_loop.run_training_loop(model, range(5), compute_loss, config, 0, checkpoint)

    with pytest.raises(KeyboardInterrupt):
        train(dtypes[0])
    assert train(dtypes[1]) == 5
    assert len(batches) == 6  # only the interrupted step is repeated


def train_two_objectives(batches, checkpoint=None, interrupted_step=None):
    torch.manual_seed(0)
    model = torch.nn.Linear(1, 1)

    def compute_loss(batch):
        if len(batches) == interrupted_step:
            raise KeyboardInterrupt
        batches.append(batch)
        return model(torch.tensor([float(ord(batch[0]))])).float().square().sum()

    objectives = [
        training_loop.Objective("short", "ab", compute_loss),
        training_loop.Objective("long", "WXYZ", compute_loss),
    ]
    config = TrainingConfig(epochs=2, batch_size=1, learning_rate=0.01)
    return training_loop.train_objectives(model, objectives, config, 0, checkpoint, 0.01)


def test_objectives_alternate_and_an_epoch_has_the_length_of_the_shorter():
    train_two_objectives(batches := [])
    assert sorted(batches[0::2]) == [["a"], ["a"], ["b"], ["b"]]
    assert sorted(batches[1::2]) == [["W"], ["X"], ["Y"], ["Z"]]


def test_run_resumed_between_objectives_has_the_same_losses(tmp_path):
    checkpoint = Checkpoint(tmp_path / "state.pt", 0)
    with pytest.raises(KeyboardInterrupt):
        train_two_objectives([], checkpoint, interrupted_step=3)
    assert train_two_objectives(batches := [], checkpoint) == train_two_objectives([])
    assert len(batches) == 5


def test_log_has_step_losses_and_remaining_time(monkeypatch, caplog):
    monkeypatch.setattr(training_loop, "_LOG_INTERVAL_SECONDS", 0)
    with caplog.at_level("INFO", logger="ncssb"):
        losses = train_two_objectives([])
    assert len(caplog.messages) == 4
    assert caplog.messages[-1] == (
        f"Step 8 of 8: short loss {losses['short'][-1]:.4f}, long loss {losses['long'][-1]:.4f}, "
        "0:00:00 remaining."
    )
