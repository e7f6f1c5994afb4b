"""Tells a decision record, a debate, a plan in prose and a request apart, and reads each."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Workflow
from plenum.core.errors import BadInput
from plenum.core.formats.framing.headings import heading_key
from plenum.core.formats.framing.items import NOTHING, read_items
from plenum.core.formats.framing.markup import plain
from plenum.core.formats.framing.outline import Section, marked_sections, scan
from plenum.core.formats.framing.own_record import FORMAT_KEY
from plenum.core.formats.framing.read import parse_framing
from plenum.core.formats.plan.wording import MIN_CHARACTERS
from plenum.core.formats.records import RECORD, revisit_triggers
from plenum.core.text.files import MEGABYTE, missing_file_hint, read_text
from plenum.core.text.front_matter import front_matter
from plenum.core.text.paths import typed_path
from plenum.core.text.plain import one_line
from plenum.core.workflows.plan.setup import Brief

_TITLE = 80
_DISSENT = re.compile(r"dissent|minority (view|opinion|report)")
_OPENING_DISSENT = re.compile(r"^> \*\*Dissent:\*\*\n>\n((?:> \* .*\n)+)", re.MULTILINE)
_WORK = re.compile(r"\b(tasks?|steps?|phases?|milestones?|work breakdown|to ?dos?)\b")
_CHECKBOX = re.compile(r"^\s*[-*+] \[[ xX]\] ", re.MULTILINE)
_PATH = re.compile(r"[!-~]*[/\\.][!-~]+|.*\.(md|markdown|rst|adoc|txt|ya?ml)", re.IGNORECASE)


def read_brief(argument: str, read_run: Callable[[str], Run]) -> Brief:
    path, typed = typed_path(argument), argument.strip()
    if typed and os.path.lexists(path):
        if path.suffix.lower() in (".yaml", ".yml", ".json"):
            problem = 'A plan is drafted from prose. If this is a plan already, run "plenum gate" on it.'
            raise BadInput(f'{problem} If it is a framing, run "plenum debate" on it first.', str(path))
        return brief_from(read_text(path), str(path))
    if re.fullmatch(r"[0-9a-fA-F]{1,8}", typed):
        return brief_of_debate(read_run(typed).view())
    # "Rewrite README.md" is a request, though it ends as a file's name does.
    if _PATH.fullmatch(typed) and (" " not in typed or re.match(r"[.~]{0,2}/|\S+/", typed)):
        raise BadInput(f"There is no such file. {missing_file_hint(path)}", typed[:200])
    return _request(typed, None)


def brief_of_debate(debate: Workflow[Any]) -> Brief:
    run = debate.run
    if run.started.kind != "debate":
        raise BadInput(f'{run.id} is a {run.started.kind}, not a debate. "plenum list debate" shows the debates.')
    written = debate.handout("page")
    if written is None:
        raise BadInput(f"The debate {run.id} has no record yet. Finish it with: plenum resume {run.id}")
    file = run.path_of(RECORD)
    return brief_from(written, file and os.path.relpath(Path(run.started.directory, file)))


def brief_from(text: str, file: str | None) -> Brief:
    matter, length = front_matter(text, file or "stdin")
    sections = marked_sections(scan([""] * length + text.split("\n")[length:]))
    heading = next((plain(section.heading) for section in sections if section.heading), "")
    title = _shortened(heading or Path(file or "Plan").stem)
    if matter and FORMAT_KEY in matter.value:
        if not re.search(r"^Chosen option: ", text, re.MULTILINE):
            debate = matter.value.get("plenum-run") or "RUN"
            fix = f'Choose one with: plenum say {debate} "/decide OPTION REASON"'
            raise BadInput(f"This debate chose no option, so there is nothing to plan. {fix}", file)
        # What follows the outcome is about the options that lost, which the lead has no need of.
        return _record(title, text.partition("\n## Pros and Cons of the Options")[0], file, sections)
    has_work = bool(_CHECKBOX.search(text)) or any(_WORK.search(heading_key(one.heading)) for one in sections)
    named_a_plan = bool(re.search(r"(?i)(?<![a-z])plan(?![a-z])", f"{heading} {Path(file or '').stem}"))
    decided = any(one.role == "outcome" for one in sections)
    if not (has_work and named_a_plan) and (decided or (not named_a_plan and _reads_as_a_record(text, file))):
        return _record(title, text, file, sections)
    if (has_work or named_a_plan) and text.strip():
        return Brief(kind="conversion", title=title, text=text, file=file)
    return _request(text.strip(), file, heading)


def _reads_as_a_record(text: str, file: str | None) -> bool:
    """Some records have a status and no heading for their decision."""
    try:
        return "status" in text.casefold() and parse_framing(text, file or "stdin").record
    except BadInput:
        return False


def _record(title: str, text: str, file: str | None, sections: list[Section]) -> Brief:
    dissent = [entry for one in sections if _DISSENT.search(one.heading.casefold()) for entry in _entries(one)]
    if not dissent and (opening := _OPENING_DISSENT.search(text)):
        dissent = [plain(line.removeprefix("> * ")) for line in opening[1].splitlines()]
    risks = [*(f"Dissent: {one}" for one in dissent), *(f"Revisit trigger: {one}" for one in revisit_triggers(text))]
    return Brief(kind="record", title=title, text=text, file=file, risks=tuple(dict.fromkeys(risks)))


def _entries(section: Section) -> list[str]:
    """A section's list, or its prose as one entry if it has no list."""
    items, _ = read_items(section.body, "constraints")
    entries = [plain(f"{item.text} {item.detail}") for item in items] or [plain(section.text())]
    return [entry for entry in entries if entry and not NOTHING.fullmatch(entry)]


def _request(text: str, file: str | None, heading: str = "") -> Brief:
    if len(text) < MIN_CHARACTERS:
        example = 'plenum plan "Export the monthly report as CSV"'
        raise BadInput(f"This is too short to plan from. Say what is to be built, as in: {example}", file)
    if len(text) > MEGABYTE:
        raise BadInput("This request is over the limit of 1 MB. Shorten it.", file)
    return Brief(kind="request", title=_shortened(heading or text.partition("\n")[0]), text=text, file=file)


def _shortened(text: str) -> str:
    title = one_line(text)
    return title if len(title) <= _TITLE else f"{title[: _TITLE - 1]}…"
