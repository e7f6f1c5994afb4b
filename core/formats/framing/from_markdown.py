"""A framing's fields from Markdown, reStructuredText or plain text."""

import re
from collections.abc import Iterator
from itertools import groupby

from plenum.core.formats.framing.draft import Draft
from plenum.core.formats.framing.headings import FIELDS, LISTS
from plenum.core.formats.framing.items import Item, read_items
from plenum.core.formats.framing.markup import plain
from plenum.core.formats.framing.outline import BOLD, BULLET, RULE, Line, Section, joined

_ASKS = re.compile(r"[?？؟][*_\"”)]{0,3}(?:\s|$)|？")
_OPTION_HEADING = re.compile(r"(?i)\W{0,2}(?:option|alternative) ?[A-I\d]\b")
_NOT_AN_OPTION = re.compile(r"(?i)\W*(notes?|comparison( \w+)?|summary|overview|references|links|open questions)\W*$")


def asks(text: str) -> bool:
    return _ASKS.search(text) is not None


def paragraphs(lines: list[Line]) -> list[list[Line]]:
    runs = groupby(lines, key=lambda line: line.code or bool(line.text and not RULE.match(line.text)))
    return [list(run) for filled, run in runs if filled]


def take_title(draft: Draft, sections: list[Section]) -> None:
    """Find the title, and leave what is under it as a section with no heading."""
    opening = []
    for section in sections[1:]:
        if section.role in FIELDS:
            break
        opening.append(section)
    # "Decision: X" is a title at the top of a file, and an outcome under another title with a status.
    named = [section for section in sections if section.role == "title"]
    if not any(section.role == "status" for section in opening[:2]) or opening[0].role == "outcome":
        named += [section for section in opening if section.role == "outcome" and section.inline]
    unknown = [section for section in opening if section.role is None and not section.inline]
    fields = min((section.level for section in sections if section.role in FIELDS), default=BOLD)
    if named and (first := next((line for line in named[0].body if line.text), None)):
        found = named[0]
        found.body.remove(first)
        draft.title = first
    elif (
        unknown
        and (unknown[0] is opening[0] or unknown[0].level == 1)
        and (not draft.title or unknown[0].level < fields)
    ):
        found = unknown[0]
        draft.title = Line(found.line, found.heading)
    else:
        blocks = paragraphs(sections[0].body)
        if not draft.title and sections[1:] and blocks and _could_be_title(blocks[0]):
            sections[0].body.remove(blocks[0][0])
            draft.title = blocks[0][0]
        return
    found.heading, found.role, found.level, found.inline = "", None, 0, False


def _could_be_title(block: list[Line]) -> bool:
    text = block[0].text
    listed = BULLET.match(text) and not text[0].isdigit()
    return len(block) == 1 and len(text) <= 120 and not text.endswith((".", ":")) and not listed


def fill_from_sections(draft: Draft, sections: list[Section]) -> None:
    if not draft.question and not draft.record and not any(section.role == "question" for section in sections):
        _find_question(draft, sections)
    listed = any(section.role == "options" for section in sections)
    for section, children in _families(sections):
        role = section.role
        if role == "alternatives":
            role = None if listed else "options"
        if role == "question" and not (draft.record and (draft.question or not section.text())):
            _question(draft, section)
        elif role in LISTS:
            _list(draft, section, children, role)
        elif role == "pros-and-cons":
            draft.add_prose(section.body, section.heading)
            draft.about_options += children
        elif role is None and _OPTION_HEADING.match(section.heading):
            folded = _folded([section, *children])[0]
            if listed:
                draft.about_options.append(folded)
            else:
                draft.lists["options"].append(Item(folded.heading, folded.line, folded.body))
        elif role == "context" or not section.heading:
            draft.add_prose(section.body)
        else:
            draft.note_placeholders(section.body)
            between = ": " if section.inline else "\n"
            draft.add_context(section.line, f"{section.heading}{between}{section.text()}".strip())


def _families(sections: list[Section]) -> Iterator[tuple[Section, list[Section]]]:
    """Each section, with the sub-sections that are its entries."""
    index = 0
    while index < len(sections):
        section, end = sections[index], index + 1
        is_option = section.role is None and bool(_OPTION_HEADING.match(section.heading))
        if is_option or section.role in (*LISTS, "alternatives", "rejected", "pros-and-cons"):
            while end < len(sections) and _belongs(sections[end], section, sections[index + 1]):
                end += 1
        children = sections[index + 1 : end]
        yield section, children if is_option else _folded(children)
        index = end


