"""An existing decision record as a framing: the earlier outcome is set aside, so that it cannot sway the seats."""

import re
from pathlib import PurePath

from plenum.core.formats.framing.draft import Draft
from plenum.core.formats.framing.headings import FIELDS, heading_key, role_of
from plenum.core.formats.framing.markup import plain
from plenum.core.formats.framing.model import Framing
from plenum.core.formats.framing.outline import BOLD, Line, Section

REVISITED = "Revisited on"
"""Starts the line that a revisit adds to the earlier record."""
LINK_BACK = re.compile(rf"(?m)^{REVISITED} [\d-]{{10}} in \[\S+\)\.$")

_NUMBERED = re.compile(r"(?i)(?:\w+-)?adr[-_ ]?\d|\d{3,4}[-_](?!\d\d-)|\d{1,4}\. ")
_MADR_HEADINGS = ("context and problem statement", "considered options", "decision drivers")
_FIELD = re.compile(r"[\s|*_:+-]{0,8}([^\W\d_][^:|*_]{1,30})[*_]{0,2} {0,40}[:：|]")
_VERDICT = re.compile(
    r"(?i) ?(?:[*_]{0,2}[(\[](?:chosen|selected|accepted|preferred|recommended|rejected|winner|gewählt|verworfen)"
    r"(?: option)?[)\]][*_]{0,2}|[-–—←] [*_]{0,2}(?:chosen|selected|accepted|rejected)[*_]{0,2}$|[✅❌✔✓]\ufe0f?)"
)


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
    if outcomes or not draft.title or "perspectives" in roles:
        return False
    if any(heading_key(section.heading) in _MADR_HEADINGS for section in sections):
        return True
    if re.match(r"(?i)\W*decision\W", draft.text.split("\n")[draft.title.number - 1]):
        return False
    numbered = _NUMBERED.match(draft.title.text) or _NUMBERED.match(PurePath(draft.file).name)
    headed = [section for section in sections if section.heading and section.level < BOLD]
    # Headings that are all unknown are most likely a record in another language.
    foreign = len(headed) > 1 and not roles.intersection(FIELDS) and "?" not in draft.title.text
    return bool(has_status or (numbered and headed) or foreign or "aftermath" in roles)


def _opening(sections: list[Section]) -> list[Line]:
    return [line for section in sections if not section.heading for line in section.body]


def _tells_outcome(line: Line) -> bool:
    """`- Status: accepted`, `| Status | Draft |`, `Chosen option: …` and the like."""
    found = None if line.code else _FIELD.match(line.text)
    return bool(found and role_of(found[1]) in ("status", "outcome"))


def set_outcome_aside(draft: Draft, sections: list[Section]) -> tuple[list[Section], str]:
    """The sections that remain, and the outcome's text. Its lines are left blank in the draft's text."""
    rows = draft.text.split("\n")
    kept: list[Section] = []
    outcome: list[str] = []
    hiding: Section | None = None
    listing: Section | None = None
    spared: Section | None = None
    shown: set[str | None] = set()
    ends = [section.line for section in sections[1:]] + [len(rows) + 1]
    for section, end in zip(sections, ends, strict=True):
        hiding, listing, spared = (
            parent if parent and section.level > parent.level else None for parent in (hiding, listing, spared)
        )
        # Some records list their options or drivers only inside the outcome.
        if hiding and section.role in (*FIELDS, "alternatives", "rejected") and section.role not in shown:
            spared = section
        # An option's own consequences are an argument about it, and stay.
        if not hiding and (section.role in ("outcome", "status") or (section.role == "aftermath" and not listing)):
            hiding = section
        if section.role in ("options", "alternatives", "rejected", "pros-and-cons"):
            listing = section
        if hiding is section and section.role == "status" and section.inline:
            # Only its own line: the rest is whatever else the record opens with.
            hiding = None
            also = re.split(r" [·|] ", section.body[0].text, maxsplit=1)[1:]
            body = [Line(section.line, text) for text in also] + section.body[1:]
            rows[section.line - 1] = "".join(also)
            kept.append(_without_verdicts(Section("", None, 0, section.line, body), rows, outcome, listed=False))
        elif hiding and not spared:
            outcome += rows[section.line - 1 : end - 1]
            rows[section.line - 1 : end - 1] = [""] * (end - section.line)
        else:
            shown.add(section.role)
            kept.append(_without_verdicts(section, rows, outcome, listed=listing is not None))
    draft.text = "\n".join(rows)
    return kept, "\n".join(outcome)


def _without_verdicts(section: Section, rows: list[str], outcome: list[str], listed: bool) -> Section:
    body, telling = [], False
    for line in section.body:
        # The verdict runs on to the end of its sentence, which may be wrapped.
        wrapped = telling and line.text[:1].islower() and ":" not in line.text
        if telling := wrapped or _tells_outcome(line):
            outcome.append(line.text)
            rows[line.number - 1] = ""
        elif listed and not line.code and _VERDICT.search(line.text):
            outcome.append(line.text)
            rows[line.number - 1] = _VERDICT.sub("", rows[line.number - 1])
            body.append(Line(line.number, _VERDICT.sub("", line.text)))
        elif not re.fullmatch(r"\.\. _[^:]+:", line.text):
            body.append(line)
    if listed and _VERDICT.search(section.heading):
        outcome.append(section.heading)
        rows[section.line - 1] = _VERDICT.sub("", rows[section.line - 1])
        section.heading = _VERDICT.sub("", section.heading).strip()
    section.body = body
    return section


def ask_again(draft: Draft, sections: list[Section]) -> bool:
    """Take the question from the record's problem statement. False if it asks none, and the title had to do."""
    title = draft.title or Line(1, PurePath(draft.file).stem)
    if draft.question:
        return True
    if title.text.endswith(("?", "？")):
        draft.ask(title.number, plain(title.text))
        return True
    for section in sections:
        if section.role == "context" or heading_key(section.heading) in ("", "problem", "problem statement", "issue"):
            prose = "\n".join(line.text for line in section.body if not line.code)
            for block in reversed(prose.split("\n\n")):
                sentences = re.split(r"(?<=[.!?]) (?=[^a-z])|(?<=[。？])(?=.)", " ".join(block.split()))
                if questions := [sentence for sentence in sentences if sentence.endswith(("?", "？"))]:
                    draft.ask(section.line, " ".join(questions))
                    return True
    subject = re.sub(r"(?i)^(?:(?:\w+-)?adr[-_ ]?\d+ ?[.:–—-]?|\d+ ?[.:–—-]) ", "", plain(title.text)).rstrip(".")
    draft.ask(title.number, f"What should be decided about this: {subject}?")
    return False


def lists_the_choice(framing: Framing, outcome: str) -> bool:
    """Many records list only what they turned down, and a debate on those alone could never agree with them."""
    said = " ".join(plain(row).casefold() for row in outcome.split("\n")[:40])
    if named := re.search(r"chosen option:(.+?)(?:\bbecause\b|$)", said):
        said = named[1]
    by_label = re.search(r"\b(?:option|alternative|variante|opción|opção|вариант) [1-9a-i]\b", said)
    names = (
        re.escape(re.sub(r"^option \d: ", "", option.name.casefold()).rstrip(".")[:200]) for option in framing.options
    )
    return bool(by_label) or any(re.search(rf"(?<![a-z]){name}(?![a-z])", said) for name in names)
