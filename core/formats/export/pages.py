"""A run for people who were not there. The pages are made from its handouts and its board, whatever its workflow."""

import re
from dataclasses import dataclass
from pathlib import Path

from plenum.core.engine.board import METER, OUTCOME, Details, Line
from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Handout
from plenum.core.errors import BadInput
from plenum.core.text import markdown
from plenum.core.text.plain import printable
from plenum.core.text.templates import Templates

FOLDER = Path(__file__).parent
OWN_REPORTS = ("report", "summary")
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_TITLE = re.compile(r"(?m)^# .*$")


@dataclass(frozen=True)
class Opened:
    """A line of a pane that opens, such as a claim, with what it opens to."""

    line: Line
    details: Details


def as_markdown(run: Run, kind: Handout = "page") -> str:
    """The run's own record or report if it has one by now, and otherwise where it stands."""
    if handout := _handout(run, kind):
        return handout
    if own := next((each for each in run.view(run.audience).documents() if each.name in OWN_REPORTS), None):
        return own.text
    return Templates(FOLDER, {"md": markdown.inline}).render("page.md", **_contents(run)) + "\n"


def as_html(run: Run, kind: Handout = "page") -> str:
    """One file with no script and nothing fetched."""
    opening = _html(_handout(run, "page" if kind == "minutes" else kind))
    minutes = _html(_handout(run, kind)) if kind == "minutes" else ""
    rest = {"title": run.started.title} if kind == "pre-read" else _contents(run)
    page = Templates(FOLDER, html=True).render("page.html", opening=opening, minutes=minutes, **rest)
    return printable(page) + "\n"


def _handout(run: Run, kind: Handout) -> str | None:
    text = run.view(run.audience).handout(kind)
    if text is None and kind == "pre-read":
        problem = f"{run.id} is a {run.started.kind}, which has no pre-read."
        raise BadInput(f'{problem} Leave --pre-read out, or name another run from "plenum list".')
    if text and run.recording_note:
        note = f"*This is a recording of a made-up case. {markdown.inline(run.recording_note)}*"
        return _TITLE.sub(lambda title: f"{title[0]}\n\n{note}", text, count=1)
    return text


def _html(handout: str | None) -> str:
    """Tags, links and images in it stay text."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.disable(["link", "image", "autolink", "reference"])
    return str(parser.render(_FRONT_MATTER.sub("", handout or "")))


def _contents(run: Run) -> dict[str, object]:
    workflow = run.view(run.audience)
    board = workflow.board()
    opened: dict[str, Opened] = {}
    lines = [line for pane in board.panes for line in pane.lines if line.ref]
    # A line that starts with its ref states the thing itself; the others only answer it.
    for line in sorted(lines, key=lambda line: not line.text.startswith(line.ref or "")):
        if line.ref and line.ref not in opened and (details := workflow.details(line.ref)):
            opened[line.ref] = Opened(line, details)
    return {
        "run": run,
        "title": board.title,
        "votes": workflow.votes(),
        "board": board,
        "outcome": workflow.details(OUTCOME),
        "meter": workflow.details(METER),
        "opened": [opened[ref] for ref in sorted(opened, key=lambda ref: (len(ref), ref))],
    }