def _belongs(section: Section, parent: Section, first: Section) -> bool:
    if section.level <= parent.level:
        return False
    deeper = section.level > first.level and section.level < BOLD
    return deeper or (
        section.role not in (*FIELDS, "alternatives", "rejected", "pros-and-cons") and section.level < BOLD
    )


def _folded(sections: list[Section]) -> list[Section]:
    """The top-level sections, each with the deeper ones as part of its text."""
    tops: list[Section] = []
    for section in sections:
        if tops and section.level > tops[-1].level:
            tops[-1].body += [Line(section.line, section.heading), *section.body]
        else:
            body = section.body[section.inline :]
            heading = f"{section.heading}: {section.body[0].text}" if section.inline else section.heading
            tops.append(Section(heading, None, section.level, section.line, body))
    return tops


def _question(draft: Draft, section: Section) -> None:
    blocks = paragraphs(section.body)
    block = next((block for block in blocks if asks(joined(block)) and not block[0].code), blocks[0] if blocks else [])
    # A list straight under the question is about it, and no part of it.
    block = block[: next((at for at, line in enumerate(block) if at and BULLET.match(line.text)), len(block))]
    text = " ".join(line.text.strip().removeprefix("> ") for line in block)
    if mark := BULLET.match(text):
        text = text[mark.end() :]
    if (wrapped := re.fullmatch(r"(\*\*|\*|__|_)([^*_]+)\1", text)) is not None:
        text = wrapped[2]
    draft.ask(block[0].number if block else section.line, text)
    start = section.body.index(block[0]) if block else 0
    draft.add_prose(section.body[:start])
    draft.add_prose(section.body[start + len(block) :])


def _find_question(draft: Draft, sections: list[Section]) -> None:
    """With no heading for it, the question is the title, or is in the opening text."""
    if draft.title and asks(draft.title.text):
        draft.ask(draft.title.number, plain(draft.title.text))
        return
    stand_ins = ("", "decision", "problem", "problem statement", "the problem", "questions", "issue")
    for section in sections:
        bare = len(sections) == 1 and not draft.title
        if section.heading.casefold() in stand_ins and (bare or asks(section.text())) and section.text():
            section.role = "question"
            return


def _list(draft: Draft, section: Section, children: list[Section], role: str) -> None:
    body = section.body
    if section.inline and role != "constraints" and (flow := re.fullmatch(r"\[([^\[\]]+,[^\[\]]+)\]", body[0].text)):
        body = [Line(body[0].number, flow[1]), *body[1:]]
    items, prose = read_items(body, role)
    marked = any(BULLET.match(line.text) or line.text.startswith("|") for line in body)
    if (children and not marked and not section.inline) or (draft.record and not marked and _is_prose(items)):
        items, prose = [], body
    draft.lists[role] += items
    draft.add_prose(prose, f"{section.heading}:" if not items else "")
    for child in children:
        grouped = any(BULLET.match(line.text) for line in child.body) and not re.search(r"\d", child.heading)
        if _NOT_AN_OPTION.match(child.heading):
            draft.add_prose(child.body, child.heading)
        elif role == "options" and items:
            draft.about_options.append(child)
        elif role in ("options", "dossiers", "stakeholders") or (
            role in ("criteria", "perspectives") and not items and not grouped
        ):
            draft.lists[role].append(Item(re.sub(r"^\d+(\.\d+)*[.)] ", "", child.heading), child.line, child.body))
        elif role == "constraints" or not items:
            entries, rest = read_items(child.body, role)
            draft.add_prose(rest, child.heading)
            if entries:
                draft.lists[role] += entries
                draft.add_context(child.line, f"{child.heading}: {'; '.join(entry.text for entry in entries)}")
            elif not joined(rest):
                draft.lists[role].append(Item(child.heading, child.line))
        else:
            draft.add_context(child.line, f"{child.heading}\n{child.text()}".strip())


def _is_prose(items: list[Item]) -> bool:
    return len(items) == 1 or any(len(item.text.split()) > 10 or item.text.endswith(".") for item in items)
