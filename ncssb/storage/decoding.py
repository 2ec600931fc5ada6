"""Decoding the bytes of a text file."""

lazy from bs4.dammit import UnicodeDammit
lazy from ftfy import fix_encoding


def is_binary(content: bytes) -> bool:
    """Return whether UTF-8 `content` starts with more null bytes than a text would have."""
    return content.count(0, 0, 4096) > 8


def decode_text(content: bytes) -> str | None:
    """Decode `content` by its byte-order mark, else as UTF-8, Windows-1252 or a mixture of the two.

    Returns:
        The text, or None if `content` is binary data.
    """
    try:  # the usual case, which does not need the two slow imports
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        decoded = UnicodeDammit(content, user_encodings=["windows-1252", "latin-1"])
        # One stray byte makes UTF-8 decode as Windows-1252. ftfy restores the other characters.
        text = fix_encoding(decoded.unicode_markup or "")
    return None if is_binary(text[:4096].encode()) else text
