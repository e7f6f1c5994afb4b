"""A run for people who were not there. Both pages are made from the board, so they serve every workflow."""

from dataclasses import dataclass
from pathlib import Path

from plenum.core.engine.board import METER, OUTCOME, Details, Line
from plenum.core.engine.run import Run
from plenum.core.text import markdown
from plenum.core.text.plain import printable
from plenum.core.text.templates import Templates

FOLDER = Path(__file__).parent
OWN_REPORTS = ("record", "report", "summary")


@dataclass(frozen=True)
class Opened:
    """A line of a pane that opens, such as a claim, with what it opens to."""

    line: Line
    details: Details


def as_markdown(run: Run) -> str:
    """The run's own record or report if it has one by now, and otherwise where it stands."""
    if own := next((each for each in run.view(run.audience).documents() if each.name in OWN_REPORTS), None):
        return own.text
    return Templates(FOLDER, {"md": markdown.inline}).render("page.md", **_contents(run)) + "\n"


def as_html(run: Run) -> str:
    """One file with no script and nothing fetched."""
    page = Templates(FOLDER, html=True).render("page.html", **_contents(run))
    return printable(page) + "\n"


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
        "votes": workflow.votes(),
        "board": board,
        "outcome": workflow.details(OUTCOME),
        "meter": workflow.details(METER),
        "opened": [opened[ref] for ref in sorted(opened, key=lambda ref: (len(ref), ref))],
    }
