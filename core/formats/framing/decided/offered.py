"""The options of a record that has no heading for them, and lists them in its context."""

import re
from itertools import pairwise, takewhile

from plenum.core.formats.framing.decided.sections import Family
from plenum.core.formats.framing.decided.verdicts import blocks, sentences
from plenum.core.formats.framing.decided.words import pattern
from plenum.core.formats.framing.outline import BULLET, Line, Section

_SETTINGS = r"\b(?:config\w*|command.line|cli|compiler|<turned down>) (?:options|alternatives)"


def offered_in(sections: list[Section]) -> list[Family]:
    """Takes out of the context a list that follows a line such as "There are two options:"."""
    for section in sections:
        body = section.body
        for at, lead in enumerate(body if section.role == "context" else ()):
            if lead.code or BULLET.match(lead.text) or not lead.text.rstrip("*_ ").endswith((":", "：")):
                continue
            said = sentences(lead.text)[-1]
            if not pattern("<offering>").search(said) or pattern(_SETTINGS).search(said):
                continue
            entries = _list_at(body[at + 1 :])
            if sum(bool(BULLET.match(line.text)) and line.text[0] != " " for line in entries) > 1:
                section.body = body[: at + 1] + body[at + 1 + len(entries) :]
                return [Family(Section("the context's options", "options", section.level, lead.number, entries))]
    return []


def _list_at(lines: list[Line]) -> list[Line]:
    """The list that they start with. A numbered one may have a paragraph after each entry."""
    first = next((line.text for line in lines if line.text), "")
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
