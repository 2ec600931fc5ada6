from random import Random

from ncssb.text.spans import SpanContext
from ncssb.training.teaching.inputs import Example
from ncssb.training.teaching.supervision import IdiomUsage, collect_supervision, extract_usage
from tests.training.teaching.examples import GUINEA_PIG, TRIAL_TEMPLATE, make_example


def test_plural_example_yields_singular_paraphrase():
    example = Example("fairy tale", "Two Fairy-Tales end.", "Two false stories end.", None)
    context = SpanContext("Two ", "Fairy-Tales", " end.")
    assert extract_usage([example]) == IdiomUsage(context, True, "false story", ())


def test_spellings_are_merged_and_usages_are_limited():
    examples = [make_example(f"{n} {{}}.", "test subject", idiom="Guinea-Pig") for n in range(500)]
    [supervision] = collect_supervision([GUINEA_PIG], examples, 10, Random(0))
    assert (supervision.senses, len(supervision.usages)) == (["test subject"], 10)


def test_examples_that_differ_only_in_incorrect_form_one_usage():
    examples = [make_example(TRIAL_TEMPLATE, "test subject", p) for p in (None, "rodent", "pet")]
    [supervision] = collect_supervision([], examples, 10, Random(0))
    assert [usage.incorrect for usage in supervision.usages] == [("pet", "rodent")]
