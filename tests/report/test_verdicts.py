import numpy as np
import polars as pl
import pytest

from ncssb.evaluation.result import RunRecord
from ncssb.experiments.differences import Difference
from ncssb.experiments.exhibits import EXHIBITS, list_experiments
from ncssb.experiments.hypotheses import HYPOTHESES, Hypothesis
from ncssb.experiments.names import Experiment
from ncssb.report.verdicts import Verdict, evaluate_hypothesis
from ncssb.storage.provenance import ModelReference
from tests.report.results import make_result

SHARED_NOISE = np.random.default_rng(0).normal(0, 0.2, 500)
A_IS_BEST = Hypothesis("x", "a is best", [Difference(("a",), ("b",)), Difference(("a",), ("c",))])


def evaluate_with_scores(hypothesis, changes=None, **scores):
    """Replicates have large shared noise, which pairing cancels, and small independent noise."""
    results, replicates = {}, {}
    for index, (name, score) in enumerate(scores.items()):
        results[name] = make_result(name, score, index, ["examples" if name == "c" else "lexicon"])
        results[name] = results[name].model_copy(update=(changes or {}).get(name))
        noise = SHARED_NOISE + np.random.default_rng(index + 1).normal(0, 0.005, 500)
        replicates[name] = pl.DataFrame({"all": score + noise, "split": "dev"})
    return evaluate_hypothesis(hypothesis._replace(metrics=("all",)), results, replicates, "dev")


@pytest.mark.parametrize(
    ("score_c", "expected"),
    [(0.45, Verdict.HOLDS), (0.495, Verdict.WITHIN_NOISE), (0.55, Verdict.REVERSED)],
)
def test_verdict_follows_from_paired_intervals(score_c, expected):
    finding = evaluate_with_scores(A_IS_BEST, a=0.5, b=0.4, c=score_c)
    assert finding.verdicts == {"all": expected}
    assert finding.estimates["all"][0].difference == pytest.approx(0.1)
    assert finding.note == "not on equal terms: they knew examples and lexicon"


@pytest.mark.parametrize(
    ("ascending_size", "expected"),
    [
        (("a", "b"), Verdict.HOLDS),
        (("b", "a"), Verdict.NOT_COMPARABLE),
        (("a", "c"), Verdict.NOT_COMPARABLE),
    ],
)
def test_verdict_requires_ascending_data_set_sizes(ascending_size, expected):
    hypothesis = A_IS_BEST._replace(ascending_size=ascending_size)
    assert evaluate_with_scores(hypothesis, a=0.5, b=0.1).verdicts == {"all": expected}


@pytest.mark.parametrize(
    ("advantage", "expected"),
    [
        (-0.1, Verdict.HOLDS),
        (0.0, Verdict.HOLDS),
        (0.02, Verdict.WITHIN_NOISE),
        (0.05, Verdict.REVERSED),
    ],
)
def test_no_better_than_is_a_non_inferiority_test(advantage, expected):
    hypothesis = next(h for h in HYPOTHESES if h.text == "Silver is no better than random")
    finding = evaluate_with_scores(
        hypothesis, randomsilver10_sentence=0.5, silver10_sentence=0.5 + advantage
    )
    assert finding.verdicts == {"all": expected}


@pytest.mark.parametrize(
    ("change", "expected_note"),
    [
        ({"settings": {"schedule": {"epochs": 4}}}, "epochs (1 and 4)"),
        ({"ncssb_version": "0.2.0"}, "versions (0.1.0 and 0.2.0)"),
        ({"model": ModelReference(name="y", revision="1")}, "encoders (x and y)"),
    ],
)
def test_runs_under_different_conditions_are_not_comparable(change, expected_note):
    base = {
        "settings": {"schedule": {"epochs": 1}},
        "model": ModelReference(name="x", revision="1"),
    }
    finding = evaluate_with_scores(A_IS_BEST, {"a": base, "b": base | change}, a=0.5, b=0.1)
    assert finding.verdicts == {"all": Verdict.NOT_COMPARABLE}
    assert finding.note.startswith(f"the runs differ in {expected_note}")


