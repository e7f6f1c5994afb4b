"""Splits a document into sections, whichever way its headings are typed.

Markdown parsers see no heading in `**Context**`, `Context:` or reStructuredText, so this goes line by line.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from plenum.core.formats.framing.headings import FIELDS, LISTS, nearest_role, role_of

BOLD, LABEL = 7, 8
"""Levels for headings that have no `#`."""

BULLET = re.compile(
    r"(?P<indent> *)(?P<mark>[-*+–—](?= |$)|[•◦▪▫‣●○■·・\uf0b7]|\(?\d{1,3}[.)](?= |$)|\d{1,2}[)）、．]"
    r"|\d{1,2}\.(?=[^\W\d_]{2})|#\.(?= )|-(?=[^\W\d_])) *(?:\[[ xX]\] +)?"
)
RULE = re.compile(r" {0,3}([-=*_~^#+\"'`])(?: ?\1){2,} *$")
_FENCE = re.compile(r" *(?:[-*+] +)?(`{3,}(?=[^`]*$)|~{3,})")
_HASHES = re.compile(r" {0,3}(#{1,6})(?!#)( *)(.*)")
_BOLD = re.compile(r" {0,3}(?:\d{1,2}[.)] )?(\*\*|__)(.{1,120}?)\1 ?([:：]?)(.*)")
_LABEL = re.compile(r"([^\s:：|>*+•-][^:：]{0,60})[:：](?!//)(.*)")


class Line(NamedTuple):
    number: int
    text: str
    code: bool = False


@dataclass
class Section:
    heading: str
    role: str | None
    level: int
    line: int
    body: list[Line] = field(default_factory=list)
    inline: bool = False
    """Its body starts on the heading's own line, as in `Options: a, b`."""

    def text(self) -> str:
        return joined(self.body)


def joined(lines: list[Line]) -> str:
    """The lines as written, less the blank lines and rules around them."""
    filled = [index for index, line in enumerate(lines) if line.code or (line.text and not RULE.match(line.text))]
    return "\n".join(line.text for line in lines[filled[0] : filled[-1] + 1]) if filled else ""


def scan(rows: list[str]) -> list[Line]:
    """Number the lines, mark fenced code and drop comments. A fence or comment that never closes is plain text."""
    last_close = max((index for index, row in enumerate(rows) if "-->" in row), default=-1)
    lines: list[Line] = []
    unclosed: dict[str, int] = {}
    commented = False
    while (index := len(lines)) < len(rows):
        row = rows[index]
        fence = None if commented else _FENCE.match(row)
        if fence and not _underlines(row, lines) and len(fence[1]) < unclosed.get(fence[1][0], 80):
            mark = fence[1]
            ends = (at for at in range(index + 1, len(rows)) if mark in rows[at] and not rows[at].strip(" \t" + mark))
            if end := next(ends, None):
                lines += [Line(at + 1, rows[at].rstrip(), code=True) for at in range(index, end + 1)]
                continue
            unclosed[mark[0]] = len(mark)
        if commented or "<!--" in row:
            row, commented = _uncommented(row, commented, index < last_close)
        lines.append(Line(index + 1, _plain_indent(row.rstrip())))
    return lines


def _plain_indent(row: str) -> str:
    """Tabs and no-break spaces around a list mark or `#` become spaces."""
    if row.isascii() and "\t" not in row:
        return row
    lead = re.match(r"[\s\u200b\ufeff]*(?:(?:#{1,6}|[^\w\s]|\d{1,3}[.)])\s+)?", row)
    end = lead.end() if lead else 0
    return re.sub(r"\s", " ", re.sub("[\u200b\ufeff]", "", row[:end]).expandtabs(4)) + row[end:]


def _underlines(row: str, above: list[Line]) -> bool:
    """reStructuredText underlines with tildes too, to the length of the heading."""
    return bool(above and len(row) > 3 and RULE.match(row) and 0 <= len(row.strip()) - len(above[-1].text) <= 2)


def _uncommented(row: str, inside: bool, closes_later: bool) -> tuple[str, bool]:
    kept: list[str] = []
    at = 0
    while True:
        if inside:
            if (end := row.find("-->", at)) < 0:
                return "".join(kept), True
            at = end + 3
        start = row.find("<!--", at)
        if start < 0 or row.count("`", at, start) % 2 or not (closes_later or row.find("-->", start) >= 0):
            return "".join(kept) + row[at:], False
        kept.append(row[at:start])
        at, inside = start + 2, True


def outline(lines: list[Line]) -> list[Section]:
    """The sections in order. The first has no heading: it is whatever comes before one."""
    return with_labels(marked_sections(lines))


def with_labels(marked: list[Section]) -> list[Section]:
    """The sections, split further at bold and `Label:` lines."""
    taken = {section.role for section in marked}
    sections: list[Section] = []
    parents: list[Section] = []
    for section in marked:
        while parents and parents[-1].level >= section.level:
            parents.pop()
        # Under an option or an outcome, "Constraints:" is a remark about that, and no part of the framing.
        closed = section.role in ("outcome", "aftermath") and not section.inline and len(sections) > 1
        if closed or any(parent.role in ("options", "alternatives", "rejected", "pros-and-cons") for parent in parents):
            sections.append(section)
        else:
            sections += _split_at_labels(section, taken)
        if section.level:
            parents.append(section)
    return sections


