from ncssb.evaluation.detection_result import DetectionResult
from ncssb.evaluation.result import FORMAT_VERSION, ExperimentResult

METRICS = ("all", "idiom", "sts", "preference", "sense")


def make_result(name, score, row_count=0, knew=("lexicon",), notice=""):
    """Return a two-seed result on dev with `score` ± 0.1 on each metric but STS, which is null."""
    scores = dict.fromkeys(METRICS, score) | {"sts": None}
    intervals = dict.fromkeys(METRICS, (score - 0.1, score + 0.1)) | {"sts": None}
    subset = {"pairs": 9, "preference": None, "sense": None}
    by_exposure = {
        "seen": subset | {"idioms": 2, "idiom": 0.25},
        "unseen": subset | {"idioms": 1, "idiom": None},
    }
    return ExperimentResult(
        format=FORMAT_VERSION,
        experiment=name,
        study="test",
        notice=notice,
        knew=knew[0],
        knew_all=knew,
        setting="fine_tune",
        settings={},
        generator=None,
        scores={"dev": scores},
        intervals={"dev": intervals},
        scores_per_seed={},
        scores_by_exposure={"dev": by_exposure},
        scores_per_idiom={},
        data={
            "name": name.partition("_")[0],
            "evaluation_rows_removed": 0,
            "rows": row_count,
            "idioms": 2,
        },
        model=None,
        corpus=None,
        review=None,
        inputs={},
        runs=[{"seed": seed, "device": "cpu"} for seed in (1, 2)],
    )


def make_detection_result(notice=""):
    """Return a result whose four detection sets have macro F1 .91, .92, .93 and .94, and no AUC."""
    shared = {"sentence_count": 1200, "idiom_count": 30, "match_recall": 0.98, "auc": None}
    shared |= {"brier": 0.08, "calibration_error": 0.02}
    macro_f1 = {"magpie": 0.91, "magpie_without_frequencies": 0.92}
    macro_f1 |= {"subtask_a": 0.93, "subtask_a_without_lexicon": 0.94}
    reference = {"name": "owner/model", "revision": "abc"}
    return DetectionResult(
        study="test",
        notice=notice,
        classifier="builtin",
        detection={name: shared | {"macro_f1": score} for name, score in macro_f1.items()},
        retrieval={
            "query_count": 6,
            "document_count": 12,
            "base": 0.61,
            "contextual": 0.72,
            "contextual_span_weight_1": 0.83,
        },
        classifier_config={
            "encoder": "owner/model@abc",
            "layer_count": 2,
            "window_words": 10,
            "reads_sense": True,
            "adapter_rank": 4,
        },
        models=dict.fromkeys(["encoder", "classifier_encoder", "sense_encoder"], reference),
        inputs={},
        device="cpu",
    )
