"""The registry of the values of a recipe's `method`."""

from ncssb.experiments.methods.base import MethodSpec
from ncssb.experiments.methods.baselines import BagOfWordsMethod, OddWordingMethod
from ncssb.experiments.methods.contextual import ContextualMethod
from ncssb.experiments.methods.cosine import CosineMethod
from ncssb.experiments.methods.distill import DistillMethod
from ncssb.experiments.methods.paper import PaperMethod
from ncssb.experiments.methods.teach import TeachMethod
from ncssb.experiments.methods.untouched import UntouchedMethod
from ncssb.experiments.specs import SpecRegistry

METHODS: SpecRegistry[MethodSpec] = SpecRegistry(
    PaperMethod,
    CosineMethod,
    TeachMethod,
    ContextualMethod,
    DistillMethod,
    UntouchedMethod,
    BagOfWordsMethod,
    OddWordingMethod,
)
