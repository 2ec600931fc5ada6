import pytest
from hypothesis import given
from hypothesis import strategies as st

from ncssb.text.entries import PatternError, expand_entry
from ncssb.text.matching import IdiomMatcher, find_idiom
from ncssb.text.patterns import compile_entry


def list_matched_texts(entry, text):
    return [text[match.start : match.end] for match in find_idiom(entry, text)]


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("spill the beans", "He [spilled the beans] again."),
        ("spill the beans", "Who [spilt those political beans]?"),
        ("(to) break the ice", "A joke [broke the ice]."),
        ("to break the ice", "A joke [broke the ice]."),
        ("jump to conclusions", "He [jumped to a conclusion]."),
        ("someone's heart sinks", "It makes [our hearts sink]."),
        ("human being", "We are all [human beings]."),
        ("pain in the neck", "They are [pains in the neck]."),
        ("pull someone's leg", "Stop [pulling my leg]."),
        ("pull somebody’s leg", "We [pulled the old man's leg]."),
        ("lose one's head", "They [lost their heads]."),
        ("make oneself scarce", "She [made herself scarce]."),
        ("take someone for a ride", "They [took the new investors for a ride]."),
        ("take someone for a ride", "We were [taken for a ride]."),
        ("keep tabs on someone", "They [kept close tabs on] the mayor."),
        ("hit the roof/ceiling", "Dad [hit the ceiling]."),
        ("hit the roof (or ceiling)", "Dad [hit the ceiling]."),
        ("on (very) thin ice", "You are [on thin ice]."),
        ("let off steam", "We [let some steam off]."),
        ("hammer out", "They [hammered it out]."),
        ("bring to book", "We [brought the thieves to book]."),
        ("turn the tables", "Now [the tables have been turned]."),
        ("behind the scenes", "Some [behind-the-scenes] talks began."),
        ("guinea pig", "The _[guinea\n   pigs]_ ran."),
        ("bête noire", "It was her [be\u0302te noire]."),
        ("bete noire", "It was her [BÊTE NOIRE]."),
        ("wet blanket", "What a [wet blan\u00adket]."),
        ("can't hold a candle to", "He [could not hold a candle to] her."),
        ("hook, line, and sinker", "He fell [hook line and sinker]."),
        ("someone's heart sinks", "Then [Ann's heart sank]."),
    ],
)
def test_entry_matches_its_forms(entry, text):
    before, _, rest = text.partition("[")
    expected, _, after = rest.partition("]")
    [match] = find_idiom(entry, before + expected + after)
    assert (match.start, match.end) == (len(before), len(before + expected))


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("guinea pig", "A guinea pigment."),
        ("red tape", "It was red. Tape covered it."),
        ("red tape", "It was red\n\nTape covered it"),
        ("red tape", "It was red--tape covered it."),
        ("red tape", "A red sticky tape."),
        ("do wonders", "I did not wonder."),
        ("ups and downs", "They walked up and down."),
        ("in your dreams", "It blew in my dream."),
        ("spot on", "This is the spot on which we sat."),
        ("read the room", "We sat in the reading room."),
        ("get the better of", "He got the good of it."),
        ("in the red", "She came in a red coat."),
        ("on the house", "Snow lay on the houses."),
        ("take someone for a ride", "Take it! We went for a ride."),
        ("pull someone's leg", "Pull the table leg."),
    ],
)
def test_entry_does_not_match_other_text(entry, text):
    assert list_matched_texts(entry, text) == []


def test_longer_entry_wins_an_overlap_in_either_order():
    entries = [["big fish"], ["big fish in a small pond"]]
    for order, expected_index in ((entries, 1), (entries[::-1], 0)):
        matches = IdiomMatcher(order).find_matches("A big fish in a small pond.")
        assert [match.entry_index for match in matches] == [expected_index]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("spilled the beans", False), ("spilled some beans", True), ("spill the hot beans", True)],
)
def test_is_varied_ignores_the_verbs_form(text, expected):
    assert find_idiom("spill the beans", text)[0].is_varied == expected


@pytest.mark.parametrize(
    "entry", ["someone's", "(to break the ice", "?!", "give ... a hand", "a/b " * 9, "word " * 41]
)
def test_entry_that_cannot_match_is_an_error(entry):
    with pytest.raises(PatternError):
        compile_entry(entry)


def test_expand_entry_lists_the_fullest_wording_first():
    assert expand_entry("go (right) up/down") == [
        "go right up",
        "go right down",
        "go up",
        "go down",
    ]


FILLER = st.lists(st.sampled_from(["So", "café,", "“we”", "ran.", "İ", "e\u0301", "\n", "😀"]))
SEPARATOR = st.sampled_from([" ", "  ", "-", "\n", "\r\n ", "\u00a0"])


@given(FILLER, SEPARATOR, st.sampled_from([str.lower, str.upper, str.title]), FILLER)
def test_offsets_select_the_idiom_in_any_text(before, separator, change_case, after):
    phrase = change_case(separator.join(["kicked", "the", "bucket"]))
    text = " ".join([*before, phrase, *after])
    assert list_matched_texts("kick the bucket", text) == [phrase]


@given(st.text())
def test_matches_are_ordered_and_disjoint(text):
    matches = IdiomMatcher([["a b"], ["b c"]]).find_matches(f"{text} a b c {text} a b")
    offsets = [offset for match in matches for offset in (match.start, match.end)]
    assert len(matches) >= 2 and offsets == sorted(offsets)