def make_training_fields(name, row_count, epochs, step_count):
    training = {"steps": step_count, "truncated": {"contexts": 0, "targets": 0}}
    return {
        "settings": {"schedule": {"epochs": epochs}},
        "runs": [RunRecord(seed=1, device="cpu", training=training)],
        "data": make_result(name, 0.5, row_count).data,
    }


@pytest.mark.parametrize(
    ("gold_step_count", "expected"),
    [
        (94, Verdict.NOT_COMPARABLE),
        (95, Verdict.HOLDS),
        (105, Verdict.HOLDS),
        (106, Verdict.NOT_COMPARABLE),
    ],
)
def test_equal_steps_replace_equal_epochs(gold_step_count, expected):
    hypothesis = next(h for h in HYPOTHESES if h.text == "Silver 10 beats Gold at equal steps")
    changes = {
        "silver10_sentence": make_training_fields("silver10", 3200, 1, 100),
        "gold_sentence_longer": make_training_fields("gold", 1600, 2, gold_step_count),
    }
    finding = evaluate_with_scores(
        hypothesis, changes, silver10_sentence=0.5, gold_sentence_longer=0.4
    )
    assert finding.verdicts == {"all": expected}
    listed = f"silver10_sentence took 100, gold_sentence_longer took {gold_step_count}"
    assert finding.note.endswith(listed) if expected != Verdict.HOLDS else not finding.note


def test_result_without_a_step_count_fails_the_precondition_of_equal_steps():
    finding = evaluate_with_scores(A_IS_BEST._replace(requires_equal_steps=True), a=0.5, b=0.1)
    assert finding.verdicts == {"all": Verdict.NOT_COMPARABLE}
    assert finding.note.startswith("a has no step count")


@pytest.mark.parametrize(
    ("row_count", "expected_note"),
    [
        (400, ""),
        (
            398,
            "the row counts differ after decontamination: natural has 398, silvernatural has 400",
        ),
    ],
)
def test_note_states_unequal_row_counts(row_count, expected_note):
    hypothesis = next(h for h in HYPOTHESES if h.text == "Ours: natural beats Silver")
    changes = {
        "natural_sentence": make_training_fields("natural", row_count, 1, 13),
        "silvernatural_sentence": make_training_fields("silvernatural", 400, 1, 13),
    }
    finding = evaluate_with_scores(
        hypothesis, changes, natural_sentence=0.5, silvernatural_sentence=0.4
    )
    assert (finding.verdicts, finding.note) == ({"all": Verdict.HOLDS}, expected_note)


def test_hypothesis_with_no_built_difference_is_not_comparable():
    assert evaluate_with_scores(A_IS_BEST, a=0.5).verdicts == {"all": Verdict.NOT_COMPARABLE}


def test_headline_is_a_difference_of_differences():
    finding = evaluate_with_scores(
        next(hypothesis for hypothesis in HYPOTHESES if hypothesis.text.startswith("Headline")),
        gold_sentence=0.5,
        silver10_sentence=0.6,
        gold_paracomet5=0.3,
        silver10_paracomet5=0.35,
    )
    assert finding.verdicts == {"all": Verdict.HOLDS}
    assert finding.estimates["all"][0].difference == pytest.approx(0.05)


def test_hypotheses_use_only_experiments_of_the_exhibits():
    names = set(list_experiments(EXHIBITS))
    assert all(str(Experiment.parse(name)) == name for name in names)
    assert {name for h in HYPOTHESES for d in h.differences for name in d.plus + d.minus} <= names
    for exhibit in EXHIBITS.values():
        assert {n for d in exhibit.differences for n in d.experiments} <= set(exhibit.experiments)
