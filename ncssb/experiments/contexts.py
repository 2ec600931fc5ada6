"""The specs and the registry of the steps that add context to a sentence."""

lazy import polars as pl

from ncssb.experiments.names import Context
from ncssb.experiments.specs import Spec, SpecRegistry
lazy from ncssb.context.glosses import add_glosses
lazy from ncssb.context.inferences import add_inferences
lazy from ncssb.context.paragraph import add_paragraph


class ContextStep(Spec):
    """A transform that adds text before or after each sentence of a table."""

    def transform_table(self, table: pl.DataFrame, lookup: pl.DataFrame | None) -> pl.DataFrame:
        """Add the context. `lookup` is the glossary or the inferences, if the context has one."""
        raise NotImplementedError


class ParagraphStep(ContextStep):
    name: str = "paragraph"

    def transform_table(self, table: pl.DataFrame, lookup: pl.DataFrame | None) -> pl.DataFrame:
        return add_paragraph(table, lookup)


class GlossStep(ContextStep):
    name: str = "glosses"
    count: int

    def transform_table(self, table: pl.DataFrame, lookup: pl.DataFrame | None) -> pl.DataFrame:
        assert lookup is not None
        return add_glosses(table, lookup, self.count)


class InferenceStep(ContextStep):
    name: str = "inferences"
    count: int
    variant: str | None
    wide: bool

    def transform_table(self, table: pl.DataFrame, lookup: pl.DataFrame | None) -> pl.DataFrame:
        assert lookup is not None
        return add_inferences(table, lookup, self.count, self.variant, self.wide)


CONTEXT_STEPS: SpecRegistry[ContextStep] = SpecRegistry(ParagraphStep, GlossStep, InferenceStep)


def list_context_steps(context: Context) -> list[ContextStep]:
    """Return the steps of `context`, the one nearest to the sentence first."""
    steps: list[ContextStep] = []
    if context.paragraph:
        steps.append(ParagraphStep())
    if context.glosses:
        steps.append(GlossStep(count=context.glosses))
    if context.inferences:
        steps.append(
            InferenceStep(count=context.inferences, variant=context.variant, wide=context.wide)
        )
    return steps
