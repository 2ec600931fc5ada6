"""The methods that compare words and load no model."""

from ncssb.experiments.methods.base import BaselineMethod
lazy from ncssb.evaluation.baselines import SimilarityRule, score_bag_of_words, score_odd_wording


class BagOfWordsMethod(BaselineMethod):
    name: str = "bag-of-words"

    def get_scorer(self) -> SimilarityRule:
        return score_bag_of_words


class OddWordingMethod(BaselineMethod):
    name: str = "odd-wording"

    required_knowledge = ("lexicon",)

    def get_scorer(self) -> SimilarityRule:
        return score_odd_wording
