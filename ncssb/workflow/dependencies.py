"""The sources and models that an experiment depends on.

Its rule inputs, the hashes in its result, its sample-data notice and the checks before the first
job all derive from `resolve_dependencies`.
"""

from dataclasses import dataclass

from ncssb.experiments.augmenters import AUGMENTERS
from ncssb.workflow.plan import Plan
from ncssb.workflow.schema import DETECTION_SOURCE_KEYS


@dataclass(frozen=True)
class Dependencies:
    """What one experiment is made from.

    Attributes:
        source_keys: The sorted config keys of its source files, except books and pairs.
        pair_keys: The config keys of the evaluation pairs and of their labels' sources.
        uses_books: Whether a tier is made from the books.
        uses_natural: Whether the rows or the size of a tier depend on `natural`.
        augments_from_books: Whether the augmentation's model is fitted on the books.
        uses_review: Whether a tier is made from `sources.review`.
        encoder: The name of the encoder, if the method loads one.
        generator_model: The name of the generator's base model, if the context needs one.
        method_models: The names of the models in the method's `model_keys`.
        classifier_keys: The config keys of the usage classifier's data, if the study trains it.
    """

    source_keys: list[str]
    pair_keys: list[str]
    uses_books: bool
    uses_natural: bool
    augments_from_books: bool
    uses_review: bool
    encoder: str | None
    generator_model: str | None
    method_models: list[str]
    classifier_keys: list[str]

    @property
    def data_keys(self) -> list[str]:
        """The config keys of all its data, including books and pairs."""
        book_keys = ["sources.books"] * (self.uses_books or self.augments_from_books)
        return list(
            dict.fromkeys(self.source_keys + self.pair_keys + book_keys + self.classifier_keys)
        )


def resolve_dependencies(plan: Plan) -> Dependencies:
    """Combine the requirements of the tiers, context, generator, recipe and method of `plan`."""
    config, method, generator = plan.config, plan.method, plan.generator
    tiers = plan.experiment.data.tiers
    kinds = [kind for tier in tiers for kind in tier.required_specs]
    source_keys = {"sources.lexicon", *method.source_keys}
    source_keys.update(key for kind in kinds for key in kind.source_keys)
    source_keys.update(f"sources.{kind}" for kind in plan.recipe.knows)
    if plan.experiment.context.glosses:
        source_keys.add("sources.glossary")
    if generator:
        source_keys.update(generator.source_keys)
    if method.uses_model and plan.recipe.sts_stage == "always":
        source_keys.add("sources.sts")
    uses_natural = any(kind.uses_natural for kind in kinds)
    uses_detector = method.uses_detector or uses_natural
    trains_classifier = uses_detector and config.detection.classifier == "trained"
    augmentation = plan.experiment.data.augmentation
    fitted_model = AUGMENTERS[augmentation].fitted_model if augmentation else None
    reads_vectors = fitted_model == "word2vec" and config.sources.word_vectors
    splits = sorted(config.splits)
    return Dependencies(
        source_keys=sorted(source_keys),
        pair_keys=[f"splits.{split}.pairs" for split in splits]
        + [*map(config.get_label_key, splits)],
        uses_books=any(tier.control or tier.spec.uses_books for tier in tiers),
        uses_natural=uses_natural,
        augments_from_books=bool(fitted_model and not reads_vectors),
        uses_review=any(tier.spec.is_reviewed and not tier.control for tier in tiers),
        encoder=plan.recipe.encoder if method.uses_model else None,
        generator_model=config.inference.model if generator and generator.uses_model else None,
        method_models=[config.get_setting(key) for key in method.model_keys],
        classifier_keys=list(DETECTION_SOURCE_KEYS) if trains_classifier else [],
    )
