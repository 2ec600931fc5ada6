"""Looking up idioms' senses in WordNet."""

import re
from collections.abc import Iterable

lazy from nltk.corpus.reader.wordnet import Synset, WordNetCorpusReader

from ncssb.text.normalization import normalize_idiom
from ncssb.training.teaching.forms import get_wording
from ncssb.training.teaching.inputs import Meanings

_MAX_SYNSETS = 2
_MAX_SYNONYMS = 2


def look_up_meanings(idioms: Iterable[str], wordnet: WordNetCorpusReader) -> list[Meanings]:
    """Look up each idiom as a whole phrase: spaced, hyphenated, or as one word.

    Returns:
        The senses of the idioms that have a synset. No literal meaning is set.
    """
    meanings = []
    for idiom in idioms:
        words = normalize_idiom(get_wording(idiom)).split()
        lemmas = [separator.join(words) for separator in ("_", "-", "")]
        synsets = list(dict.fromkeys(s for lemma in lemmas for s in wordnet.synsets(lemma)))
        senses = [p for synset in synsets[:_MAX_SYNSETS] for p in _list_paraphrases(idiom, synset)]
        if senses:
            meanings.append(Meanings(idiom, None, tuple(dict.fromkeys(senses))))
    return meanings


def _list_paraphrases(idiom: str, synset: Synset) -> list[str]:
    """Return the definition, a hypernym and synonyms, since none alone is a reliable paraphrase."""
    definition = re.sub(r"\(.*?\)", "", synset.definition()).split(";")[0].strip()
    words = re.sub(r"^(an?|any|the) ", "", definition).split()
    hypernyms = sorted(hypernym.lemma_names()[0] for hypernym in synset.hypernyms())
    synonyms = [
        name for name in synset.lemma_names() if _strip_separators(name) != _strip_separators(idiom)
    ]
    phrases = [" ".join(words), *hypernyms[:1], *synonyms[:_MAX_SYNONYMS]]
    return [phrase.replace("_", " ") for phrase in phrases if phrase]


def _strip_separators(phrase: str) -> str:
    return re.sub(r"[\W_]", "", phrase.lower())
