"""Tells a decision record or an RFC from a framing. The `decided` package reads them."""

import re
from pathlib import PurePath

from plenum.core.formats.framing.draft import Draft
from plenum.core.formats.framing.headings import FIELDS, heading_key, role_of
from plenum.core.formats.framing.outline import BOLD, Line, Section

REVISITED = "Revisited on"
"""Starts the line that a revisit adds to the earlier record."""
LINK_BACK = re.compile(rf"(?m)^{REVISITED} [\d-]{{10}} in \[\S+\)\.$")

_NUMBERED = re.compile(r"(?i)(?:\w+-)?adr[-_ ]?\d|\d{3,4}[-_](?!\d\d-)|\d{1,4}\. ")
_MADR_HEADINGS = ("context and problem statement", "considered options", "decision drivers")
_FIELD = re.compile(r"[\s|*_:+-]{0,8}([^\W\d_][^:|*_]{1,30})[*_]{0,2} {0,40}[:：|]")
_PROPOSAL_HEADER = re.compile(r"(?im)^(?:PEP: \d|\W{0,4}(?:RFC PR|Feature Name)\W{0,2}:)")
_PROPOSAL_PARTS = (
    {"summary", "abstract"},
    {"motivation", "background", "rationale"},
    {"detailed design", "design", "design details", "guide level explanation", "specification", "proposal"},
    {"drawbacks", "alternatives", "rationale and alternatives", "rejected ideas", "unresolved questions"},
)


def is_proposal(draft: Draft, sections: list[Section]) -> bool:
    """An RFC, a PEP or the like: one proposal, argued against its alternatives."""
    roles = {section.role for section in sections if section.level < BOLD}
    if draft.question or roles & {"question", "perspectives"}:
        return False
    if _PROPOSAL_HEADER.search(draft.text[:600]):
        return True
    keys = {heading_key(section.heading) for section in sections}
    # A framing may have a summary, a background and alternatives too, but it asks, and designs nothing.
    asks = any(section.heading.endswith(("?", "？")) for section in sections[:2])
    if asks or not keys & {"motivation", *_PROPOSAL_PARTS[2]}:
        return False
    summary, *others = (bool(keys & part) for part in _PROPOSAL_PARTS)
    return "outcome" not in roles and summary + sum(others) > 2 and (summary or "options" not in roles)


def has_y_statement(text: str) -> bool:
    opens = r"(?is)(?:^|\n)[\s>*_-]{0,8}(?:in the context of|im kontext|dans le contexte|en el contexto|no contexto)\b"
    decides = r"[^?]{1,900}?\b(?:we(?: have)? (?:decided|chose|opted)|wir uns|avons décidé|avons choisi|decidimos)\b"
    return "ontext" in text and re.search(opens + decides, text) is not None


def names_a_record(draft: Draft) -> bool:
    """Its title or its file has a record's number."""
    return bool(_NUMBERED.match(draft.title.text if draft.title else "") or _NUMBERED.match(PurePath(draft.file).name))


def is_record(draft: Draft, sections: list[Section], has_status: bool) -> bool:
    roles = {section.role for section in sections}
    has_status = has_status or "status" in roles or any(_tells_outcome(line) for line in _opening(sections))
    outcomes = [section for section in sections if section.role == "outcome" and section.text()]
    named = re.search(r"(?i)\badr\b|decision record", f"{PurePath(draft.file).name} {draft.title and draft.title.text}")
    if has_status and "perspectives" not in roles and (named or "aftermath" in roles):
        return True
    if "question" in roles or draft.question:
        return any(has_status or heading_key(section.heading) != "decision" for section in outcomes)
    if any(not section.text().rstrip("*_").endswith(("?", "？")) for section in outcomes):
        return True
    labelled = (section.heading.rpartition(" - ")[2] for section in sections if " - " in section.heading)
    if "perspectives" not in roles and (has_y_statement(draft.text) or "outcome" in map(role_of, labelled)):
        return True
    if outcomes or not draft.title or "perspectives" in roles:
        return False
    if any(heading_key(section.heading) in _MADR_HEADINGS for section in sections):
        return True
    if re.match(r"(?i)\W*decision\W", draft.text.split("\n")[draft.title.number - 1]):
        return False
    headed = [section for section in sections if section.heading and section.level < BOLD]
    # Headings that are all unknown are most likely a record in another language.
    foreign = len(headed) > 1 and not roles.intersection(FIELDS) and "?" not in draft.title.text
    return bool(has_status or (names_a_record(draft) and headed) or foreign or "aftermath" in roles)


def _opening(sections: list[Section]) -> list[Line]:
    return [line for section in sections if not section.heading for line in section.body]


def _tells_outcome(line: Line) -> bool:
    """`- Status: accepted`, `| Status | Draft |`, `Chosen option: …` and the like."""
    found = None if line.code else _FIELD.match(line.text)
    return bool(found and role_of(found[1]) in ("status", "outcome"))
