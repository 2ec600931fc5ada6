import pytest
from hypothesis import given
from hypothesis import strategies as st

from ncssb.errors import InputError
from ncssb.experiments.names import AUGMENTATIONS, Context, Data, Experiment, Tier

CONTROLS = st.sampled_from([None, "random", "matched"])
RANKED_KINDS = st.sampled_from(["silver", "ranked"])
UNRANKED_KINDS = st.sampled_from(["bronze", "natural", "extended", "gold", "semeval", "newgold"])
TIERS = st.one_of(
    st.builds(Tier, RANKED_KINDS, st.integers(1, 100), CONTROLS, st.none()),
    st.builds(Tier, RANKED_KINDS, st.none(), CONTROLS, UNRANKED_KINDS),
    st.builds(Tier, UNRANKED_KINDS, st.none(), CONTROLS, st.none()),
)
DATA = st.just(Data(())) | st.builds(
    Data,
    st.lists(TIERS, min_size=1, unique=True).map(tuple),
    st.sampled_from([None, *AUGMENTATIONS]),
)
CONTEXTS = st.one_of(
    st.builds(Context, paragraph=st.booleans()),
    st.builds(Context, glosses=st.integers(1, 20)),
    st.builds(
        Context,
        paragraph=st.booleans(),
        inferences=st.integers(1, 12),
        variant=st.sampled_from([None, "each", "shuffled"]),
        wide=st.booleans(),
    ),
)


@given(st.builds(Experiment, DATA, CONTEXTS, st.sampled_from([None, "untouched", "big-2"])))
def test_parse_inverts_str(experiment):
    assert Experiment.parse(str(experiment)) == experiment


@pytest.mark.parametrize(
    "name",
    [
        "",
        "gold",
        "gold_",
        "_sentence",
        "gold_sentence_",
        "gold_sentence_a_b",
        "gold_sentence_A",
        "gold_sentence_a--b",
        "gold5_sentence",
        "silver_sentence",
        "silver0_sentence",
        "silver05_sentence",
        "silver5natural_sentence",
        "silvernatural5_sentence",
        "silverranked5_sentence",
        "silverrandomgold_sentence",
        "silvernone_sentence",
        "goldnatural_sentence",
        "gold+_sentence",
        "gold+gold_sentence",
        "gold+none_sentence",
        "randomnone_sentence",
        "randomrandomgold_sentence",
        "gold-_sentence",
        "none-spelling_sentence",
        "gold_gloss",
        "gold_gloss0",
        "gold_gloss05",
        "gold_paracomet5wideeach",
        "gold_sentence\n",
    ],
)
def test_malformed_name_is_rejected(name):
    with pytest.raises(InputError):
        Experiment.parse(name)


@given(CONTROLS, RANKED_KINDS, UNRANKED_KINDS)
def test_ranked_kind_before_an_unranked_kind_requires_both(control, ranked, unranked):
    tier = Tier.parse(f"{control or ''}{ranked}{unranked}")
    assert (tier.control, tier.kind, tier.percent) == (control, ranked, None)
    assert [spec.name for spec in tier.required_specs] == [ranked, unranked]


def test_parse_extracts_each_part():
    assert Experiment.parse(
        "gold+randomsilver10-spelling_paragraph-paracomet5wide_x"
    ) == Experiment(
        Data((Tier("gold"), Tier("silver", 10, "random")), "spelling"),
        Context(paragraph=True, inferences=5, wide=True),
        "x",
    )


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("silver101_sentence", "1 to 100"),
        ("gold_paracomet13", "1 to 12"),
        ("gold_sentense", "Did you mean 'sentence'"),
        ("gold_paragraph-gloss5", "not a context"),
        ("gold-speling_sentence", "Did you mean 'spelling'"),
    ],
)
def test_parse_error_states_the_cause(name, message):
    with pytest.raises(InputError, match=message):
        Experiment.parse(name)
