"""The options of a record that has no heading for them, and lists them in its context."""

import re
from itertools import pairwise, takewhile

from plenum.core.formats.framing.decided.candidates import gather
from plenum.core.formats.framing.decided.choice import winner_among
from plenum.core.formats.framing.decided.sections import Family
from plenum.core.formats.framing.decided.verdicts import blocks, sentences
from plenum.core.formats.framing.decided.withholding import Withholding
from plenum.core.formats.framing.decided.words import pattern
from plenum.core.formats.framing.outline import BULLET, Line, Section

_MOST_TRIES = 20
"""Each reads the rest of its section."""
_SETTINGS = r"\b(?:config\w*|command.line|cli|compiler|<turned down>) (?:options|alternatives)"


def offered_in(sections: list[Section], outcome: list[Line]) -> list[Family]:
    """Takes out of the context a list that follows a line such as "There are two options:".

    After vaguer words, such as "two ways", the decision must take one of its entries.
    """
    tries = 0
    for section in sections:
        body, end = section.body, 0
        for block in blocks(body) if section.role == "context" else ():
            end += len(block)
            text = " ".join(line.text.strip() for line in block)
            said = (sentences(text) or [""])[-1]
            if block[0].code or BULLET.match(text) or pattern(_SETTINGS).search(said):
                continue
            plainly = pattern("<offering>").search(said) and said.rstrip("*_ ").endswith((":", "："))
            if not pattern("<offering>|<ways>").search(said) or (tries := tries + 1) > _MOST_TRIES:
                continue
            entries = _list_at(body[end:])
            family = Family(Section("the context's options", "options", section.level, block[-1].number, entries))
            if sum(bool(BULLET.match(line.text)) and line.text[0] != " " for line in entries) < 2:
                continue
            if plainly or winner_among(gather([family], Withholding(()), frozenset())[0], "", outcome[:4], ""):
                section.body = body[:end] + body[end + len(entries) :]
                return [family]
    return []


def _list_at(lines: list[Line]) -> list[Line]:
    """The list that they start with. A numbered one may have a paragraph after each entry."""
    first = next((line.text for line in lines if line.text), "")
    indent, first = first[: len(first) - len(first.lstrip())], first.lstrip()
    lines = [line._replace(text=line.text.removeprefix(indent)) for line in lines]
    starts = [at for at, line in enumerate(lines) if not line.code and re.match(r"\d+[.)] ", line.text)]
    counted = list(takewhile(lambda each: lines[each[1]].text.startswith(str(each[0])), enumerate(starts, 1)))
    last = counted[-1][1] if counted and first[0].isdigit() else 0
    spaced = any(line.text[:1].isalpha() and not above.text for above, line in pairwise(lines[:last]))
    entries: list[Line] = []
    for block in blocks(lines) if BULLET.match(first) else ():
        if block[0].text[:1].strip() and not BULLET.match(block[0].text):
            if len(entries) > last and not spaced:
                break
            spaced = spaced and len(entries) <= last
            block = [line._replace(text=f"   {line.text}") for line in block]
        entries += block
    return entries
