import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import normalizers

from ncssb.modeling.token_rules.charsmap import build_charsmap
from ncssb.modeling.token_rules.rules import compile_rules
from ncssb.modeling.token_rules.steps import build_steps
from ncssb.text.matching import IdiomMatcher

ENTRIES = {
    "ice": "(to) break the ice",
    "roof": "hit the roof/ceiling",
    "bete": "bête noire",
    "cafe": "cafe society",
    "leg": "pull someone's leg",
    "snub": "give someone the cold shoulder",
    "shoulder": "cold shoulder",
    "temper": "lose one's temper",
    "tea": "someone's cup of tea",
    "candle": "can't hold a candle",
    "rug": "sweep under the rug",
    "brain": "pick someone's brain",
    "brains": "pick someone's brains",
}
WORDS = """broke break the ice pulled my John's leg gave her a cold shoulder cup of tea swept it
under rug lost temper . , --"""


@pytest.fixture(scope="module")
def normalize():
    rules = [r for key, e in ENTRIES.items() for r in compile_rules(e, f"[idiom{key}]", False)]
    return normalizers.Sequence(build_steps(rules)).normalize_str


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He BROKE the-ice.", "He[idiomice]."),
        ("hitting the ceiling", "[idiomroof]"),
        ("bete noire, be\u0302tes noires", "[idiombete],[idiombete]"),
        ("Café Society", "[idiomcafe]"),
        ("Stop pulling my leg.", "Stop[idiomleg] my."),
        ("pulled Ann’s leg and pulled his leg", "[idiomleg] Ann’s and[idiomleg] his"),
        ("I gave Ann Lee the cold shoulder.", "I[idiomsnub] Ann Lee."),
        ("He lost his temper.", "He[idiomtemper]."),
        ("not my cup of tea", "not my[idiomtea]"),
        ("It can’t hold a candle.", "It[idiomcandle]."),
        ("swept it under the rug, sweeps under the rug", "[idiomrug] it,[idiomrug]"),
        ("pick her brains, pick her brain", "[idiombrains] her,[idiombrain] her"),
    ],
)
def test_forms_are_replaced_and_fillers_are_kept(normalize, text, expected):
    assert normalize(text) == expected


@pytest.mark.parametrize(
    "text",
    ["a cup of tea", "cold\n\nshoulder", "cold--shoulder", "broke no ice", "break the iceberg"],
)
def test_near_miss_is_unchanged(normalize, text):
    assert normalize(text) == text


@given(st.lists(st.sampled_from([*WORDS.split(), *ENTRIES.values()]), max_size=12).map(" ".join))
def test_rules_leave_no_code_and_replace_only_what_the_matcher_finds(normalize, text):
    normalized = normalize(text)
    assert set(normalized) <= set(text + "[idiom]" + "".join(ENTRIES))
    if not IdiomMatcher([entry] for entry in ENTRIES.values()).find_matches(text):
        assert normalized == text


def test_charsmap_replaces_each_key_and_nothing_else():
    keys = [chr(0xE100 + base) + chr(0x300 + mark) for base in range(70) for mark in range(64)]
    replacements = {key: f"<{index}>" for index, key in enumerate(keys)}
    normalize = normalizers.Precompiled(build_charsmap(replacements)).normalize_str
    assert normalize(" ".join(keys)) == " ".join(replacements.values())
    other_text = "e\u0301 \ue100 \ue100\u0360 \ue200\u0300 豚 😀\0"
    assert normalize(other_text) == other_text
