"""Serializing a lookup table in the format of SentencePiece's precompiled character map."""

import struct
from collections.abc import Mapping

_BLOCK_SIZE = 256
_HAS_VALUE_FLAG = 1 << 8
_IS_VALUE_FLAG = 1 << 31
_OFFSET_SHIFT = 10


def build_charsmap(replacements: Mapping[str, str]) -> bytes:
    """Return the argument with which `normalizers.Precompiled` applies `replacements`.

    The map is a double-array trie of the keys' UTF-8 bytes, then the null-terminated values. A
    node's child for a byte is at the index `base ^ byte`, and a leaf's value is at `base`.

    Args:
        replacements: Each key is one grapheme cluster of at most 5 bytes, and is no other's prefix.
    """
    units = [_BLOCK_SIZE << _OFFSET_SHIFT] + [0] * (2 * _BLOCK_SIZE - 1)
    bases = {b"": _BLOCK_SIZE}
    value_base = _allocate_units(units, len(replacements))
    values = bytearray()
    for value_index, (key, value) in enumerate(replacements.items(), value_base):
        encoded = key.encode()
        for length, byte in enumerate(encoded, 1):
            if (prefix := encoded[:length]) not in bases:
                is_leaf = prefix == encoded
                bases[prefix] = value_index if is_leaf else _allocate_units(units, _BLOCK_SIZE)
                index = bases[prefix[:-1]] ^ byte
                offset = index ^ bases[prefix]
                units[index] = offset << _OFFSET_SHIFT | _HAS_VALUE_FLAG * is_leaf | byte
        units[value_index] = _IS_VALUE_FLAG | len(values)
        values += value.encode() + b"\0"
    return struct.pack(f"<I{len(units)}I", 4 * len(units), *units) + values


def _allocate_units(units: list[int], count: int) -> int:
    """Append whole blocks with at least `count` empty units, and return the first one's index."""
    start = len(units)
    units += [0] * (count + -count % _BLOCK_SIZE)
    return start
