"""Readable labels for experiments and for their differences."""

from collections.abc import Iterable
from typing import NamedTuple

from ncssb.experiments.differences import Difference
from ncssb.experiments.names import Context, Experiment, Tier

METRIC_LABELS = {"all": "All pairs", "idiom": "Idiom pairs", "sts": "STS pairs"}

_CONTROL_LABELS = {"random": "Random, size of {}", "matched": "Random, idioms of {}"}
_AUGMENTATION_LABELS = {
    "word2vecinsert": "word2vec insert",
    "word2vecreplace": "word2vec replace",
    "tfidfinsert": "TF-IDF insert",
    "tfidfreplace": "TF-IDF replace",
}
_RECIPE_LABELS = {
    "authors": "the authors' objective",
    "bagofwords": "bag of words",
    "both": "static, from lexicon and examples",
    "contextual": "contextual, from the lexicon",
    "contextualboth": "contextual, from lexicon and examples",
    "dictionary": "static, from WordNet",
    "examples": "static, from examples",
    "finetune": "the task's fine-tune baseline",
    "heldout": "idioms held out",
    "lexicon": "static, from the lexicon",
    "longer": "more epochs",
    "oddwording": "odd-wording rule",
    "pretrain": "the task's pre-train baseline",
    "teach": "teaching",
    "tokens": "untrained idiom tokens",
    "untouched": "untouched encoder",
}
_DEFAULT_LABELS = {"no data", "no augmentation", "sentence", "the paper's recipe"}


class LabelParts(NamedTuple):
    """The label of each part of an experiment's name."""

    data: str
    augmentation: str
    context: str
    recipe: str


def build_label_parts(name: str) -> LabelParts:
    """Return the labels for the experiment `name`. An unknown recipe is labeled by its key."""
    experiment = Experiment.parse(name)
    augmentation = experiment.data.augmentation or "no augmentation"
    recipe = experiment.recipe or "the paper's recipe"
    return LabelParts(
        " + ".join(map(_format_tier, experiment.data.tiers)) or "no data",
        _AUGMENTATION_LABELS.get(augmentation, augmentation),
        _format_context(experiment.context),
        _RECIPE_LABELS.get(recipe, recipe),
    )


def format_experiment(name: str) -> str:
    """Return a label such as `Silver 10, 5 glosses`."""
    label = _join_parts(build_label_parts(name)) or "untrained idiom tokens"
    return label[0].upper() + label[1:]


def format_difference(difference: Difference) -> str:
    """Return a label such as `Gold: paragraph − sentence`, with the shared parts first."""
    first = build_label_parts(difference.plus[0])
    second, *others = map(build_label_parts, difference.minus)
    if others:  # an interaction of data and context
        return f"({first.data} − {second.data}): {first.context} − {others[0].context}"
    pairs = list(zip(first, second, strict=True))
    shared = _join_parts(left for left, right in pairs if left == right)
    distinct = [(left, right) for left, right in pairs if left != right]
    terms = [_join_parts(side) or side[0] for side in zip(*distinct, strict=True)]
    sides = " − ".join(f"({term})" if " + " in term else term for term in terms)
    return f"{shared}: {sides}" if shared else sides


def _join_parts(parts: Iterable[str]) -> str:
    return ", ".join(part for part in parts if part not in _DEFAULT_LABELS)


def _format_tier(tier: Tier) -> str:
    label = _format_kind(tier.kind)
    if tier.percent:
        label += f" {tier.percent}"
    if tier.size_reference:
        label += f", size of {_format_kind(tier.size_reference)}"
    return _CONTROL_LABELS[tier.control].format(label) if tier.control else label


def _format_kind(kind: str) -> str:
    return "SemEval" if kind == "semeval" else kind.capitalize()


def _format_context(context: Context) -> str:
    if context.glosses:
        return f"{context.glosses} gloss{'es' * (context.glosses > 1)}"
    if not context.inferences:
        return str(context)
    variant = {"each": " per sentence", "shuffled": ", shuffled"}.get(context.variant or "", "")
    label = f"{context.inferences} {'wide ' * context.wide}inferences{variant}"
    return f"paragraph + {label}" if context.paragraph else label
