"""What a job does, independently of the hardware, and how long that takes on a CPU or a GPU."""

import math
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from ncssb.workflow.estimation.calibration import Operation
from ncssb.workflow.estimation.rates import ModelSize, Rates, TableSize

# The CPU seconds of an operation for each token and weight, in a layer of a given width.
type Calibration = Callable[[Operation, int], float]

# Models are timed at the nearest of these widths, which bounds the duration of the calibration.
_CALIBRATION_WIDTHS = (384, 768)
# The length of `ncssb.context.stories.RELATIONS`, whose module imports polars.
RELATION_COUNT = 6


class ModelPass(NamedTuple):
    """Tokens that a model processes.

    Attributes:
        model: Its size.
        mode: An `Operation`, or `generation`, in which each token also passes the output layer.
        tokens: The total number of tokens, over all epochs.
        steps: The number of optimizer steps that update the whole model.
    """

    model: ModelSize
    mode: Literal["training", "inference", "half_inference", "generation"]
    tokens: float
    steps: float = 0


class Work(NamedTuple):
    """The result of a rule's cost model.

    Attributes:
        output: The size of the job's output tables.
        units: The quantity that the rule's rates multiply. The default is `output.rows`.
        passes: Its use of models. With any, the job runs on a GPU if the study does.
        megabytes: The disk that it fills besides `bytes_per_unit`.
    """

    output: TableSize = TableSize()
    units: float | None = None
    passes: Sequence[ModelPass] = ()
    megabytes: float = 0


def estimate_cpu_seconds(work: ModelPass, rates: Rates, calibrate: Calibration) -> float:
    """Return the seconds that one thread takes for `work`."""
    if not work.tokens:
        return 0
    model, factors = work.model, rates.cpu
    width = min(_CALIBRATION_WIDTHS, key=lambda width: abs(math.log(width / model.width)))
    if work.mode == "generation":
        operation_count = work.tokens * _count_decoder_weights(model)
        return factors.generation_factor * operation_count * calibrate("inference", width)
    factor = factors.training_factor if work.mode == "training" else factors.inference_factor
    seconds = factor * work.tokens * calibrate(work.mode, width)
    if work.steps:
        seconds += (
            factors.optimizer_factor * work.steps * calibrate("optimizer", max(_CALIBRATION_WIDTHS))
        )
    return seconds * model.weight_count


def estimate_gpu_seconds(work: ModelPass, rates: Rates) -> float:
    """Return the seconds that a GPU takes for `work`, scaled from the nearest model in `rates`."""
    model, gpu = work.model, rates.gpu
    if work.mode == "generation":
        scale = _count_decoder_weights(model) / _count_decoder_weights(rates.models[gpu.generator])
        story_count = work.tokens / count_generated_tokens(gpu.beams, gpu.max_tokens)
        return scale * story_count / gpu.stories_per_second
    name = min(
        gpu.encoders,
        key=lambda name: abs(math.log(rates.models[name].weight_count / model.weight_count)),
    )
    reference, speed = rates.models[name], gpu.encoders[name]
    tokens = work.tokens * model.weight_count / reference.weight_count
    if work.mode != "training":
        return tokens / speed.inference_tokens_per_second
    # A small batch is limited by kernel launches, whose number is proportional to the layers.
    launch_seconds = work.steps * speed.seconds_per_step * model.layers / reference.layers
    return max(launch_seconds, tokens / speed.training_tokens_per_second)


def count_generated_tokens(beams: int, max_tokens: int) -> int:
    """Return the tokens that beam search decodes for all relations of one story."""
    return RELATION_COUNT * beams * max_tokens


def _count_decoder_weights(model: ModelSize) -> int:
    return model.weight_count + model.width * model.vocabulary
