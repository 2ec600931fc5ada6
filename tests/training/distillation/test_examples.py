from random import Random

import polars as pl
import pytest
import torch

from ncssb.detection.lexicon import Category, LexiconEntry, load_builtin_lexicon
from ncssb.mining.natural import classify_candidates, find_candidates
from ncssb.text.spans import SpanContext
from ncssb.training.distillation.examples import (
    DistillationExample,
    build_distillation_set,
    crop_example,
)
from ncssb.training.distillation.near_misses import NearMissIndex
from ncssb.training.distillation.settings import choose_uses_per_idiom
from ncssb.training.distillation.student import compute_distillation_loss
from ncssb.training.distillation.templates import generate_template_uses, infer_category
from tests.keyword_detector import make_pipeline

RED_TAPE = LexiconEntry("red tape", ("paperwork",))


def build_set(texts, entries, uses_per_idiom):
    pipeline = make_pipeline(*entries)
    sentences = pl.DataFrame({"book": "a", "text": texts}).with_row_index("position")
    uses = classify_candidates(find_candidates(sentences, pipeline, uses_per_idiom), pipeline)
    return build_distillation_set(uses, texts, pipeline, uses_per_idiom, seed=0)


def test_rare_literal_uses_are_oversampled_and_keep_their_own_text_as_target():
    texts = [f"Form {n}: red tape." for n in range(36)]
    texts += [f"Literally {n}, literally red tape." for n in range(4)]
    examples, _ = build_set(texts, [RED_TAPE], 40)
    literal = [e for e in examples if "literally red tape" in e.text]
    figurative = [e for e in examples if ": red tape" in e.text]
    assert len(literal) > 4 and len(literal) < len(figurative) <= 30
    assert all(e.target == e.text and "paperwork" in e.contrast for e in literal)
    assert all(e.contrast == e.text and ": paperwork" in e.target for e in figurative)
    assert not any("red tape" in e.text for e in examples if e.contrast is None)


def test_only_idioms_with_a_sense_and_no_use_are_reported_missing():
    entries = [RED_TAPE, LexiconEntry("wet blanket", ("killjoy",)), LexiconEntry("oak", (), "tree")]
    examples, missing_idioms = build_set(["Cut the red tape."], entries, 8)
    assert missing_idioms == ["wet blanket"]
    assert any("wet blanket" in e.text and "killjoy" in e.target for e in examples)


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("a b c SENSE d e f", ("c idiom d", "c SENSE d")),
        ("OTHER b c SENSE d e f", ("a b c idiom d", "OTHER b c SENSE d")),
    ],
)
def test_crop_keeps_a_side_on_which_texts_differ(target, expected):
    context = SpanContext("a b c ", "idiom", " d e f")
    cropped = crop_example(DistillationExample(context.join(), target), context, 1)
    assert cropped == (*expected, None, None)


def test_near_misses_have_a_content_word_but_no_match():
    texts = ["Cut the red tape.", "Two tapes broke.", "Nothing.", "A Red door."]
    index = NearMissIndex([*texts, "A red hat."], make_pipeline(RED_TAPE))
    assert index.list_keywords(RED_TAPE) == ["tape", "red"]
    assert list(index.find_contexts("tape")) == [("Two ", "tapes", " broke.")]
    assert [context.text for context in index.find_contexts("red")] == ["Red", "red"]


@pytest.mark.parametrize(("literal_frequency", "is_expected"), [(2, True), (1, False)])
def test_often_literal_idiom_gets_spliced_literal_uses(literal_frequency, is_expected):
    entry = RED_TAPE._replace(literal_frequency=literal_frequency)
    examples, _ = build_set(["Glue the tape down.", "A red hat.", "A red door."], [entry], 8)
    text = "Glue the red tape down."
    assert ((text, text, "Glue the paperwork down.", "red tape") in examples) is is_expected


@pytest.mark.parametrize(
    ("idiom", "sense", "expected"),
    [
        ("boil the ocean dry", "attempt too much", Category.VERB),
        ("fish budget", "waste", Category.NOUN),
        ("under the rug pile", "hidden", Category.ADJECTIVE),
        ("the kettle is on", "work has begun", Category.CLAUSE),
        ("by and large", "mostly", Category.ADVERB),
    ],
)
def test_category_is_inferred_for_users_entries(idiom, sense, expected):
    assert infer_category(LexiconEntry(idiom, (sense,))) is expected


def test_templates_inflect_idiom_and_sense():
    pipeline = make_pipeline(LexiconEntry("spill the beans", ("reveal the secret",)))
    uses = {c.join(): rewrite for c, rewrite in generate_template_uses(pipeline, 0, Random(0))}
    assert uses["In the end she spilled the beans."] == "In the end she revealed the secret."
    assert uses["You can't keep spilling the beans, you know."] == (
        "You can't keep revealing the secret, you know."
    )


def test_every_builtin_idiom_has_template_sentences_without_slots():
    pipeline = make_pipeline(*load_builtin_lexicon())
    for index, entry in enumerate(pipeline.entries):
        use = next(generate_template_uses(pipeline, index, Random(0)), None)
        assert use and "someone" not in use[0].join(), entry.idiom


def test_default_cap_bounds_cost_of_large_lexicon():
    assert choose_uses_per_idiom(10) > choose_uses_per_idiom(2_500)
    assert 2_500 * choose_uses_per_idiom(2_500) <= 30_000


def test_loss_is_zero_at_target_and_penalizes_error_toward_contrast_most():
    target, contrast, unrelated = torch.eye(3)[:, None]
    teacher_vectors = torch.stack([target, contrast, target], dim=1)
    losses = [compute_distillation_loss(v, teacher_vectors) for v in (target, unrelated, contrast)]
    assert losses[0] == 0 < losses[1] < losses[2]
