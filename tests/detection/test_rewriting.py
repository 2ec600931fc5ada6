import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ncssb.detection.lexicon import LexiconEntry, find_builtin_entry, load_builtin_lexicon
from ncssb.detection.rewriting import build_replacement
from ncssb.detection.senses import resolve_sense
from ncssb.text.matching import IdiomMatcher
from ncssb.text.substitution import replace_spans


def rewrite(entry, text):
    [match] = IdiomMatcher([[entry.idiom, *entry.variants]]).find_matches(text)
    return replace_spans(text, [build_replacement(text, match, entry, entry.senses[0])])


BEANS = ("spill the beans", "reveal the secret")
CORNERS = ("cut corners", "skimp")
FACE = ("lose face", "be humiliated")


@pytest.mark.parametrize(
    ("entry", "text", "expected"),
    [
        (BEANS, "He spilled the beans.", "He revealed the secret."),
        (BEANS, "Spilling the beans is rude.", "Revealing the secret is rude."),
        (BEANS, "She spills the political beans.", "She reveals the political secret."),
        (BEANS, "He spilled no beans.", "He revealed no secret."),
        (BEANS, "The beans were spilled.", "The secret was revealed."),
        (BEANS, "DON'T SPILL THE BEANS", "DON'T REVEAL THE SECRET"),
        (("hit the road", "go"), "We have hit the road.", "We have gone."),
        (("hit the road", "go"), "We hit the road at six.", "We went at six."),
        (("hit the road", "go"), "Did you hit the road?", "Did you go?"),
        (("run the gauntlet", "suffer"), "He had run the gauntlet.", "He had suffered."),
        (CORNERS, "They want to save and cut corners.", "They want to save and skimp."),
        (CORNERS, "He cut no corners.", "He never skimped."),
        (FACE, "The twins lost face.", "The twins were humiliated."),
        (FACE, "The twins didn't lose face.", "The twins weren't humiliated."),
        (FACE, "It does not lose face.", "It is not humiliated."),
        (("not mince words", "speak bluntly"), "I won't mince words.", "I will speak bluntly."),
        (FACE, "I lose face.", "I am humiliated."),
        (("pull someone's leg", "tease"), "He is pulling my leg.", "He is teasing me."),
        (("pull someone's leg", "tease someone"), "I pulled Ann's leg.", "I teased Ann."),
        (("lose one's head", "panic"), "She lost her head.", "She panicked."),
        (
            ("(to) break the ice", "to ease the tension"),
            "It broke the ice.",
            "It eased the tension.",
        ),
        (("take into account", "consider"), "We took it into account.", "We considered it."),
        (("take someone for a ride", "cheat someone"), "I was taken for a ride.", "I was cheated."),
        (("not give a fig", "not care"), "He doesn't give a fig.", "He doesn't care."),
        (("pain in the neck", "nuisance"), "Such pains in the neck!", "Such nuisances!"),
        (("top dog", "person in charge"), "The top dogs met.", "The people in charge met."),
        (("wet blanket", "a bore"), "He is a wet blanket.", "He is a bore."),
        (("old hand", "veteran"), "She is an old hand.", "She is a veteran."),
        (("a pretty penny", "a large sum"), "It cost a pretty penny.", "It cost a large sum."),
        (("in the red", "in debt"), "We are in the red.", "We are in debt."),
        (("fool's paradise", "delusion"), "It is a fools' paradise.", "It is a delusion."),
        (("fool's errand", "futile task"), "Such fools' errands!", "Such futile tasks!"),
        (("ivory tower", "place hidden from life"), "Ivory towers!", "Places hidden from life!"),
        (("hit the road", "go"), "We need not hit the road.", "We need not go."),
        (("run riot", "be wild"), "I let my fancy run riot.", "I let my fancy be wild."),
        (
            ("apple of someone's eye", "someone's favourite"),
            "The apple of her eye left.",
            "Her favourite left.",
        ),
    ],
)
def test_sense_is_inflected_to_fit(entry, text, expected):
    assert rewrite(LexiconEntry(entry[0], (entry[1],)), text) == expected


@given(st.sampled_from(load_builtin_lexicon()), st.sampled_from(["", "Well, ", "“So”: "]))
def test_rewrite_changes_nothing_outside_the_match(entry, before):
    wording = re.sub(r"\b(some)?one's", "her", entry.idiom).strip("?!")
    rewritten = rewrite(entry._replace(variants=()), f"{before}{wording}; it rained.")
    assert rewritten.startswith(before) and rewritten.endswith("; it rained.")
    assert rewritten != f"{before}{wording}; it rained."


def test_long_sense_is_kept_whole():
    sense = " ".join(f"word{number}" for number in range(40))
    assert rewrite(LexiconEntry("red tape", (sense,)), "red tape") == sense


def test_sense_that_is_an_idiom_is_resolved_and_a_cycle_ends():
    senses = {
        "kick the bucket": "buy the ranch",
        "buy the ranch": "die",
        "big cheese": "head wombat",
        "head wombat": "big cheese",
        "let it slip": "spill the beans",
    }
    entries = [LexiconEntry(idiom, (sense,)) for idiom, sense in senses.items()]
    matcher = IdiomMatcher([idiom] for idiom in senses)

    def resolve(idiom):
        return resolve_sense(senses[idiom], entries, matcher, frozenset([idiom]))

    assert resolve("kick the bucket") == "die"
    assert resolve("big cheese") == "big cheese"
    assert resolve("let it slip") == find_builtin_entry("spill the beans").senses[0]
