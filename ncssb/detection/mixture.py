"""Expressing a text's embedding as a weighted sum of the embeddings of other texts."""

from collections import defaultdict
from collections.abc import Sequence

from ncssb.detection.detections import Detection, replace_detections, rewrite_text

# In this range a match by itself is a blend, so that a misjudged text does not rank first.
_UNCERTAIN_PROBABILITIES = (0.2, 0.95)
_MIN_PROBABILITY = 0.001  # a less likely paraphrase is not worth a forward pass
# SemEval's pairs are mostly figurative, and a confident error costs more there than a blend does.
# So the probabilities are shifted and flattened. The values are tuned on its dev split.
_FIGURATIVE_PRIOR_ODDS, _USAGE_EXPONENT, _SENSE_EXPONENT = 12.0, 0.6, 0.5


def expand_text(
    text: str, detections: Sequence[Detection], span_weight: float, paraphrases_literal_uses: bool
) -> dict[str, float]:
    """Return the texts whose unit vectors are summed to embed `text`, with their weights.

    Args:
        text: The input.
        detections: Its classified matches.
        span_weight: The total weight of the matches by themselves, each as its sense if it is
            figurative and as its own words if not. An uncertain match is a blend of the two.
        paraphrases_literal_uses: Whether to mix all paraphrases of each match by probability,
            rather than rewrite the figurative matches alone.
    """
    weights: defaultdict[str, float] = defaultdict(float)
    if paraphrases_literal_uses:
        _add_paraphrases(text, detections, weights)
    else:
        weights[rewrite_text(text, detections)] = 1.0
    for detection in detections if span_weight else ():
        own_words = text[detection.match.start : detection.match.end]
        low, high = _UNCERTAIN_PROBABILITIES
        sense_share = min(1.0, max(0.0, (detection.probability - low) / (high - low)))
        weights[detection.sense or own_words] += span_weight * sense_share / len(detections)
        weights[own_words] += span_weight * (1 - sense_share) / len(detections)
    return {phrase: weight for phrase, weight in weights.items() if weight}


def _add_paraphrases(text: str, detections: Sequence[Detection], weights: dict[str, float]) -> None:
    """Vary one match at a time, with the others at their likeliest, so that the cost is linear."""
    distributions = [_list_paraphrases(detection) for detection in detections]
    likeliest = [max(d, key=d.__getitem__) for d in distributions]

    def build_text(phrases: Sequence[str | None]) -> str:
        pairs = zip(detections, phrases, strict=True)
        return replace_detections(text, [(d, phrase) for d, phrase in pairs if phrase])

    best = build_text(likeliest)
    weights[best] += 1.0
    for index, distribution in enumerate(distributions):
        for phrase, probability in distribution.items():
            if phrase != likeliest[index] and probability >= _MIN_PROBABILITY:
                weights[build_text([*likeliest[:index], phrase, *likeliest[index + 1 :]])] += (
                    probability
                )
                weights[best] -= probability


def _list_paraphrases(detection: Detection) -> dict[str | None, float]:
    """Return each paraphrase with its weight. None stands for the text's own words."""
    odds = _FIGURATIVE_PRIOR_ODDS * detection.probability**_USAGE_EXPONENT
    figurative = odds / (odds + (1 - detection.probability) ** _USAGE_EXPONENT)
    shares = [probability**_SENSE_EXPONENT for probability in detection.sense_probabilities]
    senses = {
        s: figurative * w / sum(shares) for s, w in zip(detection.senses, shares, strict=True)
    }
    return {detection.entry.literal: 1 - sum(senses.values())} | senses