def marked_sections(lines: list[Line]) -> list[Section]:
    """Split at `#` headings and underlined ones."""
    sections = [Section("", None, 0, 1)]
    styles = {"=": 1, "-": 2} if any(re.match("#+ ", line.text) for line in lines if not line.code) else {}
    index = 0
    while index < len(lines):
        line, body = lines[index], sections[-1].body
        index += 1
        if line.code or not line.text:
            body.append(line)
        elif (hashes := _HASHES.match(line.text)) and _is_hash_heading(hashes):
            heading = hashes[3].rstrip("#").rstrip() if hashes[3].rstrip("#").endswith(" ") else hashes[3]
            sections.append(_section(heading, len(hashes[1]), line.number))
        elif index < len(lines) and _is_underlined(line, lines[index], body):
            style = lines[index].text.strip()[0]
            if body and body[-1].text == lines[index].text:
                body.pop()
                style *= 2
            level = min(styles.setdefault(style, len(styles) + 1), 6)
            sections.append(_section(line.text.strip(), level, line.number))
            index += 1
        else:
            body.append(line)
    return sections


def _is_hash_heading(hashes: re.Match[str]) -> bool:
    """With no space after it, `#12` is an issue and `#ops` a channel."""
    return bool(hashes[3].strip("# ") and (hashes[2] or len(hashes[1]) > 1 or role_of(hashes[3].partition(":")[0])))


def _is_underlined(line: Line, below: Line, above: list[Line]) -> bool:
    if below.code or not RULE.match(below.text) or RULE.match(line.text) or " " in below.text.strip():
        return False
    if role_of(line.text) and not line.text.startswith(("- ", "* ")):
        return True
    alone = not above or not above[-1].text or above[-1].text == below.text
    # A short rule straight under a sentence or a list is a divider.
    return alone and (below.text[0] == "=" or len(below.text) >= min(len(line.text) - 2, 20)) and len(below.text) > 2


def _section(heading: str, level: int, number: int) -> Section:
    label = _LABEL.match(heading.replace("**", "")) or re.match(r"(\w+) [-–—] (.*)", heading)
    if label and label[2].strip("_ ") and (role := role_of(label[1])):
        if role in ("question", "outcome", "title", "status") or (role in LISTS and "," in label[2]):
            return Section(label[1], role, level, number, [Line(number, label[2].strip())], inline=True)
        return Section(heading, None if role == "context" else role, level, number)
    return Section(heading, role_of(heading) or nearest_role(heading), level, number)


def _split_at_labels(section: Section, taken: set[str | None]) -> list[Section]:
    """Split at bold and `Label:` lines, but for those whose field has a real heading elsewhere."""
    body, section.body = section.body, section.body[: section.inline]
    sections, filled = [section], section.inline
    for line in body[section.inline :]:
        current = sections[-1]
        found = None if line.code or not line.text else _label(line, current)
        if found and _opens_section(found, current, filled, taken):
            sections.append(found)
            filled = found.inline
        else:
            current.body.append(line)
            filled = filled or bool(line.text)
    return sections


def _label(line: Line, current: Section) -> Section | None:
    if bold := _BOLD.match(line.text):
        heading, rest, level = bold[2].strip(), bold[4].strip(), BOLD
        if not rest:
            found = _section(heading.rstrip(":： "), level, line.number)
            return None if line.text[0].isdigit() and not found.role else found
        if not (bold[3] or heading.endswith((":", "：")) or rest[:2] in ("- ", "– ", "— ")) or line.text[0].isdigit():
            return None
        rest = rest[2:] if rest[:2] in ("- ", "– ", "— ") else rest
    elif mark := BULLET.match(line.text):
        # "2. Context" on a line of its own is how word processors number headings.
        heading = line.text[mark.end() :].rstrip(":")
        numbered = line.text[0].isdigit() and len(heading) < 40 and (current.level >= BOLD or current.level <= 1)
        role = role_of(heading) if numbered else None
        own = role in FIELDS and not (current.role in LISTS and BULLET.match(current.heading) is None)
        return Section(line.text, role, LABEL, line.number) if own else None
    elif label := _LABEL.match(line.text):
        heading, rest, level = label[1], label[2].strip(), LABEL
    elif len(line.text) < 40 and (not current.body or not current.body[-1].text) and role_of(line.text):
        alone = line.text[-1] not in ".?" and (current.body or current.role not in LISTS)
        return Section(line.text.strip(), role_of(line.text), LABEL, line.number) if alone else None
    else:
        return None
    heading = heading.rstrip(":： ")
    body = [Line(line.number, rest)] if rest else []
    return Section(heading, role_of(heading), level, line.number, body, inline=bool(rest))


def _opens_section(found: Section, current: Section, filled: bool, taken: set[str | None]) -> bool:
    labelled = current.level >= BOLD
    if found.role and found.role not in taken:
        among_headings = len(taken.intersection(FIELDS)) > 1 and current.level > 1 and not labelled
        return not among_headings or found.role in (*FIELDS, "outcome", "status")
    if not labelled or not filled or current.role is None:
        return labelled and current.role is None and found.level == current.level and not found.inline
    if re.match(r"(?i)(option|alternative) \w\b", found.heading):
        return False
    # An unknown label ends a section that was opened in the same way.
    if found.inline:
        return found.level == current.level and current.inline and current.role != "context"
    return found.level <= current.level and current.role != "context"
