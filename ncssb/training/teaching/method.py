"""Teaching as a training method: an adapter from `TrainingInputs` to `teach_idioms`."""

from sentence_transformers import SentenceTransformer

from ncssb.errors import InputError
from ncssb.storage.schemas import ROLES
from ncssb.text.normalization import normalize_idiom
from ncssb.training.inputs import TrainingInputs
from ncssb.training.stats import TeachingStats
from ncssb.training.teaching.dictionary import look_up_meanings
from ncssb.training.teaching.inputs import Example, Meanings
from ncssb.training.teaching.supervision import extract_usage
from ncssb.training.teaching.token_training import teach_idioms
lazy from ncssb.sources.wordnet import open_wordnet  # NLTK takes a second to import


def train_by_teaching(model: SentenceTransformer, inputs: TrainingInputs) -> TeachingStats:
    """Add idiom tokens to `model`, and train only their embeddings.

    Args:
        model: The encoder to modify.
        inputs: Meanings come from `lexicon`, `triples` and `examples`. An idiom that has none is
            looked up in `wordnet`, if that is set.

    Returns:
        The run's counts, the sources that supplied meanings, and the idioms that were skipped.

    Raises:
        InputError: No idiom can be taught, or `model` does not support idiom tokens.
    """
    meanings = [
        Meanings(idiom, literal, tuple(senses or ()))
        for idiom, literal, senses in inputs.lexicon.rows()
        if literal or senses
    ]
    examples = _list_examples(inputs)
    undefined_idioms, dictionary_meanings = list_undefined_idioms(inputs), []
    if inputs.wordnet:
        dictionary_meanings = look_up_meanings(undefined_idioms, open_wordnet(inputs.wordnet))
    sources = {"lexicon": meanings, "examples": examples, "dictionary": dictionary_meanings}
    stats = teach_idioms(model, meanings + dictionary_meanings, examples, inputs.seed)
    taught_keys = set(map(normalize_idiom, stats.taught_idioms))
    idioms = {*inputs.lexicon["idiom"], *(example.idiom for example in examples)}
    skipped_idioms = sorted(idiom for idiom in idioms if normalize_idiom(idiom) not in taught_keys)
    if not taught_keys:
        example = f", such as '{skipped_idioms[0]}'" if skipped_idioms else ""
        raise InputError(f"No meaning is known for any idiom{example}. Add senses.")
    return TeachingStats(
        **dict(stats),
        sources=[name for name, rows in sources.items() if rows],
        skipped_idioms=skipped_idioms,
    )


def list_undefined_idioms(inputs: TrainingInputs) -> list[str]:
    """Return the lexicon's idioms that have no literal meaning, no sense and no usable example."""
    example_idioms: set[str] = set()
    for example in _list_examples(inputs):
        key = normalize_idiom(example.idiom)
        if key not in example_idioms and extract_usage([example]):
            example_idioms.add(key)
    return [
        idiom
        for idiom, literal, senses in inputs.lexicon.rows()
        if not (literal or senses or normalize_idiom(idiom) in example_idioms)
    ]


def _list_examples(inputs: TrainingInputs) -> list[Example]:
    tables = [table for table in (inputs.triples, inputs.examples) if table is not None]
    return [Example(*row) for table in tables for row in table.select("idiom", *ROLES).rows()]
