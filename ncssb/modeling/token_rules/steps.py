"""Normalizer steps that apply any number of rules in a fixed number of passes.

A `Replace` step has one constant replacement, and every text and every added token passes through
every step. One step per rule would therefore make loading quadratic. Instead, each rule has a code
of two characters, and the steps are:

1. Insert a code table, which lists all code characters, after each match.
2. Delete the part of the table between the two characters of the matching rule's code.
3. Delete the rest of the table.
4. If the rule has a slot, move the code before the slot's filler, and delete the idiom's words.
5. Otherwise, just delete the idiom's words.
6. Look up each code's tokens, and delete the delimiters.
"""

import json
from collections.abc import Sequence
from typing import Any

from tokenizers import Regex, normalizers

from ncssb.modeling.token_rules.charsmap import build_charsmap
from ncssb.modeling.token_rules.expressions import (
    WORD_END,
    Branch,
    complete_expression,
    format_elements,
    format_search,
    join_alternatives,
)
from ncssb.modeling.token_rules.rules import Rule

# Delimiters of a code. Unicode reserves these noncharacters for a program's internal use.
_OPEN, _OPEN_MOVED, _CLOSE = "\ufdd0", "\ufdd1", "\ufdd2"
# A code is a private-use character and a combining mark, which form one grapheme cluster.
_FIRST_BASE, _FIRST_MARK, _MARK_COUNT = 0xE100, 0x300, 64
_BASE, _MARK = r"[\x{e100}-\x{f8ff}]", r"[\x{300}-\x{33f}]"
_SELECT_CODE = r".*?{}\K.*?(?={})"
_TRIM_TABLE = (
    f"[{_OPEN}{_OPEN_MOVED}]\\K{_BASE}+(?={_BASE}{_MARK})",
    f"[{_OPEN}{_OPEN_MOVED}]{_BASE}{_MARK}\\K{_MARK}+",
)
_DELIMITERS = f"[{_OPEN}{_OPEN_MOVED}](?=\\[idiom)|{_CLOSE}(?<=\\].)"


def build_steps(rules: Sequence[Rule]) -> list[normalizers.Normalizer]:
    """Return the steps that apply `rules`. Of two rules with equal ranks, the earlier applies."""
    codes = [
        chr(_FIRST_BASE + index // _MARK_COUNT) + chr(_FIRST_MARK + index % _MARK_COUNT)
        for index in range(len(rules))
    ]
    table = "".join(dict.fromkeys([code[0] for code in codes] + [code[1] for code in codes]))
    branches = [_create_branch(rule, format_elements(rule.elements)) for rule in rules]
    selections = [
        branch._replace(remainder=branch.remainder + _OPEN + _SELECT_CODE.format(*code))
        for branch, code in zip(branches, codes, strict=True)
    ]
    search = format_search(branches)
    slot_rules = [(rule, code) for rule, code in zip(rules, codes, strict=True) if rule.filler]
    replacements = {code: rule.replacement for rule, code in zip(rules, codes, strict=True)}
    return [
        _replace(complete_expression(rf"{search}{WORD_END}\K"), _OPEN + table + _CLOSE),
        _replace(complete_expression(format_search(selections))),
        *map(_replace, _TRIM_TABLE),
        *(_build_slot_steps(slot_rules, table) if slot_rules else ()),
        # A tokenizer would emit a separate token for the space before the idiom.
        _replace(complete_expression(f" ?{search}(?={_OPEN})")),
        normalizers.Precompiled(build_charsmap(replacements)),
        _replace(_DELIMITERS),
    ]


def remove_steps(steps: Sequence[normalizers.Normalizer]) -> list[normalizers.Normalizer]:
    """Return `steps` without those that `build_steps` returned."""
    indices = [i for i, step in enumerate(steps) if _has_delimiter(step)]
    return [*steps[: indices[0]], *steps[indices[-1] + 1 :]] if indices else list(steps)


def get_regex(step: normalizers.Normalizer) -> str:
    """Return the regular expression of a `Replace` step, or "" if `step` has none."""
    state: Any = step.__getstate__()
    return str(json.loads(state).get("pattern", {}).get("Regex", ""))


def _has_delimiter(step: normalizers.Normalizer) -> bool:
    return isinstance(step, normalizers.Replace) and _OPEN in step.content + get_regex(step)


def _build_slot_steps(
    slot_rules: Sequence[tuple[Rule, str]], table: str
) -> list[normalizers.Normalizer]:
    heads, tails = [], []
    for rule, code in slot_rules:
        head, filler, tail = map(format_elements, (rule.head, rule.filler, rule.tail))
        heads.append(_create_branch(rule, f"{head}(?={filler}{tail}{_OPEN}{code})"))
        tails.append(rf"{code}{_CLOSE}{filler}\K{tail}")
    copy_code = f"{_OPEN_MOVED}(?=[^{_OPEN}]*{_OPEN}(.)(.))" + _SELECT_CODE.format(r"\1", r"\2")
    return [
        _replace(complete_expression(f" ?{format_search(heads)}"), _OPEN_MOVED + table + _CLOSE),
        _replace(copy_code),
        *map(_replace, _TRIM_TABLE),
        _replace(complete_expression(f"{_OPEN_MOVED}{join_alternatives(tails)}{_OPEN}..{_CLOSE}")),
    ]


def _create_branch(rule: Rule, remainder: str) -> Branch:
    return Branch(rule.rank, rule.first_word, remainder, rule.follows_possessive)


def _replace(expression: str, content: str = "") -> normalizers.Normalizer:
    return normalizers.Replace(Regex(expression), content)
