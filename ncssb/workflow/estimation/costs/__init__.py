"""The cost model of each rule. A new rule needs one here, and its rates in rates.yaml."""

from collections.abc import Callable

from ncssb.workflow.estimation.costs import context, data, detection, training
from ncssb.workflow.estimation.jobs import PendingJob
from ncssb.workflow.estimation.sizes import SizeResolver
from ncssb.workflow.estimation.work import Work

type CostModel = Callable[[PendingJob, SizeResolver], Work]

COST_MODELS: dict[str, CostModel] = {
    **data.COST_MODELS,
    **detection.COST_MODELS,
    **context.COST_MODELS,
    **training.COST_MODELS,
}
