"""An experiment's name resolved under a study's config: its recipe, specs, seeds and knowledge."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

from ncssb.errors import InputError, format_suggestion
from ncssb.experiments.generators.base import GeneratorSpec
from ncssb.experiments.methods.base import MethodSpec
from ncssb.experiments.names import Experiment
from ncssb.workflow.config import LoadedConfig
from ncssb.workflow.schema import Config, Recipe

HOLDOUT_SUFFIX = ".heldout"
_KNOWLEDGE_ORDER = ("lexicon", "examples", "dictionary")


@dataclass(frozen=True)
class Plan:
    """A valid experiment with the recipe that its name selects."""

    experiment: Experiment
    recipe: Recipe
    config: Config

    @cached_property
    def method(self) -> MethodSpec:
        return self.recipe.create_method()

    @property
    def generator(self) -> GeneratorSpec | None:
        """The generator, if the context has inferences."""
        return self.config.create_generator() if self.experiment.context.inferences else None

    @property
    def seeds(self) -> list[int]:
        """The sorted seeds. A method that does not train is deterministic, so it runs once."""
        seeds = _find_by_pattern(str(self.experiment), self.config.seeds_by_name)
        return sorted(set(seeds or self.config.seeds)) if self.method.learns else [0]

    @property
    def holdout_suffix(self) -> str:
        """The file name suffix of the tiers that the experiment trains on."""
        return HOLDOUT_SUFFIX if self.recipe.hold_out_idioms else ""

    @property
    def knowledge(self) -> list[str]:
        """The sources of the evaluation idioms' meanings, the most informative first.

        Mined triples, Gold and controls contain the lexicon's paraphrases, so they imply `lexicon`.
        """
        known: set[str] = set(self.recipe.knows)
        for tier in () if self.recipe.hold_out_idioms else self.experiment.data.tiers:
            known.add("lexicon" if tier.control else tier.spec.knowledge)
        if self.experiment.context.glosses:
            known.add("dictionary")
        return [kind for kind in _KNOWLEDGE_ORDER if kind in known] or ["nothing"]


def plan_experiment(name: str, loaded: LoadedConfig) -> Plan:
    """Resolve the experiment `name` under a config.

    Raises:
        InputError: `name` is malformed, or its recipe is unknown or conflicts with its other parts.
    """
    experiment, config = Experiment.parse(name), loaded.config
    if experiment.recipe and experiment.recipe not in config.recipes:
        hint = format_suggestion(experiment.recipe, config.recipes)
        raise InputError(f"'{experiment.recipe}' is not one of the config's recipes. {hint}")
    recipe = config.recipes[experiment.recipe] if experiment.recipe else config.training
    epochs = _find_by_pattern(name, config.epochs_by_name)
    if epochs is not None and experiment.recipe not in loaded.recipes_with_epochs:
        recipe = recipe.model_copy(update={"epochs": epochs})
    plan = Plan(experiment, recipe, config)
    if conflict := _find_conflict(plan):
        raise InputError(f"Experiment '{name}': {conflict}.")
    return plan


def _find_by_pattern[T](name: str, values_by_pattern: dict[str, T]) -> T | None:
    """Return the value of the longest pattern that matches `name`."""
    patterns = [pattern for pattern in values_by_pattern if fnmatchcase(name, pattern)]
    return values_by_pattern[max(patterns, key=lambda p: (len(p), p))] if patterns else None


def _find_conflict(plan: Plan) -> str | None:
    """Detect combinations for which the result's name or `knew` would be false."""
    method, knows = plan.method, plan.recipe.knows
    data, context = plan.experiment.data, plan.experiment.context
    subject = f"method '{method.name}'"
    if data.tiers and not method.learns:
        return f"{subject} does not train and requires the data set 'none', got '{data}'"
    if str(context) != "sentence" and not method.reads_context:
        return f"{subject} requires the context 'sentence', got '{context}'"
    if plan.recipe.hold_out_idioms and knows:
        return f"hold_out_idioms=true requires knows=[], got knows={knows}"
    requirement = method.check_knowledge(knows, bool(data.tiers))
    return f"{subject} {requirement}" if requirement else None
