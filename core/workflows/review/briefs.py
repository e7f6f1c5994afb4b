"""What the seats are told."""

from collections.abc import Sequence
from pathlib import Path

from plenum.core.teamwork.roles import Role
from plenum.core.text.plain import one_line
from plenum.core.text.templates import Templates
from plenum.core.workflows.review.earlier import Closed
from plenum.core.workflows.review.finding import Finding
from plenum.core.workflows.review.pieces import Piece, rendered
from plenum.core.workflows.review.setup import Setup

PROMPTS = Templates(Path(__file__).parent / "prompts", {"line": one_line})
_AROUND = 6
_MOST_KNOWN = 40


def briefing(setup: Setup) -> str:
    return PROMPTS.render("briefing", setup=setup, change=setup.change, intent=setup.intent)


def diff_of(pieces: Sequence[Piece]) -> str:
    return PROMPTS.render("diff", diff=rendered(pieces))


def finding_brief(
    setup: Setup,
    role: Role,
    pieces: Sequence[Piece],
    divided: bool,
    known: Sequence[Finding],
    closed: Sequence[Closed],
    again: bool,
) -> str:
    files = {piece.file.path for piece in pieces}
    near = [finding for finding in known if finding.place.file in files][:_MOST_KNOWN]
    return PROMPTS.render(
        "find", focus=role.profile.focus, divided=divided, known=near, setup=setup, closed=closed, again=again
    )


def case_of(setup: Setup, finding: Finding, votes: bool) -> str:
    """One finding, with the code around it."""
    place = finding.place
    if place.removed or place.file not in setup.change.version.texts:
        code = [f"{'':>5} {'-' if place.removed else ' '} {text}" for text in place.code.split("\n")]
    else:
        lines, first = setup.change.version.texts[place.file].split("\n"), max(1, place.line - _AROUND)
        shown = enumerate(lines[first - 1 : place.end_line + _AROUND], first)
        code = [f"{number:>5}   {text[:200]}" for number, text in shown]
    return PROMPTS.render("case", finding=finding, code=code, votes=finding.votes if votes else {})
