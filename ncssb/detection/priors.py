"""Corrections to the classifier's log-odds, from the lexicon and from capitals.

The weights are tuned on the dev splits of MAGPIE and SemEval, and on IdioLink's training split.
"""

from ncssb.detection.adaptation import Vectors
from ncssb.detection.lexicon import Category, LexiconEntry
from ncssb.detection.names import is_capitalized_as_name
from ncssb.detection.usage.inputs import LITERAL_FREQUENCIES
from ncssb.text.entries import is_slot
from ncssb.text.function_words import CONJUNCTIONS, FUNCTION_WORDS
from ncssb.text.matching import PhraseMatch
from ncssb.text.tokens import is_word, split_tokens

# The classifier is calibrated on data in which three uses in four are figurative, and training
# weights its examples so as to rely on the literal frequency less than it could.
_LOG_ODDS_BY_LITERAL_FREQUENCY = {0: -0.3, 1: -0.9, 2: -1.3, 3: -2.5, None: -0.7}
# The sense of a compound outside the built-in lexicon, such as "rice paper", is often as concrete
# as its literal meaning, and the classifier takes a concrete context for a literal use.
_COMPOUND_LOG_ODDS = 1.5
_NAME_LOG_ODDS = -4.0
# An exclamation such as "in your dreams" is no exclamation in the middle of a sentence.
_EMBEDDED_CLAUSE_LOG_ODDS = -3.0
_OPEN_CLAUSE = CONJUNCTIONS | {"that", "then", "oh", "well", "now", "just"}
_OFTEN = LITERAL_FREQUENCIES.index("often")
_PARAPHRASE_WEIGHT = 12.0


def compute_prior_log_odds(text: str, match: PhraseMatch, entry: LexiconEntry) -> float:
    """Return what to add to the classifier's log-odds for `match`, whatever its context says."""
    log_odds = _LOG_ODDS_BY_LITERAL_FREQUENCY[entry.literal_frequency]
    if is_capitalized_as_name(text, match, entry.idiom):
        return log_odds + _NAME_LOG_ODDS
    if entry.category is Category.CLAUSE and (entry.literal_frequency or 0) >= _OFTEN:
        preceding = split_tokens(text[max(0, match.start - 20) : match.start])[-1:]
        if preceding and is_word(preceding[0]) and preceding[0] not in _OPEN_CLAUSE:
            return log_odds + _EMBEDDED_CLAUSE_LOG_ODDS
    has_content_words_only = not any(
        token in FUNCTION_WORDS or is_slot(token) for token in match.pattern.tokens
    )
    is_compound = has_content_words_only and entry.literal_frequency is None
    return log_odds + _COMPOUND_LOG_ODDS * is_compound


def compare_paraphrases(
    context_vector: Vectors, sense_vectors: Vectors, literal_vector: Vectors
) -> float:
    """Return the log-odds from whether a sense or the literal meaning is nearer to the context."""
    margin = (sense_vectors @ context_vector).max() - literal_vector @ context_vector
    return _PARAPHRASE_WEIGHT * float(margin)
