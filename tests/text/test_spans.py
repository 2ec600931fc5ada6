from hypothesis import given
from hypothesis import strategies as st

from ncssb.text.spans import SpanContext

WORDS = st.lists(st.sampled_from(["a", "café", "dog,", "(x)"]))


@given(st.text(), st.text(), st.text())
def test_from_span_splits_text_and_join_restores_it(before, text, after):
    whole_text = before + text + after
    context = SpanContext.from_span(whole_text, (len(before), len(before) + len(text)))
    assert context == (before, text, after)
    assert context.join() == whole_text


def test_fill_replaces_only_the_span():
    assert SpanContext("A dog, a ", "dog", ".").fill("cat") == "A dog, a cat."


@given(WORDS, WORDS, st.integers(1, 5))
def test_crop_keeps_nearest_words_on_each_side(left_words, right_words, word_count):
    context = SpanContext(" ".join([*left_words, ""]), "top dog", " ".join(["", *right_words]))
    cropped = context.crop(word_count)
    assert cropped.text == "top dog"
    assert cropped.join() == " ".join(
        [*left_words[-word_count:], "top dog", *right_words[:word_count]]
    )
