import csv
import re

import pytest

import ncssb
from ncssb.detection.lexicon import (
    LexiconEntry,
    complete_entry,
    load_builtin_lexicon,
    merge_entries,
)
from ncssb.text.matching import find_idiom


def test_builtin_lexicon_has_2000_entries_that_match_themselves():
    entries = load_builtin_lexicon()
    assert len({entry.idiom for entry in entries}) == len(entries) >= 2_000
    assert [e.idiom for e in entries if not all(e.senses) or e.idiom in e.senses] == []
    texts = {e.idiom: re.sub(r"\b(some)?one's", "her", e.idiom) for e in entries}
    assert [idiom for idiom, text in texts.items() if not find_idiom(idiom, text)] == []


def test_builtin_lexicon_has_every_magpie_idiom(mirror):
    with (mirror / "magpie/idioms.tsv").open() as file:
        names = {row["idiom"] for row in csv.DictReader(file, delimiter="\t")}
    assert len(names) == 1_727 and names <= {entry.idiom for entry in load_builtin_lexicon()}


def test_entry_without_a_sense_takes_the_builtin_one_under_its_own_spelling():
    entry = complete_entry(LexiconEntry("(to) Spill the Beans"))
    assert (entry.idiom, entry.senses) == ("(to) Spill the Beans", ("reveal the secret",))
    assert complete_entry(LexiconEntry("spill the beans", ("blab",))).senses == ("blab",)
    assert complete_entry(LexiconEntry("red tape", literal="red ribbon")).is_compositional


def test_wordnet_is_used_only_where_the_builtin_lexicon_has_no_entry(write_table, mirror, caplog):
    lexicon = write_table("idiom\nred tape\nfire drill\nblue wombat\n")
    detector = ncssb.IdiomDetector(lexicon, wordnet=mirror / "nltk_data/corpora/wordnet.zip")
    assert [entry.senses[:1] for entry in detector.pipeline.entries] == [
        ("excessive bureaucracy",),
        (
            "exercise intended to train people in duties and escape procedures to be followed "
            "in case of fire",
        ),
        (),
    ]
    assert "blue wombat" in caplog.text


def test_later_lexicon_replaces_an_entry_in_any_spelling():
    old = [LexiconEntry("top dog", ("boss",)), LexiconEntry("bad egg", ("rogue",))]
    assert merge_entries(old, [LexiconEntry("Top-Dog", ("leader",))]) == [
        LexiconEntry("Top-Dog", ("leader",)),
        old[1],
    ]


def test_entry_that_cannot_match_names_its_row(write_table):
    lexicon = write_table("idiom,sense\ntop dog,leader\n(to break the ice,start\n")
    with pytest.raises(ncssb.InputError, match=r"table\.csv, row 3: .* can never match"):
        ncssb.IdiomDetector(lexicon)
