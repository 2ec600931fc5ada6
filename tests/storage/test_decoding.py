import pytest

from ncssb.storage.decoding import decode_text


@pytest.mark.parametrize("stray", ["£", "ñ", "’"])
@pytest.mark.parametrize("text", ["“Voilà,” said Zoë…", "Dvořák in Москва and 東京"])
def test_stray_byte_does_not_change_other_characters(text, stray):
    assert decode_text(f"{text} a".encode() + stray.encode("cp1252") + b"b") == f"{text} a{stray}b"


def test_windows_1252_that_resembles_utf8_is_unchanged():
    text = "THE CAFÉ’S “CAFÉ” sign is passé."
    assert decode_text(text.encode("cp1252")) == text
