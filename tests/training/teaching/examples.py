"""Inputs that the teaching tests share."""

from ncssb.training.teaching.inputs import Example, Meanings

GUINEA_PIG = Meanings("guinea pig", "small rodent", ("test subject",))
TRIAL_TEMPLATE = "The doctors used him as their {}."


def make_example(template, correct, incorrect=None, idiom="guinea pig"):
    incorrect_sentence = incorrect and template.format(incorrect)
    return Example(idiom, template.format(idiom), template.format(correct), incorrect_sentence)
