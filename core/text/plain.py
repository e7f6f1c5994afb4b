"""Keeps outside text from acting on a terminal."""

import re

# Control codes, lone surrogates, and the marks that reverse the order in which text is drawn.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_BREAKS = re.compile("\r\n|[\r\u2028\u2029]")


def printable(text: str) -> str:
    """The text with each control code shown as a picture of itself. Line ends and tabs stay."""
    return text if text.isprintable() else _UNSAFE.sub(_picture, _BREAKS.sub("\n", text))


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _picture(found: re.Match[str]) -> str:
    code = ord(found[0])
    return chr(0x2400 + code) if code < 0x20 else "\ufffd"
