"""The names of alternatives that a record mentions in prose, without what it says against them."""

import re

from plenum.core.formats.framing.decided.verdicts import blocks, is_verdict, sentences
from plenum.core.formats.framing.decided.words import pattern
from plenum.core.formats.framing.items import Item
from plenum.core.formats.framing.markup import plain
from plenum.core.formats.framing.outline import Line

_MENTION = re.compile(
    r"(?i)(?:(?:an|another|one) (?:alternative|option)(?: to .{1,60}?)? (?:could|would|might) have been(?: to)?"
    r"|we (?:also )?(?:considered|evaluated|looked at)) (?P<after>.+)"
    r"|(?P<before>.+?) (?:is|was)(?: also)? not (?:an|a viable) option\b"
)
_ARGUMENT = re.compile(r"(?i)[,;:]| (?:yet|but|which|because|since|would|could|is|was|means|exposes|leaves|requires) ")
_NO_NAME = re.compile(r"(?i)(?:this|that|it|these|those|there|we|no|none|several|many|some|various)\b")
_LONGEST = 8


def is_sentence(text: str) -> bool:
    """Its commas part clauses, and not the names in a list."""
    clause = re.search(r"(?i), (?:but|yet|which|because|since|as|so)\b|\b(?:is|was|were|would|could)\b", text)
    return text.endswith(".") and ":" not in text and bool(clause or _NO_NAME.match(text))


def mentioned(body: list[Line]) -> list[Item]:
    """From "We also considered X, but …" and the like, or from a lone phrase such as "X and Y."."""
    paragraphs = [
        Line(block[0].number, plain(" ".join(line.text.strip() for line in block)[:600]))
        for block in blocks(body)
        if block[0].text and not block[0].code
    ]
    names = [
        Line(line.number, _ARGUMENT.split(found["after"] or found["before"])[0])
        for line in paragraphs
        if line.text and (found := _MENTION.match(sentences(line.text)[0]))
    ]
    if not names and len(paragraphs) == 1:
        names = _enumerated(paragraphs[0])
    return [
        Item(name[0].upper() + name[1:], line.number)
        for line in names
        if (name := line.text.strip(" .")) and len(name.split()) <= _LONGEST and not _NO_NAME.match(name)
    ]


def _enumerated(paragraph: Line) -> list[Line]:
    text = paragraph.text
    parts = pattern(r",? <joining> |, ").split(text)
    phrase = len(sentences(text)) == 1 and not is_verdict(text) and not pattern("<judging>").search(text)
    bare = all(len(part.split()) <= 4 and not _ARGUMENT.search(f" {part}") for part in parts)
    listing = phrase and bare and len(parts) > 1 and not _NO_NAME.match(text)
    return [Line(paragraph.number, part) for part in parts] if listing else []
