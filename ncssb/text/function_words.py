"""The closed word classes of English, in lower case."""


def _split_words(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = _split_words("a an the")
DETERMINERS = ARTICLES | _split_words("this that these those some any no another each every")
OBJECT_BY_POSSESSIVE = {
    "my": "me",
    "your": "you",
    "his": "him",
    "her": "her",
    "its": "it",
    "our": "us",
    "their": "them",
    "thy": "thee",
    "whose": "whom",
}
POSSESSIVES = frozenset(OBJECT_BY_POSSESSIVE)
NOUN_MARKERS = (DETERMINERS | POSSESSIVES) - {"that", "this", "her"}
"""The determiners that are never pronouns, so that a noun follows them."""
NEGATIONS = _split_words("no not never")
REFLEXIVES = _split_words(
    "myself yourself himself herself itself ourselves yourselves themselves oneself thyself"
)
OBJECT_PRONOUNS = REFLEXIVES | _split_words("me you him her it us them thee 'em")
SUBJECT_PRONOUNS = _split_words("i you he she it we they who thou")
PARTICLES = _split_words("up down out off in on away back over aside around round apart through")
PREPOSITIONS = PARTICLES | _split_words(
    "about above across after against along among at before behind below beneath beside between "
    "beyond by during for from inside into like near of onto outside per since to toward towards "
    "under until upon with within without"
)
CONJUNCTIONS = _split_words(
    "and or but nor as than if because when while where which what how though although so whether"
)
BE_FORMS = _split_words("be am is are was were been being 's 're 'm")
HAVE_FORMS = _split_words("have has had having 've 'd")
MODALS = _split_words("can could will would shall should may might must 'll ca wo cannot")
DO_FORMS = _split_words("do does did")
AUXILIARIES = BE_FORMS | HAVE_FORMS | MODALS | DO_FORMS
FUNCTION_WORDS = (
    DETERMINERS
    | POSSESSIVES
    | OBJECT_PRONOUNS
    | SUBJECT_PRONOUNS
    | PREPOSITIONS
    | CONJUNCTIONS
    | BE_FORMS
    | MODALS
    | {"not", "there"}
)
