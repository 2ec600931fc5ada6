from types import SimpleNamespace
from unittest.mock import Mock

from ncssb.training.teaching.dictionary import look_up_meanings
from ncssb.training.teaching.inputs import Meanings


def make_synset(definition, lemma_names, hypernym_names=()):
    return Mock(
        definition=lambda: definition,
        lemma_names=lambda: lemma_names,
        hypernyms=lambda: [make_synset("", [name]) for name in hypernym_names],
    )


def test_lookup_matches_whole_phrase_only():
    synsets = {
        "bigwig": [
            make_synset("(slang) a person of note; a boss", ["bigwig", "top_dog"], ["adult"])
        ],
        "fish": [make_synset("an animal that swims", ["fish"])],
    }
    wordnet = SimpleNamespace(synsets=lambda lemma: synsets.get(lemma, []))
    assert look_up_meanings(["big wig", "big fish"], wordnet) == [
        Meanings("big wig", None, ("person of note", "adult", "top dog"))
    ]
