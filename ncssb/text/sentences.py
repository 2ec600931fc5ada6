"""Splitting text into sentences by regular expression.

polars' regex engine has no look-around, so the splitter makes three kinds of pass. It splits where
the neighboring words prove a boundary, masks the spaces that are not boundaries, such as the one in
"Mr. Hyde", and then splits at the remaining candidates.
"""

import polars as pl


def _match_any(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


_BOUNDARY, _MASKED_SPACE = "\x00", "\x01"
_CLOSING_MARK = r"""(?:["'”’“«»›)\]_]| »)"""
_OPENING_MARK = r"""(?:« |["'“‘„«»‹¿¡(\[_])"""
_NOTE_MARKER = r"(?: ?\[[0-9]{1,4}\]|[\[{][^\]}\x00]{1,16}[\]}]|\([0-9]{1,3}\)|[*†‡¹²³⁰⁴-⁹])"
_WORD_START = r"(?:(?-u:\b)|_)"

# Abbreviations that precede the word that they modify, so they do not end a sentence.
_PREFIXES = _match_any(r"""
    Mr Mrs Ms Mx Messrs Mme Mlle MM Dr Drs Prof Rev Revd Hon Rt St Ste Mt Ft Capt Col Gen Lieut Lt
    Maj Sgt Serg Cpl Pvt Cmdr Cdr Brig Adm Gov Sen Rep Pres Supt Insp Det Asst Atty Fr Msgr Mons Sig
    Wm Geo Chas Thos Jas Jno Robt MR MRS DR ST REV viz vs v cf Cf e\.g i\.e E\.g incl excl esp
    approx trans feat attn
""")
# Abbreviations that end a sentence only if a typical first word follows.
_NAME_PARTS = _match_any("""
    Inc Ltd Co Corp Bros Jr Sr Esq Dept Univ Assn Assoc Inst Govt Intl Natl Mfg Ave Blvd Rd
""")
_NUMBER_ABBREVIATIONS = _match_any("""
    No Nos no Vol vol Vols vols Chap chap Ch ch Fig fig Figs figs pp p Art art Sec sec ver Eq eq Op
    op Apt Tel tel ext para est ca c Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec
""")
_TIME_QUALIFIERS = (
    r"(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|January|February|March|April|June|July|August"
    r"|September|October|November|December|Eastern|Central|Pacific|[A-Z]{1,3}T|UTC)(?-u:\b)"
)
# Words after which a capital letter is a label or a numeral, not an initial.
_LABELS = _match_any("""
    [Pp]lan [Vv]itamin [Gg]rade [Tt]ype [Ee]xhibit [Aa]ppendix [Ss]ection [Oo]ption [Gg]roup
    [Cc]lass [Cc]ategory [Bb]lock [Gg]ate [Pp]latform [Tt]erminal [Rr]ow [Cc]olumn [Ss]ize [Zz]one
    [Ll]etter [Ff]igure [Tt]able [Pp]oint [Mm]odel [Ss]eries [Ll]evel [Pp]hase [Hh]epatitis [Rr]oom
    [Gg]eneration Chapter Part Book Volume Act War Charles Elizabeth Napoleon marked labell?ed an
""")
_THIRD_PERSON_STARTERS = """
    The He She It They We You But And Then There This That These Those His Her Its Their Our My Your
    No Nobody Nothing None Everyone Everybody Everything Someone Somebody Something A An
"""
_SENTENCE_STARTERS = _match_any(f"""{_THIRD_PERSON_STARTERS}
    I When In What If How Why Who Where Which While After Before As At By For From On Of To With
    Without Since Until Although Though Because However Yet Or Nor Not Now Here So Thus Later Once
    Today Yesterday Tomorrow Meanwhile Perhaps All Some Many Most Few Both Each Every One Two Other
    Such Only Even Also Is Are Was Were Did Does Can Could Would Should Have Has Had Let Please
    During Despite Instead Finally Never Anyone Neither Several People Next Last Soon Yes Oh
""")

_NAME = r"[A-ZÀ-Þ][a-zA-Zß-ÿ'’-]+"
_SPEAKER = rf"(?:I|(?:(?:{_NAME}|[A-Z])\.?[ \x01]){{0,2}}{_NAME})"
_SPEECH_VERBS = _match_any("""
    ask(?:ed|s) crie[ds] replie[ds] exclaim(?:ed|s) shout(?:ed|s) whisper(?:ed|s) [ie]nquire[ds]
    murmur(?:ed|s) mutter(?:ed|s) yell(?:ed|s) scream(?:ed|s) groaned moaned gasped growled roared
    shrieked sobbed wailed pleaded retorted stammered hissed queried protested grumbled bellowed
    snarled sneered blurted sighed insisted wondered interrupted squealed whined howled scoffed
""")
# These often start a sentence of their own, as in "Tom called the police" or "Tom said nothing".
_AMBIGUOUS_VERBS = _match_any("""
    said says answered demanded called calls added repeated thought snapped barked laughed begged
    echoed urged warned ordered continued began suggested declared remarked observed responded
    breathed teased chuckled grunted snorted objected agreed persisted announced commanded mused
    questioned panted cheered complained
""")
_ADVERBIALS = _match_any("""
    [a-z]+ly to with in from at as after across over through again aloud back out down up and when
    while once under
""")
_SPEECH_TAG = (
    rf"{_SPEAKER} (?:[a-z]+ly |had )?"
    rf"(?:{_SPEECH_VERBS}(?-u:\b)|{_AMBIGUOUS_VERBS}(?:[.,;:]| {_ADVERBIALS}(?-u:\b)))"
)


def _build_rule(separator: str, *contexts: tuple[str, str]) -> tuple[str, str]:
    """Return a regex and a replacement that put `separator` for the space in any of `contexts`."""
    pattern = "|".join(f"({before}) ({after})" for before, after in contexts)
    before, after = (
        "".join(f"${{{2 * index + group}}}" for index in range(len(contexts))) for group in (1, 2)
    )
    return pattern, before + separator + after


_RULES = (
    (r"\n\s*\n", _BOUNDARY),
    (r"\s\s+|[^\S ]", " "),
    _build_rule(
        _BOUNDARY,
        (rf"(?:[A-Z]|St|{_NAME_PARTS})\.", rf"{_SENTENCE_STARTERS}[ ,'’]|[\"“«]"),
        (rf"(?-u:\b){_LABELS} [A-Z]\.", r"[A-Z][a-z]"),
        (rf"[!?]{_CLOSING_MARK}+", f"{_match_any(_THIRD_PERSON_STARTERS)} "),
    ),
    # "I." is far more often the pronoun than an initial, except next to a name or another initial.
    _build_rule(_MASKED_SPACE, (rf"{_WORD_START}(?:{_PREFIXES}|{_NAME_PARTS}|[A-HJ-Z])\.", "")),
    _build_rule(
        _MASKED_SPACE,
        (rf"{_WORD_START}{_NUMBER_ABBREVIATIONS}\.", r"[0-9]|[IVXLC]+[.,;]"),
        (r"(?-u:\b)I\.", r"[A-Z]\."),
        (r"(?:[A-Z][a-z]+ |\x01)I\.", "[A-Z]"),
        (r"[ap]\.m\.", _TIME_QUALIFIERS),
        (rf"[!?…]{_CLOSING_MARK}+", _SPEECH_TAG),
    ),
    _build_rule(
        _BOUNDARY,
        (rf"[.!?…](?:{_CLOSING_MARK}|{_NOTE_MARKER})*", rf"{_OPENING_MARK}*[\p{{Lu}}0-9]"),
    ),
)


def split_sentences(text: pl.Expr) -> pl.Expr:
    """Split each value of the string expression `text` into sentences.

    Returns:
        An expression for a list of non-empty sentences, each on one line with single spaces.
    """
    for pattern, replacement in _RULES:
        text = text.str.replace_all(pattern, replacement)
    segments = text.str.replace_all(_MASKED_SPACE, " ", literal=True).str.split(_BOUNDARY)
    sentence = pl.element().str.strip_chars()
    return segments.list.eval(sentence).list.filter(pl.element() != "")


def null_unless_has_letters(sentence: pl.Expr) -> pl.Expr:
    """Replace each `sentence` that has no letters, such as a page number, with null."""
    return pl.when(sentence.str.contains(r"\p{L}")).then(sentence)
