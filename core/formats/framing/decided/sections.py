"""Sorts a record's sections into those known to come before a decision, and the rest."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from plenum.core.formats.framing.decided.withholding import FILING, OUTCOME, UNKNOWN, Withholding
from plenum.core.formats.framing.decided.words import listed, pattern
from plenum.core.formats.framing.headings import FIELDS, heading_key, role_of
from plenum.core.formats.framing.outline import BOLD, Line, Section

LISTINGS = ("options", "alternatives", "rejected")
OPTION_LABEL = re.compile(
    r"(?i)\W{0,3}(?:option|alternative|alternativa|approach|solution|opción|opção|opzione|variante|вариант|選択肢|方案|案)"
    r" ?#?(\d{1,2}|[A-I])(?![a-z\d])"
)
_ROLES = ("context", "criteria", *LISTINGS, "pros-and-cons", "summary", "aftermath")


@dataclass
class Family:
    """A section and those under it."""

    head: Section
    children: list[Section] = field(default_factory=list)


@dataclass
class Sorted:
    opening: list[Line] = field(default_factory=list)
    """What stands under the title, with no heading of its own."""
    kept: list[Section] = field(default_factory=list)
    about_options: list[Family] = field(default_factory=list)
    put_back: list[Section] = field(default_factory=list)
    outcome: list[Line] = field(default_factory=list)
    summary: list[Line] = field(default_factory=list)


def assign_roles(sections: list[Section]) -> None:
    """Records use more headings than framings do. The first may be a title, so it must match as a whole."""
    for place, section in enumerate(sections[1:]):
        if section.inline or OPTION_LABEL.match(section.heading):
            continue
        label, *rest = re.split(r" [-–—/|] |[:：] ?", section.heading, maxsplit=1)
        if rest and (role := _role(rest[0])) and (place or _role(label)) and _role(label) != "outcome":
            section.role = role
        elif rest and (label.casefold() == "alternative" or (not place and section.role == "aftermath")):
            # "Alternative: poll" is one option, and "Proposal: poll" a title.
            section.role = None
        elif section.role is None:
            section.role = _role(section.heading) or (_compound_role(section.heading) if place else None)


def _role(heading: str) -> str | None:
    key = heading_key(heading)
    return role_of(heading) or next((role for role in _ROLES if key in listed(f"{role} headings")), None)


def _compound_role(heading: str) -> str | None:
    """Such as "Alternatives we evaluated", "Rejected ideas" or "Problem and goals"."""
    key = heading_key(heading)
    key = key.partition(" for ")[0] if " considered for " in key else key
    if "pros and cons" in key and pattern(r"\b<option noun>\b").search(key):
        return "pros-and-cons"
    if pattern(r"\b<option noun>\b").search(key):
        if not pattern(r"\b(?:<turned down>|<option noun>|<option qualifier>)\b").sub("", key).strip():
            if pattern(r"\b<turned down>\b").search(key):
                return "rejected"
            return "alternatives" if re.search("altern|other|autres|o[u]?tras|andere|альтерн", key) else "options"
        if not pattern(r"\b(?:<taken>|<option noun>)\b").sub("", heading).strip(" *:"):
            return "outcome"
    roles = [_role(part) for part in re.split(r" (?:and|und|et|y|e|&) |[/,(（・]", heading)]
    if "outcome" in roles:
        return "outcome"
    if heading.endswith((")", "）")) and len(roles) == 2:
        return roles[0] or roles[1]
    return roles[0] if all(role in ("question", "context", "constraints", "criteria") for role in roles) else None


def sort_sections(
    sections: list[Section], withholding: Withholding, proposal: bool, tells: Callable[[str], bool]
) -> Sorted:
    """`tells` says whether a paragraph gives the outcome away."""
    sorter = _Sorter(withholding, proposal, tells)
    headed = any(0 < section.level < BOLD for section in sections)
    at = 0
    while at < len(sections) and _opens(sections[at], headed):
        section = sections[at]
        if section.inline:
            sorter.found.opening.append(Line(section.line, f"{section.heading}: {section.body[0].text}"))
        sorter.found.opening += section.body[section.inline :]
        at += 1
    for family in families(sections[at:]):
        sorter.place(family, None)
    return sorter.found


def _opens(section: Section, headed: bool) -> bool:
    filing = section.inline and (section.role == "status" or (section.role is None and headed))
    return not section.heading or (filing and section.level >= BOLD)


def families(sections: list[Section]) -> list[Family]:
    found: list[Family] = []
    for section in sections:
        # Bold headings and `Label:` lines have no depth, so one that is known ends the one before.
        if found and 0 < found[-1].head.level < section.level and not (found[-1].head.level >= BOLD and section.role):
            found[-1].children.append(section)
        else:
            found.append(Family(section))
    return found


def as_lines(family: Family) -> list[Line]:
    """Its text, with each sub-heading as a label."""
    lines = list(family.head.body)
    for child in family.children:
        said = child.body[0].text if child.inline else ""
        lines += [Line(child.line, f"**{child.heading.strip('*:： ')}:** {said}".strip()), *child.body[child.inline :]]
    return lines


def as_prose(family: Family) -> list[str]:
    """Its paragraphs, less any code."""
    return "\n".join("" if line.code else line.text for line in as_lines(family)).split("\n\n")


def tells_outcome(label: str) -> bool:
    if role_of(label) in ("outcome", "status", "aftermath"):
        return True
    return bool(pattern("<verdict label>|<verdict>").search(label))


class _Sorter:
    def __init__(self, withholding: Withholding, proposal: bool, tells: Callable[[str], bool]) -> None:
        self.found = Sorted()
        self._withholding, self._proposal, self._tells = withholding, proposal, tells
        self._seen: set[str | None] = set()

    def place(self, family: Family, within: str | None) -> None:
        """`within` is the role of the section above: `unknown` for one that has none, and None at the top."""
        section = family.head
        role = section.role or ("option" if OPTION_LABEL.match(section.heading) else None)
        appendix = heading_key(section.heading) in listed("appendix headings")
        if role is None and within in FIELDS and not appendix and not tells_outcome(section.heading):
            # One that comes to a verdict was written on the way to it.
            role = None if within == "context" and any(map(self._tells, as_prose(family))) else "part"
        if not self._comes_before(role, within):
            self._withhold(family, within)
            return
        self._seen.add(role)
        if role in (*LISTINGS, "pros-and-cons", "option"):
            inner = families(family.children)
            apart = [one for one in inner if role != "option" and _stands_apart(one.head)]
            own = [each for one in inner if one not in apart for each in (one.head, *one.children)]
            self.found.about_options.append(Family(section, own))
            for one in apart:
                self.place(one, None)
        else:
            self.found.kept.append(section)
            for one in families(family.children):
                self.place(one, within if role == "part" else role)

    def _comes_before(self, role: str | None, within: str | None) -> bool:
        if role not in (*FIELDS, *LISTINGS, "pros-and-cons", "option", "part"):
            return False
        if within is None or within in FIELDS:
            # Constraints that follow a decision are often those that it brings.
            late = "outcome" in self._seen and "context" in self._seen
            return not late or role in (*LISTINGS, "pros-and-cons", "option", "criteria", "question")
        if self._proposal:
            return role in ("alternatives", "rejected")
        if within == "unknown" and "outcome" not in self._seen:
            return True
        return role in (*LISTINGS, "criteria") and role not in self._seen

    def _withhold(self, family: Family, within: str | None) -> None:
        section, role = family.head, family.head.role
        if role == "summary" and not self.found.summary:
            self.found.summary = section.body
        if role == "outcome" or (within == "outcome" and role is None):
            self.found.outcome += [Line(section.line, section.heading)] * (role is None) + [*section.body]
            self._seen.add("outcome")
        why = FILING if role == "status" else OUTCOME if role in ("outcome", "aftermath") else UNKNOWN
        inner = within is not None and within not in FIELDS
        filled = section.text() or family.children
        if filled and not inner and not self._withholding.holds(section.heading or "text", section.line, why):
            self.found.put_back += [section, *family.children]
            return
        below = role if role in ("outcome", "aftermath") else within if inner else "unknown"
        for one in families(family.children):
            self.place(one, below)


def _stands_apart(section: Section) -> bool:
    return section.role in (*LISTINGS, "pros-and-cons", "outcome", "criteria", "context", "constraints")
